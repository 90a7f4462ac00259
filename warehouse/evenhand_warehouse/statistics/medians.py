"""Medians, with Hettmansperger and Sheather's (1986) limits, and the comparison of two by MOVER.

With weights, or people who recur, a group is read as if it had as many equal rows as it is worth, after
Woodruff (1952).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.estimator import Estimator
from evenhand_warehouse.statistics.intervals import ALPHA, Estimate
from evenhand_warehouse.statistics.overlaps import Overlaps
from evenhand_warehouse.statistics.pairs import MAX_Z, Pair, Sides
from evenhand_warehouse.statistics.quantiles import Distribution, Distributions
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally, divide

BISECTIONS = 36  # they find z to nine decimals
MIN_ROWS_IN_A_LUMP = 2.5
LEAST_PRIVATE_RANK = 3  # colleagues can tell who has the least or the most, and who is next


@dataclass(frozen=True)
class Middles:
    """What the limits of some medians need. The arrays have one shape, with an entry for each median.

    Attributes:
        distributions: The values around the middle of each set.
        sets: Which of those each median is of.
        sizes: How many independent values it is worth.
        lumpy: Whether many near the middle share one value, so that the median moves in jumps.
        floor: The least that a value can be.
    """

    distributions: Distributions
    sets: Integers
    medians: Floats
    sizes: Floats
    lumpy: Flags
    floor: float

    @classmethod
    def of(cls, middles: Sequence["Middle"], *, floor: float) -> Self:
        return cls(
            distributions=Distributions.of([middle.around for middle in middles]),
            sets=np.arange(len(middles)),
            medians=np.array([middle.median for middle in middles]),
            sizes=np.array([middle.size for middle in middles]),
            lumpy=np.array([middle.lumpy for middle in middles]),
            floor=floor,
        )

    def __getitem__(self, chosen: Integers) -> Self:
        return replace(
            self,
            sets=self.sets[chosen],
            medians=self.medians[chosen],
            sizes=self.sizes[chosen],
            lumpy=self.lumpy[chosen],
        )

    def widened(self, factor: Floats) -> Self:
        """Returns medians that vary so many times as much."""
        return replace(self, sizes=self.sizes / factor)

    def times(self, factor: float) -> Self:
        """Returns those of values that are multiplied by a factor above 0."""
        distributions = replace(self.distributions, values=factor * self.distributions.values)
        return replace(self, distributions=distributions, medians=factor * self.medians)

    def limits(self, tail: float | Floats, *, least_rank: int = 1) -> Estimate:
        """Returns each median with limits that are each wrong with chance `tail`.

        Where even the least and the greatest value would be wrong more often, nothing is ruled out. Nor is
        it where a limit would be nearer the end than `least_rank`.
        """
        rank, inward = _rank_of_a_limit(self.sizes, tail)
        inward = np.where(self.lumpy, 0, inward)  # between two steps of a scale there is no value
        outer = divide(rank - 0.5, self.sizes)
        inner = divide(rank + 0.5, self.sizes)

        def between(outer_share: Floats, inner_share: Floats) -> Floats:
            outer_value = self.distributions.reaching(self.sets, outer_share)
            inner_value = self.distributions.reaching(self.sets, inner_share)
            return outer_value + inward * (inner_value - outer_value)

        low = np.where(rank < least_rank, self.floor, between(outer, inner))
        high = np.where(rank < least_rank, np.inf, between(1 - outer, 1 - inner))
        return Estimate(self.medians, np.minimum(low, self.medians), np.maximum(high, self.medians))


@dataclass(frozen=True)
class Middle:
    """The same for one set of values. It keeps a few thousand of a million."""

    around: Distribution
    median: float
    size: float
    lumpy: bool

    @classmethod
    def of(cls, distribution: Distribution, *, size: float, rows: float) -> Self:
        """Returns that of so many rows, which are worth `size` independent ones."""
        if not rows:
            return cls(distribution, np.nan, 0, lumpy=False)
        error = 0.5 / np.sqrt(size)  # the standard error of the share that lies below the true median
        near = slice(distribution.place_of(0.5 - 2 * error), distribution.place_of(0.5 + 2 * error) + 1)
        is_tied = len(distribution.values) < rows
        largest_lump = distribution.shares[near].max()
        lumpy = is_tied and largest_lump > max(error, MIN_ROWS_IN_A_LUMP / size)
        # People who are on both sides of a gap can double a variance.
        reach = MAX_Z * error * np.sqrt(2) + 4 / size
        return cls(distribution.between(0.5 - reach, 0.5 + reach), distribution.quantile(0.5), size, lumpy)


def _rank_of_a_limit(size: Floats, tail: float | Floats) -> tuple[Floats, Floats]:
    """Returns the last rank that is a safe lower limit, or 0, and how far to go on toward the next value."""

    def chance_of_missing(rank: Floats) -> Floats:
        """The chance that fewer than so many values lie below the true median."""
        chance = special.betainc(np.maximum(size - rank + 1, 1e-9), np.maximum(rank, 1), 0.5)
        return np.where(rank < 1, 0, chance)

    rank = np.maximum(np.floor((size + 1 + special.ndtri(tail) * np.sqrt(size)) / 2), 0)
    while (too_far := chance_of_missing(rank) > tail).any():
        rank = rank - too_far
    while (has_room := (chance_of_missing(rank + 1) <= tail) & (rank + 1 <= size / 2)).any():
        rank = rank + has_room

    at_the_rank = chance_of_missing(rank)
    share = np.clip(divide(tail - at_the_rank, chance_of_missing(rank + 1) - at_the_rank), 0, 1)
    inward = divide((size - rank) * share, rank + (size - 2 * rank) * share)
    return rank, np.nan_to_num(inward)


@dataclass(frozen=True)
class TwoMedians(Pair):
    """Each group's median beside another's.

    MOVER takes each side's error to be spread smoothly. A median on a pay scale is either right or a whole
    step out, so where a side is lumpy the two margins are added in full.
    """

    own: Middles
    other: Middles

    @property
    def values(self) -> tuple[Floats, Floats]:
        return self.own.medians, self.other.medians

    @property
    def gap(self) -> Floats:
        return self.own.medians - self.other.medians

    def sides(self, tail: float) -> list[Sides]:
        return [Sides(self.own.limits(tail), self.other.limits(tail))]

    def difference(self, tail: float) -> Estimate:
        ((own, other),) = self.sides(tail)
        gap = self.gap
        below = self._combined(own.value - own.low, other.high - other.value)
        above = self._combined(own.high - own.value, other.value - other.low)
        return Estimate(gap, gap - below, gap + above)

    def ratio(self, tail: float) -> Estimate:
        ((own, other),) = self.sides(tail)
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio, low, high = super().ratio(tail)
            low = np.where(self._lumpy, np.maximum(own.low, 0) / other.high, low)
            high = np.where(self._lumpy, own.high / np.maximum(other.low, 0), high)
        high = np.where(np.isnan(high), np.inf, high)  # 0 over 0 could be anything
        return Estimate(*np.where(np.isnan(ratio), np.nan, [ratio, low, high]))

    def test(self) -> Floats:
        """Returns the two-sided level at which the limits touch parity, by bisection, since they jump."""
        gap = self.gap
        clear = np.zeros(gap.shape)
        touching = np.full(gap.shape, MAX_Z)
        for _ in range(BISECTIONS):
            z = (clear + touching) / 2
            _, low, high = self.difference(special.ndtr(-z))
            is_clear = (low > 0) | (high < 0)
            clear = np.where(is_clear, z, clear)
            touching = np.where(is_clear, touching, z)
        return np.where(np.isnan(gap), np.nan, 2 * special.ndtr(-clear))

    def level_at_parity(self, min_level: Floats) -> Floats:
        return min_level  # the test is that very level

    @property
    def _lumpy(self) -> Flags:
        return self.own.lumpy | self.other.lumpy

    def _combined(self, margin: Floats, other_margin: Floats) -> Floats:
        return np.where(self._lumpy, margin + other_margin, np.hypot(margin, other_margin))


@dataclass(frozen=True)
class Medians(Estimator):
    """The median of each group.

    Attributes:
        tally: The totals of each group's values, moved so that their mean is the median. They do not add up.
        of_the_rest: For each group, the median of all the others.
        overlaps: What follows from people being in several groups, if any can be.
        private: Whether a group's own interval is left open where it would end at its extreme values.
    """

    tally: Tally
    middles: Middles
    of_the_rest: Middles
    overlaps: Overlaps | None = None
    private: bool = False

    @property
    def group_values(self) -> Floats:
        return self.middles.medians

    @property
    def can_be_compared(self) -> Flags:
        return self.middles.sizes > 1

    @property
    def rest(self) -> Tally:
        raise TypeError("medians do not add up")

    def estimate(self) -> Estimate:
        return self.middles.limits(ALPHA / 2, least_rank=LEAST_PRIVATE_RANK if self.private else 1)

    def limits(self, groups: Integers, tail: float) -> Estimate:
        return self.middles[groups].limits(tail)

    def pair(self, groups: Integers, others: Integers) -> Pair:
        own = self.middles[groups]
        other = self.middles[others]
        if self.overlaps is None or not self.overlaps.covariances.nnz:
            return TwoMedians(own, other)
        factor = self.overlaps.of_gaps(groups, others)
        return TwoMedians(own.widened(factor), other.widened(factor))

    def p_values(self, reference: int | None) -> Floats:
        groups = np.arange(len(self.group_values))
        if reference is None:
            factor = self.overlaps.of_gaps_from_the_rest() if self.overlaps else np.ones(len(groups))
            p_values = TwoMedians(self.middles.widened(factor), self.of_the_rest.widened(factor)).test()
        else:
            p_values = self.pair(groups, np.full(len(groups), reference)).test()
            p_values[reference] = np.nan
        return np.where(self.can_be_compared, p_values, np.nan)

    def p_of_change(self, group: int, earlier: Self, earlier_group: int) -> float:
        pair = TwoMedians(self.middles[np.array([group])], earlier.middles[np.array([earlier_group])])
        return float(pair.test()[0])
