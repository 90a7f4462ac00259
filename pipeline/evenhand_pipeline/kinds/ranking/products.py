"""A walk's step, Mᵀx, over blocks of edges: on this machine's threads, or on a cluster's workers."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from evenhand_pipeline import cluster
from evenhand_pipeline.kinds.ranking.graph import Sparse
from evenhand_warehouse.statistics.tally import Floats

BLOCK_EDGES = 8_000_000
MIN_EDGES_FOR_THREADS = 500_000
# From here a step waits on memory, and single precision is several times as quick.
MIN_EDGES_FOR_SINGLE_PRECISION = 2_000_000


def passing_along(matrix: Sparse) -> Callable[[Floats], Floats]:
    """Returns a function that passes each node's value along its edges, and adds up what each node gets.

    The blocks go by the graph alone, so that the sums are the same to the last bit wherever they run.
    """
    spans = _spans_of_rows(matrix)
    blocks = [_transposed_rows(matrix, span) for span in spans]
    workers = cluster.current()
    if workers:
        blocks = [workers.share(block) for block in blocks]

    def products(pieces: list[Floats]) -> Iterator[Floats]:
        if workers:
            pairs = zip(blocks, pieces, strict=True)
            futures = [workers.submit(_times, block, piece) for block, piece in pairs]
            return map(workers.result, futures)
        if matrix.nnz > MIN_EDGES_FOR_THREADS:
            return cluster.local_threads().map(_times, blocks, pieces)
        return map(_times, blocks, pieces)

    def step(x: Floats) -> Floats:
        parts = products([x[span] for span in spans])
        total = next(parts)
        if workers:
            total = total.copy()  # a worker's result is not ours to write to
        for part in parts:
            total += part
        return total

    return step


def _spans_of_rows(matrix: Sparse) -> list[slice]:
    """Cuts the rows into an even number of spans, each with about as many edges."""
    count = 2 * (1 + matrix.nnz // (2 * BLOCK_EDGES))
    cuts = np.searchsorted(matrix.indptr, matrix.nnz * np.arange(1, count) // count)
    return [slice(start, end) for start, end in pairwise([0, *cuts, matrix.shape[0]])]


def _times(block: Sparse, x: Floats) -> Floats:
    return np.asarray(block @ x)


def _transposed_rows(matrix: Sparse, rows: slice) -> Sparse:
    """Returns some rows as columns, without the copy of the edges that scipy's constructor would make."""
    entries = slice(matrix.indptr[rows.start], matrix.indptr[rows.stop])
    block = sparse.csc_array((matrix.shape[1], rows.stop - rows.start))
    block.data = matrix.data[entries]
    block.indices = matrix.indices[entries]
    block.indptr = matrix.indptr[rows.start : rows.stop + 1] - entries.start
    return block
