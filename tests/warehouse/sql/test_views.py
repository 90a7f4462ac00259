import json

import pyarrow as pa
import pytest

from evenhand import EvenhandError
from evenhand_warehouse.sql import views
from evenhand_warehouse.sql.deliveries import deliver
from evenhand_warehouse.sql.examples import examples
from evenhand_warehouse.sql.limits import Limits


@pytest.mark.parametrize(
    "query", ["COPY (SELECT 1) TO '{}'", "FROM read_text('{}')", "SET enable_external_access = true"]
)
def test_sql_touches_no_file(warehouse, write, query):
    path = write("own.csv", "kept")
    with pytest.raises(EvenhandError, match="The query failed"):
        warehouse.sql(query.format(path))
    assert path.read_text() == "kept"


def test_columns_of_one_name_are_all_kept(warehouse):
    assert list(warehouse.sql("SELECT 1 AS a, 2 AS a, 3 AS a_1")) == [{"a": 1, "a_2": 2, "a_1": 3}]


@pytest.mark.slow
def test_sql_keeps_scores_beside_their_ids_across_row_groups(warehouse):
    warehouse.rank("g", scores={"m": range(400_000)}, score="m")
    assert len(warehouse.sql("FROM g.positions WHERE id::INT - 1 != score")) == 0


def test_the_columns_of_a_view_are_listed_with_their_types(store):
    assert views.columns(store.run("hiring"))["predictions"]["prediction"] == "BOOLEAN"


def test_the_example_of_groups_counts_everyone(store):
    run = store.run("hiring")
    sql = examples(run, None)["Each group under each model"]
    with views.answering(sql, [run.entry], store.open, run.entry) as result:
        assert sum(result.to_arrow_table()["size"].to_pylist()) == run.manifest.subjects


@pytest.mark.parametrize(
    ("value", "cell"),
    [(1.5, 1.5), (None, None), (2**60, str(2**60)), (float("inf"), "inf"), ([1], "[1]"), (True, "true")],
)
def test_a_grid_holds_as_text_what_a_browser_would_change(value, cell):
    [grid], _ = deliver(pa.table({"a": [value]}), "grid", Limits())
    assert json.loads(grid) == [{"name": "a", "values": [cell]}]


def test_a_grid_says_that_it_left_columns_out():
    _, cuts = deliver(pa.table({"a": [1], "b": [2], "c": [3]}), "grid", Limits(shown_columns=2))
    assert cuts == ["Only the first 2 columns are shown."]
