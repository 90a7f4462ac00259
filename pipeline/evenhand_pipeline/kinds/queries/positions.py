"""Turns one model's order inside each pool into the table that is stored for it."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evenhand_warehouse.statistics.tally import Floats

Numbers = NDArray[np.int32]


def positions(pool: Numbers, keys: Floats) -> dict[str, pa.Array]:
    """Returns each row's `rank`, `first`, `tied` and `ranked`.

    Ties are broken at random, since the order of a sorted file could itself be a bias.

    Args:
        pool: The number of each row's query.
        keys: What the model orders a pool by, the lowest first. NaN leaves a row unranked.
    """
    lots = np.random.default_rng(0).permutation(len(pool))
    order = np.lexsort((lots, keys, pool))
    starts_a_pool = np.diff(pool[order], prepend=-1) != 0
    starts_a_tie = starts_a_pool | (np.diff(keys[order], prepend=np.nan) != 0)
    row = np.arange(len(pool))
    start_of_pool = np.maximum.accumulate(row * starts_a_pool)
    tie = np.cumsum(starts_a_tie) - 1
    in_order = {
        "rank": row - start_of_pool + 1,
        "first": np.maximum.accumulate(row * starts_a_tie) - start_of_pool + 1,
        "tied": np.bincount(tie)[tie],
    }
    is_unranked = np.isnan(keys)
    columns = {}
    for name, values in in_order.items():
        column = np.empty(len(pool), np.int32)
        column[order] = values
        columns[name] = pa.array(column, mask=is_unranked)
    columns["ranked"] = pa.array(np.bincount(pool, ~is_unranked).astype(np.int32)[pool])
    return columns
