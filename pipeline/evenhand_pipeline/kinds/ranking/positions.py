"""From scores to ranks."""

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.ranking.ranker import Scores

TIE_TOLERANCE = 1e-12


def positions(scores: Scores) -> pa.Table:
    """Each node's score, rank and number of nodes tied with it, itself included. Ties go by node order.

    Rounding noise must not order twins, so computed scores that all but touch are tied and share a value.
    """
    values = scores.values + 0.0  # -0 becomes 0
    unscored = np.isnan(values)
    order = np.argsort(values if scores.ascending else -values, kind="stable")[: (~unscored).sum()]
    ranked = values[order]
    tolerance = 0 if scores.exact else TIE_TOLERANCE * np.maximum(np.abs(ranked[1:]), np.abs(ranked[:-1]))
    starts = np.r_[True, np.abs(np.diff(ranked)) > tolerance]
    tie = np.cumsum(starts) - 1
    order = order[np.lexsort((order, tie))]

    rank, tied = np.zeros(len(values), np.int64), np.zeros(len(values), np.int64)
    values[order] = ranked[starts][tie]
    rank[order] = np.arange(1, len(order) + 1)
    tied[order] = np.bincount(tie)[tie]
    columns = {"score": values, "rank": rank, "tied": tied}
    return pa.table({name: pa.array(column, mask=unscored) for name, column in columns.items()})
