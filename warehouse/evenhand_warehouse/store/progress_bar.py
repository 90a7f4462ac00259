"""DuckDB's own progress bar, which would be written among the results."""

from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def without_progress_bar(connection: "DuckDBPyConnection") -> "DuckDBPyConnection":
    import duckdb

    # In a notebook without ipywidgets there is no bar, and DuckDB refuses even to turn it off.
    with suppress(duckdb.InvalidInputException):
        connection.execute("SET enable_progress_bar = false")
    return connection
