from dataclasses import replace

import pyarrow as pa
import pytest

from evenhand_warehouse.store import writing
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.parts import pieces_of
from evenhand_warehouse.store.repeated import Repeated
from evenhand_warehouse.store.writing import Draft, ModelOutcomes, lay_out

ATTRIBUTES = {
    "sex": pa.array(["f", None, "m", "f", None]),
    "age": pa.array([30, 41, 30, None, 30]),
    "level": pa.DictionaryArray.from_arrays([2, None, 0, 2, 2], ["low", "mid", "high"], ordered=True),
}
PLAIN = Draft(
    kind="",
    ids=pa.array(list("abcab")),
    attributes=ATTRIBUTES,
    derived=frozenset(),
    sensitive=[],
    models=[],
    tables={},
    facts={},
    provenance=Provenance(inputs=[], options={}, notes=[]),
)
REPEATED = replace(
    PLAIN,
    ids=Repeated.of(PLAIN.ids),
    attributes={name: Repeated.of(values) for name, values in ATTRIBUTES.items()},
)


def test_repeated_columns_are_described_as_plain_ones_are():
    assert lay_out(REPEATED)[0] == lay_out(PLAIN)[0]


def test_repeated_columns_are_stored_as_plain_ones_are(monkeypatch):
    monkeypatch.setattr(writing, "ROWS_PER_GROUP", 2)
    assert pa.concat_tables(pieces_of(lay_out(REPEATED)[1]["subjects"])) == lay_out(PLAIN)[1]["subjects"]


def test_a_models_batches_must_have_a_row_for_each_subject():
    model = ModelOutcomes("short", "imported", [pa.table({"rank": [1, 2]})] * 2)
    _, tables = lay_out(replace(PLAIN, models=[model]))
    with pytest.raises(ValueError, match="one row for each subject"):
        list(tables["model0"])
