"""Which of each user's positives are held out."""

from typing import Any

import numpy as np

from evenhand_warehouse.statistics.tally import Flags, Floats

SPLITS = ("temporal", "random", "leave-one-out")
FEWEST, PARTS = 5, 5  # a user with at least 5 has a fifth held out


def held_out(users: Any, items: Any, times: Floats | None, split: str, seed: int) -> Flags:
    """Of distinct pairs, numbered in the order of their ids, so that a file's own order changes nothing."""
    when = np.empty(len(users))
    when[np.lexsort((items, users))] = np.random.default_rng(seed).random(len(users))
    when = when if times is None else times
    order, counts = np.lexsort((items, when, users)), np.bincount(users)
    kept = (counts > 1) * 1 if split == "leave-one-out" else -(-counts // PARTS) * (counts >= FEWEST)
    from_the_end = np.cumsum(counts)[users[order]] - np.arange(len(users))
    held = np.empty(len(users), bool)
    held[order] = from_the_end <= kept[users[order]]
    return held
