"""Which links are held out. A link is held out whole, so that its reverse cannot give it away."""

import math

import numpy as np

from evenhand_pipeline.kinds.recommendation.splits import HELD_OUT_ONE_IN
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers


def hold_out_links(ends: Integers, times: Floats | None, seed: int) -> Flags:
    """Flags the last fifth of the links, but for each person's first.

    That one stays so that everyone is in the training graph: a graph model has no vector for anyone else.

    Args:
        ends: The two people of each distinct link, in an order that does not depend on any file's.
        times: When each was made. Without any, and among equal times, the order is drawn at random.
        seed: That of the random order.
    """
    count = len(ends)
    keys = [np.random.default_rng(seed).random(count)]
    if times is not None:
        keys.append(times)  # lexsort goes by the last key first
    places = np.argsort(np.lexsort(keys))

    first_places = np.full(ends.max() + 1, count)
    for people in ends.T:
        np.minimum.at(first_places, people, places)
    is_someones_first = (first_places[ends] == places[:, None]).any(axis=1)
    is_late = places >= count - math.ceil(count / HELD_OUT_ONE_IN)
    return np.asarray(is_late & ~is_someones_first)
