import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from evenhand import EvenhandError
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.subjects import id_column
from evenhand_warehouse.messages import Notes
from tests.pipeline.reading.support import rows_of

COLUMNS = {"id": ["007", "7"], "age": [30, 41]}
FORMS = {
    "pandas": pd.DataFrame(COLUMNS),
    "Polars": pl.DataFrame(COLUMNS),
    "lazy Polars": pl.LazyFrame(COLUMNS),
    "Arrow": pa.table(COLUMNS),
    "records": pd.DataFrame(COLUMNS).to_dict("records"),
    "lists": COLUMNS,
    "arrays": {name: np.array(values) for name, values in COLUMNS.items()},
    "series": {"id": pl.Series(COLUMNS["id"]), "age": pd.Series(COLUMNS["age"])},
}
FRAME = pd.DataFrame({"sex": ["F", "M", "F", "F"]})


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_table_reads_alike(form):
    assert rows_of(read_table(FORMS[form], "nodes")) == [["007", 30], ["7", 41]]


def test_a_record_may_lack_a_key_or_have_nan():
    records = [{"a": "x"}, {"a": float("nan"), "b": 2}]
    assert rows_of(read_table(records, "data")) == [["x", None], [None, 2]]


def test_a_list_of_mixed_types_is_text():
    assert rows_of(read_table({"a": [1, "x", None]}, "data")) == [["1"], ["x"], [None]]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"a": [1, 2], "b": [1]}, '"b" has 1 value, and "a" has 2'),
        ({"a": "text"}, '"a" is no list of values'),
        ({"a": np.eye(2)}, '"a" is no list of values'),
        ([1, 2], r"a list of \w+s cannot be read as a table"),
        (np.eye(2), "cannot be read as a table"),
    ],
)
def test_what_is_no_table_is_refused(source, message):
    with pytest.raises(EvenhandError, match=message):
        read_table(source, "data")


def test_an_index_that_counts_the_rows_is_no_id():
    assert id_column(read_table(FRAME, "nodes"), None, ["id"], Notes()) is None


def test_the_index_of_a_filtered_frame_is_its_id():
    column = id_column(read_table(FRAME[FRAME.sex == "F"], "nodes"), None, ["id"], Notes())
    assert column.values.to_pylist() == [0, 2, 3]
