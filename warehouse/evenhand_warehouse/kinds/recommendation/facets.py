"""The ways to group items. An attribute is a user's, and a facet an item's."""

import numpy as np

from evenhand_warehouse.statistics.tally import Floats, Integers

BUILT_IN = ("popularity", "category", "provider", "item", "interactions")
TIERS = ("head", "middle", "tail")
TIER_EDGES = (0.2, 0.8)


def tiers_of(counts: Floats) -> Integers:
    """The head has the first fifth of all interactions, and the tail the last. Equals share a tier."""
    ordered = np.sort(counts)
    above = ordered.sum() - np.cumsum(ordered)[np.searchsorted(ordered, counts, side="right") - 1]
    return np.asarray(np.searchsorted(TIER_EDGES, above / ordered.sum(), side="right"))
