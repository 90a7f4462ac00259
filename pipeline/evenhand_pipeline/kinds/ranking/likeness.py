"""One similarity by which all of an audit's models are judged, and what is stored of it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.ranking.graph import Sparse
from evenhand_pipeline.kinds.ranking.ranker import Context, Scores
from evenhand_pipeline.kinds.ranking.similarity import Similarity, cosine
from evenhand_warehouse.statistics.tally import Floats, Integers

MAX_PAIRS_UNASKED = 20_000_000  # about a second's work
NEAREST = 6  # a node itself, and five others
BLOCK_ENTRIES = 4_000_000


def yardstick(context: Context, model_count: int) -> Similarity | None:
    """Returns the first InFoRM model's similarity, or else InFoRM's usual one as far as that costs little."""
    if context.similarities:
        return next(iter(context.similarities.values()))
    if context.network.graph is None:
        return None
    in_degrees = np.bincount(context.adjacency.indices)
    pairs_sharing_a_neighbour = np.square(in_degrees, dtype=float).sum()
    if pairs_sharing_a_neighbour <= MAX_PAIRS_UNASKED:
        return cosine(context.adjacency)
    if model_count > 1:
        return cosine(context.adjacency, thresholded=False)
    return None


def individual_bias(similarity: Similarity | None, scores: Scores) -> float | None:
    """Returns xᵀLx with the scores scaled to sum 1, which needs every node to have one, and none below 0."""
    if similarity is None or scores.ascending:
        return None
    can_be_scaled = (scores.values >= 0).all() and scores.values.any()
    if not can_be_scaled:
        return None
    return similarity.bias(scores.values / scores.values.sum())


def nearest(similarity: Similarity) -> dict[str, pa.Table]:
    """Returns the tables of each node's profile, and of each profile's most similar ones."""
    profiles = [np.zeros(0, np.int64)]
    others = [np.zeros(0, np.int64)]
    strengths = [np.zeros(0)]
    for first_row, block in _blocks(similarity.kept):
        remaining = block.data.copy()
        for _ in range(NEAREST):
            rows, entries = _largest_in_each_row(block, remaining)
            is_new = remaining[entries] > 0
            profiles.append(first_row + rows[is_new])
            others.append(block.indices[entries[is_new]])
            strengths.append(remaining[entries[is_new]])
            remaining[entries] = 0
    pairs = {
        "profile": np.concatenate(profiles),
        "other": np.concatenate(others),
        "similarity": np.concatenate(strengths),
    }
    return {"profiles": pa.table({"profile": similarity.profile}), "nearest": pa.table(pairs)}


def rivals(similarity: Similarity, ranks: Integers) -> dict[str, pa.Array]:
    """Returns columns that tell of each node's rival: the similar node that ranks lowest, if that is lower.

    Args:
        similarity: One that lists its pairs.
        ranks: Each node's rank, with 0 for an unranked one.
    """
    profile_count = similarity.kept.shape[0]
    last_rank = np.zeros(profile_count, np.int64)  # among each profile's nodes
    np.maximum.at(last_rank, similarity.profile, ranks)
    rival_rank = np.zeros(profile_count, np.int64)
    rival_similarity = np.zeros(profile_count)
    for first_row, block in _blocks(similarity.kept):
        rows, entries = _largest_in_each_row(block, last_rank[block.indices])
        rival_rank[first_row + rows] = last_rank[block.indices[entries]]
        rival_similarity[first_row + rows] = block.data[entries]
    has_no_rival = rival_rank[similarity.profile] <= ranks
    return {
        "rival_rank": pa.array(rival_rank[similarity.profile], mask=has_no_rival),
        "rival_similarity": pa.array(rival_similarity[similarity.profile], mask=has_no_rival),
    }


def _blocks(matrix: Sparse) -> Iterator[tuple[int, Sparse]]:
    """Yields blocks of rows with about `BLOCK_ENTRIES` entries, each after the number of its first row."""
    first_entries = np.arange(0, matrix.nnz, BLOCK_ENTRIES)
    first_rows = np.unique(np.searchsorted(matrix.indptr, first_entries, side="right") - 1)
    for start, end in pairwise([*first_rows, matrix.shape[0]]):
        yield int(start), matrix[start:end]


def _largest_in_each_row(block: Sparse, values: Floats | Integers) -> tuple[Integers, Integers]:
    """Returns the rows that have entries, and in each the first entry with the largest of `values`."""
    lengths = np.diff(block.indptr)
    rows = np.flatnonzero(lengths)
    first_entries = block.indptr[rows]
    maxima = np.maximum.reduceat(values, first_entries)
    largest_entries = np.flatnonzero(values == np.repeat(maxima, lengths[rows]))
    return rows, largest_entries[np.searchsorted(largest_entries, first_entries)]
