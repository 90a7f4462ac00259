"""A database that holds a schema of views for each audit, and can touch no file."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.progress_bar import without_progress_bar
from evenhand_warehouse.store.run import Run

# In this order: each of the later ones forbids changing the earlier.
LOCKS = (
    "temp_directory = ''",
    "python_enable_replacements = false",
    "enable_external_access = false",
    "lock_configuration = true",
)
CHANGES = ("INSERT", "UPDATE", "DELETE")  # refused for a clear message; the locks are what protects
CHECKED = pyarrow.dataset.ParquetFileFormat(page_checksum_verification=True)
RUNS = pa.schema(
    [
        ("audit", pa.string()),
        ("run", pa.int64()),
        ("kind", pa.string()),
        ("created", pa.string()),
        ("subjects", pa.int64()),
        ("models", pa.list_(pa.string())),
    ]
)


def query(store: Store, sql: str) -> pa.Table:
    """In this process and without limits, for someone who owns the files anyway."""
    try:
        with answering(sql, store.catalog.entries(), store.open) as result:
            return distinct_names(result.to_arrow_table())
    except (duckdb.Error, pa.ArrowException, OSError) as error:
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
    """Runs reach the query as Arrow datasets. The views of `home` need no schema before their names."""
    extensions = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    with duckdb.connect(config=extensions | settings) as connection:
        without_progress_bar(connection)
        _mount_catalog(connection, entries)
        runs = dict(_runs_for(open_run, entries, sql, home))
        for schema, run in runs.items():
            _mount_run(connection, schema, run)
        if home:
            connection.execute(f"USE {quoting.identifier(home.reference)}")
        for lock in LOCKS:
            connection.execute(f"SET {lock}")
        changes = any(each.type.name in CHANGES for each in connection.extract_statements(sql))
        if changes or (result := connection.sql(sql)) is None:
            raise EvenhandError("The SQL asks for nothing, and a warehouse cannot be changed. Use SELECT.")
        try:
            yield result
        except (duckdb.Error, pa.ArrowException, OSError) as error:
            for run in runs.values():
                for name in (name for name in run.manifest.files if f"_{run.entry.id}_{name}'" in str(error)):
                    run.check_hash(name)
            raise


def view_names(run: Run) -> list[str]:
    return ["subjects", "models", *kind_of(run).views(run.manifest, str)]


def columns(run: Run) -> dict[str, dict[str, str]]:
    """Each view's columns, with their types."""

    def describe() -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {name: {} for name in view_names(run)}
        sql = (
            "SELECT table_name, column_name, data_type FROM duckdb_columns WHERE schema_name ="
            " current_schema()"
        )
        with answering(f"{sql} ORDER BY column_index", [run.entry], lambda _: run, run.entry) as result:
            for view, column, sql_type in result.fetchall():
                found[view][column] = sql_type
        return found

    return run.remember("SQL columns", describe)


def as_parquet(store: Store, run: Run) -> dict[str, bytes]:
    """Each of a run's views."""
    reference, files = run.entry.reference, {}
    for name in view_names(run):
        sink = pa.BufferOutputStream()
        pyarrow.parquet.write_table(query(store, f"FROM {quoting.identifier(reference)}.{name}"), sink)
        files[name] = sink.getvalue().to_pybytes()
    return files


def distinct_names(table: pa.Table) -> pa.Table:
    """A second `rank` becomes `rank_1`: rows leave as dictionaries, where it would replace the first."""
    names: list[str] = []
    for name in table.column_names:
        spare = (f"{name}_{n}" for n in count(1) if f"{name}_{n}" not in (*names, *table.column_names))
        names.append(next(spare) if name in names else name)
    return table.rename_columns(names)


def _runs_for(
    open_run: Callable[[Entry], Run], entries: list[Entry], sql: str, home: Entry | None
) -> Iterable[tuple[str, Run]]:
    """The runs that a query names, or else every audit that opens: one damaged run spoils no other."""
    latest = {entry.audit: entry for entry in entries}
    schemas = latest | {entry.reference: entry for entry in entries}
    words = {word.lower() for word in re.findall(r'([\w@-]+)"?\s*\.', sql)}
    words |= {part for word in words for part in word.split("-")}
    named = {schema: entry for schema, entry in schemas.items() if schema.lower() in words}
    if home:
        yield home.reference, open_run(home)
    for schema, entry in (named or latest).items():
        try:
            yield schema, open_run(entry)
        except EvenhandError:
            if named:
                raise


def _mount_catalog(connection: duckdb.DuckDBPyConnection, entries: list[Entry]) -> None:
    rows = [(e.audit, e.number, e.kind, e.created, e.subjects, list(e.models)) for e in entries]
    runs = pa.Table.from_pylist([dict(zip(RUNS.names, row, strict=True)) for row in rows], RUNS)
    connection.register("_runs", runs)
    connection.execute("""
        CREATE VIEW runs AS SELECT * REPLACE (created::TIMESTAMP AS created) FROM _runs;
        CREATE VIEW audits AS
            SELECT audit AS name, kind, subjects, models, count(*) OVER (PARTITION BY audit) AS runs,
                created AS last_run FROM runs
            QUALIFY run = max(run) OVER (PARTITION BY audit) ORDER BY name
    """)


def _mount_run(connection: duckdb.DuckDBPyConnection, schema: str, run: Run) -> None:
    manifest, kind = run.manifest, kind_of(run)

    def scan(name: str) -> str:
        return f"_{run.entry.id}_{name}"

    for name in manifest.files:
        connection.register(scan(name), pyarrow.dataset.dataset(run.path(name), format=CHECKED))
    records = [
        {"model": model.label, "method": model.method, "parameters": json.dumps(model.parameters)}
        | {fact: model.facts.get(fact) for fact in kind.model_columns}
        for model in manifest.models
    ]
    columns = dict.fromkeys(("model", "method", "parameters"), "TEXT") | dict(kind.model_columns)
    connection.register(scan("models"), pa.table({name: [row[name] for row in records] for name in columns}))
    typed = ", ".join(f"{name}::{sql_type} AS {name}" for name, sql_type in columns.items())
    attributes = "".join(f", {a.column} AS {quoting.identifier(a.name)}" for a in manifest.attributes)
    views = {
        "subjects": f"SELECT id{attributes} FROM {scan('subjects')}",
        "models": f"SELECT {typed} FROM {scan('models')}",
        **kind.views(manifest, scan),
    }
    connection.execute(f"CREATE SCHEMA {quoting.identifier(schema)}")
    for name, select in views.items():
        connection.execute(f"CREATE VIEW {quoting.identifier(schema)}.{name} AS {select}")
