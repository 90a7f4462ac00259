"""The estimators for people who recur: those for independent rows, at each group's effective size."""

from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.statistics.effective_sizes import worth
from evenhand_warehouse.statistics.estimator import Estimator, Means, Rates
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.overlaps import Overlaps
from evenhand_warehouse.statistics.pairs import Pair
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally


@dataclass(frozen=True)
class Recurring(Estimator):
    """One measure of groups in which a person can have several rows.

    Attributes:
        tally: Each group's totals, whose `effective` size is what its people are worth.
        ordinary: The estimator that takes those for the totals of independent rows.
        overlaps: What follows from people being in several groups.
    """

    tally: Tally
    ordinary: Rates | Means
    overlaps: Overlaps

    @property
    def can_be_compared(self) -> Flags:
        return self.ordinary.can_be_compared

    @property
    def rest(self) -> Tally:
        return widened(self.tally.everyone_else(), self.overlaps.of_the_rest())

    def estimate(self) -> Estimate:
        return self.ordinary.estimate()

    def limits(self, groups: Integers, tail: float) -> Estimate:
        return self.ordinary.limits(groups, tail)

    def pair(self, groups: Integers, others: Integers) -> Pair:
        return self.ordinary.pair_of(*self._sides(groups, others))

    def p_values(self, reference: int | None) -> Floats:
        if reference is None:
            factor = self.overlaps.of_gaps_from_the_rest()
            return self.ordinary.test(widened(self.tally, factor), widened(self.rest, factor))
        groups = np.arange(len(self.tally.count))
        p_values = self.ordinary.test(*self._sides(groups, np.full(len(groups), reference)))
        p_values[reference] = np.nan
        return p_values

    def p_of_change(self, group: int, earlier: Estimator, earlier_group: int) -> float:
        return self.ordinary.p_of_change(group, earlier, earlier_group)

    def _sides(self, groups: Integers, others: Integers) -> tuple[Tally, Tally]:
        factor = self.overlaps.of_gaps(groups, others)
        if (factor == 1).all():  # then the limits of a block of pairs are worked out once for each group
            return self.tally[groups], self.tally[others]
        groups, others = np.broadcast_arrays(groups, others)
        return widened(self.tally[groups], factor), widened(self.tally[others], factor)


def widened(tally: Tally, factor: Floats) -> Tally:
    """Returns totals whose means vary so many times as much, though never as if of under two values."""
    return worth(tally, np.maximum(tally.effective / factor, 2))
