"""Two sides of a comparison, and the limits of their ratio and their difference.

Each side's own limits are combined by MOVER (Zou and Donner, 2008), and for a ratio by its Fieller form
(Donner and Zou, 2012). The two intervals then reach parity together.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import special

from evenhand_warehouse.statistics import hypergeometric
from evenhand_warehouse.statistics.intervals import Estimate, near_mid_p
from evenhand_warehouse.statistics.tally import Floats, Integers, Tally, divide

MAX_Z = 20.0  # a p-value beyond it is under 1e-88, and is not sought more exactly
Z_TOLERANCE = 1e-8
MAX_STEPS = 100
MAX_EXACT_QUANTILES = 10_000


class Sides(NamedTuple):
    """Each side's value and limits."""

    group: Estimate
    other: Estimate


class Pair(ABC):
    """Some groups, each beside the one that it is compared with."""

    @property
    @abstractmethod
    def values(self) -> tuple[Floats, Floats]:
        """Its value and the other's."""

    @property
    @abstractmethod
    def gap(self) -> Floats:
        """Its value minus the other's."""

    @abstractmethod
    def sides(self, tail: float) -> list[Sides]:
        """Returns the limits by each method. An interval is the outer one of them all."""

    @abstractmethod
    def test(self) -> Floats:
        """Returns the two-sided p-value of the test that goes with these limits."""

    @abstractmethod
    def level_at_parity(self, min_level: Floats) -> Floats:
        """Returns the two-sided level at which the limits touch parity, or `min_level` if that is larger."""

    def difference(self, tail: float) -> Estimate:
        """Returns the gap with its limits, each wrong with chance `tail`."""
        margins = [mover_margins(group, other) for group, other in self.sides(tail)]
        below, above = np.max(margins, axis=0)
        gap = self.gap
        return Estimate(gap, gap - below, gap + above)

    def ratio(self, tail: float) -> Estimate:
        """Returns its value over the other's with its limits, each wrong with chance `tail`.

        It is undefined where a value is negative. The upper limit is infinite if the other's could be 0.
        """
        lows = []
        highs = []
        for group, other in self.sides(tail):
            lows.append(_lower_limit_of_ratio(group, other))
            with np.errstate(divide="ignore"):
                highs.append(1 / _lower_limit_of_ratio(other, group))
        value, other_value = self.values
        without_noise = np.where(self.gap == 0, other_value, value)
        ratio = divide(without_noise, other_value)
        figures = np.array([ratio, np.min(lows, axis=0), np.max(highs, axis=0)])
        return Estimate(*np.where((value < 0) | (other_value < 0), np.nan, figures))


def mover_margins(group: Estimate, other: Estimate) -> tuple[Floats, Floats]:
    """Returns how far the limits of group − other lie below and above that difference."""
    below = np.hypot(group.value - group.low, other.high - other.value)
    above = np.hypot(group.high - group.value, other.value - other.low)
    return below, above


