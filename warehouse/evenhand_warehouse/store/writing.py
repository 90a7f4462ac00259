"""Writes a run's folder, and syncs it to disk."""

import hashlib
import os
import platform
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from evenhand_warehouse.categories import declared_order, is_categorical, without_categories
from evenhand_warehouse.store.manifest import Attribute, Manifest, Model, Provenance, StoredFile

LIBRARIES = ("evenhand", "numpy", "scipy", "pyarrow")
MAX_LISTED_VALUES = 60


@dataclass(frozen=True)
class ModelOutcomes:
    """One model's outcomes: exactly one row for each subject, in the subjects' order."""

    label: str
    method: str
    table: pa.Table
    parameters: dict[str, Any] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Draft:
    """A finished run that is not stored yet."""

    kind: str
    ids: pa.Array
    attributes: dict[str, pa.Array]
    derived: frozenset[str]
    sensitive: list[str]
    models: list[ModelOutcomes]
    tables: dict[str, pa.Table]  # whatever else the kind keeps, such as edges
    facts: dict[str, Any]
    provenance: Provenance
    libraries: tuple[str, ...] = ()  # beside those that every run uses


def write_run(folder: Path, draft: Draft) -> Manifest:
    manifest, tables = lay_out(draft)
    folder.mkdir(parents=True)
    manifest = replace(
        manifest,
        files={name: _write_table(folder / f"{name}.parquet", table) for name, table in tables.items()},
        libraries=versions(draft.libraries),
    )
    write_synced(folder / "manifest.json", manifest.to_json().encode())
    for parent in (folder, folder.parent, folder.parent.parent):
        sync_folder(parent)
    return manifest


def versions(libraries: Iterable[str]) -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in (*LIBRARIES, *libraries)}


def lay_out(draft: Draft) -> tuple[Manifest, dict[str, pa.Table]]:
    """The tables by name, and a manifest that lacks only what writing them adds."""
    attributes = [
        _describe(name, f"a{index}", values, derived=name in draft.derived)
        for index, (name, values) in enumerate(draft.attributes.items())
    ]
    columns = {
        attribute.column: without_categories(draft.attributes[attribute.name]) for attribute in attributes
    }
    tables = {"subjects": pa.table({"id": draft.ids, **columns})}
    orders: dict[str, list[Any]] = {}
    for name, table in draft.tables.items():
        tables[name], own_orders = _plain_table(table)
        orders |= {f"{name}.{column}": order for column, order in own_orders.items()}
    models = []
    for index, model in enumerate(draft.models):
        if model.table.num_rows != len(draft.ids):
            raise ValueError(f"{model.label} does not have one row for each subject")
        tables[f"model{index}"] = model.table
        models.append(Model(model.label, f"model{index}", model.method, model.parameters, model.facts))

    manifest = Manifest(
        kind=draft.kind,
        subjects=len(draft.ids),
        attributes=attributes,
        models=models,
        sensitive=draft.sensitive,
        facts=draft.facts,
        provenance=draft.provenance,
        files={},
        libraries={},
        orders=orders,
    )
    return manifest, tables


def _plain_table(table: pa.Table) -> tuple[pa.Table, dict[str, list[Any]]]:
    """Returns a table with plain values for its categories, and the order of each column that had one."""
    orders = {}
    for index, column in enumerate(table.schema):
        if pa.types.is_dictionary(column.type):
            values = table[index].combine_chunks()
            table = table.set_column(index, column.name, without_categories(values))
            if (order := declared_order(values)) is not None:
                orders[column.name] = order.to_pylist()
    return table, orders


def _describe(name: str, column: str, values: pa.Array, *, derived: bool) -> Attribute:
    distinct = without_categories(pc.unique(values)).drop_null()
    order = declared_order(values)
    listed = tuple(distinct.to_pylist()) if 0 < len(distinct) <= MAX_LISTED_VALUES else None
    return Attribute(
        name=name,
        column=column,
        numeric=not pa.types.is_string(distinct.type),
        distinct=len(distinct),
        missing=values.null_count,
        derived=derived,
        values=listed,
        categorical=is_categorical(values),
        order=None if order is None else tuple(order.to_pylist()),
    )


def _write_table(path: Path, table: pa.Table) -> StoredFile:
    sink = pa.BufferOutputStream()
    repeating = [
        column.name for column in table.schema if pa.types.is_string(column.type) and column.name != "id"
    ]
    # Small row groups let DuckDB scan in parallel, and skip by rank.
    pq.write_table(table, sink, row_group_size=122_880, use_dictionary=repeating, write_page_checksum=True)
    content = memoryview(sink.getvalue())
    write_synced(path, content)
    return StoredFile(table.num_rows, len(content), hashlib.sha256(content).hexdigest())


def write_synced(path: Path, content: bytes | memoryview) -> None:
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    if os.name != "posix":  # Windows cannot open a folder to sync it
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
