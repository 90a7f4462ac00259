"""Folds each flagged group that only repeats a stronger one under it."""

import numpy as np

from evenhand_warehouse.search.space import Space
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Floats, Integers, Tally

MOST_CELL_VISITS = 300_000_000
MOST_EXAMINED = 3_000
FEWEST_LEADERS = 100  # however few are listed, so that a shorter list has the same echoes


def fold(
    space: Space, cells: Tally, flagged: Integers, evidence: Floats, *, bar: float, limit: int
) -> dict[int, list[int]]:
    """Up to `limit` leading groups, each with its echoes.

    A group is an echo if, among people who are alike in which leaders they belong to, its evidence falls
    under the bar and loses a third. It goes under the leader that it shares most with.
    """
    overall = cells.pooled().mean
    leaders: dict[int, list[int]] = {}
    stratum, inside = np.zeros(len(cells.count), np.int64), np.zeros((1, 0), bool)  # strata × leaders
    strata = cells.added_up(stratum)
    for group in flagged[: min(MOST_EXAMINED, MOST_CELL_VISITS // len(cells.count))].tolist():
        members = space.members(group)
        own = cells[members].added_up(stratum[members], len(inside))
        z = Strata(own, strata - own, np.zeros(len(inside), np.int64), 1).z(rates=False)
        left = np.nan_to_num(z[0]) * np.sign(own.pooled().mean - overall)
        shared = own.count @ inside
        if shared.any() and left < min(bar, 2 / 3 * evidence[group]):
            leaders[list(leaders)[shared.argmax()]].append(group)
        elif len(leaders) == max(limit, FEWEST_LEADERS):
            break
        else:
            leaders[group] = []
            split, stratum = np.unique(2 * stratum + members, return_inverse=True)
            strata, inside = cells.added_up(stratum), np.column_stack([inside[split // 2], split % 2 == 1])
    return dict(list(leaders.items())[:limit])
