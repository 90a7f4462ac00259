"""Connections to DuckDB, for the queries that evenhand itself writes."""

import os
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def new_cursor(*, one_thread: bool = False) -> "DuckDBPyConnection":
    """Returns a cursor of its own on a database that the whole process shares.

    Opening a database takes longer than a small query. It holds no tables, and what one cursor registers no
    other sees. Threads must not share a cursor, or they get each other's results.

    Args:
        one_thread: Whether to add in one order, so that sums repeat to the last bit.
    """
    import duckdb

    try:
        return without_progress_bar(_database(os.getpid(), one_thread).cursor())
    except duckdb.FatalException:  # after an internal error, DuckDB refuses all further use of a database
        _database.cache_clear()
        return without_progress_bar(_database(os.getpid(), one_thread).cursor())


def without_progress_bar(connection: "DuckDBPyConnection") -> "DuckDBPyConnection":
    """Turns off DuckDB's own progress bar, which would be written among the results."""
    import duckdb

    # In a notebook without ipywidgets there is no bar, and DuckDB refuses even to turn it off.
    with suppress(duckdb.InvalidInputException):
        connection.execute("SET enable_progress_bar = false")
    return connection


@cache
def _database(process_id: int, one_thread: bool) -> "DuckDBPyConnection":
    """Opens one for each process: a forked child has its parent's database, but none of its threads."""
    import duckdb

    config: dict[str, Any] = {"autoinstall_known_extensions": False}
    if one_thread:
        config["threads"] = 1
    return duckdb.connect(config=config)
