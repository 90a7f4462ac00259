"""Intervals for one rate or mean."""

from typing import NamedTuple

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.tally import Floats, Tally, divide

ALPHA = 0.05


class Interval(NamedTuple):
    low: Floats
    high: Floats


class Estimate(NamedTuple):
    value: Floats
    low: Floats
    high: Floats


def wilson(tally: Tally) -> Estimate:
    rate, pull = np.clip(tally.mean, 0, 1), divide(special.ndtri(ALPHA / 2) ** 2, tally.effective)
    centre = (rate + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return Estimate(rate, np.where(rate == 0, 0.0, centre - reach), np.where(rate == 1, 1.0, centre + reach))


def clopper_pearson(tally: Tally, tail: float = ALPHA / 2) -> Estimate:
    """Exact limits for a rate, each wrong with probability `tail` at most."""
    rate, yes = np.clip(tally.mean, 0, 1), tally.successes
    no = tally.effective - yes
    return Estimate(
        rate,
        np.where(yes > 0, special.betaincinv(yes, no + 1, tail), rate),
        np.where(no > 0, special.betainccinv(yes + 1, no, tail), rate),
    )


def near_mid_p(tally: Tally, tail: float | Floats = ALPHA / 2) -> Estimate:
    """Limits for a rate that are close to Lancaster's mid-p limits, and need no search.

    Exact limits miss real gaps, and Wilson's raise false alarms where a small group has few yeses.
    """
    rate, yes = np.clip(tally.mean, 0, 1), tally.successes
    no = tally.effective - yes
    low = special.betaincinv(yes + 1 / 3, no + 2 / 3, tail)
    high = special.betainccinv(yes + 2 / 3, no + 1 / 3, tail)
    return Estimate(rate, np.minimum(low, rate), np.maximum(high, rate))


def student(tally: Tally, tail: float = ALPHA / 2) -> Estimate:
    n = tally.effective
    reach = -special.stdtrit(n - 1, tail) * np.sqrt(divide(tally.variance, n))
    return Estimate(tally.mean, tally.mean - reach, tally.mean + reach)


def paired_rates(changes: Tally, factor: float, tail: float = ALPHA / 2) -> Estimate:
    """Of each subject's yes or no, less `factor` times its earlier one.

    Bonett and Price add a subject who gains and one who loses, so that few changes give no false certainty.
    """
    n = changes.effective
    mean = (n * changes.mean + 1 - factor) / (n + 2)
    square = (n * divide(changes.squares, changes.weight) + 1 + factor**2) / (n + 2)
    reach = -special.ndtri(tail) * np.sqrt((square - mean**2) / (n + 2))
    return Estimate(changes.mean, mean - reach, mean + reach)
