"""The ways to group items. An attribute is a user's, and a facet an item's."""

import numpy as np

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats, Integers
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run

POPULARITY = "popularity"
CATEGORY = "category"
PROVIDER = "provider"
RESERVED_NAMES = (POPULARITY, CATEGORY, PROVIDER, "item", "interactions")  # the view `items` has these
# The facets that only some audits have, each with the option that names its column.
OPTIONAL_FACETS = {CATEGORY: "categories", PROVIDER: "provider"}
TIERS = ("head", "middle", "tail")
TIER_EDGES = (0.2, 0.8)


def tiers_of(counts: Floats) -> Integers:
    """Returns each item's tier, as a place in `TIERS`, from its count of interactions.

    The head has the first fifth of all interactions, and the tail the last. Equal counts share a tier.
    """
    ascending = np.sort(counts)
    total = ascending.sum()
    last_equal = np.searchsorted(ascending, counts, side="right") - 1
    of_more_popular_items = total - np.cumsum(ascending)[last_equal]
    return np.asarray(np.searchsorted(TIER_EDGES, of_more_popular_items / total, side="right"))


def how_to_add(facet: str) -> str:
    """Returns the sentence that says how to get one of the optional facets."""
    return f"Build the audit with {option('items')} and {option(OPTIONAL_FACETS[facet])}."


def facet_named(items: Run, name: str) -> Attribute:
    """Returns a facet of a run whose subjects are items, or refuses the name."""
    facets = {attribute.name: attribute for attribute in items.manifest.attributes}
    if name in OPTIONAL_FACETS and name not in facets:
        raise EvenhandError(f"{option('by')}: the items have no {name}. {how_to_add(name)}")
    return facets[choose(name, facets, what="facet of the items called", place=option("by"))]
