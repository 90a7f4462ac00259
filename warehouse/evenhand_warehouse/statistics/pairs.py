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
from evenhand_warehouse.statistics.tally import Floats, Tally, divide

FURTHEST_Z = 20.0  # a p-value beyond it is under 1e-88, and is not sought more exactly
Z_TOLERANCE = 1e-8
MAX_STEPS = 100
MAX_EXACT_QUANTILES = 10_000


class Sides(NamedTuple):
    """Each side's value and limits."""

    own: Estimate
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
        """The limits by each method. An interval is the outer one of them all."""

    @abstractmethod
    def test(self) -> Floats:
        """The two-sided p-value of the test that goes with these limits."""

    @abstractmethod
    def level_at_parity(self, least: Floats) -> Floats:
        """The two-sided level at which the limits touch parity, or `least` where that is larger."""

    def difference(self, tail: float) -> Estimate:
        below, above = [], []
        for own, other in self.sides(tail):
            below.append(np.hypot(own.value - own.low, other.high - other.value))
            above.append(np.hypot(own.high - own.value, other.value - other.low))
        gap = self.gap
        return Estimate(gap, gap - np.max(below, axis=0), gap + np.max(above, axis=0))

    def ratio(self, tail: float) -> Estimate:
        """Of values that are not negative. The upper limit is infinite if the other's could be 0."""
        lows, highs = [], []
        for own, other in self.sides(tail):
            lows.append(_least_ratio(own, other))
            with np.errstate(divide="ignore"):
                highs.append(1 / _least_ratio(other, own))
        ratio = np.where(self.gap == 0, divide(other.value, other.value), divide(own.value, other.value))
        figures = np.array([ratio, np.min(lows, axis=0), np.max(highs, axis=0)])
        return Estimate(*np.where((own.value < 0) | (other.value < 0), np.nan, figures))


def _least_ratio(top: Estimate, bottom: Estimate) -> Floats:
    """The lower limit of top / bottom, as the root of Fieller's quadratic in a form that allows for zeros."""
    least_top = np.maximum(top.low, 0)
    product = top.value * bottom.value
    of_the_top = least_top * (2 * top.value - least_top)
    of_the_bottom = bottom.high * (2 * bottom.value - bottom.high)
    root = np.sqrt(np.maximum(product**2 - of_the_top * of_the_bottom, 0))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(least_top == 0, 0, of_the_top / (product + root))


@dataclass(frozen=True)
class TwoRates(Pair):
    own: Tally
    other: Tally

    @property
    def values(self) -> tuple[Floats, Floats]:
        return np.clip(self.own.mean, 0, 1), np.clip(self.other.mean, 0, 1)

    @property
    def gap(self) -> Floats:
        own, other = self.values
        return own - other

    def sides(self, tail: float) -> list[Sides]:
        return [Sides(near_mid_p(self.own, tail), near_mid_p(self.other, tail))]

    def test(self) -> Floats:
        """The exact conditional test, with mid-p."""
        p_values = []
        for table in hypergeometric.tables_of(self.own, self.other):
            if table.size and table.other_size:
                p_values.append(hypergeometric.by_chance(table).mid_p(table.yes))
            else:
                p_values.append(np.nan)
        return np.array(p_values)

    def level_at_parity(self, least: Floats) -> Floats:
        furthest = np.minimum(-special.ndtri(least / 2), FURTHEST_Z)
        sought = np.flatnonzero(self._past_parity(furthest) > 0)
        levels = least.copy()
        if len(sought):
            z = TwoRates(self.own[sought], self.other[sought])._z_at_parity(furthest[sought])
            levels[sought] = 2 * special.ndtr(-z)
        return levels

    def _past_parity(self, z: Floats) -> Floats:
        """How far the difference's interval, at so many standard errors, reaches beyond 0."""
        _, low, high = self.difference(special.ndtr(-z))
        return np.asarray(np.minimum(-low, high))

    def _z_at_parity(self, far: Floats) -> Floats:
        """By false position, which is quick since an interval widens almost in proportion to z."""
        near = z = np.zeros(len(far))
        short, past = np.minimum(self._past_parity(near), 0), self._past_parity(far)
        for _ in range(MAX_STEPS):
            previous, z = z, near + (far - near) * np.nan_to_num(divide(short, short - past))
            if np.abs(z - previous).max() < Z_TOLERANCE:
                break
            reached = self._past_parity(z)
            is_past = reached > 0
            near, short = np.where(is_past, near, z), np.where(is_past, short, reached)
            far, past = np.where(is_past, z, far), np.where(is_past, reached, past)
        return z


