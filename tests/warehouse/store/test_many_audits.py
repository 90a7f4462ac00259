"""However many audits a program opens, it holds a bounded amount for them."""

import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.sql import views
from evenhand_warehouse.store.run import MAX_RUNS_REMEMBERING
from tests.many_audits import multiply

MANY = 3 * MAX_RUNS_REMEMBERING


class Answer:
    """Refers back to its run, as real ones do."""

    def __init__(self, run):
        self.run = run


@pytest.fixture
def many(store):
    multiply(store, MANY)
    return store


def count(run):
    return run.query(f"SELECT count(*) AS n FROM {run.scan('subjects')}")["n"][0].as_py()


def use_all(store):
    runs = [store.open(entry) for entry in store.latest()]
    for run in runs:
        count(run)
    return runs


def test_runs_share_one_database(many, monkeypatch):
    count(many.run("hiring"))
    opened = []
    monkeypatch.setattr(duckdb, "connect", lambda **options: opened.append(options))
    use_all(many)
    assert opened == []


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="counts what Linux lists")
@pytest.mark.parametrize("held", ["task", "fd"])
def test_runs_hold_no_threads_or_files(many, held):
    count(many.run("hiring"))
    before = set(Path("/proc/self", held).iterdir())
    runs = use_all(many)
    added = set(Path("/proc/self", held).iterdir()) - before
    assert len(added) < len(runs) / 10  # a pool may start a thread late


def test_answers_are_freed_though_their_runs_are_held_and_no_garbage_is_collected(many):
    runs = [many.open(entry) for entry in many.latest()]
    gc.disable()
    try:
        answers = [weakref.ref(run.remember("key", lambda run=run: Answer(run))) for run in runs]
        assert sum(answer() is not None for answer in answers) == MAX_RUNS_REMEMBERING
    finally:
        gc.enable()


def test_a_run_that_goes_on_being_used_keeps_its_answers(many):
    in_use = many.run("hiring")
    answer = in_use.remember("key", object)
    for entry in many.latest():
        count(many.open(entry))
        assert in_use.remember("key", object) is answer


def test_a_run_that_was_pushed_out_still_answers(many):
    assert count(use_all(many)[0]) == 600


def test_an_answer_arrives_though_its_run_is_pushed_out_meanwhile(many):
    run = many.run("hiring")
    begun = threading.Event()
    pushed_out = threading.Event()

    def slowly():
        begun.set()
        assert pushed_out.wait(60)
        return count(run)

    with ThreadPoolExecutor(1) as pool:
        asked = pool.submit(run.remember, "slow", slowly)
        assert begun.wait(60)
        use_all(many)
        pushed_out.set()
        assert asked.result() == 600


def opened_by(store, sql):
    opened = []

    def open_run(entry):
        opened.append(entry)
        return store.open(entry)

    with views.answering(sql, store.catalog.entries(), open_run, home=store.entries("hiring")[-1]) as result:
        result.fetchall()
    return opened


def test_a_query_of_one_run_does_not_open_all(many):
    assert len(opened_by(many, "FROM subjects ORDER BY sex DESC")) <= 1 + views.MAX_UNNAMED


@pytest.mark.parametrize(
    "sql",
    [
        "SET VARIABLE each = (SELECT list(name || '.subjects') FROM audits);"
        " FROM query_table(getvariable('each'))",
        "SET VARIABLE each = (SELECT string_agg('FROM ' || name || '.subjects', ' UNION ALL ') FROM audits);"
        " FROM query(getvariable('each'))",
    ],
)
def test_a_query_that_works_out_its_tables_names_can_read_every_audit(store, monkeypatch, sql):
    monkeypatch.setattr(views, "MAX_UNNAMED", 1)
    multiply(store, 3)
    assert len(views.query(store, sql)) == 3 * 600


def test_a_query_can_use_any_audit(many):
    assert views.query(many, "USE hiring; SELECT count(*) AS n FROM subjects")["n"][0].as_py() == 600


@pytest.mark.parametrize(
    "tables",
    [
        "SELECT schema AS name FROM (SHOW ALL TABLES)",
        "SELECT schema AS name FROM (DESC)",
        "SELECT table_schema AS name FROM information_schema.tables",
        "SELECT schema_name AS name FROM duckdb_views()",
    ],
)
def test_a_list_of_tables_has_every_audit(store, monkeypatch, tables):
    monkeypatch.setattr(views, "MAX_UNNAMED", 1)
    multiply(store, 3)
    assert {"copy_1", "copy_2", "hiring"} <= set(views.query(store, tables)["name"].to_pylist())


def test_the_latest_run_is_not_one_that_was_removed(store, warehouse):
    warehouse.classify("HIRING", data={"sex": ["f", "m"], "hired": [True, False]}, prediction="hired")
    warehouse.remove("hiring@2")
    assert [entry.reference for entry in store.latest()] == ["hiring@1"]


@pytest.mark.parametrize("reference", ["hiring@", "hiring@01", "hiring@1@1", "hiríng"])
def test_a_reference_to_no_run_is_refused(store, reference):
    with pytest.raises(EvenhandError):
        store.entries(reference)
