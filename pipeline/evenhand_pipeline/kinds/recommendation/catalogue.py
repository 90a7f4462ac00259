"""The items, in the natural order of their ids, so that the order of a file changes nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.recommendation.columns import Chosen
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.subjects import Positions, Subjects
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.values import natural_order
from evenhand_warehouse.kinds.recommendation.facets import BUILT_IN
from evenhand_warehouse.messages import Notes, option

PRICE_REMEDY = f"Fix it, or choose another column with {option('price')}."


@dataclass(frozen=True)
class Catalogue:
    ids: pa.Array
    categories: pa.Array | None  # a list for each item
    providers: pa.Array | None
    prices: pa.Array | None
    attributes: dict[str, pa.Array]  # the rest of the table of items

    def categories_each(self) -> Any:
        return pc.list_value_length(self.categories).fill_null(0).to_numpy()


def in_natural_order(ids: pa.Array) -> Positions:
    texts = ids.to_pylist()
    return np.array(sorted(range(len(texts)), key=lambda place: natural_order(texts[place])), np.int32)


def read_catalogue(
    table: Table | None, met: pa.Array, source: str, chosen: Chosen, notes: Notes
) -> Catalogue:
    """`met` are the items of the interactions, which `source` names."""
    items = Subjects("item", notes)
    known: dict[str, pa.Array] = {}
    if table is None and (
        given := next((role for role in ("categories", "provider") if getattr(chosen, role)), None)
    ):
        raise EvenhandError(
            f"{option(given)} names a column of the table of items. Give that with {option('items')}."
        )
    if table is not None:
        key = chosen.key(table, "item", own=True)
        special = {role: chosen.find(table, role) for role in ("categories", "provider")}
        if not special["categories"]:
            notes.add(
                f"{table.name} has no categories, so diversity is not measured. Name any with {option('categories')}."
            )
        special["price"] = table.usual_column([chosen.price or "price"])
        [rows] = items.admit(table.name, casts.as_unique_ids(key))
        taken = {column.index for column in (key, special["categories"], special["provider"]) if column}
        others = read_attributes([column for column in table.columns if column.index not in taken], notes)
        columns = {
            name + "_attribute" * (name.casefold() in BUILT_IN): values for name, values in others.items()
        }
        readers = {"categories": _categories, "provider": _providers, "price": _prices}
        known = {role: readers[role](column, notes) for role, column in special.items() if column}
        items.describe(rows, columns)
    items.admit(source, pc.unique(met))
    order = in_natural_order(items.ids)
    found = {name: values.take(order) for name, values in items.attributes.items()}
    listed = pa.array(order, mask=order >= (0 if table is None else len(table)))
    categories, providers, prices = (
        known[role].take(listed) if role in known else None for role in ("categories", "provider", "price")
    )
    return Catalogue(items.ids.take(order), categories, providers, prices, found)


def _categories(column: Column, notes: Notes) -> pa.Array:
    values = column.values
    if not pa.types.is_nested(values.type):
        values = pc.split_pattern(casts.as_text(column), " " if column.table.recbole else "|")
    owners = pc.list_parent_indices(values).to_numpy()
    flat = pc.list_flatten(values).cast(pa.string())
    names = _as_names(column, flat, lambda row: column.table.place(int(owners[row])), notes)
    lists: list[dict[str, None]] = [{} for _ in range(len(values))]
    for owner, name in zip(owners, names.to_pylist(), strict=True):
        if name is not None:
            lists[owner][name] = None
    if (
        pc.count_distinct(names).as_py() > 1
        and not any(len(each) > 1 for each in lists)
        and pc.any(pc.match_substring_regex(names, "[,;]")).as_py()
    ):
        notes.add(f"{column.where}: each item has one category. If some have several, separate them with |.")
    return pa.array([list(each) for each in lists], pa.list_(pa.string()))


def _providers(column: Column, notes: Notes) -> pa.Array:
    return _as_names(column, casts.as_text(column), column.table.place, notes)


def _as_names(column: Column, values: pa.Array, place: Callable[[int], str], notes: Notes) -> pa.Array:
    """Spellings and missing values are settled as an attribute's are, but numbers stay text."""
    [names] = read_attributes(
        Table(column.table.name, [column.name], [values], "", place).columns, notes
    ).values()
    return names


def _prices(column: Column, notes: Notes) -> pa.Array:
    return pa.array(casts.as_numbers(column, "price", PRICE_REMEDY, allow_blank=True), from_pandas=True)
