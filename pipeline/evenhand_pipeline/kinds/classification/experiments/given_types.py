"""Features with the types that their table gave them, for a model that picks its columns by type."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.categories import declared_order, without_categories


def given_types(data: Table, features: dict[str, pa.Array], codes: Collection[str]) -> dict[str, pa.Array]:
    """Returns the features that reading has changed in type, as they were.

    Their values stay as they were read, with spellings merged and missing values found. `codes` are the
    columns that --categorical names, which are text unless the table declares them to be categories.
    """
    restored = {}
    for name, values in features.items():
        column = data.usual_column([name])
        if column and (name not in codes or column.index in data.categories):
            given = _as_given(column, values)
            if not given.type.equals(values.type) or pa.types.is_dictionary(given.type):
                restored[name] = given
    return restored


def as_frame(features: pa.Table, restored: dict[str, pa.Array], rows: Any) -> Any:
    """Returns some rows as a data frame, with the restored columns in their places."""
    columns = {name: restored.get(name, features[name]) for name in features.column_names}
    frame = pa.table(columns).take(rows).to_pandas()
    for name in frame.columns[frame.dtypes == np.dtype(object)]:  # scikit-learn's imputers look for NaN
        frame[name] = frame[name].where(frame[name].notna(), np.nan)
    return frame


def _as_given(column: Column, values: pa.Array) -> pa.Array:
    kind, plain = column.values.type, without_categories(values)
    if pa.types.is_floating(kind) or pa.types.is_boolean(kind) or pa.types.is_temporal(kind):
        plain = _cast(plain, kind)
    if column.index not in column.table.categories:
        return plain
    order = declared_order(values)
    categories = pc.unique(plain).drop_null().sort() if order is None else order.cast(plain.type)
    return pa.DictionaryArray.from_arrays(
        pc.index_in(plain, categories), categories, ordered=order is not None
    )


def _cast(values: pa.Array, kind: pa.DataType) -> pa.Array:
    try:
        return values.cast(kind)
    except pa.ArrowException:  # a test file writes them another way
        return values
