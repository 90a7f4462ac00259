"""The flagged groups that show a gap by a sensitive attribute, which a search lists first."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.search.echoes import FEWEST_LEADERS, SHARE_KEPT, most_examined
from evenhand_warehouse.search.space import Space, z_scores
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally, divide


@dataclass(frozen=True)
class SensitiveGaps:
    """Sets each group against its context: everyone who meets its conditions that are not sensitive.

    Women with no savings may do badly only because everyone with no savings does. That is no gap by sex.
    """

    space: Space  # with every wider group of each group, so not that of a full search
    cells: Tally
    positions: frozenset[int]  # of the sensitive attributes
    z: Floats  # of each group against everyone
    both_sides: bool
    min_size: int

    @cached_property
    def named(self) -> Flags:
        """The groups that name a sensitive attribute, and have no missing value."""
        subsets = np.array([not self.positions.isdisjoint(subset) for subset in self.space.subsets])
        return np.asarray(subsets[self.space.subset] & ~self.space.incomplete)

    @cached_property
    def bar(self) -> float:
        """The evidence that a gap within a context needs: Bonferroni's, over all that could be tested."""
        tests = max(self.named.sum(), 1) * (2 if self.both_sides else 1)
        return float(-special.ndtri(ALPHA / tests))

    def others_alike(self, group: int) -> float | None:
        """The measure in the rest of a group's context, if it has one and there are enough of them."""
        subset = self.space.subset[group]
        if not self.named[group] or not self._context(subset):
            return None
        others = self.cells[self._context_cells(group)].pooled() - self.space.tally[group]
        return float(others.mean) if others.count >= self.min_size and others.weight > 0 else None

    def shown_by(self, flagged: Integers) -> dict[int, float]:
        """The flagged groups that differ from their context too, each with its evidence of that."""
        candidates = flagged[self.named[flagged]]
        shown: dict[int, float] = {}
        for subset in np.unique(self.space.subset[candidates]):
            groups = candidates[self.space.subset[candidates] == subset]
            if self._context(subset):
                evidence = self._z_in_context(subset, groups) * np.sign(self.z[groups])
                clears = evidence > self.bar
                groups, evidence = groups[clears], evidence[clears]
            else:  # the context is everyone, against whom they are flagged
                evidence = np.abs(self.z[groups])
            shown.update(zip(groups.tolist(), evidence.tolist(), strict=True))
        return shown

    def fold(self, shown: dict[int, float], limit: int) -> dict[int, list[int]]:
        """The groups that lead, the clearest gap first, each with those that only repeat its gap.

        Each leader's gap is taken off its members' outcomes. A later group is an echo if its own gap then
        falls under the bar and loses a third, so a part with a wider gap than the rest keeps its row.
        """
        space, cells = self.space, self.cells
        explained = np.zeros(len(cells.count))  # of each cell's total
        in_leader = np.zeros((len(cells.count), 0), bool)
        leaders: dict[int, list[int]] = {}
        clarity: dict[int, float] = {}
        for group in self._examined(shown):
            members, context = space.members(group), self._context_cells(group)
            own_weight, context_weight = space.tally.weight[group], cells.weight[context].sum()
            gap = space.tally.total[group] / own_weight - cells.total[context].sum() / context_weight
            gap_left = gap - explained[members].sum() / own_weight + explained[context].sum() / context_weight
            evidence_left = shown[group] * gap_left / gap
            if evidence_left < min(self.bar, SHARE_KEPT * shown[group]):
                shared = np.einsum("c,cl->l", cells.count[members], in_leader[members])
                if shared.any():
                    leaders[list(leaders)[shared.argmax()]].append(group)
                    continue
            if len(leaders) == max(limit, FEWEST_LEADERS):
                break
            leaders[group], clarity[group] = [], self._clarity(group, min(evidence_left, shown[group]))
            gap_from_the_rest = gap_left * context_weight / (context_weight - own_weight)
            explained[members] += gap_from_the_rest * cells.weight[members]
            in_leader = np.column_stack([in_leader, np.zeros(len(in_leader), bool)])
            in_leader[members, -1] = True
        return {group: leaders[group] for group in sorted(leaders, key=lambda group: -clarity[group])}

    def _z_in_context(self, subset: int, groups: Integers) -> Floats:
        """The lesser of the search's own z and Welch's, so a few cases among the others prove nothing."""
        own, context = self.space.tally[groups], self._context_tallies(subset, groups)
        others = context - own
        z = z_scores(own, context)
        error = np.sqrt(divide(own.variance, own.effective) + divide(others.variance, others.effective))
        welch = divide(np.abs(own.mean - others.mean), error)  # undefined if neither side varies
        return np.where(others.count >= self.min_size, np.sign(z) * np.fmin(np.abs(z), welch), 0)

    def _examined(self, shown: dict[int, float]) -> list[int]:
        """The clearest gaps, and however weak it is, every gap of one sensitive value against everyone."""
        ranked = sorted(shown, key=lambda group: -self._clarity(group, shown[group]))
        most = most_examined(self.space)
        return ranked[:most] + [group for group in ranked[most:] if self.space.depths[group] == 1]

    def _clarity(self, group: int, evidence: float) -> float:
        """Each condition must earn its place, or one that luck favours would be added to the real ones."""
        return round(max(evidence, 0) ** 2 - self.bar**2 * int(self.space.depths[group]), 6)

    def _context(self, subset: int) -> tuple[int, ...]:
        return tuple(position for position in self.space.subsets[subset] if position not in self.positions)

    def _context_cells(self, group: int) -> Integers:
        return self.space.cells_like(self.space.example[group], self._context(self.space.subset[group]))

    def _context_tallies(self, subset: int, groups: Integers) -> Tally:
        """The contexts of groups of one subset. Each is itself a group that was searched."""
        space, context = self.space, self._context(subset)
        wider = np.flatnonzero(space.subset == space.subsets.index(context))
        examples = space.example[np.concatenate([wider, groups])]
        # The wider groups are distinct and in order, so a row's number among the distinct is its place.
        _, places = distinct_rows(space.cells.codes[np.ix_(examples, context)])
        return space.tally[wider[places[len(wider) :]]]
