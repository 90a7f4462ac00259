import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pyarrow.parquet as pq
import pytest

import evenhand
from evenhand import EvenhandError


def build(warehouse, name="g", size=3):
    return warehouse.rank(name, scores={"Rank": ["x"] * size, "m": range(size)}, score="m")


def test_a_second_run_adds_to_the_history(warehouse):
    build(warehouse, "Hiring", 3)
    build(warehouse, "hiring", 5)
    assert [warehouse[name].subjects for name in ("HIRING", "hiring@1", "hiring@2")] == [5, 3, 5]
    assert [(row["name"], row["runs"]) for row in warehouse.list()] == [("Hiring", 2)]
    assert [row["subjects"] for row in warehouse.sql("FROM runs ORDER BY run")] == [3, 5]
    assert list(warehouse.sql('SELECT count(Rank) AS n FROM "hiring@1".subjects')) == [{"n": 3}]
    with pytest.raises(EvenhandError, match='no run "3"'):
        warehouse["hiring@3"]


def test_writers_at_once_each_get_a_run(warehouse):
    with ThreadPoolExecutor(4) as pool:
        runs = pool.map(lambda _: build(evenhand.open(warehouse.folder)).run, range(4))
    assert sorted(runs) == [1, 2, 3, 4]


@pytest.mark.parametrize("name", ["../up", "a b", "", "Main", "é"])
def test_bad_names_are_refused(warehouse, name):
    with pytest.raises(EvenhandError, match="cannot name an audit"):
        build(warehouse, name)


def test_a_warehouse_that_is_not_there_is_empty_and_stays_so(warehouse):
    assert (list(warehouse.list()), list(warehouse.sql("FROM audits"))) == ([], [])
    assert not warehouse.folder.exists()


def test_a_failed_write_leaves_no_trace(warehouse, monkeypatch):
    build(warehouse)

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(EvenhandError, match="No space left"):
        build(warehouse)
    assert (warehouse["g"].run, len(list((warehouse.folder / "runs").iterdir()))) == (1, 1)


def test_a_short_file_is_noticed_and_spoils_no_other_audit(warehouse):
    build(warehouse, "broken")
    [path] = warehouse.folder.rglob("model0.parquet")
    pq.write_table(pq.ParquetFile(path).read().slice(1), path)
    build(warehouse, "whole")
    reopened = evenhand.open(warehouse.folder)
    with pytest.raises(EvenhandError, match="broken@1 is damaged"):
        reopened.sql("FROM broken.positions")
    assert len(reopened.sql("FROM whole.positions")) == 3


def test_it_opens_after_a_move_to_an_awkward_path(warehouse, tmp_path):
    build(warehouse)
    moved = evenhand.open(warehouse.folder.rename(tmp_path / "it's [a=b]*"))
    assert [row["size"] for row in moved["g"].groups("rank")] == [3]
    assert len(moved.sql("FROM g.subjects")) == 3


def test_a_newer_format_is_refused(warehouse):
    build(warehouse)
    with closing(sqlite3.connect(warehouse.folder / "catalog.sqlite")) as catalog:
        catalog.execute("PRAGMA user_version = 99")
    with pytest.raises(EvenhandError, match="format 99"):
        build(warehouse)


@pytest.mark.parametrize(
    "query", ["COPY (SELECT 1) TO '{}'", "FROM read_text('{}')", "SET enable_external_access = true"]
)
def test_sql_touches_no_file(warehouse, write, query):
    path = write("own.csv", "kept")
    with pytest.raises(EvenhandError, match="The query failed"):
        warehouse.sql(query.format(path))
    assert path.read_text() == "kept"


def test_sql_keeps_scores_beside_their_ids_across_row_groups(warehouse):
    build(warehouse, size=400_000)
    assert len(warehouse.sql("FROM g.positions WHERE id::INT - 1 != score")) == 0


def test_columns_of_one_name_are_all_kept(warehouse):
    assert list(warehouse.sql("SELECT 1 AS a, 2 AS a, 3 AS a_1")) == [{"a": 1, "a_2": 2, "a_1": 3}]
