"""Features with the types that their table gave them, for a model that picks its columns by type."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.categories import declared_order, without_categories
from evenhand_warehouse.statistics.tally import Integers


def given_types(data: Table, features: dict[str, pa.Array], codes: Collection[str]) -> dict[str, pa.Array]:
    """Returns the features that reading has changed in type, as they were.

    Their values stay as they were read, with spellings merged and missing values found. `codes` are the
    columns that the user calls categorical, which are text unless the table declares them to be so.
    """
    restored = {}
    for name, values in features.items():
        column = data.usual_column([name])
        if column is None or (name in codes and column.index not in data.categories):
            continue
        given = _as_given(column, values)
        if not given.type.equals(values.type) or pa.types.is_dictionary(given.type):
            restored[name] = given
    return restored


def as_frame(features: pa.Table, restored: dict[str, pa.Array], rows: Integers) -> Any:
    """Returns some rows as a data frame, with the restored columns in their places."""
    columns = {name: restored.get(name, features[name]) for name in features.column_names}
    frame = pa.table(columns).take(rows).to_pandas()
    for name in frame.columns[frame.dtypes == np.dtype(object)]:  # scikit-learn's imputers look for NaN
        frame[name] = frame[name].where(frame[name].notna(), np.nan)
    return frame


def _as_given(column: Column, values: pa.Array) -> pa.Array:
    given_type = column.values.type
    plain = without_categories(values)
    if (
        pa.types.is_floating(given_type)
        or pa.types.is_boolean(given_type)
        or pa.types.is_temporal(given_type)
    ):
        with suppress(pa.ArrowException):  # a test table may write them another way
            plain = plain.cast(given_type)
    if column.index not in column.table.categories:
        return plain
    order = declared_order(values)
    if order is None:
        return _as_categories(plain, pc.unique(plain).drop_null().sort(), ordered=False)
    return _as_categories(plain, order.cast(plain.type), ordered=True)


def _as_categories(values: pa.Array, categories: pa.Array, *, ordered: bool) -> pa.Array:
    return pa.DictionaryArray.from_arrays(pc.index_in(values, categories), categories, ordered=ordered)
