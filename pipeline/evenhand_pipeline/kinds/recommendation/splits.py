"""Which of each user's positives are held out."""

from typing import Any

import numpy as np
from scipy import sparse

from evenhand_pipeline.kinds.recommendation.columns import find_column
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.reading.table import Table
from evenhand_pipeline.reading.times import as_times
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

TEST_FILE = "test file"  # the name of the split where the user made it
MIN_POSITIVES = 5
HELD_OUT_ONE_IN = 5


def choose_split(log: Table, request: RecommendRequest, notes: Notes) -> tuple[str, Floats | None]:
    """Returns the name of the split, and the time of each interaction if the split goes by time."""
    if request.test is not None:
        return TEST_FILE, None
    if request.split == "random":
        return "random", None
    if column := find_column(log, "time", request):
        times = as_times(column, f"Fix it, or choose another column with {option('time')}.")
        return request.split or "temporal", times
    if request.split == "temporal":
        raise EvenhandError(
            f"{log.name} has no times. Name them with {option('time')}, from: {listing(log.names)}."
        )
    advice = f"Name them with {option('time')}."
    if sparse.issparse(request.interactions):
        advice = f"To split them another way, give {option('test')}."
    notes.add(f"{log.name} has no times, so what is held out is drawn at random.", advice=advice)
    return request.split or "random", None


def hold_out(users: Any, items: Any, times: Floats | None, *, split: str, seed: int) -> Flags:
    """Flags each user's last positives.

    Args:
        users: The user of each distinct positive, numbered by id, so that a file's order changes nothing.
        items: Its item, likewise. Of equal times, the higher item is the later.
        times: Its time. Without any, the order is drawn at random.
        split: The name of the split.
        seed: That of the random order.
    """
    if times is None:
        times = np.empty(len(users))
        times[np.lexsort((items, users))] = np.random.default_rng(seed).random(len(users))
    order = np.lexsort((items, times, users))
    ordered_users = users[order]
    positives = np.bincount(users)
    place_from_the_end = np.cumsum(positives)[ordered_users] - np.arange(len(users))
    is_held_out = np.empty(len(users), bool)
    is_held_out[order] = place_from_the_end <= _number_to_hold_out(positives, split)[ordered_users]
    return is_held_out


def _number_to_hold_out(positives: Integers, split: str) -> Integers:
    if split == "leave-one-out":
        return np.where(positives > 1, 1, 0)
    rounded_up = (positives + HELD_OUT_ONE_IN - 1) // HELD_OUT_ONE_IN
    return np.where(positives >= MIN_POSITIVES, rounded_up, 0)
