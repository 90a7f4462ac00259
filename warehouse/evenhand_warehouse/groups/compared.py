"""Each group against one reference, on one measure. A row's figures and its sentence all come from here."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from evenhand_warehouse.groups import estimates, strength
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.reference import best_off, comparable
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.pairs import Pair
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers


@dataclass(frozen=True)
class Compared:
    """Its arrays have a place for each of `groups`."""

    cells: Cells
    measure: Measure
    reference: int | None  # None where no group can be one
    groups: Integers  # those that are compared with it
    family: Family
    pair: Pair
    contrast: Contrast

    @classmethod
    def of(
        cls, cells: Cells, measure: Measure, *, min_size: int, named: int | None, strictness: float = 1
    ) -> Self:
        """Small groups, and those with a missing value, stand on neither side."""
        tally, candidates = cells[measure], comparable(cells, measure, min_size)
        reference = best_off(cells, measure, candidates) if named is None else named
        if reference is None or not candidates[reference]:
            groups = np.zeros(0, np.int64)
        else:
            groups = np.flatnonzero(candidates & (np.arange(len(candidates)) != reference))
        family = Family(len(groups) + 1, all_pairs=named is None, strictness=strictness)
        pair = estimates.pairing(measure)(tally[groups], tally[np.full(len(groups), reference or 0)])
        return cls(cells, measure, reference, groups, family, pair, Contrast.of(pair, family))

    def remade(self, pair: Pair, test: Floats) -> Self:
        """The same groups and reference, compared in another way."""
        return replace(self, pair=pair, contrast=Contrast.of(pair, self.family, test))

    @property
    def tested(self) -> Flags:
        return ~np.isnan(self.contrast.p_adjusted)

    @property
    def ratio(self) -> Estimate:
        return self._where_a_ratio_has_meaning(self.contrast.ratio)

    @property
    def harm(self) -> Floats:
        """How much worse off each group is than the reference. With no better end, how far from it."""
        gap = self.contrast.difference.value
        return {"low": -gap, "high": gap, None: np.abs(gap)}[self.measure.harm]

    @property
    def worst_ratio(self) -> float | None:
        """With 95% confidence, no group's ratio is worse than this."""
        _, low, high = self._where_a_ratio_has_meaning(self.contrast.one_sided_ratio)
        if self.measure.harm is None or not self.tested.any():
            return None
        worst = low[self.tested].min() if self.measure.harm == "low" else high[self.tested].max()
        return float(worst) if np.isfinite(worst) else None

    @property
    def worst_harm(self) -> float:
        """The same for `harm`."""
        _, low, high = self.contrast.one_sided_difference
        bounds = {"low": -low, "high": high, None: np.maximum(-low, high)}[self.measure.harm]
        return float(bounds[self.tested].max())

    def values(self, place: int) -> tuple[float, float]:
        """A group's value and the reference's."""
        own, other = self.pair.values
        return float(own[place]), float(other[place])

    def strength(self, place: int) -> strength.Strength:
        if not self.contrast.significant[place]:
            return strength.Strength.UNCLEAR
        tally = self.cells[self.measure]
        deviation = strength.standard_deviation(tally[self.groups[place]], tally[self.reference])
        return strength.strength_of_a_real_gap(self.measure, *self.values(place), deviation=deviation)

    def surest_harm_first(self) -> list[int]:
        """The places of the groups that were tested, by the harm that is left at their kinder limit."""
        _, low, high = self.contrast.difference
        assured = {"low": -high, "high": low, None: np.maximum(low, -high)}[self.measure.harm]
        order = np.lexsort((self.contrast.p_value, -assured))
        return [int(place) for place in order if self.tested[place]]

    def column(self, figures: Floats, *, of_the_reference: float = np.nan) -> list[Any]:
        """Figures for `groups` as a value for every row of the cells, with None where there is none."""
        column = np.full(len(self.cells.sizes), np.nan)
        column[self.groups] = figures
        if np.isfinite(figures).any():
            column[self.reference] = of_the_reference
        return estimates.plain(column)

    def columns(self, ratio_name: str, difference_name: str) -> dict[str, list[Any]]:
        """The ratio and the difference, with their limits."""
        found = {}
        for end, figures in zip(estimates.ENDS, self.ratio, strict=True):
            found[ratio_name + end] = self.column(figures, of_the_reference=1)
        for end, figures in zip(estimates.ENDS, self.contrast.difference, strict=True):
            found[difference_name + end] = self.column(figures, of_the_reference=0)
        return found

    def _where_a_ratio_has_meaning(self, ratio: Estimate) -> Estimate:
        # A change, or an error, can be near 0 on either side, so one over another says nothing.
        meaningless = np.isnan(ratio.value) | self.measure.signed
        return Estimate(*np.where(meaningless, np.nan, ratio))
