"""Spots an attribute that follows the order inside each pool, such as whether a result was on the first page.

It need not settle who is at the top, so the variance that it leaves does not give it away.
"""

import numpy as np

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.statistics.tally import Floats, Integers, divide

MIN_MEETINGS = 20  # of two values in one pool
MAX_EXCEPTIONS = 0.02  # as a share of those


def follows_the_order(outcomes: Outcomes, values: Cells) -> bool:
    """Returns whether, in nearly every pool, all who have one value fare better than all who have the next.

    Args:
        outcomes: The rows. It is enough that one of their measures does so.
        values: The cells of one attribute.
    """
    if outcomes.pool is None or outcomes.of_pools.issuperset(values.attributes):
        return False
    figures = dict.fromkeys(each.value for each in outcomes.measures if each.testable and each.value)
    columns = [key_columns(values.partitions), f"{outcomes.pool} AS its_pool"]
    for number, figure in enumerate(figures):
        columns += [f"min(({figure})::DOUBLE) AS low{number}", f"max(({figure})::DOUBLE) AS high{number}"]
    table = outcomes.select(", ".join(columns), "GROUP BY ALL")
    pool = np.asarray(table["its_pool"], np.int64)
    value = values.locate(table)

    for number in range(len(figures)):
        low = np.asarray(table[f"low{number}"], float)
        high = np.asarray(table[f"high{number}"], float)
        counts = ~np.isnan(low)
        if _is_sorted_by(value[counts], pool=pool[counts], low=low[counts], high=high[counts]):
            return True
    return False


def pools_that_vary(outcomes: Outcomes, values: Cells) -> tuple[int, int]:
    """Returns how many pools hold several of these cells, and how many pools there are."""
    table = outcomes.select(f"{key_columns(values.partitions)}, {outcomes.pool} AS its_pool", "GROUP BY ALL")
    cells_in_each = np.bincount(np.asarray(table["its_pool"], np.int64))
    return int((cells_in_each > 1).sum()), int((cells_in_each > 0).sum())


def _is_sorted_by(value: Integers, *, pool: Integers, low: Floats, high: Floats) -> bool:
    """Tries the values in their own order, either way, and in that of how they fare.

    The arrays have an entry for each value in each pool, with the least and the most that its rows get.
    """
    worst_first = np.lexsort((low, pool))
    share_a_pool = np.diff(pool[worst_first]) == 0
    worse = worst_first[:-1][share_a_pool]
    better = worst_first[1:][share_a_pool]
    if len(worse) < MIN_MEETINGS:
        return False
    are_apart = high[worse] < low[better]
    lead_in_its_pool = low - divide(np.bincount(pool, low), np.bincount(pool))[pool]
    usual_lead = divide(np.bincount(value, lead_in_its_pool), np.bincount(value))[value]
    for merit in (value, -value, usual_lead):
        in_order = are_apart & (merit[worse] < merit[better])
        if in_order.mean() >= 1 - MAX_EXCEPTIONS:
            return True
    return False
