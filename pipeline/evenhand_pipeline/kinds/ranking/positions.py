"""From scores to ranks."""

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.ranking.ranker import Scores
from evenhand_warehouse.statistics.tally import Flags, Floats

TIE_TOLERANCE = 1e-12


def positions(scores: Scores) -> pa.Table:
    """Returns each node's score, rank and number of nodes tied with it, itself included.

    Ties go by node order. Rounding noise must not order twins, so computed scores that all but touch are
    tied and share a value.
    """
    values = scores.values + 0.0  # a copy, in which -0 is 0
    unscored = np.isnan(values)
    sort_keys = values if scores.ascending else -values
    order = np.argsort(sort_keys, kind="stable")[: np.count_nonzero(~unscored)]  # NaN sorts last
    best_first = values[order]

    starts_a_tie = _starts_of_ties(best_first, exact=scores.exact)
    tie = np.cumsum(starts_a_tie) - 1  # the number of each place's tie
    order = order[np.lexsort((order, tie))]

    values[order] = best_first[starts_a_tie][tie]
    rank = np.zeros(len(values), np.int64)
    rank[order] = np.arange(1, len(order) + 1)
    tied = np.zeros(len(values), np.int64)
    tied[order] = np.bincount(tie)[tie]
    columns = {"score": values, "rank": rank, "tied": tied}
    return pa.table({name: pa.array(column, mask=unscored) for name, column in columns.items()})


def _starts_of_ties(best_first: Floats, *, exact: bool) -> Flags:
    """Flags each score that is not tied with the one before it."""
    gaps = np.abs(np.diff(best_first))
    if exact:
        apart = gaps > 0
    else:
        magnitudes = np.maximum(np.abs(best_first[1:]), np.abs(best_first[:-1]))
        apart = gaps > TIE_TOLERANCE * magnitudes
    return np.concatenate([[True], apart])
