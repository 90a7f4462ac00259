"""The groups of a search after controls, with the evidence on each."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.search import progress
from evenhand_warehouse.search.chance import Chance
from evenhand_warehouse.search.controlled.flips import by_flipping
from evenhand_warehouse.search.controlled.gaps import Gaps
from evenhand_warehouse.search.controlled.held import HeldConstant
from evenhand_warehouse.search.controlled.membership import cells_alike
from evenhand_warehouse.search.controlled.others_alike import ControlledOthers
from evenhand_warehouse.search.controlled.residuals import one_in_each_row
from evenhand_warehouse.search.controlled.terms import Evidence, Totals
from evenhand_warehouse.search.hidden_gaps import Threshold, smallest_and_largest
from evenhand_warehouse.search.searched import Searched
from evenhand_warehouse.search.space import Space, too_large
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.tally import Flags, Floats

MAX_COEFFICIENTS = 500_000_000  # of the controls, over all the groups


@dataclass(frozen=True)
class ControlledGroups(Searched):
    """A group's z is that of its own term, in a regression on the controls. Its value stays unadjusted.

    Attributes:
        totals: Those of the fit of the controls.
        evidence: That on each group.
        weights: Each one's information, before any is taken by the controls.
        members: How many of its members the fit rests on.
    """

    totals: Totals
    evidence: Evidence
    weights: Floats
    members: Floats

    @classmethod
    def of(cls, outcomes: Outcomes, measure: Measure, *, space: Space, totals: Totals) -> Self:
        """Leaves out a group that names only controls: it could show only that they have the wrong form."""
        sample = totals.residuals.sample
        groups_in_all = len(space.subset)
        if groups_in_all * sample.design.width > MAX_COEFFICIENTS:
            raise too_large(f"{groups_in_all:,} groups, with {sample.design.width:,} terms for the controls")
        controls = {control.name for control in sample.controls}
        people_of_cells = None
        if sample.person is not None:
            people_of_cells = totals.rows_of_cells @ one_in_each_row(sample.person, sample.person.max() + 1)

        progress.begin(progress.Stage.LISTING, len(space.groups_of))
        parts = np.full((len(Evidence._fields), groups_in_all), np.nan)
        weights = np.zeros(groups_in_all)
        members = space.tally.count.copy()
        for subset, groups in space.groups_of.items():
            progress.advance()
            if controls.issuperset(space.cells.attributes[position] for position in subset):
                continue
            terms = cells_alike(space, groups, subset)
            parts[:, groups] = totals.evidence(terms)
            weights[groups] = terms @ totals.weights
            if people_of_cells is not None:
                members[groups] = np.diff((terms @ people_of_cells).indptr)

        evidence = Evidence(*parts)
        searched = cls(
            outcomes,
            measure,
            space,
            z=evidence.z,
            totals=totals,
            evidence=evidence,
            weights=weights,
            members=members,
        )
        return searched.only(evidence.is_testable & (members >= outcomes.question.min_size))

    @property
    def gaps(self) -> Gaps:
        return Gaps(self.measure, log=self.outcomes.question.log)

    @property
    def deviation(self) -> float:
        return float(np.sqrt(self.everyone.variance))

    def only(self, kept: Flags) -> Self:
        return replace(
            self,
            space=self.space.only(kept),
            z=self.z[kept],
            evidence=self.evidence.of(kept),
            weights=self.weights[kept],
            members=self.members[kept],
        )

    def chance(self, seed: int) -> Chance:
        return by_flipping(self.totals, self.space, errors=self.evidence.error, seed=seed)

    def others_alike(self, positions: frozenset[int], side: int) -> ControlledOthers:
        return ControlledOthers(
            self.space,
            self.space.cells[self.measure],
            positions,
            side=side,
            min_size=self.outcomes.question.min_size,
            totals=self.totals,
            gaps=self.gaps,
        )

    def estimate(self, groups: list[int], *, echoes: bool) -> Estimate:
        """It is the gap after controls that has the interval."""
        return Estimate(self.space.tally[groups].mean, *np.full((2, len(groups)), np.nan))

    def allowance(self) -> HeldConstant:
        return HeldConstant(self.totals, lambda group: [self.space.members(group)])

    def thresholds(self, needed: float) -> list[Threshold]:
        """They are of the gap after controls. A group that varies more than others needs a wider one."""
        is_up_to_half = self.space.tally.count <= self.everyone.count / 2
        return [
            self._threshold(group, needed)
            for group in smallest_and_largest(self.members, is_up_to_half=is_up_to_half)
        ]

    def counts(self, groups: list[int]) -> dict[str, list[Any]]:
        if not self.outcomes.member:
            return {}
        return {self.outcomes.members_field: self.members[groups].astype(int).tolist()}

    def further_columns(self, groups: list[int]) -> dict[str, list[Any]]:
        evidence = self.evidence.of(groups)
        return self.gaps.columns(evidence, weights=self.weights[groups], groups=self.space.tally[groups])

    def _threshold(self, group: int, needed: float) -> Threshold:
        tally = self.space.tally[group]
        scores = np.array([-needed, needed]) * self.evidence.least_error[group]
        low, high = self.gaps.of_scores(
            scores, self.evidence.information[group], weights=self.weights[group], groups=tally
        ).tolist()
        can_fall = can_rise = True
        if self.measure.form is Form.RATE:  # a group cannot lose more yeses than are expected of it
            expected = tally.total - self.evidence.score[group]
            can_fall, can_rise = expected + scores[0] >= 0, expected + scores[1] <= tally.weight
        return Threshold(
            size=int(self.members[group]),
            at_most=low if can_fall and self.measure.harm != "high" else None,
            at_least=high if can_rise and self.measure.harm != "low" else None,
        )
