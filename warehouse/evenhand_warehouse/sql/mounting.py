"""Makes the views that a query can read: those of the catalog, and a schema for each run."""

import json
from functools import partial

import duckdb
import pyarrow as pa
import pyarrow.dataset

from evenhand_warehouse import quoting
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.run import Run

CHECKED_PARQUET = pyarrow.dataset.ParquetFileFormat(page_checksum_verification=True)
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


def mount_catalog(connection: duckdb.DuckDBPyConnection, entries: list[Entry]) -> None:
    """Makes the views `runs` and `audits`."""
    rows = [
        {
            "audit": entry.audit,
            "run": entry.number,
            "kind": entry.kind,
            "created": entry.created,
            "subjects": entry.subjects,
            "models": list(entry.models),
        }
        for entry in entries
    ]
    connection.register("_runs", pa.Table.from_pylist(rows, RUNS))
    connection.execute("""
        CREATE VIEW runs AS SELECT * REPLACE (created::TIMESTAMP AS created) FROM _runs;
        CREATE VIEW audits AS
            SELECT audit AS name, kind, subjects, models, count(*) OVER (PARTITION BY audit) AS runs,
                created AS last_run FROM runs
            QUALIFY run = max(run) OVER (PARTITION BY audit) ORDER BY name
    """)


def mount_run(connection: duckdb.DuckDBPyConnection, schema: str, run: Run) -> None:
    """Makes a schema of a run's views. Arrow reads its files, so that DuckDB needs no right to open any."""
    for name in run.manifest.tables:
        # Arrow gives the rows in the order of the list, on which POSITIONAL JOIN relies.
        dataset = pyarrow.dataset.dataset(run.paths(name), format=CHECKED_PARQUET)
        connection.register(registered_name(run, name), dataset)
    views = {
        "subjects": _subjects_sql(run),
        "models": _register_models(connection, run),
        **kind_of(run).views(run.manifest, partial(registered_name, run)),
    }
    connection.execute(f"CREATE SCHEMA {quoting.identifier(schema)}")
    for name, select in views.items():
        connection.execute(f"CREATE VIEW {quoting.identifier(schema)}.{name} AS {select}")


def view_names(run: Run) -> list[str]:
    """Returns the names of the views in a run's schema."""
    own = kind_of(run).views(run.manifest, partial(registered_name, run))
    return list(dict.fromkeys(["subjects", "models", *own]))


def registered_name(run: Run, table: str) -> str:
    """Returns the name by which DuckDB knows one of a run's tables."""
    return f"_{run.entry.id}_{table}"


def _subjects_sql(run: Run) -> str:
    columns = ["id"]
    for attribute in run.manifest.attributes:
        columns.append(f"{attribute.column} AS {quoting.identifier(attribute.name)}")
    return f"SELECT {', '.join(columns)} FROM {registered_name(run, 'subjects')}"


def _register_models(connection: duckdb.DuckDBPyConnection, run: Run) -> str:
    """Registers a table of the manifest's models, and returns the query that gives each column its type."""
    models = run.manifest.models
    columns = {
        "model": [model.label for model in models],
        "method": [model.method for model in models],
        "parameters": [json.dumps(model.parameters) for model in models],
    }
    sql_types = dict.fromkeys(columns, "TEXT")
    table = pa.table(columns)
    for fact, sql_type in kind_of(run).model_columns.items():
        table = table.append_column(fact, pa.array([model.facts.get(fact) for model in models]))
        sql_types[fact] = sql_type
    connection.register(registered_name(run, "models"), table)
    typed = ", ".join(f"{name}::{sql_type} AS {name}" for name, sql_type in sql_types.items())
    return f"SELECT {typed} FROM {registered_name(run, 'models')}"
