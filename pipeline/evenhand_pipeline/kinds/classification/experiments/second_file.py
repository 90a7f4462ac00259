"""A test file's columns, read as the training file's were."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading.casts import as_text, first
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.categories import declared_like, without_categories
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.messages import option

Columns = dict[str, pa.Array]


def read_alike(data: Table, training: Columns, test: Table, own: Columns, needed: Collection[str]) -> Columns:
    """Each column's training rows, then its test rows. A column that only the test has is kept."""
    if absent := [name for name in needed if not find(name, own)]:
        raise EvenhandError(
            f"{test.name} lacks {listing(absent)}, which {data.name} has. Add it, or leave it out with"
            f" {option('drop')}."
        )
    joined = {}
    for name, values in training.items():
        if found := find(name, own):
            known, new = without_categories(values), without_categories(own[found])
            if name in needed or new.type == known.type:
                joined[name] = declared_like(_joined(known, new, test, found), values)
    for name, values in own.items():
        if not find(name, joined):
            joined[name] = pa.concat_arrays([pa.nulls(len(data), values.type), values])
    return joined


def _joined(known: pa.Array, new: pa.Array, test: Table, name: str) -> pa.Array:
    if pa.types.is_string(known.type):
        if not pa.types.is_string(new.type):  # these rows happen to hold only numbers
            new = pc.if_else(new.is_null(), None, as_text(test.column(name, "test")))
        spellings = pc.unique(known.drop_null())
        alike = spellings.take(pc.index_in(pc.utf8_lower(new), pc.utf8_lower(spellings)))
        return pa.concat_arrays([known, pc.if_else(pc.is_in(new, spellings), new, pc.coalesce(alike, new))])
    if pa.types.is_string(new.type) and (row := first(pc.invert(pc.match_substring_regex(new, NUMBER)))) >= 0:
        raise test.fault(
            row, f'{name} is "{new[row]}", and a number in every training row. Fix it, or leave it empty.'
        )
    kind = known.type if known.type == new.type else pa.float64()
    return pa.concat_arrays([known.cast(kind), new.cast(kind)])
