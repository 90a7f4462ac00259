"""Lays a finished run out as tables and a manifest, and writes its folder."""

import hashlib
import platform
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_warehouse.categories import declared_order, is_categorical, without_categories
from evenhand_warehouse.store.disk import sync_folder, write_synced
from evenhand_warehouse.store.manifest import MANIFEST_FILE, Attribute, Manifest, Model, Provenance
from evenhand_warehouse.store.parts import ROWS_PER_GROUP, Rows, pieces_of, write_parts
from evenhand_warehouse.store.repeated import Repeated

LIBRARIES = ("evenhand", "numpy", "scipy", "pyarrow")
MAX_LISTED_VALUES = 60


@dataclass(frozen=True)
class ModelOutcomes:
    """One model's outcomes: exactly one row for each subject, in the subjects' order.

    Its table may come in batches, which are read once, as they are written.
    """

    label: str
    method: str
    table: Rows
    parameters: dict[str, Any] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)

    @property
    def whole_table(self) -> pa.Table:
        """Its table, for a builder that gave it in one piece."""
        assert isinstance(self.table, pa.Table)
        return self.table


@dataclass(frozen=True)
class Draft:
    """A finished run that is not stored yet.

    Attributes:
        kind: The name of its kind of audit.
        ids: Each subject's id.
        attributes: Each attribute's values, in the subjects' order.
        derived: The names of the attributes that the build worked out, and did not read.
        sensitive: The names of the sensitive attributes.
        models: Each model's outcomes.
        tables: Whatever else the kind keeps, such as edges. Batches are read once, as they are written.
        facts: Whatever else the kind records, as JSON can hold it.
        provenance: How it was made.
        libraries: Those whose versions are recorded, beside the ones that every run uses.
    """

    kind: str
    ids: pa.Array | Repeated
    attributes: Mapping[str, pa.Array | Repeated]
    derived: frozenset[str]
    sensitive: list[str]
    models: list[ModelOutcomes]
    tables: Mapping[str, Rows]
    facts: dict[str, Any]
    provenance: Provenance
    libraries: tuple[str, ...] = ()


def write_run(folder: Path, draft: Draft) -> tuple[Manifest, str]:
    """Writes a run into a new folder and syncs it. Returns its manifest, and the hash of that file."""
    manifest, tables = lay_out(draft)
    folder.mkdir(parents=True)
    parts = {name: write_parts(folder, name, rows) for name, rows in tables.items()}
    manifest = replace(manifest, tables=parts, libraries=versions(draft.libraries))
    content = manifest.to_json().encode()
    write_synced(folder / MANIFEST_FILE, content)
    for changed in (folder, folder.parent, folder.parent.parent):
        sync_folder(changed)
    return manifest, hashlib.sha256(content).hexdigest()


def versions(libraries: Iterable[str]) -> dict[str, str]:
    """Returns the versions of Python, of the libraries that every run uses, and of these."""
    by_name = {"python": platform.python_version()}
    for name in (*LIBRARIES, *libraries):
        by_name[name] = _version(name)
    return by_name


@cache
def _version(library: str) -> str:
    return metadata.version(library)  # which parses the library's whole description


def lay_out(draft: Draft) -> tuple[Manifest, dict[str, Rows]]:
    """Returns a manifest that lacks only what writing adds, and the tables to write by name."""
    attributes = []
    subjects = {"id": draft.ids}
    for index, (name, values) in enumerate(draft.attributes.items()):
        column = f"a{index}"
        attributes.append(_describe(name, column, values, derived=name in draft.derived))
        subjects[column] = values
    tables: dict[str, Rows] = {"subjects": _as_plain_rows(subjects)}

    orders = {}
    for name, rows in draft.tables.items():
        if isinstance(rows, pa.Table):
            tables[name], column_orders = _take_out_categories(rows)
            for column, order in column_orders.items():
                orders[f"{name}.{column}"] = order
        else:
            tables[name] = _refusing_categories(rows)

    models = []
    for index, model in enumerate(draft.models):
        name = f"model{index}"
        if isinstance(model.table, pa.Table):
            _require_a_row_each(model, rows=model.table.num_rows, subjects=len(draft.ids))
            tables[name] = model.table
        else:
            tables[name] = _counted_batches(model, subjects=len(draft.ids))
        models.append(
            Model(model.label, file=name, method=model.method, parameters=model.parameters, facts=model.facts)
        )

    manifest = Manifest(
        kind=draft.kind,
        subjects=len(draft.ids),
        attributes=attributes,
        models=models,
        sensitive=draft.sensitive,
        facts=draft.facts,
        provenance=draft.provenance,
        tables={},
        libraries={},
        orders=orders,
    )
    return manifest, tables


def _as_plain_rows(columns: Mapping[str, pa.Array | Repeated]) -> Rows:
    """Returns the table of subjects. Repeated values are spelled out only a batch at a time."""

    def plain(rows: slice) -> pa.Table:
        return pa.table({name: without_categories(values[rows]) for name, values in columns.items()})

    if not any(isinstance(values, Repeated) for values in columns.values()):
        return plain(slice(None))
    starts = range(0, len(columns["id"]), ROWS_PER_GROUP)
    return (plain(slice(start, start + ROWS_PER_GROUP)) for start in starts)


def _require_a_row_each(model: ModelOutcomes, *, rows: int, subjects: int) -> None:
    if rows != subjects:
        raise ValueError(f"{model.label} does not have one row for each subject")


def _counted_batches(model: ModelOutcomes, *, subjects: int) -> Iterator[pa.Table]:
    rows = 0
    for piece in pieces_of(model.table):
        rows += piece.num_rows
        yield piece
    _require_a_row_each(model, rows=rows, subjects=subjects)


def _take_out_categories(table: pa.Table) -> tuple[pa.Table, dict[str, list[Any]]]:
    """Returns a table with plain values for its categories, and the order of each column that had one."""
    orders = {}
    for index, column in enumerate(table.schema):
        if not pa.types.is_dictionary(column.type):
            continue
        values = table[index].combine_chunks()
        table = table.set_column(index, column.name, without_categories(values))
        order = declared_order(values)
        if order is not None:
            orders[column.name] = order.to_pylist()
    return table, orders


def _refusing_categories(batches: Rows) -> Iterator[pa.Table]:
    """Passes on batches of plain values. No one batch can tell the order of a whole column's categories."""
    for piece in pieces_of(batches):
        if any(pa.types.is_dictionary(column.type) for column in piece.schema):
            raise ValueError("A table that has categories must be given whole, and not in batches")
        yield piece


def _describe(name: str, column: str, of_subjects: pa.Array | Repeated, *, derived: bool) -> Attribute:
    values = of_subjects.values if isinstance(of_subjects, Repeated) else of_subjects
    distinct = without_categories(pc.unique(values)).drop_null()
    listed = None
    if 0 < len(distinct) <= MAX_LISTED_VALUES:
        listed = tuple(distinct.to_pylist())
    order = declared_order(values)
    if order is not None:
        order = tuple(order.to_pylist())
    return Attribute(
        name=name,
        column=column,
        numeric=not pa.types.is_string(distinct.type),
        distinct=len(distinct),
        missing=of_subjects.null_count,
        derived=derived,
        values=listed,
        categorical=is_categorical(values),
        order=order,
    )
