"""A search of independent rows, for which a group's totals are all that its evidence needs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evenhand_warehouse.groups.estimators import of_independent_rows
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.search import hidden_gaps
from evenhand_warehouse.search.chance import Chance, by_chance
from evenhand_warehouse.search.echoes import InStrata, stratified_z
from evenhand_warehouse.search.others_alike import OthersAlike
from evenhand_warehouse.search.searched import Searched
from evenhand_warehouse.search.space import Space, z_scores
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.tally import Flags


@dataclass(frozen=True)
class Independent(Searched):
    @classmethod
    def of(cls, outcomes: Outcomes, measure: Measure, space: Space) -> Self:
        return cls(outcomes, measure, space, z=z_scores(space.tally, space.cells[measure].pooled()))

    @property
    def deviation(self) -> float:
        return float(np.sqrt(self.everyone.variance))

    def only(self, kept: Flags) -> Self:
        return replace(self, space=self.space.only(kept), z=self.z[kept])

    def chance(self, seed: int) -> Chance:
        return by_chance(self.outcomes, self.measure, space=self.space, seed=seed)

    def others_alike(self, positions: frozenset[int], side: int) -> OthersAlike:
        cells = self.space.cells[self.measure]
        return OthersAlike(self.space, cells, positions, side=side, min_size=self.outcomes.question.min_size)

    def estimate(self, groups: list[int], *, echoes: bool) -> Estimate:
        return of_independent_rows(self.measure, self.space.tally[groups]).estimate()

    def allowance(self) -> InStrata:
        return InStrata(self, lambda group, sides: stratified_z(sides))

    def thresholds(self, needed: float) -> list[hidden_gaps.Threshold]:
        return hidden_gaps.thresholds(self.space, self.measure, needed)
