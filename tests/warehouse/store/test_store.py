import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import evenhand
from evenhand import EvenhandError


def build(warehouse, name="g", size=3):
    return warehouse.rank(name, scores={"Rank": ["x"] * size, "m": range(size)}, score="m")


@pytest.fixture(scope="module")
def two_runs(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("two_runs"))
    build(warehouse, "Hiring", 3)
    build(warehouse, "hiring", 5)
    return warehouse


@pytest.mark.parametrize(("reference", "subjects"), [("HIRING", 5), ("hiring@1", 3), ("hiring@2", 5)])
def test_a_run_is_found_in_any_letter_case(two_runs, reference, subjects):
    assert two_runs[reference].subjects == subjects


def test_a_second_run_adds_to_the_audit_of_the_first(two_runs):
    assert [(row["name"], row["runs"]) for row in two_runs.list()] == [("Hiring", 2)]


def test_sql_lists_every_run(two_runs):
    assert [row["subjects"] for row in two_runs.sql("FROM runs ORDER BY run")] == [3, 5]


def test_sql_reaches_an_earlier_run(two_runs):
    assert list(two_runs.sql('SELECT count(Rank) AS n FROM "hiring@1".subjects')) == [{"n": 3}]


def test_a_run_that_is_not_there_is_refused(two_runs):
    with pytest.raises(EvenhandError, match='no run "3"'):
        two_runs["hiring@3"]


def test_writers_at_once_each_get_a_run(warehouse):
    with ThreadPoolExecutor(4) as pool:
        runs = pool.map(lambda _: build(evenhand.open(warehouse.folder)).run, range(4))
    assert sorted(runs) == [1, 2, 3, 4]


@pytest.mark.parametrize("name", ["../up", "a b", "", "Main", "é"])
def test_bad_names_are_refused(warehouse, name):
    with pytest.raises(EvenhandError, match="cannot name an audit"):
        build(warehouse, name)


@pytest.mark.parametrize("ask", [lambda opened: opened.list(), lambda opened: opened.sql("FROM audits")])
def test_a_warehouse_that_is_not_there_is_empty_and_stays_so(warehouse, ask):
    assert list(ask(warehouse)) == []
    assert not warehouse.folder.exists()


def test_a_failed_write_leaves_no_trace(warehouse, monkeypatch):
    build(warehouse)
    folders = list(warehouse.folder.glob("runs/*"))

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(EvenhandError, match="No space left"):
        build(warehouse)
    assert warehouse["g"].run == 1
    assert list(warehouse.folder.glob("runs/*")) == folders


@pytest.mark.parametrize("sql", ["FROM whole.positions", "FROM (SHOW ALL TABLES) WHERE name = 'positions'"])
def test_a_damaged_run_spoils_no_other_audit(warehouse, sql):
    build(warehouse, "broken")
    [path] = warehouse.folder.rglob("model0.0.parquet")
    path.unlink()
    build(warehouse, "whole", size=1)
    assert len(evenhand.open(warehouse.folder).sql(sql)) == 1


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
