"""Intervals for gaps and ratios between groups, which hold for all the pairs at once."""

from functools import lru_cache

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.intervals import ALPHA, Estimate, Interval, clopper_pearson
from evenhand_warehouse.statistics.tally import Flags, Tally


@lru_cache(maxsize=256)
def all_pairs_tail(groups: int, alpha: float = ALPHA) -> float:
    """The one-sided level for each pair at which every pair of so many groups holds together.

    It comes from the max-t quantile for equally precise groups, which is the largest that it can be
    (Tukey and Kramer; proved by Hayter, 1984).
    """
    z, step = np.linspace(-9, 9, 1801, retstep=True)
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) * step
    k = max(groups, 2)
    low, high = 1.0, 10.0
    for _ in range(45):
        critical = (low + high) / 2
        covered = k * density @ (special.ndtr(z) - special.ndtr(z - critical * np.sqrt(2))) ** (k - 1)
        low, high = (critical, high) if covered < 1 - alpha else (low, critical)
    return float(special.ndtr(-high))


def reference_tail(comparisons: int) -> float:
    """The same for so many groups against one reference. Šidák's level bounds that max-t quantile."""
    return float(-np.expm1(np.log1p(-ALPHA) / max(comparisons, 1)) / 2)


def largest_gap(groups: Estimate) -> tuple[float, float, float]:
    """Highest minus lowest, from each group's limits at the level for all pairs.

    It runs from the largest of the pairs' lower bounds to the largest upper one. A bootstrap of highest
    minus lowest would never hold a true gap of 0.
    """
    value, below, above = groups.value, groups.value - groups.low, groups.high - groups.value
    lows, highs = [0.0], [0.0]
    for first in range(len(value)):
        others = np.arange(len(value)) != first
        lows.append((value[first] - value - np.hypot(below[first], above))[others].max())
        highs.append((value[first] - value + np.hypot(above[first], below))[others].max())
    return float(np.ptp(value)), float(np.max(lows)), float(np.max(highs))


def largest_distance(tally: Tally, eligible: Flags, alpha: float = ALPHA) -> tuple[float, float, float]:
    """The furthest that an eligible group's rate lies from everyone's."""
    tail, rest = alpha / 2 / int(eligible.sum()), tally.everyone_else()[eligible]
    own, other = clopper_pearson(tally[eligible], tail), clopper_pearson(rest, tail)
    gap, share = own.value - other.value, rest.weight / tally.weight.sum()
    low = share * (gap - np.hypot(own.value - own.low, other.high - other.value))
    high = share * (gap + np.hypot(own.high - own.value, other.value - other.low))
    return float(np.abs(share * gap).max()), float(max(0, *low, *-high)), float(max(*high, *-low))


def ratio_interval(top: Tally, bottom: Tally, tail: float) -> Interval:
    """Combines each rate's exact limits on the log scale (Zou and Donner's MOVER, 2008).

    A normal approximation would not do: a top 50 holds a handful of each group, or none.
    """
    (a, a_low, a_high), (b, b_low, b_high) = clopper_pearson(top, tail), clopper_pearson(bottom, tail)
    with np.errstate(divide="ignore", invalid="ignore"):
        low = a / b / np.exp(np.hypot(np.log(a / a_low), np.log(b_high / b)))
        high = a / b * np.exp(np.hypot(np.log(a_high / a), np.log(b / b_low)))
        # A rate of 0 has no logarithm, so there the limits themselves are divided.
        zero = (a == 0) | (b == 0)
        return Interval(np.where(zero, a_low / b_high, low), np.where(zero, a_high / b_low, high))


def ratio_to_highest(tally: Tally, eligible: Flags, others: Tally | None = None) -> Interval:
    """Each rate over the highest true rate among the eligible groups, whichever of them has it."""
    tail = all_pairs_tail(int(eligible.sum()))
    low = np.where(eligible, 1.0, np.inf)
    high = low.copy()
    everyone, rivals = np.arange(len(eligible))[:, None], np.flatnonzero(eligible)
    for block in np.array_split(rivals, len(rivals) // 200 + 1):
        pairs = ratio_interval(tally[everyone], (tally if others is None else others)[block], tail)
        itself = everyone == block
        low = np.minimum(low, np.where(itself, np.inf, pairs.low).min(axis=1))
        high = np.minimum(high, np.where(itself, np.inf, pairs.high).min(axis=1))
    return Interval(low, high)
