"""The items, in the natural order of their ids, so that the order of a file changes nothing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.recommendation import matrices
from evenhand_pipeline.kinds.recommendation.columns import column_if_here, find_column, ids_and_other_columns
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.subjects import Positions, Subjects
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.reading.typed import typed_table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.values import natural_order
from evenhand_warehouse.kinds.recommendation.facets import RESERVED_NAMES
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Integers

PRICE_REMEDY = f"Fix it, or choose another column with {option('price')}."


@dataclass(frozen=True)
class Catalogue:
    """Every item that can be recommended. Each array has an entry for each, null where it is not known.

    Attributes:
        ids: The items.
        attributes: The columns of the table of items, but for its ids, categories and providers.
        categories: A list for each item, if the table has them.
        providers: Their providers, if it has them.
        prices: Their prices, if it has them.
    """

    ids: pa.Array
    attributes: dict[str, pa.Array]
    categories: pa.Array | None = None
    providers: pa.Array | None = None
    prices: pa.Array | None = None

    def category_counts(self) -> Integers:
        """Returns how many categories each item is in."""
        return np.asarray(pc.list_value_length(self.categories).fill_null(0))


def in_natural_order(ids: pa.Array) -> Positions:
    """Returns the places of the ids, sorted so that 2 comes before 10."""
    texts = ids.to_pylist()
    return np.array(sorted(range(len(texts)), key=lambda place: natural_order(texts[place])), np.int32)


def read_catalogue(
    table: Table | None, *, met: pa.Array, source: str, request: RecommendRequest, notes: Notes
) -> Catalogue:
    """Returns the items of the table, and any others that the interactions name.

    Args:
        table: The table of items, if there is one.
        met: The item of each row of the interactions and of any test file.
        source: The name of the interactions, for messages.
        request: Says which columns to read.
        notes: Where to say what was decided.
    """
    items = Subjects("item", notes)
    if table is None:
        _refuse_columns_of_no_table(request)
        if matrix_columns := matrices.matrix_size(request, "item"):
            matrices.note_empty_columns(matrix_columns, met, notes)
            met = pa.concat_arrays([matrices.every_id(matrix_columns), met])
        items.admit(source, pc.unique(met))
        return Catalogue(items.ids.take(in_natural_order(items.ids)), attributes={})

    listed = _read_items(table, request, notes)
    [places] = items.admit(table.name, listed.ids)
    items.describe(places, listed.attributes)
    items.admit(source, pc.unique(met))
    order = in_natural_order(items.ids)
    table_rows = pa.array(order, mask=order >= len(table))  # the table's items were admitted first

    def reordered(values: pa.Array | None) -> pa.Array | None:
        if values is None:
            return None
        return values.take(table_rows)

    return Catalogue(
        ids=items.ids.take(order),
        attributes={name: values.take(order) for name, values in items.attributes.items()},
        categories=reordered(listed.categories),
        providers=reordered(listed.providers),
        prices=reordered(listed.prices),
    )


def _refuse_columns_of_no_table(request: RecommendRequest) -> None:
    for role in ("categories", "provider"):
        if getattr(request, role):
            raise EvenhandError(
                f"{option(role)} names a column of the table of items. Give that with {option('items')}."
            )


def _read_items(table: Table, request: RecommendRequest, notes: Notes) -> Catalogue:
    """Returns the table's own items, in its order."""
    ids, columns = ids_and_other_columns(table, "item", request, notes)
    category_column = find_column(table, "categories", request)
    provider_column = find_column(table, "provider", request)
    if category_column is None:
        notes.add(
            f"{table.name} has no categories, so diversity is not measured.",
            advice=f"Name any with {option('categories')}.",
        )

    taken = {column.index for column in (category_column, provider_column) if column}
    other_columns = [column for column in columns if column.index not in taken]
    attributes = {}
    for name, values in read_attributes(other_columns, notes).items():
        if name.casefold() in RESERVED_NAMES:
            name += "_attribute"
        attributes[name] = values

    categories = providers = prices = None
    if category_column:
        categories = _read_categories(category_column, notes)
    if provider_column:
        providers = _as_names(provider_column, casts.as_text(provider_column), place=table.place, notes=notes)
    if price_column := column_if_here(table, "price", request):
        numbers = casts.as_numbers(price_column, "price", PRICE_REMEDY, allow_blank=True)
        prices = pa.array(numbers, from_pandas=True)
    return Catalogue(ids, attributes, categories=categories, providers=providers, prices=prices)


def _read_categories(column: Column, notes: Notes) -> pa.Array:
    """Returns a list of distinct categories for each row."""
    table = column.table
    lists = column.values
    if not pa.types.is_nested(lists.type):
        separator = " " if table.recbole else "|"
        lists = pc.split_pattern(casts.as_text(column), separator)
    rows = pc.list_parent_indices(lists).to_numpy()
    spellings = pc.list_flatten(lists).cast(pa.string())
    names = _as_names(column, spellings, place=lambda entry: table.place(int(rows[entry])), notes=notes)

    categories: list[list[str]] = [[] for _ in range(len(lists))]
    for row, name in zip(rows, names.to_pylist(), strict=True):
        if name is not None and name not in categories[row]:
            categories[row].append(name)

    has_one_each = all(len(names_of_item) <= 1 for names_of_item in categories)
    has_other_separators = pc.any(pc.match_substring_regex(names, "[,;]")).as_py()
    if has_one_each and has_other_separators and pc.count_distinct(names).as_py() > 1:
        notes.add(
            f"{column.where}: each item has one category.",
            advice="If some have several, separate them with |.",
        )
    return pa.array(categories, pa.list_(pa.string()))


def _as_names(column: Column, spellings: pa.Array, *, place: Callable[[int], str], notes: Notes) -> pa.Array:
    """Settles spellings and missing values as an attribute's are, but leaves numbers as text."""
    table = typed_table(column.table.name, [column.name], [spellings], place=place)
    [names] = read_attributes(table.columns, notes).values()
    return names
