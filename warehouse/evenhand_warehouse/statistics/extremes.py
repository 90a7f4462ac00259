"""Intervals for figures that go by the highest or the lowest group, which hold for all the pairs at once.

They come from the same limits and the same test as a single comparison, so with two groups they equal it.
"""

from collections.abc import Callable, Iterator

import numpy as np

from evenhand_warehouse.statistics.families import all_pairs_tail
from evenhand_warehouse.statistics.intervals import ALPHA, Interval, clopper_pearson, near_mid_p
from evenhand_warehouse.statistics.pairs import Pair, TwoRates
from evenhand_warehouse.statistics.tally import Flags, Integers, Tally

ROWS_AT_A_TIME = 200

Pairing = Callable[[Tally, Tally], Pair]


def largest_gap(tally: Tally, pairing: Pairing, alpha: float = ALPHA) -> tuple[float, float, float]:
    """Highest minus lowest, with its limits.

    It runs from the largest of the pairs' lower limits to the largest upper one. A bootstrap of highest
    minus lowest would never hold a true gap of 0.
    """
    groups = np.arange(len(tally.count))
    tail = all_pairs_tail(len(groups), alpha)
    low = high = 0.0
    for block in _blocks(groups):
        _, lows, highs = pairing(tally[block[:, None]], tally).difference(tail)
        itself = block[:, None] == groups
        high = float(np.max(highs[~itself], initial=high))
        rows, columns = np.nonzero(~itself & (lows > low))
        for place in np.argsort(-lows[rows, columns]):
            row, column = rows[place], columns[place]
            if _differ(pairing(tally[[block[row]]], tally[[column]]), tail):
                low = float(lows[row, column])
                break
    return float(np.ptp(tally.mean)), np.nan if np.isnan(high) else low, high


def largest_distance(tally: Tally, eligible: Flags, alpha: float = ALPHA) -> tuple[float, float, float]:
    """The furthest that an eligible group's rate lies from everyone's."""
    tail, rest = alpha / 2 / int(eligible.sum()), tally.everyone_else()[eligible]
    own, other = clopper_pearson(tally[eligible], tail), clopper_pearson(rest, tail)
    gap, share = own.value - other.value, rest.weight / tally.weight.sum()
    low = share * (gap - np.hypot(own.value - own.low, other.high - other.value))
    high = share * (gap + np.hypot(own.high - own.value, other.value - other.low))
    return float(np.abs(share * gap).max()), float(max(0, *low, *-high)), float(max(*high, *-low))


def ratio_to_highest(tally: Tally, others: Tally, rivals: Integers, tail: float) -> Interval:
    """The limits of each rate over the highest true rate among the `rivals`, whichever of them has it.

    The rivals' rates are taken from `others`. Any rival could have the highest, so the lower limit is the
    least against them all. Any one gives an upper limit, and it is taken from the two that tables compare
    with: the highest, and the one with the highest lower limit.
    """
    groups = np.arange(len(tally.count))
    low, high = np.full((2, len(groups)), np.nan)
    rates, least_rates, _ = near_mid_p(others[rivals], tail)
    strongest = {int(rates.argmax()), int(least_rates.argmax())}
    for block in _blocks(groups[tally.weight > 0]):
        _, lows, highs = TwoRates(tally[block[:, None]], others[rivals]).ratio(tail)
        itself = block[:, None] == rivals
        lows[itself] = highs[itself] = 1
        for row, group in enumerate(block):
            own, nearest = tally[[group]], int(lows[row].argmin())
            low[group] = lows[row, nearest]
            # A limit stays clear of parity only if the exact test agrees.
            if low[group] > 1 and not _differ(TwoRates(own, others[rivals[[nearest]]]), tail):
                low[group] = 1
            high[group] = 1 if itself[row].any() else np.inf
            for rival in strongest:
                limit = highs[row, rival]
                if limit < 1 and not _differ(TwoRates(own, others[rivals[[rival]]]), tail):
                    limit = 1
                high[group] = min(high[group], limit)
    return Interval(low, high)


def _differ(pair: Pair, tail: float) -> bool:
    return bool(pair.test()[0] < 2 * tail)


def _blocks(groups: Integers) -> Iterator[Integers]:
    for start in range(0, len(groups), ROWS_AT_A_TIME):
        yield groups[start : start + ROWS_AT_A_TIME]
