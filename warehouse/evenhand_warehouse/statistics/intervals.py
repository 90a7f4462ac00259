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
    """Returns each rate with Wilson's (1927) score interval."""
    rate = np.clip(tally.mean, 0, 1)
    z_squared = special.ndtri(ALPHA / 2) ** 2
    pull = divide(z_squared, tally.effective)  # toward a half
    centre = (rate + pull / 2) / (1 + pull)
    half_width = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    low = np.where(rate == 0, 0.0, centre - half_width)
    high = np.where(rate == 1, 1.0, centre + half_width)
    return Estimate(rate, low, high)


def clopper_pearson(tally: Tally, tail: float = ALPHA / 2) -> Estimate:
    """Returns each rate with Clopper and Pearson's (1934) limits, each wrong with chance `tail` at most."""
    rate = np.clip(tally.mean, 0, 1)
    yeses = tally.successes
    noes = tally.effective - yeses
    low = np.where(yeses > 0, special.betaincinv(yeses, noes + 1, tail), rate)
    high = np.where(noes > 0, special.betainccinv(yeses + 1, noes, tail), rate)
    return Estimate(rate, low, high)


def near_mid_p(tally: Tally, tail: float | Floats = ALPHA / 2) -> Estimate:
    """Returns each rate with limits that are close to Lancaster's (1961) mid-p limits, and need no search.

    Exact limits miss real gaps, and Wilson's raise false alarms where a small group has few yeses.
    """
    rate = np.clip(tally.mean, 0, 1)
    yeses = tally.successes
    noes = tally.effective - yeses
    low = special.betaincinv(yeses + 1 / 3, noes + 2 / 3, tail)
    high = special.betainccinv(yeses + 2 / 3, noes + 1 / 3, tail)
    return Estimate(rate, np.minimum(low, rate), np.maximum(high, rate))


def student(tally: Tally, tail: float = ALPHA / 2) -> Estimate:
    """Returns each mean with Student's t limits, each wrong with chance `tail`."""
    size = tally.effective
    critical_t = -special.stdtrit(size - 1, tail)
    standard_error = np.sqrt(divide(tally.variance, size))
    half_width = critical_t * standard_error
    return Estimate(tally.mean, tally.mean - half_width, tally.mean + half_width)


def paired_rates(changes: Tally, factor: float, tail: float = ALPHA / 2) -> Estimate:
    """Returns the change in a rate among the same subjects, with Bonett and Price's (2012) limits.

    They add a subject who gains and one who loses, so that few changes give no false certainty.

    Args:
        changes: Of each subject's yes or no, less `factor` times its earlier one.
        factor: 1 for a plain difference.
        tail: The chance with which each limit may be wrong.
    """
    size = changes.effective
    adjusted_size = size + 2
    # The subject who gains changes by 1, and the one who loses by −factor.
    mean = (size * changes.mean + 1 - factor) / adjusted_size
    mean_square = (size * divide(changes.squares, changes.weight) + 1 + factor**2) / adjusted_size
    standard_error = np.sqrt((mean_square - mean**2) / adjusted_size)
    half_width = -special.ndtri(tail) * standard_error
    return Estimate(changes.mean, mean - half_width, mean + half_width)
