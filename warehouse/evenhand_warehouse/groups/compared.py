"""Each group against one reference, on one measure. A row's figures and its sentence all come from here."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.estimators import estimator_of, members_who_count
from evenhand_warehouse.groups.reference import best_off, comparable
from evenhand_warehouse.groups.strength import Strength, strength_of_a_real_gap
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.pairs import Pair
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers


@dataclass(frozen=True)
class Compared:
    """Some groups against a reference. Its arrays follow `groups`, and an index into them is a `place`.

    Attributes:
        reference: Its row in the cells, or None where no group can be one.
        groups: The rows of those that are compared with it.
        family: The tests that the intervals and p-values allow for.
        pair: The two sides' values.
        contrast: Their difference, ratio and test.
    """

    cells: Cells
    measure: Measure
    reference: int | None
    groups: Integers
    family: Family
    pair: Pair
    contrast: Contrast

    @classmethod
    def of(
        cls, cells: Cells, measure: Measure, *, min_size: int, named: int | None, strictness: float = 1
    ) -> Self:
        """Compares the groups. Small ones, and those with a missing value, stand on neither side.

        Args:
            cells: The groups' totals.
            measure: A rate or a mean.
            min_size: A group with fewer members is small.
            named: The row of the reference that the user named. Without one, it is the group best off.
            strictness: How many times stricter than usual the level is, beside what the cells ask for.
        """
        candidates = comparable(cells, measure, min_size)
        reference = named
        if reference is None:
            reference = best_off(cells, measure, candidates)

        groups = np.zeros(0, np.int64)
        if reference is not None and candidates[reference]:
            groups = np.flatnonzero(candidates)
            groups = groups[groups != reference]
        reference_for_each = np.array([reference] * len(groups), np.int64)

        family = Family(len(groups) + 1, all_pairs=named is None, strictness=strictness * cells.looks)
        pair = estimator_of(cells, measure).pair(groups, reference_for_each)
        return cls(
            cells=cells,
            measure=measure,
            reference=reference,
            groups=groups,
            family=family,
            pair=pair,
            contrast=Contrast.of(pair, family),
        )

    def remade(self, pair: Pair, test: Floats) -> Self:
        """Returns the same groups and reference, compared in another way. `test` has that way's p-values."""
        return replace(self, pair=pair, contrast=Contrast.of(pair, self.family, test))

    @property
    def tested(self) -> Flags:
        """The groups that have a p-value."""
        return ~np.isnan(self.contrast.p_adjusted)

    @property
    def ratio(self) -> Estimate:
        """Each group's value over the reference's."""
        return self._where_a_ratio_has_meaning(self.contrast.ratio)

    @property
    def harm(self) -> Floats:
        """How much worse off each group is than the reference. With no better end, how far from it."""
        gap = self.contrast.difference.value
        if self.measure.harm == "low":
            return -gap
        if self.measure.harm == "high":
            return gap
        return np.abs(gap)

    @property
    def worst_ratio(self) -> float | None:
        """With 95% confidence, no group's ratio is worse than this."""
        if self.measure.harm is None or not self.tested.any():
            return None
        _, low, high = self._where_a_ratio_has_meaning(self.contrast.one_sided_ratio)
        worst = low[self.tested].min() if self.measure.harm == "low" else high[self.tested].max()
        if not np.isfinite(worst):
            return None
        return float(worst)

    @property
    def worst_harm(self) -> float:
        """With 95% confidence, no group's `harm` is greater than this."""
        _, greatest = self._limits_of_harm(self.contrast.one_sided_difference)
        return float(greatest[self.tested].max())

    def group(self, place: int) -> Group:
        return self.cells.group(int(self.groups[place]))

    def members(self, place: int) -> int:
        """Returns how many of a group count toward the measure."""
        return self.members_in(int(self.groups[place]))

    def members_in(self, row: int) -> int:
        """The same for a row of the cells."""
        return int(members_who_count(self.cells, self.measure)[row])

    def values(self, place: int) -> tuple[float, float]:
        """Returns a group's value and the reference's."""
        own, other = self.pair.values
        return float(own[place]), float(other[place])

    def figures(self, place: int, *, size: float) -> dict[str, float]:
        """Returns the numbers of a finding about a group, which rests on `size` of its members."""
        value, other_side = self.values(place)
        return {
            "size": size,
            "value": value,
            "other_side": other_side,
            "p_adjusted": float(self.contrast.p_adjusted[place]),
            "comparisons": len(self.groups),
        }

    def strength(self, place: int) -> Strength:
        """Returns how much a finding about a group may claim."""
        if not self.contrast.significant[place]:
            return Strength.UNCLEAR
        assert self.reference is not None
        deviation = estimator_of(self.cells, self.measure).deviation(int(self.groups[place]), self.reference)
        return strength_of_a_real_gap(self.measure, *self.values(place), deviation=deviation)

    def surest_harm_first(self) -> list[int]:
        """Returns the places of the groups that were tested, by the harm at their kinder limit."""
        least_harm, _ = self._limits_of_harm(self.contrast.difference)
        precedence = self.cells.precedence[self.groups]
        order = np.lexsort((precedence, self.contrast.p_value, -least_harm))  # the last key counts first
        return [int(place) for place in order[self.tested[order]]]

    def column(self, figures: Floats, *, of_the_reference: float = np.nan) -> list[Any]:
        """Returns figures for `groups` as a value for every row of the cells, or None where there is none."""
        column = np.full(len(self.cells.sizes), np.nan)
        column[self.groups] = figures
        if np.isfinite(figures).any():
            column[self.reference] = of_the_reference
        return estimates.plain(column)

    def columns(self, ratio_name: str, difference_name: str) -> dict[str, list[Any]]:
        """Returns the ratio and the difference, with their limits, as columns under these names."""
        columns = {}
        for end, figures in zip(estimates.ENDS, self.ratio, strict=True):
            columns[ratio_name + end] = self.column(figures, of_the_reference=1)
        for end, figures in zip(estimates.ENDS, self.contrast.difference, strict=True):
            columns[difference_name + end] = self.column(figures, of_the_reference=0)
        return columns

    def _limits_of_harm(self, difference: Estimate) -> tuple[Floats, Floats]:
        """Returns the least and the greatest `harm` that the limits of a difference allow."""
        _, low, high = difference
        if self.measure.harm == "low":
            return -high, -low
        if self.measure.harm == "high":
            return low, high
        return np.maximum(low, -high), np.maximum(-low, high)

    def _where_a_ratio_has_meaning(self, ratio: Estimate) -> Estimate:
        # A change, or an error, can be near 0 on either side, so one over another says nothing.
        meaningless = np.isnan(ratio.value) | self.measure.signed
        return Estimate(*np.where(meaningless, np.nan, ratio))
