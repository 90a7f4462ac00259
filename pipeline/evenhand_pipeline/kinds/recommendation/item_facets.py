"""The items by each facet: popularity, category, provider and the rest of their table."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.groups.values import label_of, split_values
from evenhand_warehouse.kinds.recommendation.facets import TIERS
from evenhand_warehouse.statistics.tally import Flags


def facets_of(history: History) -> dict[str, pa.Array]:
    """Returns each facet's value for every item of the catalogue."""
    catalogue = history.catalogue
    facets = {"popularity": pa.array(TIERS).take(history.tiers)}
    if catalogue.categories is not None:
        facets["category"] = catalogue.categories
    if catalogue.providers is not None:
        facets["provider"] = catalogue.providers
    return facets | catalogue.attributes


def items_matching(history: History, condition: str, place: str) -> tuple[str, Flags]:
    """Returns the facet of a condition such as provider=a+b, and flags the items that meet it."""
    name, _, wanted_text = (part.strip() for part in condition.partition("="))
    if not wanted_text:
        raise EvenhandError(f"{place}: write items like items=popularity=tail, or items=provider=a+b.")
    facets = facets_of(history)
    facet = choose(name, facets, what="facet of the items called", place=place)

    values = facets[facet]
    item_of_value = np.arange(history.item_count)
    if pa.types.is_list(values.type):
        item_of_value = pc.list_parent_indices(values).to_numpy()
        values = pc.list_flatten(values)
    has_value = values.is_valid().to_numpy(zero_copy_only=False)
    labels = [label_of(value) for value in values.filter(has_value).to_pylist()]
    wanted = set(split_values(wanted_text, dict.fromkeys(labels), place))

    is_wanted = np.array([label in wanted for label in labels], bool)
    matches = np.zeros(history.item_count, bool)
    matches[item_of_value[has_value][is_wanted]] = True
    return facet, matches
