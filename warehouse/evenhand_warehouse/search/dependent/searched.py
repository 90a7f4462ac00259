"""The groups of a search whose rows are not independent, with the evidence on each."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups.clustered import Design
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.search import progress
from evenhand_warehouse.search.chance import Chance
from evenhand_warehouse.search.dependent.chance import NOT_SHUFFLED, by_shuffling
from evenhand_warehouse.search.dependent.contrasts import Contrast, Evidence
from evenhand_warehouse.search.dependent.limits import limits_of
from evenhand_warehouse.search.dependent.others_alike import DependentOthers
from evenhand_warehouse.search.dependent.shuffles import InsidePools, WholeUnits
from evenhand_warehouse.search.dependent.totals import Totals
from evenhand_warehouse.search.echoes import InStrata
from evenhand_warehouse.search.hidden_gaps import Threshold, smallest_and_largest
from evenhand_warehouse.search.searched import Searched
from evenhand_warehouse.search.space import Space, too_large
from evenhand_warehouse.statistics.intervals import Estimate, Interval
from evenhand_warehouse.statistics.tally import Flags, Integers, Tally

MAX_ENTRIES_READ = 1_500_000_000  # of pools' and units' totals, over all the sets of attributes


@dataclass(frozen=True)
class Dependent(Searched):
    """Where each pool only shares out a fixed total, a group's "everyone" is those who are in its pools.

    Attributes:
        totals: Those of the rows.
        evidence: That on each group.
    """

    totals: Totals
    evidence: Evidence
    _limits: dict[int, tuple[float, float]] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, outcomes: Outcomes, measure: Measure, space: Space) -> Self:
        """Returns those of the groups that have enough members, and could get other than their share."""
        design = Design(space.cells, measure)
        if design.has_fixed_totals:
            space = _with_more_than_pools(outcomes, space)
        totals = Totals.of(design)
        if totals.entries * len(space.groups_of) > MAX_ENTRIES_READ:
            raise too_large(f"{len(space.groups_of):,} sets of attributes in {outcomes.size:,} rows")

        progress.begin(progress.Stage.LISTING, len(space.groups_of))
        parts = np.zeros((len(Evidence._fields), len(space.subset)))
        for subset, groups in space.groups_of.items():
            contrast = Contrast(totals, subset, totals.context_of_everyone(subset))
            parts[:, groups] = contrast.evidence().of(contrast.group_of_cell[space.example[groups]])
            progress.advance()
        evidence = Evidence(*parts)
        searched = cls(outcomes, measure, space, z=evidence.z, totals=totals, evidence=evidence)
        return searched.only((evidence.members >= outcomes.question.min_size) & (space.tally.weight > 0))

    @property
    def deviation(self) -> float:
        """The standard deviation of the rows, on the scale of the measure."""
        cells = self.totals.cells
        return float(np.sqrt(cells.squares.sum() * cells.count.sum()) / cells.expected.sum())

    def only(self, kept: Flags) -> Self:
        return replace(self, space=self.space.only(kept), z=self.z[kept], evidence=self.evidence.of(kept))

    def chance(self, seed: int) -> Chance:
        totals = self.totals
        if totals.units:
            return by_shuffling(WholeUnits(totals, self.space, totals.units), self.outcomes, seed=seed)
        if totals.pools_are_even:
            shuffler = InsidePools(totals, self.space, errors=self.evidence.error_in_pools)
            return by_shuffling(shuffler, self.outcomes, seed=seed)
        why = "The filter keeps only a part of each pool"
        if self.outcomes.has_whole_pools:
            why = f"For the {self.measure.words}, a pool's {self.outcomes.nouns} cannot change places"
        return Chance(len(self.z), warning=f"{why}, {NOT_SHUFFLED}")

    def others_alike(self, positions: frozenset[int], side: int) -> DependentOthers:
        return DependentOthers(
            self.space,
            self.space.cells[self.measure],
            positions,
            side=side,
            min_size=self.outcomes.question.min_size,
            totals=self.totals,
            against_everyone=self.evidence,
        )

    def estimate(self, groups: list[int], *, echoes: bool) -> Estimate:
        values = self.space.tally[groups].mean
        if echoes or not groups:  # each set of attributes takes a pass over the pools and the units
            return Estimate(values, *np.full((2, len(groups)), np.nan))
        wanted = np.setdiff1d(groups, list(self._limits)).astype(np.int64)
        for subset in np.unique(self.space.subset[wanted]):
            progress.advance()
            chosen = wanted[self.space.subset[wanted] == subset]
            limits = self._limits_of(self.space.subsets[subset], chosen)
            self._limits.update(zip(chosen.tolist(), zip(*limits, strict=True), strict=True))
        return Estimate(values, *np.array([self._limits[group] for group in groups]).T)

    def allowance(self) -> InStrata:
        return InStrata(self, self._z_within)

    def _z_within(self, group: int, sides: Tally) -> float:
        """Returns the group's z, scaled by how much of its gap and of its precision the strata leave."""
        tally = self.space.tally[group]
        gap = tally.mean - self.totals.level
        precision = tally.weight * (1 - tally.weight / self.everyone.weight)
        precisions = sides.weight.prod(axis=0) / sides.weight.sum(axis=0)
        if not (precisions.sum() > 0 and gap):
            return 0.0
        excess = (precisions * (sides.mean[0] - sides.mean[1])).sum()
        return float(self.z[group] * excess / (gap * tally.weight) * np.sqrt(precision / precisions.sum()))

    def thresholds(self, needed: float) -> list[Threshold]:
        """A group that varies more than the others needs to be further out still."""
        can_differ = np.flatnonzero(self.evidence.least_error > 0)
        if not len(can_differ):
            return []
        members = self.evidence.members[can_differ]
        rows = self.space.tally.count[can_differ]
        chosen = smallest_and_largest(members, is_up_to_half=rows <= self.everyone.count / 2)
        return [self._threshold(group, needed) for group in can_differ[chosen]]

    def counts(self, groups: list[int]) -> dict[str, list[Any]]:
        return {self.outcomes.members_field: self.evidence.members[groups].astype(int).tolist()}

    def _limits_of(self, subset: tuple[int, ...], groups: Integers) -> Interval:
        """Returns the intervals of some groups that name one set of attributes."""
        return limits_of(self.totals, subset, self.space.example[groups])

    def _threshold(self, group: int, needed: float) -> Threshold:
        measure = self.measure
        tally = self.space.tally[group]
        floor, ceiling = -np.inf, np.inf
        if measure.bounded:
            floor = 0
            ceiling = float(tally.count / tally.weight) if measure.expected else 1
        margin = needed * float(self.evidence.least_error[group])
        low = self.totals.level - margin
        high = self.totals.level + margin
        return Threshold(
            size=int(self.evidence.members[group]),
            at_most=low if measure.harm != "high" and low >= floor else None,
            at_least=high if measure.harm != "low" and high <= ceiling else None,
        )


def _with_more_than_pools(outcomes: Outcomes, space: Space) -> Space:
    """Leaves out the groups that name only attributes of pools, since such a group gets just its share."""
    names = space.cells.attributes
    if outcomes.of_pools.issuperset(names):
        raise EvenhandError(
            f"All the {outcomes.nouns} in a pool have the same {listing(names)}, so each such group gets just"
            f" its share. Add an attribute of the {outcomes.nouns} to {option('over')}."
        )
    of_subsets = [not outcomes.of_pools.issuperset(names[at] for at in subset) for subset in space.subsets]
    return space.only(np.array(of_subsets, bool)[space.subset])
