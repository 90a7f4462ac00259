"""One group against another inside each stratum, added up over the strata."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from evenhand_warehouse.statistics import hypergeometric
from evenhand_warehouse.statistics.pairs import Errors, TwoMeans, TwoRates
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally, divide

MIN_NORMAL_VARIANCE = 10  # of a group's count of yeses; under it the normal curve is no guide


@dataclass(frozen=True)
class Strata:
    """Several comparisons, with an entry for each stratum that has both sides of one.

    Attributes:
        own: The totals of the group that is compared, in each entry.
        other: The totals of those that it is compared with.
        comparison: The comparison that each entry belongs to.
        stratum: The stratum that each entry is of.
        comparisons: How many there are. Some may have no entry.
        design_effects: Where the same people are in several strata, how many times more each comparison's
            averages vary for that: a row for the group's, and one for the other side's.
    """

    own: Tally
    other: Tally
    comparison: Integers
    stratum: Integers
    comparisons: int
    design_effects: Floats | None = None

    @classmethod
    def matched(cls, own: Tally, other: Tally, *, comparison: Integers, stratum: Integers, of: int) -> Self:
        """Returns the entries that have someone on both sides. `of` is the number of comparisons."""
        entries = cls(own, other, comparison=comparison, stratum=stratum, comparisons=of)
        return entries.keeping((own.effective > 0) & (other.effective > 0))

    def keeping(self, entries: Flags) -> Self:
        """Returns only those entries."""
        if entries.all():  # with all that has been worked out for them
            return self
        return replace(
            self,
            own=self.own[entries],
            other=self.other[entries],
            comparison=self.comparison[entries],
            stratum=self.stratum[entries],
        )

    def only(self, comparisons: Integers) -> Self:
        """Returns those comparisons, numbered afresh in that order."""
        numbers = np.full(self.comparisons, -1)
        numbers[comparisons] = np.arange(len(comparisons))
        renumbered = replace(self, comparison=numbers[self.comparison], comparisons=len(comparisons))
        if self.design_effects is not None:
            renumbered = replace(renumbered, design_effects=self.design_effects[:, comparisons])
        return renumbered.keeping(renumbered.comparison >= 0)

    def without(self, comparisons: Flags) -> Self:
        """Returns the strata of all but those comparisons, which keep their numbers."""
        return self.keeping(~comparisons[self.comparison])

    def complement(self) -> Self:
        """Returns the same for a rate's noes."""
        return replace(self, own=self.own.complement(), other=self.other.complement())

    def add(self, values: Floats | Flags) -> Floats:
        """Returns the sum of the entries' values for each comparison."""
        return np.bincount(self.comparison, values, self.comparisons).astype(float)

    def entries_of(self, chosen: Flags) -> list[Integers]:
        """Returns, for each comparison, its entries among those chosen."""
        entries = np.flatnonzero(chosen)
        entries = entries[np.argsort(self.comparison[entries], kind="stable")]
        ends = np.cumsum(self.add(chosen)).astype(int)
        return np.split(entries, ends[:-1])

    @cached_property
    def shares(self) -> Floats:
        """Mantel and Haenszel's (1959) weight of each stratum. It goes by any survey weights."""
        weights = self.own.weight * self.other.weight / (self.own.weight + self.other.weight)
        return weights / self.add(weights)[self.comparison]

    def averaged(self, values: Floats) -> Floats:
        """Returns the weighted mean of the entries' values for each comparison that has any."""
        return np.where(self.add(self.shares) > 0, self.add(self.shares * values), np.nan)

    @property
    def design_effect(self) -> Floats:
        """How many times more each comparison's gap varies because people are in several of its strata."""
        if self.design_effects is None:
            return np.ones(self.comparisons)
        as_if_not = self.add(self.shares**2 / self._precision)
        return np.fmax(divide(self.add(np.add(*self._errors(1, 1))), as_if_not), 1)

    @cached_property
    def gaps(self) -> Floats:
        return self.own.lead_over(self.other)

    def difference(self) -> Floats:
        """Returns each comparison's gap, averaged over its strata."""
        return self.averaged(self.gaps)

    def normal_p(self, *, rates: bool) -> Floats:
        """Returns the p of Cochran, Mantel and Haenszel's test without continuity correction.

        Args:
            rates: Whether the values are yeses and noes. Otherwise its form for means is used.
        """
        variance = self._variance_by_chance
        if not rates:  # as with two means, a group that varies more than the rest must not look sure
            variance = np.maximum(variance, self._variance_of_difference(*self._side_variances))
        gap = self.difference()
        nothing_varies = (variance == 0) & ~np.isnan(gap)
        z = np.where(nothing_varies, 0, divide(gap, np.sqrt(variance)))
        return np.asarray(2 * special.ndtr(-np.abs(z)))

    def rates_p(self) -> Floats:
        """Returns that test's p, or the exact conditional test's where there are too few yeses or noes."""
        p_values = self.normal_p(rates=True)
        count_variances = self._precision * self._joint_variance(self.gaps)
        design_effect = self.design_effect
        sparse = self.add(count_variances) < MIN_NORMAL_VARIANCE
        informative = sparse[self.comparison] & (count_variances > 0)
        for comparison, entries in enumerate(self.entries_of(informative)):
            if not len(entries):
                continue
            group = self.own[entries]
            other = self.other[entries]
            exact_p = _exact_p(group, other)
            if _is_plain_count(group) and _is_plain_count(other) and np.isclose(design_effect[comparison], 1):
                p_values[comparison] = exact_p
            else:  # the counts had to be rounded, so both tests have to agree
                p_values[comparison] = max(exact_p, p_values[comparison])
        if self.design_effects is not None:  # many rows can hide how few people have the yeses
            of_people = np.where(np.isclose(design_effect, 1), 0, self.as_rates().test())
            p_values = np.maximum(p_values, np.nan_to_num(of_people))
        return p_values

    def as_rates(self) -> TwoRates:
        """Returns each side's rate over the strata, among as many people as would make it equally precise."""
        size = self.own.effective
        other_size = self.other.effective
        group_errors, other_errors = self._errors(1, 1)
        group_unit_error = self.add(group_errors)
        other_unit_error = self.add(other_errors)

        # Strata take out the part of the variance that lies between them.
        pooled = self.averaged((size * self.own.mean + other_size * self.other.mean) / (size + other_size))
        variance_without_strata = (group_unit_error + other_unit_error) * pooled * (1 - pooled)
        share_left = divide(self._variance_by_chance, variance_without_strata)
        share_left = np.where(share_left > 0, np.minimum(share_left, 1), 1)

        def as_tally(side: Tally, unit_error: Floats) -> Tally:
            rate = np.clip(self.averaged(side.mean), 0, 1)
            people = np.nan_to_num(divide(1, unit_error * share_left))
            yeses = people * np.nan_to_num(rate)
            return Tally.unweighted(people, yeses, yeses)

        return TwoRates(as_tally(self.own, group_unit_error), as_tally(self.other, other_unit_error))

    def as_means(self) -> TwoMeans:
        """Returns each side's mean over the strata. One stratum gives the usual t, and pairs the paired t."""
        size = self.own.effective
        other_size = self.other.effective
        gap = self.difference()
        stratum_freedoms = size + other_size - 1
        freedom = self.add(stratum_freedoms) - 1  # the common gap takes one

        # Student's: both sides of a stratum share one variance, around the common gap.
        correction = divide(freedom + 1, np.maximum(freedom, 0))[self.comparison]
        variance = correction * self._joint_variance(self.gaps - gap[self.comparison])
        group_errors, other_errors = self._errors(variance, variance)
        # Welch's (1947) offset of 2 undoes the bias of squaring variances that rest on few values.
        student_freedom = self._satterthwaite([group_errors + other_errors], [stratum_freedoms + 2]) - 2
        student = Errors(self.add(group_errors), self.add(other_errors), np.fmin(freedom, student_freedom))

        # Welch's: each side has a variance of its own.
        group_errors, other_errors = self._errors(*self._side_variances)
        welch_freedom = self._satterthwaite([group_errors, other_errors], [size - 1, other_size - 1])
        welch = Errors(self.add(group_errors), self.add(other_errors), np.fmin(freedom, welch_freedom))

        methods = [student, welch]
        if self.design_effects is not None:  # a variance rests on as many times fewer values
            fewer = self.design_effects.max(axis=0)
            methods = [errors._replace(freedom=_divided(errors.freedom, fewer)) for errors in methods]
        return TwoMeans(
            own=self.averaged(self.own.mean),
            other=self.averaged(self.other.mean),
            lead=gap,
            errors=methods,
            min_p=self.normal_p(rates=False),
        )

    @cached_property
    def _precision(self) -> Floats:
        """1 over the variance of each stratum's gap, for values of variance 1."""
        size = self.own.effective
        other_size = self.other.effective
        return size * other_size / (size + other_size)

    @cached_property
    def _variance_by_chance(self) -> Floats:
        """The variance of the difference, if each stratum's values were shuffled between its two sides."""
        variance = self._joint_variance(self.gaps)
        return self._variance_of_difference(variance, variance)

    @cached_property
    def _side_variances(self) -> tuple[Floats, Floats]:
        """The variance of each side's values in each stratum. That of a single value is 0."""
        return np.nan_to_num(self.own.variance), np.nan_to_num(self.other.variance)

    def _joint_variance(self, gaps: Floats) -> Floats:
        """Returns the variance of everyone's values in each stratum, with the two sides so far apart."""
        size = self.own.effective
        other_size = self.other.effective
        group_variance, other_variance = self._side_variances
        within_sides = (size - 1) * group_variance + (other_size - 1) * other_variance
        between_sides = self._precision * gaps**2
        return np.asarray((within_sides + between_sides) / (size + other_size - 1))

    def _errors(
        self, group_variance: Floats | float, other_variance: Floats | float
    ) -> tuple[Floats, Floats]:
        """Returns what each stratum adds to the variance of each side's averaged mean."""
        squared_shares = self.shares**2
        group_errors = squared_shares * group_variance / self.own.effective
        other_errors = squared_shares * other_variance / self.other.effective
        if self.design_effects is None:
            return group_errors, other_errors
        group_effect, other_effect = self.design_effects[:, self.comparison]
        return group_errors * group_effect, other_errors * other_effect

    def _variance_of_difference(self, group_variance: Floats, other_variance: Floats) -> Floats:
        group_errors, other_errors = self._errors(group_variance, other_variance)
        return self.add(group_errors + other_errors)

    def _satterthwaite(self, errors: list[Floats], freedoms: list[Floats]) -> Floats:
        """Returns Satterthwaite's (1946) degrees of freedom of a sum of variances."""
        spread_of_errors = np.zeros(self.comparisons)
        for error, freedom in zip(errors, freedoms, strict=True):
            spread_of_errors += self.add(np.nan_to_num(divide(error**2, freedom)))
        total_error = self.add(np.sum(errors, axis=0))
        return divide(total_error**2, spread_of_errors)


def _divided(freedom: Floats, by: Floats) -> Floats:
    """Returns so many times fewer degrees of freedom, though the last is not divided."""
    return np.maximum(freedom / by, np.minimum(freedom, 1))


def _exact_p(group: Tally, other: Tally) -> float:
    """Returns the p of the exact test of one comparison's yeses, conditional on each stratum's totals."""
    tables = [table for table in hypergeometric.tables_of(group, other) if table.has_both_sides]
    yeses = sum(table.yes for table in tables)
    return hypergeometric.sum_by_chance(tables).no_likelier_than(yeses)


def _is_plain_count(side: Tally) -> bool:
    """Returns whether a side counts whole people, as it does without weights or shared ties."""
    counts = np.concatenate([side.successes, side.effective])
    is_whole = np.allclose(counts, np.rint(counts), rtol=0, atol=1e-9)
    return bool(is_whole and np.allclose(side.weight, side.count))
