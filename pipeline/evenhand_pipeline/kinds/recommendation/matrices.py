"""Interactions as a scipy sparse matrix of users by items, whose ids are row and column numbers."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.subjects import row_numbers
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.reading.typed import typed_table
from evenhand_warehouse.errors import EvenhandError, TooLargeError
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.wording import counted

MAX_SIDE = 10_000_000  # every row becomes a user and every column an item, even if it is empty
AXES = {"user": "row", "item": "column"}


def matrix_size(request: RecommendRequest, noun: str) -> int | None:
    """Returns how many users or items the interactions have room for, or None if they are no matrix."""
    if not sparse.issparse(request.interactions):
        return None
    users, items = request.interactions.shape
    return int(users if noun == "user" else items)


def read_matrix(matrix: Any, role: str) -> Table:
    """Returns a row for each entry, with its value as a rating unless all are 1."""
    name = f"the {role} matrix"
    _check(matrix, name)
    entries = sparse.coo_array(matrix, copy=True)
    entries.sum_duplicates()
    # To scipy a stored 0 is the same as none, and pandas fills a pivoted table's gaps with NaN.
    is_real = (entries.data != 0) & ~np.isnan(entries.data)
    if not is_real.any():
        raise EvenhandError(f"{name} has no entries but 0 or NaN. Give it some.")
    users = entries.row[is_real].astype(np.int64)
    items = entries.col[is_real].astype(np.int64)
    values = entries.data[is_real]

    columns = {"user": pa.array(users), "item": pa.array(items)}
    if (values != 1).any():
        columns["rating"] = pa.array(values)
    table = typed_table(
        name, list(columns), list(columns.values()), place=lambda row: f"entry [{users[row]}, {items[row]}]"
    )
    if left_out := int((~is_real).sum()):
        table.notes.add(
            f"{name}: {counted(left_out, 'stored entry is', 'stored entries are')} 0 or NaN, which is no"
            " interaction."
        )
    return table


def _check(matrix: Any, name: str) -> None:
    if matrix.ndim != 2:
        raise EvenhandError(
            f"{name} has shape {matrix.shape}. Give it a row for each user, and a column for each item."
        )
    if not np.can_cast(matrix.dtype, np.float64):
        raise EvenhandError(f"{name} holds numbers of type {matrix.dtype}. Make them float64.")
    if max(matrix.shape) > MAX_SIDE:
        raise TooLargeError(
            f"{name} has shape {matrix.shape}, and the limit is {MAX_SIDE:,} rows or columns. Give a table of"
            " its entries."
        )


def require_one_shape(request: RecommendRequest) -> None:
    """Refuses two matrices of different shapes, which may well number their users and items differently."""
    interactions = request.interactions
    test = request.test
    if sparse.issparse(interactions) and sparse.issparse(test) and interactions.shape != test.shape:
        raise EvenhandError(
            f"{option('test')} has shape {test.shape}, and {option('interactions')} has {interactions.shape}."
            " Give both one shape, with the same user in each row and the same item in each column."
        )


def every_id(size: int) -> pa.Array:
    """Returns the ids of all of a matrix's rows, or of all its columns."""
    return row_numbers(size, start=0)


def ids_in_matrix(table: Table, key: Column | None, *, noun: str, size: int, notes: Notes) -> pa.Array:
    """Returns the matrix's row for each row of a table of users, or its column for each of items.

    Args:
        table: The users or the items.
        key: Its column of ids, or its unnamed index. With neither, its rows go in the matrix's order.
        noun: "user" or "item".
        size: The number of the matrix's rows, or of its columns.
        notes: Where to say how they were matched.
    """
    axis = AXES[noun]
    if key is None:
        if len(table) != size:
            raise EvenhandError(
                f"{table.name} has no ids and {counted(len(table), 'row')}, but the matrix has"
                f" {counted(size, axis)}. Give it a row for each, or a column called {noun} with their"
                " numbers."
            )
        notes.add(f"{table.name} has no ids, so its rows were taken for the matrix's {axis}s, in order.")
        return every_id(size)

    ids = casts.as_unique_ids(key)
    # Ids that count from 1 would otherwise give everyone a neighbour's attributes.
    row = casts.first(pc.invert(pc.is_in(ids, every_id(size))))
    if row >= 0:
        raise table.fault(
            row,
            f'the {noun} "{ids[row]}" is no {axis} of the matrix, which has 0 to {size - 1}. Give those'
            " numbers as the ids; or drop the ids and any index, and put the rows in the matrix's order.",
        )
    if not key.name:
        notes.add(f"{table.name}: its unnamed index was taken for the numbers of the matrix's {axis}s.")
    return ids


def note_empty_columns(size: int, met: pa.Array, notes: Notes) -> None:
    """Says that columns with no entry are items. `met` are the items of all the entries."""
    if empty := size - pc.count_distinct(met).as_py():
        notes.add(
            f"{counted(empty, 'column of the matrix has', 'columns of the matrix have')} no entry. Such an"
            " item is still in the catalogue, and counts in its coverage.",
            advice=f"To leave it out, list the others in {option('items')}.",
        )
