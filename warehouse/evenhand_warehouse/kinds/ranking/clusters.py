"""Runs of consecutive ranks with nearly equal scores, where only the order tells nodes apart."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats, Integers

MAX_READABLE_CLUSTERS = 7
ROUND_NUMBERS = (1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 8)


@dataclass(frozen=True)
class Cluster:
    size: int
    high: float
    low: float
    first_rank: int
    last_rank: int


def clusters(selection: Selection, delta: float) -> list[Cluster]:
    """Returns the selection as the fewest clusters whose scores span at most `delta`."""
    nodes = selection.select("score, rank", "WHERE selected ORDER BY rank")
    scores = nodes["score"].to_numpy()
    return describe(scores, nodes["rank"].to_numpy(), cluster_starts(scores, delta))


def cluster_starts(scores: Floats, delta: float) -> list[int]:
    """Returns where each run begins, among the fewest that span at most `delta`. Scores are in rank order.

    Making each run as long as it can be, from the top, is minimal.
    """
    if not math.isfinite(delta) or delta < 0:
        raise EvenhandError(
            f"{option('delta', delta)}: give the widest span of scores in a cluster, 0 or more."
        )
    if not len(scores):
        return []
    rising = scores if scores[0] <= scores[-1] else -scores
    reach = rising + delta
    if delta:
        reach = reach + 2 * np.spacing(np.abs(rising) + delta)  # as floats, 0.8 − 0.7 is a hair over 0.1
    end_of_run_from = np.searchsorted(rising, reach, side="right").tolist()
    starts = []
    start = 0
    while start < len(scores):
        starts.append(start)
        start = end_of_run_from[start]
    return starts


def cluster_of_each(starts: list[int], size: int) -> Integers:
    """Returns the number of the cluster that each of `size` nodes is in, given where the clusters start."""
    return np.searchsorted(starts, np.arange(size), side="right") - 1


def describe(scores: Floats, ranks: Integers, starts: list[int]) -> list[Cluster]:
    """Returns the clusters that begin at `starts`. Scores and ranks are in rank order."""
    described = []
    for start, end in pairwise([*starts, len(scores)]):
        low, high = sorted((float(scores[start]), float(scores[end - 1])))
        cluster = Cluster(
            size=end - start, high=high, low=low, first_rank=int(ranks[start]), last_rank=int(ranks[end - 1])
        )
        described.append(cluster)
    return described


def round_numbers(low: float, high: float) -> list[float]:
    """Returns the round numbers from `low` to `high`, such as 0.15, 2 and 400, in order."""
    numbers = []
    for power in range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1):
        for digits in ROUND_NUMBERS:
            number = float(f"{digits}e{power}")  # a product would not be exactly round
            if low <= number <= high:
                numbers.append(number)
    return numbers


def span(selection: Selection) -> float:
    """Returns the range of the selected scores, or a stand-in above 0 where they are all alike."""
    ends = selection.of_the_selected()
    high = float(ends["high"] or 0)
    width = high - float(ends["low"] or 0)
    magnitude = abs(high)
    if width > 1e-300 + 1e-12 * magnitude:
        return width
    return max(magnitude, 1e-9)


def readable_delta(selection: Selection) -> float:
    """Returns the first round number from a fifteenth of the span up at which the clusters fit on screen."""
    scores = selection.select("score", "WHERE selected ORDER BY rank")["score"].to_numpy()
    width = span(selection)
    candidates = round_numbers(width / 15, width * 2)  # the last makes one cluster
    return next(delta for delta in candidates if len(cluster_starts(scores, delta)) <= MAX_READABLE_CLUSTERS)
