"""Intervals for figures that go by the highest or the lowest group, which hold for all the pairs at once.

They come from the same limits and the same test as a single comparison, so with two groups they equal it.
"""

from collections.abc import Iterator

import numpy as np

from evenhand_warehouse.statistics.estimator import Estimator
from evenhand_warehouse.statistics.families import all_pairs_tail
from evenhand_warehouse.statistics.intervals import ALPHA, Interval, clopper_pearson
from evenhand_warehouse.statistics.pairs import Pair, mover_margins
from evenhand_warehouse.statistics.tally import Flags, Integers

ROWS_AT_A_TIME = 200


def largest_gap(estimator: Estimator, groups: Integers, alpha: float = ALPHA) -> tuple[float, float, float]:
    """Returns the highest group's value minus the lowest's, with its lower and upper limit.

    The interval runs from the largest of the pairs' lower limits to the largest upper one. A bootstrap of
    highest minus lowest would never hold a true gap of 0.

    Args:
        estimator: That of the measure.
        groups: The rows of the groups that count.
        alpha: The chance with which the interval may be wrong.
    """
    tail = all_pairs_tail(len(groups), alpha)
    low = 0.0
    high = 0.0
    for block in _blocks(groups):
        differences = estimator.pair(block[:, None], groups).difference(tail)  # block × groups
        itself = block[:, None] == groups
        high = float(np.max(differences.high[~itself], initial=high))
        # A lower limit counts only if the pair's test agrees, so they are tried from the largest down.
        rows, columns = np.nonzero(~itself & (differences.low > low))
        candidates = differences.low[rows, columns]
        for place in np.argsort(-candidates):
            pair = estimator.pair(block[rows[[place]]], groups[columns[[place]]])
            if _differ(pair, tail):
                low = float(candidates[place])
                break
    if np.isnan(high):
        low = np.nan
    return float(np.ptp(estimator.group_values[groups])), low, high


def largest_distance(
    estimator: Estimator, eligible: Flags, alpha: float = ALPHA
) -> tuple[float, float, float]:
    """Returns the furthest that an eligible group's rate lies from everyone's, with its limits.

    A group's distance is its gap from the rest, times the rest's share of everyone. The two sides' exact
    limits are combined by MOVER (Zou and Donner, 2008), with Bonferroni's correction over the groups.
    """
    tail = alpha / 2 / int(eligible.sum())
    tally = estimator.tally
    rest_tally = estimator.rest[eligible]
    group = clopper_pearson(tally[eligible], tail)
    rest = clopper_pearson(rest_tally, tail)
    gap = group.value - rest.value
    share_of_rest = rest_tally.weight / tally.weight.sum()
    below, above = mover_margins(group, rest)
    low = share_of_rest * (gap - below)
    high = share_of_rest * (gap + above)
    # A group below everyone is as far away as one above, so its limits count with their signs turned.
    distance = np.abs(share_of_rest * gap).max()
    return float(distance), float(max(0, *low, *-high)), float(max(*high, *-low))


def ratio_to_highest(estimator: Estimator, rivals: Integers, tail: float) -> Interval:
    """Returns the limits of each rate over the highest true rate among the rivals, whichever has it.

    Any rival could have the highest, so the lower limit is the least against them all. Any one gives an upper
    limit, and it is taken from the two that tables compare with: the highest, and the one with the highest
    lower limit. A limit stays clear of parity only if the exact test agrees.

    Args:
        estimator: That of the rate.
        rivals: The groups that could be the highest.
        tail: The chance with which each pair's limits may be wrong.
    """
    groups = np.arange(len(estimator.tally.count))
    low = np.full(len(groups), np.nan)
    high = np.full(len(groups), np.nan)
    rival_rates = estimator.limits(rivals, tail)
    strongest = {int(rival_rates.value.argmax()), int(rival_rates.low.argmax())}

    def differs(group: int, rival: int) -> bool:
        return _differ(estimator.pair(groups[[group]], rivals[[rival]]), tail)

    for block in _blocks(groups[estimator.can_be_compared]):
        _, lows, highs = estimator.pair(block[:, None], rivals).ratio(tail)  # block × rivals
        itself = block[:, None] == rivals
        lows[itself] = 1
        highs[itself] = 1
        for row, group in enumerate(block):
            least_favourable = int(lows[row].argmin())
            low[group] = lows[row, least_favourable]
            if low[group] > 1 and not differs(group, least_favourable):
                low[group] = 1

            high[group] = np.inf
            if itself[row].any():  # a rival cannot be above the highest
                high[group] = 1
            for rival in strongest:
                limit = highs[row, rival]
                if limit < 1 and not differs(group, rival):
                    limit = 1
                high[group] = min(high[group], limit)
    return Interval(low, high)


def _differ(pair: Pair, tail: float) -> bool:
    """Returns whether the test of one pair is significant at the level of its limits."""
    return bool(pair.test()[0] < 2 * tail)


def _blocks(groups: Integers) -> Iterator[Integers]:
    """Yields a few groups at a time, so that their pairs with all the others fit in memory."""
    for start in range(0, len(groups), ROWS_AT_A_TIME):
        yield groups[start : start + ROWS_AT_A_TIME]
