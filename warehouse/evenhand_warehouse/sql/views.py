"""Answers SQL from a database that holds a schema of views for each audit, and can touch no file."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import duckdb
import pyarrow as pa

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.sql.deliveries import as_parquet_file
from evenhand_warehouse.sql.mounting import mount_catalog, mount_run, registered_name, view_names
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.connections import without_progress_bar
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

NO_EXTENSIONS = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
# In this order: each of the later ones forbids changing the earlier.
LOCKS = (
    "temp_directory = ''",
    "python_enable_replacements = false",
    "enable_external_access = false",
    "lock_configuration = true",
)
CHANGES = ("INSERT", "UPDATE", "DELETE")  # refused for a clear message; the locks are what protects
QUERY_ERRORS = (duckdb.Error, pa.ArrowException, OSError)
WORD_BEFORE_A_DOT = re.compile(r'([\w@-]+)"?\s*\.')
WORD = re.compile(r"[\w-]+")
# How a query can ask which tables there are, or read tables whose names it works out.
NEEDS_ALL_TABLES = re.compile(
    r"\b(show|describe|pragma|information_schema|duckdb_|pg_|sqlite_|query)|(^|[;(])\s*desc\b",
    re.IGNORECASE | re.MULTILINE,
)
MAX_UNNAMED = 20  # audits that are mounted only so that an error can suggest their views
COLUMNS_OF_THE_SCHEMA = """
    SELECT table_name, column_name, data_type FROM duckdb_columns
    WHERE schema_name = current_schema() ORDER BY column_index
"""


def query(store: Store, sql: str) -> pa.Table:
    """Runs a query in this process and without limits, for someone who owns the files anyway."""
    try:
        with answering(sql, store.catalog.entries(), store.open) as result:
            return distinct_names(result.to_arrow_table())
    except QUERY_ERRORS as error:
        lines = f"The query failed. {error}".split("\n")  # DuckDB points at the place on a line below
        raise EvenhandError(*lines, 'List the views with: evenhand sql "SHOW ALL TABLES"') from error


@contextmanager
def answering(
    sql: str,
    entries: list[Entry],
    open_run: Callable[[Entry], Run],
    home: Entry | None = None,
    **settings: Any,
) -> Iterator[duckdb.DuckDBPyRelation]:
    """Yields a query's result, to be fetched within the block, from a locked database of its own.

    Args:
        sql: The user's query.
        entries: The runs that it may read.
        open_run: Opens one of them.
        home: A run whose views need no schema before their names.
        settings: More of DuckDB's settings, such as `threads`.
    """
    with duckdb.connect(config=NO_EXTENSIONS | settings) as connection:
        without_progress_bar(connection)
        mount_catalog(connection, entries)
        runs = {}
        if home:
            runs[home.reference] = open_run(home)
        runs |= _runs_by_schema(sql, entries, open_run)
        for schema, run in runs.items():
            mount_run(connection, schema, run)
        if home:
            connection.execute(f"USE {quoting.identifier(home.reference)}")
        for lock in LOCKS:
            connection.execute(f"SET {lock}")

        result = None
        if not any(statement.type.name in CHANGES for statement in connection.extract_statements(sql)):
            result = connection.sql(sql)
        if result is None:
            raise EvenhandError("The SQL asks for nothing, and a warehouse cannot be changed. Use SELECT.")
        try:
            yield result
        except QUERY_ERRORS as error:
            _check_tables_named_by(error, runs.values())
            raise


def columns(run: Run) -> dict[str, dict[str, str]]:
    """Returns the columns of each of a run's views, with their SQL types."""

    def describe() -> dict[str, dict[str, str]]:
        by_view: dict[str, dict[str, str]] = {name: {} for name in view_names(run)}
        with answering(COLUMNS_OF_THE_SCHEMA, [run.entry], open_run=lambda _: run, home=run.entry) as result:
            for view, column, sql_type in result.fetchall():
                by_view[view][column] = sql_type
        return by_view

    return run.remember("SQL columns", describe)


def as_parquet(store: Store, run: Run) -> dict[str, bytes]:
    """Returns each of a run's views as one Parquet file, by its name."""
    schema = quoting.identifier(run.entry.reference)
    return {name: as_parquet_file(query(store, f"FROM {schema}.{name}")) for name in view_names(run)}


def distinct_names(table: pa.Table) -> pa.Table:
    """Renames a second `rank` to `rank_1`. Rows leave as dictionaries, where it would replace the first."""
    taken = set(table.column_names)
    names: list[str] = []
    for name in table.column_names:
        if name in names:
            number = 1
            while f"{name}_{number}" in taken:
                number += 1
            name = f"{name}_{number}"
            taken.add(name)
        names.append(name)
    return table.rename_columns(names)


def _runs_by_schema(sql: str, entries: list[Entry], open_run: Callable[[Entry], Run]) -> dict[str, Run]:
    """Opens the runs that a query names, or else any that it may need. One damaged run spoils no other."""
    latest = {entry.audit: entry for entry in entries}
    schemas = latest | {entry.reference: entry for entry in entries}
    words = _possible_schemas(sql)
    runs = {schema: open_run(entry) for schema, entry in schemas.items() if schema.lower() in words}
    if not runs:
        for entry in _possibly_needed(sql, list(latest.values())):
            with suppress(EvenhandError):
                runs[entry.audit] = open_run(entry)
    return runs


def _possibly_needed(sql: str, latest: list[Entry]) -> list[Entry]:
    """Returns the audits to mount for a query that names no schema. All of hundreds would take seconds."""
    if NEEDS_ALL_TABLES.search(sql):
        return latest
    words = set(WORD.findall(sql.lower()))  # as in USE hiring
    mentioned = [entry for entry in latest[MAX_UNNAMED:] if entry.audit.lower() in words]
    return latest[:MAX_UNNAMED] + mentioned


def _possible_schemas(sql: str) -> set[str]:
    """Returns the words that stand before a dot, in lower case. One too many does no harm."""
    words = set()
    for word in WORD_BEFORE_A_DOT.findall(sql):
        words.add(word.lower())
        words.update(word.lower().split("-"))  # the hyphen may be a minus sign
    return words


def _check_tables_named_by(error: Exception, runs: Iterable[Run]) -> None:
    """Checks the hashes of any table that an error names, so that a damaged run is refused as one."""
    for run in runs:
        for name in run.manifest.tables:
            if f"{registered_name(run, name)}'" in str(error):  # DuckDB quotes the name
                run.check_table(name)
