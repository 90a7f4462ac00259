"""Turns one model's order inside each pool into each candidate's place."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evenhand_pipeline.kinds.queries.pools import Block, Numbers, Pools
from evenhand_warehouse.statistics.tally import Floats


@dataclass(frozen=True)
class Positions:
    """Each row's place in its query's list. All three are 0 for a candidate who has no rank.

    They are of the narrowest signed type that holds them, so widen them before any arithmetic.

    Attributes:
        rank: From 1, with ties broken at random, since the order of a sorted file could itself be a bias.
        first: The best rank of those who are tied with it.
        tied: How many those are, itself included.
    """

    rank: NDArray[np.signedinteger[Any]]
    first: NDArray[np.signedinteger[Any]]
    tied: NDArray[np.signedinteger[Any]]

    @classmethod
    def by(cls, pools: Pools, keys: Floats, *, highest_first: bool = False) -> Self:
        """Orders each pool by its rows' keys. NaN leaves a row unranked."""
        narrowest = np.min_scalar_type(-int(pools.sizes.max()) - 1)
        rank, first, tied = np.zeros((3, len(keys)), narrowest)
        for block in pools.blocks():
            rows = block.rows
            ascending = -keys[rows] if highest_first else keys[rows]
            rank[rows], first[rows], tied[rows] = _places_in(block, ascending)
        return cls(rank, first, tied)


def _places_in(block: Block, keys: Floats) -> Numbers:
    """Returns the rank, the first rank of the tie, and the size of the tie, for each row of a block."""
    row = np.arange(len(keys))
    lots = np.random.default_rng(block.rows.start).permutation(row)
    order = lots[np.lexsort((keys[lots], block.pool[lots]))]
    starts_a_pool = np.diff(block.pool, prepend=-1) != 0
    ordered_keys = keys[order]
    starts_a_tie = starts_a_pool | (ordered_keys != np.roll(ordered_keys, 1))
    start_of_pool = np.maximum.accumulate(row * starts_a_pool)
    start_of_tie = np.maximum.accumulate(row * starts_a_tie)
    tie = np.cumsum(starts_a_tie) - 1

    places = np.empty((3, len(keys)), np.int32)
    places[:, order] = row - start_of_pool + 1, start_of_tie - start_of_pool + 1, np.bincount(tie)[tie]
    places[:, np.isnan(keys)] = 0
    return places
