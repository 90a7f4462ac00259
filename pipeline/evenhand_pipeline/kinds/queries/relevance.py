"""Works out the stored columns that come from relevance: who are equals, and who is above the less relevant.

They need sorting, so they are made once, and not at each question. All work is on a block of whole pools.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_pipeline.kinds.queries.pools import Numbers
from evenhand_warehouse.statistics.tally import Floats, Integers, divide

MIN_GRADES = 20


@dataclass(frozen=True)
class Grades:
    """The grades inside which candidates count as equally relevant.

    Attributes:
        lowest: The least relevance in each, in rising order.
        are_cut: Whether a grade joins several values.
    """

    lowest: Floats
    are_cut: bool

    @classmethod
    def of(cls, relevance: Floats) -> Self:
        """Makes a grade of each value, or if there are many, cuts them at their quantiles.

        A larger log gets more grades, since it could show the small gap that is left inside a wide one.
        Grades hold fewer rows toward the ends, where values lie further apart.
        """
        values = relevance[~np.isnan(relevance)]
        values.sort()
        most = max(MIN_GRADES, math.isqrt(len(values)))
        is_new = np.ones(len(values), bool)
        is_new[1:] = values[1:] != values[:-1]
        if np.count_nonzero(is_new) <= most:
            return cls(values[is_new], are_cut=False)
        shares_below = np.sin(np.pi / 2 * np.arange(most) / most) ** 2
        quantiles = values[(shares_below * len(values)).astype(int)]
        # A value that fills a grade, as 0 often does, must not share it with those just above.
        copies = np.searchsorted(values, quantiles, side="right") - np.searchsorted(values, quantiles)
        filling = quantiles[copies > len(values) / most]
        just_above = values[np.searchsorted(values, filling[filling < values[-1]], side="right")]
        return cls(np.union1d(quantiles, just_above), are_cut=True)

    def peers(self, pool: Numbers, relevance: Floats) -> Integers:
        """Numbers from 0 the sets of two or more rows that share a pool and a grade. Other rows get -1."""
        grade = np.searchsorted(self.lowest, relevance, side="right")
        keys = pool.astype(np.int64) * (len(self.lowest) + 1) + grade
        _, alike = np.unique(keys, return_inverse=True)
        is_a_set = np.bincount(alike, ~np.isnan(relevance)) > 1
        return np.where(is_a_set, np.cumsum(is_a_set) - 1, -1)[alike]


def pairs_won(pool: Numbers, relevance: Floats, first: Numbers) -> Floats:
    """Returns the share of its pool's less relevant rows that each row is ranked above. With none, NaN.

    These are the pairs of Beutel and others' (2019) pairwise accuracy. A tie counts half.

    Args:
        pool: Each row's pool, in rising order.
        relevance: NaN throughout a pool that was not judged.
        first: The best rank of those tied with a row. It is 0 for the unranked, who tie below all others.
    """
    rows = len(pool)
    relevance = np.nan_to_num(relevance)
    order = np.lexsort((relevance, pool))
    starts_a_pool = np.diff(pool, prepend=-1) != 0
    starts_a_level = starts_a_pool | (np.diff(relevance[order], prepend=0) != 0)
    start_of_pool = np.maximum.accumulate(np.arange(rows) * starts_a_pool)
    less_relevant = np.maximum.accumulate(np.arange(rows) * starts_a_level) - start_of_pool
    level = np.cumsum(starts_a_level)
    level -= level[start_of_pool]
    place = np.where(first == 0, rows + 1, first)[order]

    # Each pair is counted once, at the highest bit in which its two levels differ.
    won = np.zeros(rows)
    for bit in range(int(level.max()).bit_length()):
        start_of_family = (start_of_pool + (level >> (bit + 1))) * (rows + 2)
        keys = start_of_family + place
        is_higher = (level >> bit) & 1 == 1
        rivals = np.sort(keys[~is_higher])
        end = np.searchsorted(rivals, start_of_family[is_higher] + rows + 2)
        below = end - np.searchsorted(rivals, keys[is_higher], side="right")
        not_above = end - np.searchsorted(rivals, keys[is_higher], side="left")
        won[is_higher] += (below + not_above) / 2

    shares = np.empty(rows)
    shares[order] = divide(won, less_relevant)
    return shares


def mean_among(peers: Integers, values: Floats) -> Floats:
    """Returns the mean in each row's set of peers, without NaNs. It is NaN for a row that has no peers."""
    counts = ~np.isnan(values)
    means = divide(np.bincount(peers + 1, np.where(counts, values, 0)), np.bincount(peers + 1, counts))
    means[0] = np.nan
    return means[peers + 1]
