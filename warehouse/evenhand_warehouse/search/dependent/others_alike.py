"""The tests against the others alike, where rows are not independent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.search import progress
from evenhand_warehouse.search.chance import evidence_of
from evenhand_warehouse.search.dependent.contrasts import Contrast, Evidence
from evenhand_warehouse.search.dependent.totals import Totals
from evenhand_warehouse.search.others_alike import OthersAlike
from evenhand_warehouse.statistics.tally import Flags, Floats, Tally


@dataclass(frozen=True)
class DependentOthers(OthersAlike):
    """The same others, counted by their members, and a test that allows for units and pools.

    Attributes:
        totals: Those of the rows.
        against_everyone: Each group's evidence in the search itself.
    """

    totals: Totals
    against_everyone: Evidence

    @cached_property
    def tested(self) -> Flags:
        enough = (self._contrasted.other_members >= self.min_size) & (self.tally.weight > 0)
        return np.asarray(enough & ~self.space.incomplete)

    @cached_property
    def evidence(self) -> Floats:
        return np.where(self.tested, evidence_of(self._contrasted.z, self.side), 0)

    def _two_sided_p(self, harmed: Flags) -> Floats:
        if not self.space.cells.people_recur:
            return np.asarray(2 * special.ndtr(-self.evidence[harmed]))
        # Student's t on the smaller side's people is at least as cautious as Welch's would be of them.
        people = np.minimum(self._contrasted.members, self._contrasted.other_members)[harmed]
        return np.asarray(2 * special.stdtr(np.maximum(people - 1, 1), -self.evidence[harmed]))

    def _known_in_context(self, subset: tuple[int, ...]) -> Tally:
        # A context that names only attributes of pools is no group of the search, so its cells are added up.
        _, context_of_cell = distinct_rows(self.space.cells.codes[:, list(self._context(subset))])
        is_known = ~self._unknown_cells(subset)
        known = self.cells.map(lambda part: part * is_known).added_up(context_of_cell)
        return known[context_of_cell[self.space.example[self.space.groups_of[subset]]]]

    @cached_property
    def _contrasted(self) -> Evidence:
        parts = np.zeros((len(Evidence._fields), len(self.space.subset)))
        for subset, groups in self.space.groups_of.items():
            progress.advance()
            if self.positions.isdisjoint(subset):
                continue
            unknown = self._unknown_cells(subset)
            left_out = unknown if unknown.any() else None
            contrast = Contrast(self.totals, subset, self._context(subset), left_out)
            if left_out is None and contrast.context == self.totals.context_of_everyone(subset):
                parts[:, groups] = self.against_everyone.of(groups)
            else:
                parts[:, groups] = contrast.evidence().of(contrast.group_of_cell[self.space.example[groups]])
        return Evidence(*parts)
