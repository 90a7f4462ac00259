"""Limits and tests for values whose rows are not independent. An interval is the outer of several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.covariances import Spread
from evenhand_warehouse.statistics.intervals import ALPHA, Estimate, near_mid_p
from evenhand_warehouse.statistics.pairs import CurvedPair, Sides
from evenhand_warehouse.statistics.tally import Floats, Integers, Tally, divide

ROUNDING = 1e-9  # two values that differ by less than this share are equal
MAX_EFFECTIVE_SIZE = 1e12


class Precision(NamedTuple):
    """Some values, with their variance on one account of chance.

    Attributes:
        ceiling: The value if every row were a yes, or NaN for amounts that have no bounds.
        at: The value at which the variance holds.
    """

    value: Floats
    ceiling: Floats
    variance: Floats
    at: Floats
    freedom: Floats

    def of(self, chosen: Any) -> "Precision":
        return Precision(*(part[chosen] for part in self))

    def limits(self, tail: float | Floats, stretch: float | Floats = 1) -> Estimate:
        """Returns limits that are each wrong with chance `tail`, `stretch` times as far out."""
        z = -special.ndtri(tail)
        below, above = self._margins(tail)
        widening = np.nan_to_num(divide(-special.stdtrit(self.freedom, tail), z), nan=1) * stretch
        floor = np.where(np.isnan(self.ceiling), -np.inf, 0)
        low = np.maximum(self.value - widening * below, floor)
        high = np.maximum(np.fmin(self.value + widening * above, self.ceiling), self.value)
        return Estimate(self.value, low, high)

    def _margins(self, tail: float | Floats) -> tuple[Floats, Floats]:
        """A bounded value has the limits of a rate among as many rows as would give it its variance.

        That is Korn and Graubard's (1998) effective size. It keeps the skew of a total made by a few.
        """
        rate_at = divide(self.at, self.ceiling)
        size = divide(rate_at * (1 - rate_at) * self.ceiling**2, self.variance)
        is_a_rate = size > 0
        size = np.where(is_a_rate, np.minimum(size, MAX_EFFECTIVE_SIZE), 1)
        yeses = size * np.nan_to_num(divide(self.value, self.ceiling))
        rate, low, high = near_mid_p(Tally.unweighted(size, yeses, yeses), tail)
        normal = -special.ndtri(tail) * np.sqrt(self.variance)
        return (
            np.where(is_a_rate, (rate - low) * self.ceiling, normal),
            np.where(is_a_rate, (high - rate) * self.ceiling, normal),
        )


class _Account(NamedTuple):
    """Both sides on one account of chance, and the variance of their difference."""

    group: Precision
    other: Precision
    variance: Floats

    def t_test(self, gap: Floats) -> Floats:
        """Returns the p of a t-test, with Satterthwaite's degrees of freedom."""
        group, other, variance = self
        spread_of_errors = group.variance**2 / group.freedom + other.variance**2 / other.freedom
        freedom = divide((group.variance + other.variance) ** 2, spread_of_errors)
        return np.asarray(2 * special.stdtr(freedom, -divide(np.abs(gap), np.sqrt(variance))))

    def mid_p(self) -> Floats:
        """Returns the conditional mid-p of two Poisson counts that are as precise as these bounded values.

        Where a handful of people make the whole total, the t-test takes their number for a large one.
        """
        group, other, variance = self
        closeness = divide(group.variance + other.variance, variance)
        scale = divide(group.at, group.variance) * closeness
        other_scale = divide(other.at, other.variance) * closeness
        count = group.value * scale
        other_count = other.value * other_scale
        share = divide(scale, scale + other_scale)
        at_least = np.where(count > 0, special.betainc(count, other_count + 1, share), 1)
        more = np.where(other_count > 0, special.betainc(count + 1, other_count, share), 0)
        upper_tail = (at_least + more) / 2
        is_defined = np.isfinite(share + group.ceiling)
        return np.where(is_defined, 2 * np.minimum(upper_tail, 1 - upper_tail), np.nan)


@dataclass(frozen=True)
class TwoDependent(CurvedPair):
    """Each side's value beside another's."""

    accounts: list[_Account]

    @property
    def values(self) -> tuple[Floats, Floats]:
        return self.accounts[0].group.value, self.accounts[0].other.value

    @property
    def gap(self) -> Floats:
        value, other_value = self.values
        gap = value - other_value
        return np.where(np.abs(gap) < ROUNDING * np.abs(value), 0, gap)

    @property
    def variance(self) -> Floats:
        """The largest variance of the gap on any account."""
        return np.asarray(np.max([account.variance for account in self.accounts], axis=0))

    def only(self, chosen: Integers) -> Self:
        accounts = [
            _Account(group.of(chosen), other.of(chosen), variance[chosen])
            for group, other, variance in self.accounts
        ]
        return replace(self, accounts=accounts)

    def sides(self, tail: float) -> list[Sides]:
        by_account = []
        for group, other, variance in self.accounts:
            # MOVER adds the two variances, so this makes up for what the sides have in common.
            stretch = np.sqrt(np.nan_to_num(divide(variance, group.variance + other.variance)))
            by_account.append(Sides(group.limits(tail, stretch), other.limits(tail, stretch)))
        return by_account

    def test(self) -> Floats:
        """Returns the largest p of either test on any account."""
        gap = self.gap
        p_values = np.where(self.variance > 0, 0.0, 1.0)  # where nothing varies, nothing can be shown
        for account in self.accounts:
            p_values = np.fmax(p_values, np.fmax(account.t_test(gap), account.mid_p()))
        return np.where(np.isnan(gap), np.nan, p_values)


@dataclass(frozen=True)
class DependentValues:
    """The values of some sides, and how they vary on each account of chance.

    Attributes:
        ceiling: Each value if every row were a yes, or NaN for amounts that have no bounds.
    """

    value: Floats
    ceiling: Floats
    spreads: Sequence[Spread]

    def estimate(self) -> Estimate:
        """Returns each value with its own 95% interval."""
        return _outer([self._precision(spread, spread.alone).limits(ALPHA / 2) for spread in self.spreads])

    def limits(self, sides: Integers, tail: float) -> Estimate:
        return _outer([precision.limits(tail) for precision in self._apart(sides)])

    def pair(self, sides: Integers, others: Integers) -> TwoDependent:
        variances = [spread.of_differences(sides, others) for spread in self.spreads]
        accounts = zip(self._apart(sides), self._apart(others), variances, strict=True)
        return TwoDependent([_Account(*account) for account in accounts])

    def beside_another_sample(self, side: int, other: Self, other_side: int) -> TwoDependent:
        """Sets a side beside one that shares no rows with it, each on its most cautious account."""
        group = self._least_precise(side)
        earlier = other._least_precise(other_side)
        return TwoDependent([_Account(group, earlier, group.variance + earlier.variance)])

    def _least_precise(self, side: int) -> Precision:
        spread = max(self.spreads, key=lambda spread: spread.alone[side])
        return self._precision(spread, spread.alone).of([side])

    def _apart(self, sides: Integers) -> list[Precision]:
        return [self._precision(spread, spread.apart).of(sides) for spread in self.spreads]

    def _precision(self, spread: Spread, variance: Floats) -> Precision:
        return Precision(self.value, self.ceiling, variance, at=spread.at, freedom=spread.freedom)


def _outer(estimates: list[Estimate]) -> Estimate:
    values, lows, highs = zip(*estimates, strict=True)
    return Estimate(values[0], np.min(lows, axis=0), np.max(highs, axis=0))
