"""Attributes that a table declares to be categories, as a pandas categorical or a Polars Enum does.

Until its run is stored, such an attribute is an Arrow dictionary, so that the declaration follows its rows
through every join and split. A run stores the plain values, and keeps the declaration in its manifest.
"""

import pyarrow as pa
import pyarrow.compute as pc


def as_categories(values: pa.Array, order: pa.Array | None = None) -> pa.Array:
    """Returns plain values as categories. Any that `order` lacks come after those that it has."""
    if order is None:
        return values.dictionary_encode()
    categories = pc.unique(pa.concat_arrays([order.cast(values.type), values])).drop_null()
    return pa.DictionaryArray.from_arrays(pc.index_in(values, categories), categories, ordered=True)


def declared_like(values: pa.Array, model: pa.Array) -> pa.Array:
    """Returns plain values as categories if `model` holds categories, and in its order if it has one."""
    return as_categories(values, declared_order(model)) if is_categorical(model) else values


def is_categorical(values: pa.Array) -> bool:
    return bool(pa.types.is_dictionary(values.type))


def without_categories(values: pa.Array) -> pa.Array:
    """Returns an attribute as numbers or text, without any declaration."""
    return values.dictionary_decode() if is_categorical(values) else values


def with_categories_as_text(table: pa.Table) -> pa.Table:
    """Returns a table for a model, which must not take a category's number for an amount."""
    for index, column in enumerate(table.schema):
        if pa.types.is_dictionary(column.type):
            table = table.set_column(index, column.name, table[index].cast(pa.string()))
    return table


def declared_order(values: pa.Array) -> pa.Array | None:
    """Returns an ordered attribute's categories, with any that no row has."""
    if is_categorical(values) and values.type.ordered:
        return values.dictionary
    return None
