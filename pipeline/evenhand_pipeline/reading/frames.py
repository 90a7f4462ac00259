"""Reads the tables that Python callers hold in memory."""

import sys
from collections.abc import Mapping, Sequence, Sized
from itertools import pairwise
from numbers import Real
from typing import Any

import pyarrow as pa

from evenhand_pipeline.reading.table import Table
from evenhand_pipeline.reading.typed import from_objects, in_one_piece, typed_table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.wording import counted


def read_frame(source: Any, role: str) -> Table:
    """Reads a pandas, Polars or Arrow table, a list of records, a dictionary of columns, or scores by id."""
    name = f"the {role} table"
    if _is_instance(source, "pandas", "Series"):
        source = source.to_frame(source.name or "score").rename_axis("id")
    if _is_instance(source, "pandas", "DataFrame"):
        return _from_pandas(name, source)
    if isinstance(source, Mapping):
        return _from_mapping(name, source)
    if isinstance(source, list | tuple) and source and all(isinstance(row, Mapping) for row in source):
        return _from_records(name, source)
    if _is_instance(source, "polars", "LazyFrame"):
        source = source.collect()
    try:
        table = pa.table(source)
    except (TypeError, ValueError, KeyError, pa.ArrowException) as error:
        raise EvenhandError(
            f"{role}: {_type_in_words(source)} cannot be read as a table. Give a path, a pandas, Polars or"
            " Arrow table, a list of dictionaries, or a dictionary of columns."
        ) from error
    return typed_table(name, table.column_names, table.columns)


def _type_in_words(source: Any) -> str:
    if isinstance(source, list) and source:
        return f"a list of {type(source[0]).__name__}s"
    return f"a {type(source).__name__}"


def _is_instance(source: Any, module: str, class_name: str) -> bool:
    """Checks a type without importing its library, which is loaded already if the source is of it."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], class_name))


def _from_pandas(name: str, frame: Any) -> Table:
    """Puts the levels of the index before the columns, unless it only counts the rows."""
    import pandas as pd

    names = []
    columns = []
    index = frame.index
    only_counts_rows = index.names == [None] and index.equals(pd.RangeIndex(len(frame)))
    if not only_counts_rows:
        for level, level_name in enumerate(index.names):
            names.append("" if level_name is None else str(level_name))
            columns.append(_from_series(index.get_level_values(level)))
    for column_name, series in frame.items():
        names.append(str(column_name))
        columns.append(_from_series(series))
    return typed_table(name, names, columns)


def _from_series(series: Any) -> pa.Array:
    """Converts a series or an index of pandas. A categorical stays one, whatever its categories are."""
    if series.dtype.name != "category":
        return from_objects(series)
    categorical = series.array
    codes = pa.array(categorical.codes, mask=categorical.codes < 0)
    categories = in_one_piece(from_objects(categorical.categories))
    return pa.DictionaryArray.from_arrays(codes, categories, ordered=bool(categorical.ordered))


def _from_mapping(name: str, mapping: Mapping[Any, Any]) -> Table:
    if all(isinstance(value, Real) for value in mapping.values()):  # scores by id, as networkx returns them
        mapping = {"id": [str(key) for key in mapping], "score": list(mapping.values())}
    _refuse_unlike_indexes(name, mapping)
    names = [str(key) for key in mapping]
    columns = [_from_sequence(name, key, values) for key, values in mapping.items()]
    for column_name, column in zip(names, columns, strict=True):
        if len(column) != len(columns[0]):
            raise EvenhandError(
                f'{name}: "{column_name}" has {counted(len(column), "value")}, and "{names[0]}" has'
                f" {len(columns[0]):,}. Give each column one value for each row."
            )
    return typed_table(name, names, columns)


def _refuse_unlike_indexes(name: str, mapping: Mapping[Any, Any]) -> None:
    """Columns are paired by position, which would part one person's values where series differ in order."""
    series = {key: values for key, values in mapping.items() if _is_instance(values, "pandas", "Series")}
    for (key, values), (other_key, others) in pairwise(series.items()):
        if values.index.equals(others.index) or len(values) != len(others):
            continue
        if values.index.is_unique and values.index.symmetric_difference(others.index).empty:
            raise EvenhandError(
                f'{name}: "{key}" and "{other_key}" have the same index in different orders. To pair them by'
                " it, give pandas.DataFrame(...) of them; to pair them by position, give their .to_numpy()."
            )


def _from_sequence(name: str, key: Any, values: Any) -> pa.Array | pa.ChunkedArray:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if _is_instance(values, "pandas", "Series"):
        return _from_series(values)
    if _is_instance(values, "polars", "Series"):
        return values.to_arrow()
    is_column = isinstance(values, Sized) and getattr(values, "ndim", 1) == 1
    if not is_column or isinstance(values, str | bytes | Mapping | set):
        raise EvenhandError(
            f'{name}: "{key}" is no list of values. Give each column as a list, or an array of one dimension.'
        )
    return from_objects(values)


def _from_records(name: str, records: Sequence[Mapping[Any, Any]]) -> Table:
    """Makes a column of each key that any record has."""
    keys: dict[Any, None] = {}
    for record in records:
        keys.update(dict.fromkeys(record))
    columns = []
    for key in keys:
        columns.append(from_objects([record.get(key) for record in records]))
    return typed_table(name, [str(key) for key in keys], columns)
