"""What gives a measure its value, interval and tests, and the way to do so for independent rows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_warehouse.statistics import intervals, significance
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.pairs import Pair, TwoMeans, TwoRates
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally


class Estimator(ABC):
    """One measure of some groups, each of which is known by its row.

    Attributes:
        tally: Each group's totals. Their mean is its value. Where people recur, their `effective` size is
            what the people are worth. Where rows compete in pools, it is of no use.
    """

    tally: Tally

    @property
    @abstractmethod
    def can_be_compared(self) -> Flags:
        """The groups whose value has an interval that says something."""

    @property
    def group_values(self) -> Floats:
        """Each group's value."""
        return self.tally.mean

    @property
    def of_others(self) -> Tally:
        """The totals that a group has when another is compared with it."""
        return self.tally

    @property
    def rest(self) -> Tally:
        """For each group, the totals of all the others."""
        return self.tally.everyone_else()

    @property
    def mixing(self) -> Floats:
        """How far each group meets the others in its pools: 0 never, and 1 as if pools were drawn at random.

        A small gap between those who do meet shows as that share of its size. NaN where pools play no part.
        """
        return np.full(len(self.tally.count), np.nan)

    @abstractmethod
    def estimate(self) -> Estimate:
        """Returns each group's value with its own 95% interval."""

    @abstractmethod
    def limits(self, groups: Integers, tail: float) -> Estimate:
        """Returns some groups' values with the limits that comparisons start from."""

    @abstractmethod
    def pair(self, groups: Integers, others: Integers) -> Pair:
        """Sets groups beside others. The two arrays of rows are broadcast together."""

    @abstractmethod
    def p_values(self, reference: int | None) -> Floats:
        """Tests each group against a reference or else the rest, not allowing for the number of tests."""

    @abstractmethod
    def p_of_change(self, group: int, earlier: Self, earlier_group: int) -> float:
        """Tests whether a group's value differs from one in a separate sample."""

    def deviation(self, group: int, other: int) -> float:
        """Returns the standard deviation of the values inside two groups."""
        return pooled_deviation(self.tally[group], self.tally[other])


def pooled_deviation(own: Tally, other: Tally) -> float:
    """Returns the pooled standard deviation of the values inside two groups."""
    squares = np.nansum([(side.effective - 1) * side.variance for side in (own, other)])
    freedom = float(np.sum(own.effective + other.effective)) - 2
    return float(np.sqrt(squares / max(freedom, 1)))


class _Independent(Estimator):
    """Rows that are independent, so that their totals are all there is to know."""

    @abstractmethod
    def pair_of(self, own: Tally, other: Tally) -> Pair:
        """Sets any totals of the measure beside others."""

    @abstractmethod
    def test(self, own: Tally, other: Tally) -> Floats:
        """Tests any totals of the measure against others."""

    def pair(self, groups: Integers, others: Integers) -> Pair:
        return self.pair_of(self.tally[groups], self.of_others[others])

    def p_values(self, reference: int | None) -> Floats:
        if reference is None:
            return self.test(self.tally, self.rest)
        p_values = self.test(self.tally, self.tally[[reference]])
        p_values[reference] = np.nan
        return p_values

    def p_of_change(self, group: int, earlier: Estimator, earlier_group: int) -> float:
        return float(self.test(self.tally[[group]], earlier.tally[[earlier_group]])[0])


@dataclass(frozen=True)
class Rates(_Independent):
    """Shares of yeses.

    Attributes:
        as_others: The totals that a group has when another is compared with it, if not its own.
    """

    tally: Tally
    as_others: Tally | None = None

    @property
    def can_be_compared(self) -> Flags:
        return self.tally.weight > 0

    def estimate(self) -> Estimate:
        return intervals.wilson(self.tally)

    def limits(self, groups: Integers, tail: float) -> Estimate:
        return intervals.near_mid_p(self.of_others[groups], tail)

    def pair_of(self, own: Tally, other: Tally) -> Pair:
        return TwoRates(own, other)

    def test(self, own: Tally, other: Tally) -> Floats:
        return significance.rates_differ(own, other)

    @property
    def of_others(self) -> Tally:
        return self.tally if self.as_others is None else self.as_others


@dataclass(frozen=True)
class Means(_Independent):
    """Means of amounts.

    Attributes:
        bounds: The least and the most that an amount can be, which a group's own interval may not leave.
    """

    tally: Tally
    bounds: tuple[float, float] = (-np.inf, np.inf)

    @property
    def can_be_compared(self) -> Flags:
        return (self.tally.weight > 0) & (self.tally.effective > 1)

    def estimate(self) -> Estimate:
        return Estimate(*np.clip(intervals.student(self.tally), *self.bounds))

    def limits(self, groups: Integers, tail: float) -> Estimate:
        return intervals.student(self.tally[groups], tail)

    def pair_of(self, own: Tally, other: Tally) -> Pair:
        return TwoMeans.of(own, other)

    def test(self, own: Tally, other: Tally) -> Floats:
        return significance.means_differ(own, other)
