"""Runs of consecutive ranks with nearly equal scores, where only the order tells nodes apart."""

import math
from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats, Integers

READABLE_CLUSTERS = 7
ROUND_NUMBERS = (1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 8)


@dataclass(frozen=True)
class Cluster:
    size: int
    high: float
    low: float
    first_rank: int
    last_rank: int


def clusters(selection: Selection, delta: float) -> list[Cluster]:
    nodes = selection.select("score, rank", "WHERE selected ORDER BY rank")
    scores, ranks = nodes["score"].to_numpy(), nodes["rank"].to_numpy()
    return describe(scores, ranks, cluster_starts(scores, delta))


def cluster_starts(scores: Floats, delta: float) -> list[int]:
    """Where each run begins, among the fewest runs that span at most `delta`. Scores are in rank order.

    Making each run as long as it can be, from the top, is minimal.
    """
    if not math.isfinite(delta) or delta < 0:
        raise EvenhandError(
            f"{option('delta', delta)}: give the widest span of scores in a cluster, 0 or more."
        )
    if not len(scores):
        return []
    rising = scores if scores[0] <= scores[-1] else -scores
    # 0.8 − 0.7 is a hair over 0.1 in floating point.
    slack = 2 * np.spacing(np.abs(rising) + delta) if delta else 0
    ends = np.searchsorted(rising, rising + delta + slack, side="right").tolist()
    starts = [0]
    while ends[starts[-1]] < len(scores):
        starts.append(ends[starts[-1]])
    return starts


def describe(scores: Floats, ranks: Integers, starts: list[int]) -> list[Cluster]:
    found = []
    for start, end in zip(starts, [*starts[1:], len(scores)], strict=False):
        low, high = sorted((float(scores[start]), float(scores[end - 1])))
        found.append(Cluster(end - start, high, low, int(ranks[start]), int(ranks[end - 1])))
    return found


def round_numbers(least: float, most: float) -> list[float]:
    powers = range(math.floor(math.log10(least)), math.ceil(math.log10(most)) + 1)
    return [
        n
        for power in powers
        for digits in ROUND_NUMBERS
        if least <= (n := float(f"{digits}e{power}")) <= most
    ]


def span(selection: Selection) -> float:
    """Of the selected scores, or a stand-in where they are all alike."""
    [ends] = selection.select("min(score) AS low, max(score) AS high", "WHERE selected").to_pylist()
    low, high = ends["low"] or 0, ends["high"] or 0
    return float(high - low if high - low > 1e-300 + 1e-12 * abs(high) else max(abs(high), 1e-9))


def readable_delta(selection: Selection) -> float:
    """The first round number from a fifteenth of the span up at which the clusters fit on screen."""
    ranked, width = (
        selection.select("score", "WHERE selected ORDER BY rank")["score"].to_numpy(),
        span(selection),
    )
    return next(
        d for d in round_numbers(width / 15, width * 2) if len(cluster_starts(ranked, d)) <= READABLE_CLUSTERS
    )