def _lower_limit_of_ratio(top: Estimate, bottom: Estimate) -> Floats:
    """Returns the lower limit of top / bottom.

    It is the lesser root r of bottom_term·r² − 2·product·r + top_term, in a form that allows for zeros.
    """
    top_low = np.maximum(top.low, 0)
    product = top.value * bottom.value
    top_term = top_low * (2 * top.value - top_low)
    bottom_term = bottom.high * (2 * bottom.value - bottom.high)
    discriminant = np.maximum(product**2 - top_term * bottom_term, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(top_low == 0, 0, top_term / (product + np.sqrt(discriminant)))


class CurvedPair(Pair):
    """A pair whose limits are not symmetric, so that the level at which they touch parity must be sought."""

    @abstractmethod
    def only(self, chosen: Integers) -> Self:
        """Returns some of the comparisons."""

    def level_at_parity(self, min_level: Floats) -> Floats:
        max_z = np.minimum(-special.ndtri(min_level / 2), MAX_Z)
        sought = np.flatnonzero(self._past_parity(max_z) > 0)
        levels = min_level.copy()
        if len(sought):
            z = self.only(sought)._z_at_parity(max_z[sought])
            levels[sought] = 2 * special.ndtr(-z)
        return levels

    def _past_parity(self, z: Floats) -> Floats:
        """Returns how far the difference's interval, at so many standard errors, reaches beyond 0."""
        _, low, high = self.difference(special.ndtr(-z))
        return np.asarray(np.minimum(-low, high))

    def _z_at_parity(self, max_z: Floats) -> Floats:
        """Returns the z at which the interval touches 0, given one at which it is past it.

        False position is quick here, since an interval widens almost in proportion to z.
        """
        low_z = np.zeros(len(max_z))
        high_z = max_z
        at_low = np.minimum(self._past_parity(low_z), 0)
        at_high = self._past_parity(high_z)
        z = low_z
        for _ in range(MAX_STEPS):
            previous_z = z
            share_of_the_way = np.nan_to_num(divide(at_low, at_low - at_high))
            z = low_z + (high_z - low_z) * share_of_the_way
            if np.abs(z - previous_z).max() < Z_TOLERANCE:
                break
            at_z = self._past_parity(z)
            is_past = at_z > 0
            low_z = np.where(is_past, low_z, z)
            at_low = np.where(is_past, at_low, at_z)
            high_z = np.where(is_past, z, high_z)
            at_high = np.where(is_past, at_z, at_high)
        return z


@dataclass(frozen=True)
class TwoRates(CurvedPair):
    """Each group's rate beside another's."""

    own: Tally
    other: Tally

    @property
    def values(self) -> tuple[Floats, Floats]:
        return np.clip(self.own.mean, 0, 1), np.clip(self.other.mean, 0, 1)

    @property
    def gap(self) -> Floats:
        rate, other_rate = self.values
        return rate - other_rate

    def sides(self, tail: float) -> list[Sides]:
        return [Sides(near_mid_p(self.own, tail), near_mid_p(self.other, tail))]

    def test(self) -> Floats:
        """Returns the mid-p of the exact conditional test."""
        return hypergeometric.p_values(self.own, self.other, hypergeometric.Counts.mid_p)

    def only(self, chosen: Integers) -> Self:
        return type(self)(self.own[chosen], self.other[chosen])


class Errors(NamedTuple):
    """The variance of each side's mean by one method, and its degrees of freedom."""

    group: Floats
    other: Floats
    freedom: Floats


@dataclass(frozen=True)
class TwoMeans(Pair):
    """Each group's mean beside another's."""

    own: Floats
    other: Floats
    lead: Floats  # own − other, without rounding noise
    errors: list[Errors]
    min_p: Floats  # what a shuffle of the values would allow, where t cannot tell

    @classmethod
    def of(cls, group: Tally, other: Tally) -> Self:
        """Compares them by both Welch's (1947) and Student's method.

        Welch's alone is too eager when a small group of skewed values happens to vary little.
        """
        size = group.effective
        other_size = other.effective
        freedom = size + other_size - 2
        pooled_variance = divide((size - 1) * group.variance + (other_size - 1) * other.variance, freedom)
        student = Errors(divide(pooled_variance, size), divide(pooled_variance, other_size), freedom)

        group_error = divide(group.variance, size)
        other_error = divide(other.variance, other_size)
        both_constant = group_error + other_error == 0
        spread_of_errors = divide(group_error**2, size - 1) + divide(other_error**2, other_size - 1)
        satterthwaite_freedom = divide((group_error + other_error) ** 2, spread_of_errors)
        welch = Errors(group_error, other_error, np.where(both_constant, freedom, satterthwaite_freedom))

        # Between two constants there is no t, only the chance that the values fall so cleanly apart.
        min_p = np.zeros(both_constant.shape)
        if both_constant.any():
            clean_split = np.minimum(divide(2, special.binom(size + other_size, size)), 1)
            min_p = np.where(both_constant, clean_split, 0)
        return cls(group.mean, other.mean, lead=group.lead_over(other), errors=[welch, student], min_p=min_p)

    @property
    def values(self) -> tuple[Floats, Floats]:
        return self.own, self.other

    @property
    def gap(self) -> Floats:
        return self.lead

    def sides(self, tail: float) -> list[Sides]:
        by_method = []
        for errors in self.errors:
            critical = _critical_t(errors.freedom, tail)
            group = _within(self.own, critical * np.sqrt(errors.group))
            other = _within(self.other, critical * np.sqrt(errors.other))
            by_method.append(Sides(group, other))
        return by_method

    def test(self) -> Floats:
        """Returns the largest p of any method."""
        p_values = self.min_p
        for errors in self.errors:
            with np.errstate(divide="ignore", invalid="ignore"):
                t = np.abs(self.lead) / np.sqrt(errors.group + errors.other)
            t = np.where(self.lead == 0, 0, t)  # even if nothing varies
            p_values = np.maximum(p_values, 2 * special.stdtr(errors.freedom, -t))
        return p_values

    def level_at_parity(self, min_level: Floats) -> Floats:
        return np.maximum(min_level, self.test())


def _within(mean: Floats, margin: Floats) -> Estimate:
    return Estimate(mean, mean - margin, mean + margin)


def _critical_t(freedom: Floats, tail: float) -> Floats:
    """Returns the t that is exceeded with chance `tail`."""
    if freedom.size <= MAX_EXACT_QUANTILES:
        return np.asarray(-special.stdtrit(freedom, tail))
    # Every pair of thousands of groups would take minutes, and the quantile is smooth in 1 / freedom.
    inverses = np.linspace(1e-12, 1, 2001)
    log_quantiles = np.log(-special.stdtrit(1 / inverses, tail))
    return np.asarray(np.exp(np.interp(divide(1, freedom), inverses, log_quantiles)))
