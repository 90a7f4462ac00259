"""Tests each group that names a sensitive attribute against the others who are like it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.no_answer import unanswered
from evenhand_warehouse.search import progress
from evenhand_warehouse.search.chance import evidence_of
from evenhand_warehouse.search.leaders import Allowance, Examined
from evenhand_warehouse.search.space import Space, z_scores
from evenhand_warehouse.statistics.significance import means_differ
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally, divide


@dataclass(frozen=True)
class OthersAlike:
    """A group's others meet its conditions that are not sensitive, and have known values for those that are.

    Women with no savings may do badly only because everyone with no savings does. That is no gap by sex.
    Senior women may do better than most people, and far worse than senior men. That is one.

    Attributes:
        space: The groups. It must hold every wider group of each, which that of a full search does not.
        cells: Each cell's totals.
        positions: Those of the sensitive attributes.
        side: Where harm lies: 1 for high values, −1 for low and 0 for either.
        min_size: The fewest others that a group is tested against.
    """

    space: Space
    cells: Tally
    positions: frozenset[int]
    side: int
    min_size: int

    @cached_property
    def tally(self) -> Tally:
        """The totals of each group's others. A group that names no sensitive attribute has none."""
        parts = np.zeros((5, len(self.space.subset)))
        for subset, groups in self.space.groups_of.items():
            progress.advance()
            if not self.positions.isdisjoint(subset):
                known_members = _only(self.space.tally[groups], ~self.unidentified[groups])
                others = self._known_in_context(subset) - known_members
                parts[:, groups] = others.parts
        return Tally(*parts)

    @cached_property
    def tested(self) -> Flags:
        """The groups that have no missing value, and enough others."""
        enough = (self.tally.count >= self.min_size) & (self.tally.weight > 0)
        return np.asarray(enough & ~self.space.incomplete)

    @cached_property
    def unidentified(self) -> Flags:
        """The groups with a sensitive value that is missing or says nothing, such as "Unknown"."""
        flags = np.zeros(len(self.space.subset), bool)
        for subset, groups in self.space.groups_of.items():
            for position in self.positions.intersection(subset):
                flags[groups] |= self._unknown_by_position[position][self.space.example[groups]]
        return flags

    @cached_property
    def evidence(self) -> Floats:
        """The lesser of the search's z and Welch's, toward harm. So a few cases on one side prove nothing."""
        groups = self.space.tally[self.tested]
        others = self.tally[self.tested]
        both = Tally(*np.add(groups.parts, others.parts))
        gap = groups.lead_over(others)
        variance = divide(groups.variance, groups.effective) + divide(others.variance, others.effective)
        welch_z = divide(gap, np.sqrt(variance))  # undefined if neither side varies
        z = np.sign(gap) * np.fmin(np.abs(z_scores(groups, both)), np.abs(welch_z))
        evidence = np.zeros(len(self.tested))
        evidence[self.tested] = evidence_of(z, self.side)
        return evidence

    @cached_property
    def p_adjusted(self) -> Floats:
        """Each p with Bonferroni's correction. It is 1 for a group that is not tested.

        Half of the level goes to the groups of one sensitive value, or a gap between all women and all men
        would be harder to show with each attribute that is added to the search.
        """
        harmed = self.evidence > 0
        p_values = np.ones(len(harmed))
        p_values[harmed] = self._two_sided_p(harmed)
        if self.side:  # the test is one-sided
            p_values[harmed] /= 2

        single = self.space.depths == 1
        families = [family for family in (self.tested & single, self.tested & ~single) if family.any()]
        for family in families:
            p_values[family] *= family.sum() * len(families)
        return np.minimum(p_values * self.space.cells.looks, 1)

    def further_fields(self, group: int) -> dict[str, Any]:
        """Returns any figures of a group's gap from its others, beside their value and the test."""
        return {}

    def allowance(self) -> Allowance:
        """Returns the way in which clearer gaps are allowed for, when echoes are folded under them."""
        return _GapsTakenOff(self)

    def members(self, group: int) -> Integers:
        """Returns the cells of a group's others."""
        subset = self.space.positions(group)
        among = np.zeros(len(self.cells.count), bool)
        among[self.space.cells_like(self.space.example[group], self._context(subset))] = True
        among[self.space.members(group)] = False
        return np.flatnonzero(among & ~self._unknown_cells(subset))

    def leaves_out_unknowns(self, group: int) -> bool:
        """Returns whether anyone outside a group meets its other conditions, yet is not among its others."""
        subset = self.space.positions(group)
        context = self.space.cells_like(self.space.example[group], self._context(subset))
        compared = self.space.tally.count[group] + self.tally.count[group]
        return bool(self.cells.count[context].sum() > compared)

    def _two_sided_p(self, harmed: Flags) -> Floats:
        # Among few people the normal's tail is too thin, so t's must agree.
        by_t = np.nan_to_num(means_differ(self.space.tally[harmed], self.tally[harmed]), nan=1)
        by_z = 2 * special.ndtr(-self.evidence[harmed])
        return np.asarray(np.maximum(by_z, by_t))

    def _context(self, subset: tuple[int, ...]) -> tuple[int, ...]:
        """Returns the attributes of a set that are not sensitive."""
        return tuple(position for position in subset if position not in self.positions)

    def _known_in_context(self, subset: tuple[int, ...]) -> Tally:
        """Returns, for each group of a set, all who meet its other conditions and have known values."""
        space = self.space
        context = self._context(subset)
        unknown = np.flatnonzero(self._unknown_cells(subset))
        if not context:
            return self.cells.pooled() - self.cells[unknown].pooled()
        # Each context is itself a group that was searched, so only the unknown cells need adding up.
        groups = space.groups_of[subset]
        wider = space.groups_of[context]
        cells = np.concatenate([space.example[groups], space.example[wider], unknown])
        contexts, places = distinct_rows(space.cells.codes[cells][:, context])
        of_groups, of_wider, of_unknown = np.split(places, [len(groups), len(groups) + len(wider)])
        everyone = space.tally[wider].added_up(of_wider, len(contexts))
        known = everyone - self.cells[unknown].added_up(of_unknown, len(contexts))
        return known[of_groups]

    def _unknown_cells(self, subset: tuple[int, ...]) -> Flags:
        """Returns the cells in which any sensitive attribute of a set is not known."""
        named = self.positions.intersection(subset)
        return np.asarray(np.any([self._unknown_by_position[position] for position in named], axis=0))

    @cached_property
    def _unknown_by_position(self) -> dict[int, Flags]:
        """For each sensitive attribute, the cells in which it is missing or says nothing."""
        cells = self.space.cells
        by_position = {}
        for position in self.positions:
            labels = [level.label or "" for level in cells.partitions[position].levels]
            unknown = np.array([not label for label in labels]) | unanswered(labels)
            by_position[position] = unknown[cells.codes[:, position]]
        return by_position


