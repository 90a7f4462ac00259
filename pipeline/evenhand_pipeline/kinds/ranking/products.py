"""A walk's step, Mᵀx, over blocks of edges: on this machine's threads, or on a cluster's workers."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy import sparse

from evenhand_pipeline import cluster
from evenhand_pipeline.kinds.ranking.graph import Sparse
from evenhand_warehouse.statistics.tally import Floats

BLOCK_EDGES = 8_000_000
THREADED_EDGES = 500_000
ROUGH_EDGES = 2_000_000  # from here a step waits on memory, and single precision is several times as quick


def passing_along(matrix: Sparse) -> Callable[[Floats], Floats]:
    """The blocks go by the graph alone, so that the sums are the same to the last bit wherever they run."""
    count = 2 * (1 + matrix.nnz // (2 * BLOCK_EDGES))
    ends = [0, *np.searchsorted(matrix.indptr, matrix.nnz * np.arange(1, count) // count), matrix.shape[0]]
    spans = [slice(start, end) for start, end in pairwise(ends)]
    blocks, remote = [_transposed_rows(matrix, span) for span in spans], cluster.current()
    if remote:
        blocks = [remote.share(block) for block in blocks]

    def step(x: Floats) -> Floats:
        pieces = [x[span] for span in spans]
        if remote:
            parts = map(
                remote.result, [remote.submit(_times, *each) for each in zip(blocks, pieces, strict=True)]
            )
        else:
            parts = (cluster.local_threads().map if matrix.nnz > THREADED_EDGES else map)(
                _times, blocks, pieces
            )  # type: ignore[assignment]
        total: Floats = next(parts).copy() if remote else next(parts)
        for part in parts:
            total += part
        return total

    return step


def _times(block: Sparse, x: Floats) -> Floats:
    return np.asarray(block @ x)


def _transposed_rows(matrix: Sparse, rows: slice) -> Sparse:
    """Without a copy of the edges, which scipy's own constructor would make of a part."""
    entries = slice(matrix.indptr[rows.start], matrix.indptr[rows.stop])
    block = sparse.csc_array((matrix.shape[1], rows.stop - rows.start))
    block.data, block.indices = matrix.data[entries], matrix.indices[entries]
    block.indptr = matrix.indptr[rows.start : rows.stop + 1] - entries.start
    return block
