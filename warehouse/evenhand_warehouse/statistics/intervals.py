"""Intervals for one rate or mean."""

from typing import NamedTuple

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.tally import Floats, Tally, divide

ALPHA = 0.05


class Interval(NamedTuple):
    low: Floats
    high: Floats


def wilson(tally: Tally) -> Interval:
    rate, pull = tally.mean, divide(special.ndtri(ALPHA / 2) ** 2, tally.count)
    centre = (rate + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return Interval(np.where(rate == 0, 0.0, centre - reach), np.where(rate == 1, 1.0, centre + reach))


def clopper_pearson(tally: Tally, tail: float) -> Interval:
    """Exact limits for a rate, each wrong with probability `tail` at most."""
    yes, no = tally.total, tally.count - tally.total
    rate = tally.mean
    return Interval(
        np.where(yes > 0, special.betaincinv(yes, no + 1, tail), rate),
        np.where(no > 0, special.betainccinv(yes + 1, no, tail), rate),
    )


def student(tally: Tally) -> Interval:
    reach = special.stdtrit(tally.count - 1, 1 - ALPHA / 2) * np.sqrt(divide(tally.variance, tally.count))
    return Interval(tally.mean - reach, tally.mean + reach)
