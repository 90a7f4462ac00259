"""Whatever a user hands over as a table: a path, or a pandas, Polars or Arrow table."""

import base64
import hashlib
import os
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from evenhand_pipeline import progress
from evenhand_pipeline.reading import files, json_rows, workbooks
from evenhand_pipeline.reading.delimited import read_delimited
from evenhand_pipeline.reading.table import LONGEST_FIELD, Table, require_few_columns
from evenhand_warehouse.categories import declared_order, is_categorical
from evenhand_warehouse.errors import EvenhandError


def read_table(source: Any, role: str, usual_names: Collection[str] = ()) -> Table:
    """`usual_names` help to tell a header from a comment."""
    if isinstance(source, files.File):
        return read_delimited(source, usual_names)
    table = (
        _from_file(source, role, usual_names)
        if isinstance(source, str | os.PathLike)
        else _from_memory(source, role)
    )
    for column in (column for column in table.columns if pa.types.is_string(column.values.type)):
        lengths = pc.binary_length(column.values)
        if (pc.max(lengths).as_py() or 0) > LONGEST_FIELD:
            row = pc.index(lengths, pc.max(lengths)).as_py()
            raise table.fault(
                row, f"{column.name} is over {LONGEST_FIELD:,} bytes long, which is the limit. Cut it."
            )
    return table


def _from_file(source: str | os.PathLike[str], role: str, usual_names: Collection[str]) -> Table:
    progress.report(f"Reading {files.name_of(source)}")
    file = files.load(source, role)
    if file.content.startswith(b"PAR1") or file.suffix == ".parquet":
        try:
            parquet = pq.ParquetFile(pa.BufferReader(files.for_arrow(file.content)))
            stored = parquet.read()
            columns = _with_categories_of_numbers(stored, parquet.metadata.metadata or {})
        except (pa.ArrowException, OSError) as error:
            raise EvenhandError(f"{file.name} is not whole Parquet ({error}). Write it again.") from error
        # pandas keeps a frame's unnamed index under this name.
        names = ["" if name == "__index_level_0__" else name for name in stored.column_names]
        return typed_table(file.name, names, columns, file.sha256)
    if file.content.startswith(workbooks.STARTS):
        return workbooks.read_workbook(file, role, usual_names)
    if json_rows.START.match(file.content) or file.suffix in json_rows.SUFFIXES:
        return json_rows.read_json(file)
    return read_delimited(file, usual_names)


def _with_categories_of_numbers(stored: pa.Table, metadata: Mapping[bytes, bytes]) -> list[Any]:
    """Returns a Parquet file's columns. Arrow restores categories of text, but not those of numbers."""
    if b"ARROW:schema" not in metadata:
        return list(stored.columns)
    written = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(metadata[b"ARROW:schema"])))
    declared = {field.name for field in written if pa.types.is_dictionary(field.type)}
    return [
        column.dictionary_encode() if name in declared else column
        for name, column in zip(stored.column_names, stored.columns, strict=True)
    ]


def typed_table(
    name: str,
    names: Sequence[str],
    columns: Sequence[Any],
    sha256: str | None = None,
    place: Callable[[int], str] = lambda row: f"row {row + 1}",
) -> Table:
    require_few_columns(name, len(names))
    values = []
    categories = {}
    for index, column in enumerate(columns):
        whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
        values.append(_simplify(whole))
        if is_categorical(whole):
            order = declared_order(whole)
            categories[index] = None if order is None else _simplify_categories(order)
    sha256 = sha256 or _fingerprint(names, values, categories)
    return Table(name, list(names), values, sha256, place, categories=categories)


def from_objects(values: Any) -> pa.Array:
    """A column of Python objects. Mixed types, and pandas's own such as intervals, become text."""
    with suppress(pa.ArrowException, OverflowError):
        converted = pa.array(values, from_pandas=True)
        if not isinstance(getattr(converted.type, "value_type", converted.type), pa.BaseExtensionType):
            return converted
    import pandas as pd

    return pa.array([None if pd.isna(value) is True else str(value) for value in values], pa.string())


def _from_pandas(column: Any) -> pa.Array:
    """Converts a series or an index. A categorical stays one, whatever its categories are."""
    if column.dtype.name != "category":
        return from_objects(column)
    categorical = column.array
    codes = pa.array(categorical.codes, mask=categorical.codes < 0)
    categories = from_objects(categorical.categories)
    if isinstance(categories, pa.ChunkedArray):
        categories = categories.combine_chunks()
    return pa.DictionaryArray.from_arrays(codes, categories, ordered=bool(categorical.ordered))


def _from_memory(source: Any, role: str) -> Table:
    name = f"the {role.removeprefix('--')} table"
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(source, pandas.Series):
        source = source.to_frame(source.name or "score").rename_axis("id")
    if isinstance(source, Mapping) and all(isinstance(value, Real) for value in source.values()):
        source = {
            "id": [str(key) for key in source],
            "score": list(source.values()),
        }  # as networkx returns them
    if pandas and isinstance(source, pandas.DataFrame):
        names = [str(column) for column in source.columns]
        columns = [_from_pandas(column) for _, column in source.items()]
        index = source.index
        if index.names != [None] or not index.equals(pandas.RangeIndex(len(source))):
            names[:0] = ["" if level is None else str(level) for level in index.names]
            columns[:0] = [_from_pandas(index.get_level_values(level)) for level in range(index.nlevels)]
        return typed_table(name, names, columns)
    try:
        table = pa.table(source)
    except (TypeError, ValueError, KeyError, pa.ArrowException) as error:
        raise EvenhandError(
            f"{role.removeprefix('--')}: a {type(source).__name__} cannot be read as a table. Give a path, or"
            f" a pandas, Polars or Arrow table."
        ) from error
    return typed_table(name, table.column_names, table.columns)


def _simplify(values: pa.Array) -> pa.Array:
    """Returns plain values, with one type for all the ways that Arrow holds text."""
    if is_categorical(values):
        values = _simplify_categories(values.dictionary).take(values.indices)
    kind = values.type
    if pa.types.is_large_string(kind) or pa.types.is_string_view(kind) or pa.types.is_null(kind):
        return values.cast(pa.string())
    if pa.types.is_float32(kind):  # by its spelling, or 0.7 would fall just under 0.7
        return values.cast(pa.string()).cast(pa.float64())
    return values


def _simplify_categories(categories: pa.Array) -> pa.Array:
    if isinstance(categories.type, pa.BaseExtensionType):  # such as the intervals of pandas.cut
        return from_objects(categories.to_pandas())
    return _simplify(categories)


def _fingerprint(names: Sequence[str], values: list[pa.Array], categories: dict[int, pa.Array | None]) -> str:
    batch = pa.record_batch(values, names=list(names))
    digest = hashlib.sha256(repr(list(names)).encode() + batch.serialize())
    for index, order in categories.items():  # the same numbers, as categories, train another model
        digest.update(repr((index, None if order is None else order.to_pylist())).encode())
    return digest.hexdigest()