class _GapsTakenOff:
    """Allows for the leaders by taking each one's gap off its members' outcomes."""

    def __init__(self, alike: OthersAlike) -> None:
        self._alike = alike
        self._gaps = alike.space.tally.mean - alike.tally.mean
        self._explained = np.zeros(len(alike.cells.count))  # of each cell's total
        self._in_leader = np.zeros((len(alike.cells.count), 0), bool)  # cells × leaders

    def examine(self, group: int, evidence: float) -> Examined:
        alike = self._alike
        members = alike.space.members(group)
        explained_in_group = self._explained[members].sum() / alike.space.tally.weight[group]
        explained_in_others = self._explained[alike.members(group)].sum() / alike.tally.weight[group]
        gap_left = self._gaps[group] - explained_in_group + explained_in_others
        return Examined(
            evidence_left=evidence * gap_left / self._gaps[group],
            shared_members=lambda: np.einsum("c,cl->l", alike.cells.count[members], self._in_leader[members]),
            lead=lambda: self._take_off(gap_left, members),
        )

    def _take_off(self, gap: float, members: Integers) -> None:
        self._explained[members] += gap * self._alike.cells.weight[members]
        self._in_leader = np.column_stack([self._in_leader, np.zeros(len(self._in_leader), bool)])
        self._in_leader[members, -1] = True


def _only(tally: Tally, kept: Flags) -> Tally:
    """Returns the tally with all other entries emptied."""
    return tally.map(lambda part: np.where(kept, part, 0))
