"""Finds the columns of a recommender's files, by the user's choice or by their usual names."""

import re
from dataclasses import dataclass, replace
from typing import Any

from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import option

USUAL = {
    "id": ("user", "user_id", "userid", "user id", "uid", "customer", "customer_id"),
    "item": ("item", "item_id", "itemid", "item id", "iid", "movieid", "movie_id", "product", "product_id"),
    "rating": ("rating",),
    "time": ("timestamp", "time", "date", "datetime"),
    "price": ("price",),
    "categories": ("categories", "category", "genres", "genre"),
    "provider": ("provider", "provider_id", "seller", "seller_id", "supplier"),
}
IN_RECBOLE = {"categories": ("class",)}
ALL_USUAL = ("id", *(name for names in USUAL.values() for name in names))


@dataclass(frozen=True)
class Chosen:
    id: str | None = None
    item: str | None = None
    rating: str | None = None
    time: str | None = None
    price: str | None = None
    categories: str | None = None
    provider: str | None = None

    def find(self, table: Table, role: str) -> Column | None:
        """A chosen name must be in the table."""
        name = getattr(self, role)
        usual = USUAL[role] + (IN_RECBOLE.get(role, ()) if table.recbole else ())
        return table.column(name, role) if name else table.usual_column(usual)

    def key(self, table: Table, role: str, *, own: bool = False) -> Column:
        """The users or the items. Files may name them differently, and in their `own` table it may be id."""
        names = [*filter(None, [getattr(self, role)]), *USUAL[role], *(["id"] if own else [])]
        if column := table.usual_column(names):
            return column
        raise EvenhandError(
            f"{table.name} has no column of {'users' if role == 'id' else 'items'}. Give it a header, or"
            f" name one with {option(role)} from: {listing(table.names)}."
        )


def read_rows(source: Any, role: str) -> Table:
    table = read_table(source, role, ALL_USUAL)
    if role in (option("interactions"), option("test")) and _starts_with_an_interaction(table):
        table = _with_usual_header(table)
    if not len(table):
        raise EvenhandError(f"{table.name} has no rows. Give it some, below a header.")
    return table


def _starts_with_an_interaction(table: Table) -> bool:
    """As MovieLens's files do. 0, 1, 2 is the header that pandas gives unnamed columns."""
    counted = table.names == [str(place) for place in range(len(table.names))]
    numbers = any(re.match(NUMBER, name) for name in table.names)
    return (
        table.untyped
        and 2 <= len(table.names) <= 4
        and numbers
        and not (counted or table.usual_column(ALL_USUAL))
    )


def _with_usual_header(table: Table) -> Table:
    timed = [not re.fullmatch(r"-?[0-9]{1,3}([.,][0-9]+)?", name) for name in table.names[2:]]
    names = ["user", "item", *("time" if is_time else "rating" for is_time in timed)]
    if len(set(names)) < len(names):
        raise table.fault(-1, "this looks like data. Add a header above it, such as user,item,rating,time.")
    table.notes.add(f"{table.name} has no header, so its columns were taken for {listing(names)}.")
    return replace(table.headless(), names=names)
