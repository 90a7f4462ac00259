"""Tests each group that names a sensitive attribute against the others alike, after controls."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse, special

from evenhand_warehouse.search import progress
from evenhand_warehouse.search.chance import evidence_of
from evenhand_warehouse.search.controlled.gaps import Gaps
from evenhand_warehouse.search.controlled.held import HeldConstant
from evenhand_warehouse.search.controlled.membership import cells_alike, numbered_by
from evenhand_warehouse.search.controlled.terms import Evidence, Totals
from evenhand_warehouse.search.others_alike import OthersAlike
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally, divide

FAMILIES = 2  # these tests and those against everyone share one level, so that it holds for any finding
# A context whose log odds are nearer than this to everyone's, or may be so by chance, is not refitted.
MIN_SHIFT = 0.2
MIN_Z_OF_A_SHIFT = 3


@dataclass(frozen=True, kw_only=True)
class ControlledOthers(OthersAlike):
    """A group and its others have a term together, so that the group's own term is its gap from them.

    Attributes:
        totals: Those of the fit of the controls.
        gaps: How its coefficients are given.
    """

    totals: Totals
    gaps: Gaps

    @cached_property
    def tested(self) -> Flags:
        terms, _ = self._terms
        return terms.is_testable

    @cached_property
    def evidence(self) -> Floats:
        terms, _ = self._terms
        return evidence_of(np.nan_to_num(terms.z), self.side)

    def further_fields(self, group: int) -> dict[str, Any]:
        terms, weights = self._terms
        columns = self.gaps.columns(
            terms.of([group]), weights=weights[[group]], groups=self.space.tally[[group]]
        )
        return {name: value for name, [value] in columns.items()}

    def allowance(self) -> HeldConstant:
        def with_its_context(group: int) -> list[Integers]:
            members = self.space.members(group)
            return [members, np.union1d(members, self.members(group))]

        return HeldConstant(self.totals, with_its_context)

    def _known_in_context(self, subset: tuple[int, ...]) -> Tally:
        """A context that is itself a control was not searched, so its cells are added up afresh."""
        contexts = numbered_by(self.space, self._context(subset))
        is_known = ~self._unknown_cells(subset)
        known = self.cells[is_known].added_up(contexts[is_known], int(contexts.max()) + 1)
        return known[contexts[self.space.example[self.space.groups_of[subset]]]]

    def _two_sided_p(self, harmed: Flags) -> Floats:
        return np.asarray(FAMILIES * 2 * special.ndtr(-self.evidence[harmed]))

    @cached_property
    def _terms(self) -> tuple[Evidence, Floats]:
        """The evidence on each group, and its information before any is taken by the controls."""
        space = self.space
        can_be_tested = (self.tally.count >= self.min_size) & ~space.incomplete
        by_context: dict[tuple[int, ...], list[tuple[int, ...]]] = {}
        for subset, groups in space.groups_of.items():
            if can_be_tested[groups].any():
                by_context.setdefault(self._context(subset), []).append(subset)

        parts = np.full((len(Evidence._fields), len(space.subset)), np.nan)
        weights = np.full(len(space.subset), np.nan)
        for context, subsets in by_context.items():
            totals = self._inside(context)
            for subset in subsets:
                progress.advance()
                groups = space.groups_of[subset][can_be_tested[space.groups_of[subset]]]
                members = cells_alike(space, groups, subset)
                is_known = sparse.diags_array(1.0 - self._unknown_cells(subset))
                both_sides = members.maximum(cells_alike(space, groups, context) @ is_known)
                parts[:, groups] = totals.evidence(members, beside=sparse.csr_array(both_sides))
                weights[groups] = members @ totals.weights
        return Evidence(*parts), weights

    def _inside(self, context: tuple[int, ...]) -> Totals:
        """Returns the totals with odds of its own for each context of these attributes, if any needs them."""
        totals = self.totals
        if totals.residuals.log_odds is None or not context:
            return totals
        numbers = numbered_by(self.space, context)
        scores = np.abs(np.bincount(numbers, totals.scores))
        weights = np.bincount(numbers, totals.weights)
        stands_out = (scores > MIN_SHIFT * weights) & (divide(scores, np.sqrt(weights)) > MIN_Z_OF_A_SHIFT)
        if not stands_out.any():
            return totals
        context_of_cell = np.where(stands_out[numbers], 1 + numbers, 0)
        return replace(totals, residuals=totals.residuals.inside(context_of_cell[totals.cell]))
