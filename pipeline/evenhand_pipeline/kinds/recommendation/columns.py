"""Finds the columns of a recommender's tables, by the user's choice or by their usual names.

A column's role is the name of the option that chooses it.
"""

import pyarrow as pa

from evenhand_pipeline.kinds.recommendation import matrices
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option

USUAL_NAMES = {
    "id": ("user", "user_id", "userid", "user id", "uid", "customer", "customer_id"),
    "item": ("item", "item_id", "itemid", "item id", "iid", "movieid", "movie_id", "product", "product_id"),
    "rating": ("rating",),
    "time": ("timestamp", "time", "date", "datetime"),
    "price": ("price",),
    "categories": ("categories", "category", "genres", "genre"),
    "provider": ("provider", "provider_id", "seller", "seller_id", "supplier"),
}
RECBOLE_NAMES = {"categories": ("class",)}
KEY_ROLES = {"user": "id", "item": "item"}


def chosen_names(request: RecommendRequest) -> dict[str, str | None]:
    """Returns the name that the user gave for each role, or None."""
    return {role: getattr(request, role) for role in USUAL_NAMES}


def find_column(table: Table, role: str, request: RecommendRequest) -> Column | None:
    """Returns the column that the user named, which must be there, or else any with a usual name."""
    if name := getattr(request, role):
        return table.column(name, role)
    usual_names = USUAL_NAMES[role]
    if table.recbole:
        usual_names += RECBOLE_NAMES.get(role, ())
    return table.usual_column(usual_names)


def column_if_here(table: Table, role: str, request: RecommendRequest) -> Column | None:
    """Like `find_column`, for a column that may be in another table instead."""
    if name := getattr(request, role):
        return table.usual_column([name])
    return table.usual_column(USUAL_NAMES[role])


def possible_names(role: str, request: RecommendRequest) -> list[str]:
    """Returns any name that the user gave, and then the usual ones, since tables may differ."""
    if name := getattr(request, role):
        return [name, *USUAL_NAMES[role]]
    return list(USUAL_NAMES[role])


def ids_of(table: Table, noun: str, request: RecommendRequest) -> pa.Array:
    """Returns the "user" or the "item" of each row of interactions or lists."""
    column = table.usual_column(possible_names(KEY_ROLES[noun], request))
    if column is None:
        raise _no_ids(table, noun)
    return casts.as_ids(column, noun)


def ids_and_other_columns(
    table: Table, noun: str, request: RecommendRequest, notes: Notes
) -> tuple[pa.Array, list[Column]]:
    """Returns the id of each row of the table of users or of items, and the columns that describe them."""
    role = KEY_ROLES[noun]
    key = table.usual_column([*possible_names(role, request), "id"])
    matrix_size = matrices.matrix_size(request, noun)
    if matrix_size is not None:
        if key is None and getattr(request, role):
            raise _no_ids(table, noun)
        key = key or _unnamed_index(table)
        ids = matrices.ids_in_matrix(table, key, noun=noun, size=matrix_size, notes=notes)
    elif key is not None:
        ids = casts.as_unique_ids(key)
    else:
        raise _no_ids(table, noun)
    if key is None:
        return ids, table.columns
    return ids, [column for column in table.columns if column.index != key.index]


def _unnamed_index(table: Table) -> Column | None:
    for column in table.columns:
        if not column.name:
            return column
    return None


def _no_ids(table: Table, noun: str) -> EvenhandError:
    return EvenhandError(
        f"{table.name} has no column of {noun}s. Give it a header, or name one with"
        f" {option(KEY_ROLES[noun])} from: {listing(table.names)}."
    )
