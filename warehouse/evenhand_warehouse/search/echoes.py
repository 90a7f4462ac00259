"""Folds each flagged group that only repeats a stronger one under it."""

from collections.abc import Callable

import numpy as np

from evenhand_warehouse.search import progress
from evenhand_warehouse.search.leaders import Examined, Folded, Leaders, max_examined
from evenhand_warehouse.search.searched import Searched
from evenhand_warehouse.search.space import distinct_parts
from evenhand_warehouse.statistics.tally import NOISE, Floats, Integers, Tally


def fold(searched: Searched, *, flagged: Integers, evidence: Floats, bar: float, limit: int) -> Folded:
    """Returns the leading groups, each with its echoes. There may be more of them than `limit`.

    Args:
        searched: The groups that were searched.
        flagged: The groups to fold, the strongest first.
        evidence: That of each group in the space.
        bar: The evidence that chance may give.
        limit: How many rows will be listed.
    """
    allowance = searched.allowance()
    leaders = Leaders(bar=bar, limit=limit)
    for group in flagged[: max_examined(searched.space)].tolist():
        progress.advance()
        examined = allowance.examine(group, evidence[group])
        if leaders.explain(evidence=evidence[group], evidence_left=examined.evidence_left):
            shared_members = examined.shared_members()
            if shared_members.any():
                leaders.add_echo(group, shared_members)
                continue
        if leaders.are_enough:
            break
        leaders.add(group)
        examined.lead()
    return leaders.folded


class InStrata:
    """Allows for the leaders by comparing a group only with people who belong to the same leaders."""

    def __init__(self, searched: Searched, z_within: Callable[[int, Tally], float]) -> None:
        """`z_within` gives a group's z inside strata, from a row for it and one for the others in each."""
        self._space = searched.space
        self._z_within = z_within
        self._directions = np.sign(searched.space.tally.mean - searched.everyone.mean)
        self._strata = _Strata(searched.space.cells[searched.measure])

    def examine(self, group: int, evidence: float) -> Examined:
        strata = self._strata
        members = self._space.members(group)
        totals = strata.totals_of(members)
        return Examined(
            evidence_left=self._z_within(group, strata.sides(totals)) * self._directions[group],
            shared_members=lambda: strata.shared_with_leaders(totals),
            lead=lambda: strata.split_by(members),
        )


class _Strata:
    """The cells, gathered by which leaders they belong to.

    Totals are a row for each distinct part of a tally, the count first, and a column for each stratum. This
    runs thousands of times in a search, so it reads only a group's own cells and the strata that they are in.
    """

    def __init__(self, cells: Tally) -> None:
        self._parts, self._row_of_part = distinct_parts(cells)
        self._stratum = np.zeros(len(cells.count), np.int64)  # of each cell
        self._in_leader = np.zeros((1, 0), bool)  # strata × leaders
        self._everyone = self.totals_of(np.arange(len(self._stratum)))

    def totals_of(self, members: Integers) -> Floats:
        """Returns the totals of some cells in each stratum."""
        stratum = self._stratum[members]
        strata = len(self._in_leader)
        return np.array([np.bincount(stratum, part[members], strata) for part in self._parts])

    def split_by(self, members: Integers) -> None:
        """Splits each stratum into the cells of a new leader, and the rest."""
        half = 2 * self._stratum  # an odd half is inside the leader
        half[members] += 1
        occupied = np.bincount(half) > 0
        stratum_of_half = np.cumsum(occupied) - 1
        self._stratum = stratum_of_half[half]
        former_stratum, inside = np.divmod(np.flatnonzero(occupied), 2)
        self._in_leader = np.column_stack([self._in_leader[former_stratum], inside == 1])
        self._everyone = self.totals_of(np.arange(len(self._stratum)))

    def shared_with_leaders(self, totals: Floats) -> Floats:
        """Returns how many of a group's members each leader has."""
        counts = totals[0]
        occupied = np.flatnonzero(counts > 0)
        return np.asarray(np.einsum("s,sl->l", counts[occupied], self._in_leader[occupied]))

    def sides(self, totals: Floats) -> Tally:
        """Returns a row for a group and one for the others, with a column for each stratum that has both."""
        counts = totals[0]
        mixed = np.flatnonzero((counts > 0) & (counts < self._everyone[0]))
        inside = totals.take(mixed, axis=1)
        outside = self._everyone.take(mixed, axis=1) - inside
        both = np.stack([inside, outside], axis=1)  # parts × sides × strata
        sides = self._as_tally(both)
        has_weight = (sides.weight > 0) & (sides.weight_squares > 0)
        if not has_weight.all():
            sides = self._as_tally(both.compress(has_weight.all(axis=0), axis=2))
        return sides

    def _as_tally(self, totals: Floats) -> Tally:
        return Tally(*(totals[row] for row in self._row_of_part))


def stratified_z(sides: Tally) -> float:
    """Returns Cochran, Mantel and Haenszel's statistic, for means.

    Each part of the tally has a row for the group and one for the others. All have some weight, so the slower
    properties of `Tally`, which allow for none, are not needed.
    """
    size = sides.weight**2 / sides.weight_squares
    mean = sides.total / sides.weight
    spread = sides.squares - sides.total * mean
    freedom = sides.weight - sides.weight_squares / sides.weight
    varies = (sides.count > 1) & (freedom > 0) & (spread > NOISE**2 * sides.squares)
    variance = np.divide(spread, freedom, out=np.zeros_like(spread), where=varies)

    gap = mean[0] - mean[1]
    is_rounding = ~(varies[0] | varies[1]) & (np.abs(gap) < NOISE * np.abs(mean[0]))
    gap[is_rounding] = 0
    stratum_size = size[0] + size[1]
    precision = size[0] * size[1] / stratum_size
    within_sides = ((size - 1) * variance).sum(axis=0)
    joint_variance = (within_sides + precision * gap**2) / (stratum_size - 1)

    # A group that varies more than the rest must not look sure, so the larger of two variances is used.
    if_alike = (precision * joint_variance).sum()
    if_unlike = (precision**2 * variance / size).sum()
    standard_error = np.sqrt(max(if_alike, if_unlike))
    if standard_error > 0:
        return float((precision * gap).sum() / standard_error)
    return 0.0
