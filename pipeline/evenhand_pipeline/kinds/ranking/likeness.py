"""One similarity by which all of an audit's models are judged, and what is stored of it."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from scipy import sparse

from evenhand_pipeline.kinds.ranking.graph import Sparse
from evenhand_pipeline.kinds.ranking.ranker import Context, Scores
from evenhand_pipeline.kinds.ranking.similarity import Similarity, cosine
from evenhand_warehouse.statistics.tally import Floats, Integers

MAX_PAIRS_UNASKED = 20_000_000  # about a second's work
NEAREST = 6  # a node itself, and five others
BLOCK = 4_000_000


def yardstick(context: Context, models: int) -> Similarity | None:
    """The first InFoRM model's. Without one, InFoRM's usual, as far as that costs little."""
    if context.similarities or context.network.graph is None:
        return next(iter(context.similarities.values()), None)
    if np.square(np.bincount(context.adjacency.indices), dtype=float).sum() <= MAX_PAIRS_UNASKED:
        return cosine(context.adjacency)
    return cosine(context.adjacency, thresholded=False) if models > 1 else None


def individual_bias(alike: Similarity | None, scores: Scores) -> float | None:
    """xᵀLx with the scores scaled to sum 1, which needs every node to have one, and none below 0."""
    if alike is None or scores.ascending or not ((scores.values >= 0).all() and scores.values.any()):
        return None
    return alike.bias(scores.values / scores.values.sum())


def has_pairs(alike: Similarity) -> bool:
    return bool(sparse.issparse(alike.kept))


def nearest(alike: Similarity) -> dict[str, pa.Table]:
    """Each node's profile, and each profile's most similar ones."""
    found = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))]
    for start, block in _blocks(alike.kept):
        left = block.data.copy()
        for _ in range(NEAREST):
            rows, entries = _largest(block, left)
            kept = left[entries] > 0
            found.append((start + rows[kept], block.indices[entries[kept]], left[entries[kept]]))
            left[entries] = 0
    columns = [np.concatenate(parts) for parts in zip(*found, strict=True)]
    return {
        "profiles": pa.table({"profile": alike.profile}),
        "nearest": pa.table(columns, ["profile", "other", "similarity"]),
    }


def rivals(alike: Similarity, ranks: Integers) -> dict[str, pa.Array]:
    """For each node, the similar one that ranks lowest. An unranked node has rank 0."""
    lowest = np.zeros(alike.kept.shape[0], np.int64)
    np.maximum.at(lowest, alike.profile, ranks)
    rank, similarity = np.zeros(len(lowest), np.int64), np.zeros(len(lowest))
    for start, block in _blocks(alike.kept):
        rows, entries = _largest(block, lowest[block.indices])
        rank[start + rows], similarity[start + rows] = lowest[block.indices[entries]], block.data[entries]
    none = rank[alike.profile] <= ranks
    return {
        "rival_rank": pa.array(rank[alike.profile], mask=none),
        "rival_similarity": pa.array(similarity[alike.profile], mask=none),
    }


def _blocks(matrix: Sparse) -> Iterator[tuple[int, Sparse]]:
    starts = np.unique(np.searchsorted(matrix.indptr, np.arange(0, matrix.nnz, BLOCK), side="right") - 1)
    for start, end in zip(starts, [*starts[1:], matrix.shape[0]], strict=False):
        yield int(start), matrix[start:end]


def _largest(block: Sparse, values: Floats | Integers) -> tuple[Integers, Integers]:
    """The rows that have entries, and in each the entry with the largest of `values`."""
    rows = np.flatnonzero(np.diff(block.indptr))
    starts = block.indptr[rows]
    tops = np.flatnonzero(
        values == np.repeat(np.maximum.reduceat(values, starts), np.diff(block.indptr)[rows])
    )
    return rows, tops[np.searchsorted(tops, starts)]
