"""Folds each flagged group that only repeats a stronger one under it."""

import numpy as np

from evenhand_warehouse.search.space import Space
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Floats, Integers, Tally

MOST_CELL_VISITS = 300_000_000
MOST_EXAMINED = 3_000


def fold(
    space: Space, cells: Tally, flagged: Integers, evidence: Floats, *, bar: float, limit: int
) -> tuple[dict[int, list[int]], int]:
    """Up to `limit` leading groups, each with its echoes, and how many of `flagged` that took in.

    A group echoes a leader that it overlaps if, comparing inside the leader and outside it, its evidence
    falls under the bar and loses a third. One that is worse even than the rest of the leader stays.
    """
    everyone, parts = cells.pooled(), np.array(cells.parts)
    leaders: dict[int, list[int]] = {}
    masks = np.zeros((min(limit, len(flagged)), len(cells.count)), bool)
    examined = 0
    for group in flagged[: min(MOST_EXAMINED, MOST_CELL_VISITS // len(cells.count))].tolist():
        members, count = space.members(group), len(leaders)
        leading = space.tally[list(leaders)]
        inside = Tally(*parts[:, members] @ masks[:count, members].T)
        outside = space.tally[group] - inside
        own = Tally(*np.hstack([inside.parts, outside.parts]))
        strata = Tally(*np.hstack([leading.parts, (everyone - leading).parts]))
        z = Strata(own, strata - own, np.tile(np.arange(count), 2), count).z(rates=False)
        left = np.nan_to_num(z) * np.sign(space.tally.mean[group] - everyone.mean)
        echoed = np.flatnonzero((inside.count > 0) & (left < min(bar, 2 / 3 * evidence[group])))
        if len(echoed):
            leaders[list(leaders)[echoed[0]]].append(group)
        elif count == limit:
            break
        else:
            leaders[group], masks[count] = [], members
        examined += 1
    return leaders, examined
