"""One group against another inside each stratum, added up over the strata."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from evenhand_warehouse.statistics import hypergeometric
from evenhand_warehouse.statistics.pairs import Errors, TwoMeans, TwoRates
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally, divide

LEAST_NORMAL_VARIANCE = 10  # of a group's count of yeses; under it the normal curve is no guide


@dataclass(frozen=True)
class Strata:
    """An entry for each stratum that has both sides of a comparison."""

    own: Tally
    other: Tally
    comparison: Integers  # which one each entry belongs to
    stratum: Integers
    comparisons: int

    @classmethod
    def matched(cls, own: Tally, other: Tally, *, comparison: Integers, stratum: Integers, of: int) -> Self:
        """Keeps the entries that have someone on both sides."""
        return cls(own, other, comparison, stratum, of)._keeping((own.effective > 0) & (other.effective > 0))

    def only(self, comparisons: Integers) -> Self:
        """Those comparisons, numbered afresh in that order."""
        numbers = np.full(self.comparisons, -1)
        numbers[comparisons] = np.arange(len(comparisons))
        renumbered = replace(self, comparison=numbers[self.comparison], comparisons=len(comparisons))
        return renumbered._keeping(renumbered.comparison >= 0)

    def without(self, comparisons: Flags) -> Self:
        """Those comparisons keep their numbers, and have no strata."""
        return self._keeping(~comparisons[self.comparison])

    def complement(self) -> Self:
        return replace(self, own=self.own.complement(), other=self.other.complement())

    def add(self, values: Floats | Flags) -> Floats:
        return np.bincount(self.comparison, values, self.comparisons).astype(float)

    def entries_of(self, chosen: Flags) -> list[Integers]:
        """For each comparison, its entries among those chosen."""
        entries = np.flatnonzero(chosen)
        entries = entries[np.argsort(self.comparison[entries], kind="stable")]
        return np.split(entries, np.cumsum(self.add(chosen)).astype(int)[:-1])

    @cached_property
    def shares(self) -> Floats:
        """Mantel and Haenszel's weight of each stratum. It goes by survey weights, where there are any."""
        weights = self.own.weight * self.other.weight / (self.own.weight + self.other.weight)
        return weights / self.add(weights)[self.comparison]

    def averaged(self, values: Floats) -> Floats:
        return np.where(self.add(self.shares) > 0, self.add(self.shares * values), np.nan)

    @cached_property
    def gaps(self) -> Floats:
        return self.own.lead_over(self.other)

    def difference(self) -> Floats:
        return self.averaged(self.gaps)

    def normal_p(self, *, rates: bool) -> Floats:
        """Cochran, Mantel and Haenszel's test without continuity correction, or its form for means."""
        variance = self._variance_by_chance
        if not rates:  # as with two means, a group that varies more than the rest must not look sure
            variance = np.maximum(variance, self.add(np.add(*self._errors(*self._own_spreads))))
        gap = self.difference()
        z = np.where((variance == 0) & ~np.isnan(gap), 0, divide(gap, np.sqrt(variance)))
        return np.asarray(2 * special.ndtr(-np.abs(z)))

    def rates_p(self) -> Floats:
        """That test, or the exact conditional one where there are too few yeses or noes for it."""
        p_values = self.normal_p(rates=True)
        count_variances = self._precision * self._spread(self.gaps)
        sparse = self.add(count_variances) < LEAST_NORMAL_VARIANCE
        telling = sparse[self.comparison] & (count_variances > 0)
        for comparison, entries in enumerate(self.entries_of(telling)):
            if not len(entries):
                continue
            own, other = self.own[entries], self.other[entries]
            tables = [each for each in hypergeometric.tables_of(own, other) if each.size and each.other_size]
            exact = hypergeometric.sum_by_chance(tables).no_likelier_than(sum(each.yes for each in tables))
            # Weights and shared ties make counts that must be rounded, so then both tests have to agree.
            counts = np.r_[own.successes, own.effective, other.successes, other.effective]
            is_whole = np.allclose(counts, np.rint(counts), rtol=0, atol=1e-9)
            same_weights = np.allclose(np.r_[own.weight, other.weight], np.r_[own.count, other.count])
            p_values[comparison] = exact if is_whole and same_weights else max(exact, p_values[comparison])
        return p_values

    def as_rates(self) -> TwoRates:
        """Each side's rate over the strata, among as many people as would make it equally precise."""
        size, other_size = self.own.effective, self.other.effective
        own, other = (np.clip(self.averaged(side.mean), 0, 1) for side in (self.own, self.other))
        unit_errors = [self.add(error) for error in self._errors(1, 1)]
        # Strata take out the part of the spread that lies between them.
        pooled = self.averaged((size * self.own.mean + other_size * self.other.mean) / (size + other_size))
        left = divide(self._variance_by_chance, np.add(*unit_errors) * pooled * (1 - pooled))
        left = np.where(left > 0, np.minimum(left, 1), 1)
        sides = []
        for rate, unit_error in zip((own, other), unit_errors, strict=True):
            people = np.nan_to_num(divide(1, unit_error * left))
            yeses = people * np.nan_to_num(rate)
            sides.append(Tally.unweighted(people, yeses, yeses))
        return TwoRates(*sides)

    def as_means(self) -> TwoMeans:
        """Each side's mean over the strata. One stratum gives the usual t, and pairs the paired t."""
        size, other_size, gap = self.own.effective, self.other.effective, self.difference()
        freedoms = size + other_size - 1
        freedom = self.add(freedoms) - 1  # the common gap takes one
        unbiased = divide(freedom + 1, np.maximum(freedom, 0))[self.comparison]
        spread = unbiased * self._spread(self.gaps - gap[self.comparison])
        own_error, other_error = self._errors(spread, spread)
        # Welch's (1947) offset of 2 undoes the bias of squaring variances that rest on few values.
        pooled_freedom = np.fmin(freedom, self._satterthwaite([own_error + other_error], [freedoms + 2]) - 2)
        student = Errors(self.add(own_error), self.add(other_error), pooled_freedom)

        own_error, other_error = self._errors(*self._own_spreads)
        own_freedom = self._satterthwaite([own_error, other_error], [size - 1, other_size - 1])
        welch = Errors(self.add(own_error), self.add(other_error), np.fmin(freedom, own_freedom))
        means = self.averaged(self.own.mean), self.averaged(self.other.mean)
        return TwoMeans(*means, lead=gap, errors=[student, welch], least_p=self.normal_p(rates=False))

    def _keeping(self, entries: Flags) -> Self:
        parts = self.own[entries], self.other[entries], self.comparison[entries], self.stratum[entries]
        return type(self)(*parts, self.comparisons)

    @cached_property
    def _precision(self) -> Floats:
        size, other_size = self.own.effective, self.other.effective
        return size * other_size / (size + other_size)

    @cached_property
    def _variance_by_chance(self) -> Floats:
        """Of the difference, if each stratum's values were shuffled between its two sides."""
        spread = self._spread(self.gaps)
        return self.add(np.add(*self._errors(spread, spread)))

    @cached_property
    def _own_spreads(self) -> tuple[Floats, Floats]:
        return np.nan_to_num(self.own.variance), np.nan_to_num(self.other.variance)

    def _spread(self, gaps: Floats) -> Floats:
        """The variance of everyone's values in each stratum, with the two sides so far apart."""
        size, other_size = self.own.effective, self.other.effective
        own, other = self._own_spreads
        squares = (size - 1) * own + (other_size - 1) * other + self._precision * gaps**2
        return np.asarray(squares / (size + other_size - 1))

    def _errors(self, own_spread: Floats | float, other_spread: Floats | float) -> tuple[Floats, Floats]:
        """What each stratum adds to the variance of each side's averaged mean."""
        squared_shares = self.shares**2
        return (
            squared_shares * own_spread / self.own.effective,
            squared_shares * other_spread / self.other.effective,
        )

    def _satterthwaite(self, errors: list[Floats], freedoms: list[Floats]) -> Floats:
        """The degrees of freedom of a sum of variances."""
        unsteadiness = np.zeros(self.comparisons)
        for error, freedom in zip(errors, freedoms, strict=True):
            unsteadiness += self.add(np.nan_to_num(divide(error**2, freedom)))
        return divide(self.add(np.sum(errors, axis=0)) ** 2, unsteadiness)
