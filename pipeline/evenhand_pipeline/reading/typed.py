"""Makes tables of columns that have types already, as those of data frames and Parquet do."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa

from evenhand_pipeline.reading.table import Place, Table, places_after, require_few_columns
from evenhand_warehouse.categories import declared_order, is_categorical


def typed_table(
    name: str,
    names: Sequence[str],
    columns: Sequence[Any],
    sha256: str | None = None,
    place: Place | None = None,
) -> Table:
    """Returns a table of Arrow arrays.

    Args:
        name: What messages call it.
        names: The names of the columns.
        columns: Arrow arrays, chunked or not. A dictionary declares its column to be categories.
        sha256: The digest of its file. Without one, the values are digested.
        place: Says where a row is, if not by its number.
    """
    require_few_columns(name, len(names))
    values = []
    categories: dict[int, pa.Array | None] = {}
    for index, column in enumerate(columns):
        whole = in_one_piece(column)
        values.append(_simplify(whole))
        if is_categorical(whole):
            categories[index] = None
            if (order := declared_order(whole)) is not None:
                categories[index] = _simplify_categories(order)
    return Table(
        name=name,
        names=list(names),
        values=values,
        sha256=sha256 or _fingerprint(names, values, categories),
        place=place or places_after(0),
        categories=categories,
    )


def from_objects(values: Any) -> pa.Array:
    """Converts a column of Python objects. Mixed types, and pandas's own such as intervals, become text."""
    with suppress(pa.ArrowException, OverflowError):
        converted = pa.array(values, from_pandas=True)
        value_type = getattr(converted.type, "value_type", converted.type)
        if not isinstance(value_type, pa.BaseExtensionType):
            return converted
    return pa.array([_as_text(value) for value in values], pa.string())


def in_one_piece(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(column, pa.ChunkedArray):
        return column.combine_chunks()
    return column


def _as_text(value: Any) -> str | None:
    import pandas as pd

    if pd.isna(value) is True:  # of a list, it gives an array
        return None
    return str(value)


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
        listed = None if order is None else order.to_pylist()
        digest.update(repr((index, listed)).encode())
    return digest.hexdigest()
