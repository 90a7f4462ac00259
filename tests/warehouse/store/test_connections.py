import duckdb
import pyarrow as pa
import pytest

from evenhand_warehouse.store import connections
from evenhand_warehouse.store.connections import new_cursor


def test_what_one_cursor_registers_no_other_sees():
    with new_cursor() as first, new_cursor() as second:
        first.register("people", pa.table({"n": [1]}))
        with pytest.raises(duckdb.CatalogException):
            second.sql("FROM people").fetchall()


def test_a_cursor_of_one_thread_has_one():
    with new_cursor(one_thread=True) as cursor:
        assert cursor.sql("SELECT current_setting('threads')").fetchall() == [(1,)]


def test_a_database_that_duckdb_has_given_up_is_replaced(monkeypatch):
    class GivenUp:
        def cursor(self):
            raise duckdb.FatalException("database has been invalidated")

    databases = iter([GivenUp(), duckdb.connect()])
    monkeypatch.setattr(duckdb, "connect", lambda config: next(databases))
    connections._database.cache_clear()
    try:
        with new_cursor() as cursor:
            assert cursor.sql("SELECT 1").fetchall() == [(1,)]
    finally:
        connections._database.cache_clear()