class Errors(NamedTuple):
    """The variance of each side's mean by one method, and its degrees of freedom."""

    own: Floats
    other: Floats
    freedom: Floats


@dataclass(frozen=True)
class TwoMeans(Pair):
    own: Floats
    other: Floats
    lead: Floats  # own − other, without rounding noise
    errors: list[Errors]
    least_p: Floats  # what a shuffle of the values would allow, where t cannot tell

    @classmethod
    def of(cls, own: Tally, other: Tally) -> Self:
        """By both Welch's and Student's method.

        Welch's alone is too eager when a small group of skewed values happens to vary little.
        """
        size, other_size = own.effective, other.effective
        own_error, other_error = divide(own.variance, size), divide(other.variance, other_size)
        freedom = size + other_size - 2
        spread_of_errors = divide(own_error**2, size - 1) + divide(other_error**2, other_size - 1)
        constants = own_error + other_error == 0
        welch_freedom = np.where(constants, freedom, divide((own_error + other_error) ** 2, spread_of_errors))
        pooled = divide((size - 1) * own.variance + (other_size - 1) * other.variance, freedom)
        errors = [
            Errors(own_error, other_error, welch_freedom),
            Errors(divide(pooled, size), divide(pooled, other_size), freedom),
        ]
        # Between two constants there is no t, only the chance that the values fall so cleanly apart.
        least_p = np.zeros(constants.shape)
        if constants.any():
            clean_split = np.minimum(divide(2, special.binom(size + other_size, size)), 1)
            least_p = np.where(constants, clean_split, 0)
        return cls(own.mean, other.mean, own.lead_over(other), errors, least_p)

    @property
    def values(self) -> tuple[Floats, Floats]:
        return self.own, self.other

    @property
    def gap(self) -> Floats:
        return self.lead

    def sides(self, tail: float) -> list[Sides]:
        found = []
        for errors in self.errors:
            critical = _critical_t(errors.freedom, tail)
            own_reach, other_reach = critical * np.sqrt(errors.own), critical * np.sqrt(errors.other)
            own = Estimate(self.own, self.own - own_reach, self.own + own_reach)
            other = Estimate(self.other, self.other - other_reach, self.other + other_reach)
            found.append(Sides(own, other))
        return found

    def test(self) -> Floats:
        p_values = self.least_p
        for errors in self.errors:
            with np.errstate(divide="ignore", invalid="ignore"):
                t = np.abs(self.lead) / np.sqrt(errors.own + errors.other)
            p_values = np.maximum(p_values, 2 * special.stdtr(errors.freedom, -np.where(self.lead, t, 0)))
        return p_values

    def level_at_parity(self, least: Floats) -> Floats:
        return np.maximum(least, self.test())


def _critical_t(freedom: Floats, tail: float) -> Floats:
    if freedom.size <= MAX_EXACT_QUANTILES:
        return np.asarray(-special.stdtrit(freedom, tail))
    # Every pair of thousands of groups would take minutes, and the quantile is smooth in 1 / freedom.
    inverses = np.linspace(1e-12, 1, 2001)
    logs = np.log(-special.stdtrit(1 / inverses, tail))
    return np.asarray(np.exp(np.interp(divide(1, freedom), inverses, logs)))
