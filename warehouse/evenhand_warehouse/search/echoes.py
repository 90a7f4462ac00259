"""Folds each flagged group that only repeats a stronger one under it."""

import numpy as np

from evenhand_warehouse.search.space import Space, distinct_parts
from evenhand_warehouse.statistics.tally import NOISE, Floats, Integers, Tally

MAX_CELL_VISITS = 300_000_000
MAX_EXAMINED = 3_000
FEWEST_LEADERS = 100  # however few are listed, so that a shorter list has the same echoes
SHARE_KEPT = 2 / 3  # a group that keeps this much of its evidence is no echo


def fold(
    space: Space, cells: Tally, flagged: Integers, evidence: Floats, *, bar: float, limit: int
) -> dict[int, list[int]]:
    """The leading groups, each with its echoes. There may be more of them than `limit`.

    A group is an echo if, among people who are alike in which leaders they belong to, its evidence falls
    under the bar and loses a third. It goes under the leader that it shares most with.
    """
    directions = np.sign(space.tally.mean - cells.pooled().mean)
    strata = _Strata(cells)
    leaders: dict[int, list[int]] = {}
    for group in flagged[: most_examined(space)].tolist():
        members = space.members(group)
        own = strata.totals_of(members)
        evidence_left = strata.z(own) * directions[group]
        if evidence_left < min(bar, SHARE_KEPT * evidence[group]):
            shared = strata.shared_with_leaders(own)
            if shared.any():
                leaders[list(leaders)[shared.argmax()]].append(group)
                continue
        if len(leaders) == max(limit, FEWEST_LEADERS):
            break
        leaders[group] = []
        strata.split_by(members)
    return leaders


def most_examined(space: Space) -> int:
    return min(MAX_EXAMINED, MAX_CELL_VISITS // len(space.cells.sizes))


class _Strata:
    """The cells, gathered by which leaders they belong to.

    Totals are a row for each distinct part of a tally, and a column for each stratum. This runs thousands of
    times in a search, so it reads only a group's own cells and the strata that they are in.
    """

    def __init__(self, cells: Tally) -> None:
        self._parts, self._row_of_part = distinct_parts(cells)
        self._stratum = np.zeros(len(cells.count), np.int64)  # of each cell
        self._in_leader = np.zeros((1, 0), bool)  # strata × leaders
        self._everyone = self.totals_of(np.arange(len(self._stratum)))

    def totals_of(self, members: Integers) -> Floats:
        stratum, strata = self._stratum[members], len(self._in_leader)
        return np.array([np.bincount(stratum, part[members], strata) for part in self._parts])

    def split_by(self, members: Integers) -> None:
        halves = 2 * self._stratum
        halves[members] += 1
        occupied = np.bincount(halves) > 0
        self._stratum = (np.cumsum(occupied) - 1)[halves]
        former, inside = np.divmod(np.flatnonzero(occupied), 2)
        self._in_leader = np.column_stack([self._in_leader[former], inside == 1])
        self._everyone = self.totals_of(np.arange(len(self._stratum)))

    def shared_with_leaders(self, own: Floats) -> Floats:
        """How many of a group's members each leader has."""
        met = np.flatnonzero(own[0] > 0)
        return np.asarray(np.einsum("s,sl->l", own[0][met], self._in_leader[met]))

    def z(self, own: Floats) -> float:
        """A group against the others in its strata: Cochran, Mantel and Haenszel's statistic, for means."""
        mixed = np.flatnonzero((own[0] > 0) & (own[0] < self._everyone[0]))
        inside = own.take(mixed, axis=1)
        outside = self._everyone.take(mixed, axis=1) - inside
        # Both sides at once: parts × sides × strata.
        sides = np.stack([inside, outside], axis=1)
        weighed = (sides[self._row_of_part[3]] > 0) & (sides[self._row_of_part[4]] > 0)
        if not weighed.all():
            sides = sides.compress(weighed.all(axis=0), axis=2)
        return _stratified_z(Tally(*(sides[row] for row in self._row_of_part)))


def _stratified_z(sides: Tally) -> float:
    """Each part of the tally has a row for the group and one for the others, and all have some weight."""
    size = sides.weight**2 / sides.weight_squares
    mean = sides.total / sides.weight
    spread = sides.squares - sides.total * mean
    freedom = sides.weight - sides.weight_squares / sides.weight
    varies = (sides.count > 1) & (freedom > 0) & (spread > NOISE**2 * sides.squares)
    variance = np.divide(spread, freedom, out=np.zeros_like(spread), where=varies)

    gap = mean[0] - mean[1]
    gap[~(varies[0] | varies[1]) & (np.abs(gap) < NOISE * np.abs(mean[0]))] = 0  # only rounding
    both = size[0] + size[1]
    precision = size[0] * size[1] / both
    pooled = (((size - 1) * variance).sum(axis=0) + precision * gap**2) / (both - 1)
    # A group that varies more than the rest must not look sure, so the larger of two variances is used.
    if_alike = (precision * pooled).sum()
    if_unlike = (precision**2 * variance / size).sum()
    error = np.sqrt(max(if_alike, if_unlike))
    return float((precision * gap).sum() / error) if error > 0 else 0.0
