"""InFoRM's similarity between nodes, thresholded and normalised, and its Laplacian.

Kang, He, Maciejewski and Tong, 2020.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.ranking.graph import Sparse, inverse_root, normalised, scaled
from evenhand_pipeline.kinds.ranking.kernel import Kernel
from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.statistics.tally import Floats, Integers

BLOCK_PAIRS = 4_000_000
MAX_PAIRS = 2_000_000_000
MAX_KEPT = 150_000_000
MAX_PROFILES = 20_000
THRESHOLD_DEVIATIONS = 0.75  # how far above the mean a similarity must be, to be kept
STEP = "Finding similar nodes"

# Given the name of a step to report, yields the rows of a matrix of similarities, a block at a time.
Blocks = Callable[[str], Iterator[tuple[slice, Sparse]]]


@dataclass(frozen=True)
class Similarity:
    """How alike nodes are. It is kept between profiles, so that nodes with the same attributes share a row.

    Attributes:
        kept: The similarities K between profiles: a sparse matrix, or only an operator where none is made.
        profile: Each node's profile.
        words: What makes nodes alike, to end the sentence "Nodes count as similar by".
    """

    kept: Sparse
    profile: Integers
    words: str

    @property
    def lists_pairs(self) -> bool:
        return bool(sparse.issparse(self.kept))

    def times(self, x: Floats) -> Floats:
        """Returns Sx, with S = D^-½ K D^-½."""
        return self._scale * self._kept_times(self._scale * x)

    def laplacian_times(self, x: Floats) -> Floats:
        return self._row_sums * x - self.times(x)

    def bias(self, scores: Floats) -> float:
        """Returns xᵀLx, which is how far apart similar nodes are scored. Rounding noise counts as 0."""
        centred = scores - scores.mean()
        bias = float(centred @ self.laplacian_times(centred))
        noise = 1e-14 * (centred @ centred) + 1e-24 * (scores @ scores)
        if bias > noise:
            return bias
        return 0.0

    def _kept_times(self, x: Floats) -> Floats:
        product: Floats = self.kept @ np.bincount(self.profile, x)
        return product[self.profile]

    @cached_property
    def _scale(self) -> Floats:
        return inverse_root(self._kept_times(np.ones(len(self.profile))))

    @cached_property
    def _row_sums(self) -> Floats:
        return self.times(np.ones(len(self.profile)))


def cosine(adjacency: Sparse, *, thresholded: bool = True) -> Similarity:
    """Returns the cosines between the rows of the normalised adjacency. Unthresholded, no matrix is made."""
    rows = normalised(adjacency)
    unit_rows = scaled(rows, inverse_root(rows.multiply(rows).sum(axis=1)))
    nodes = np.arange(adjacency.shape[0])
    words = "the cosine of their out-neighbours"
    if thresholded:
        return Similarity(_kept(partial(_row_products, unit_rows), thresholded=True), nodes, words)
    from scipy.sparse.linalg import LinearOperator  # slow to import

    products = LinearOperator(unit_rows.shape, lambda x: unit_rows @ (unit_rows.T @ x), dtype=float)
    return Similarity(products, nodes, f"{words}, however slight")


def jaccard(adjacency: Sparse, *, thresholded: bool = True) -> Similarity:
    """Returns, for each two nodes, the out-neighbours that both have as a share of those that either has."""
    neighbours = adjacency.astype(bool).astype(float)
    degree = neighbours.sum(axis=1)

    def blocks(step: str) -> Iterator[tuple[slice, Sparse]]:
        for rows, shared in _row_products(neighbours, step):
            row_degree = np.repeat(degree[rows], np.diff(shared.indptr))
            of_either = row_degree + degree[shared.indices] - shared.data
            shared.data /= of_either
            yield rows, shared

    kept = _kept(blocks, thresholded=thresholded)
    return Similarity(kept, np.arange(len(degree)), "the Jaccard index of their out-neighbours")


def of_attributes(kernel: Kernel, *, thresholded: bool = True) -> Similarity:
    """Returns AttriRank's kernel as a similarity."""
    kernel.require_at_most(MAX_PROFILES)

    def blocks(step: str) -> Iterator[tuple[slice, Sparse]]:
        for rows, block in kernel.blocks(step):
            yield rows, sparse.csr_array(block)

    kept = _kept(blocks, thresholded=thresholded, counts=kernel.counts)
    return Similarity(kept, kernel.profile, "their attributes")


def _row_products(matrix: Sparse, step: str) -> Iterator[tuple[slice, Sparse]]:
    """Yields the matrix times its transpose, in blocks of rows that take about equal work."""
    transposed = matrix.T.tocsr()
    pairs_so_far = np.cumsum(matrix.astype(bool) @ np.diff(transposed.indptr).astype(float))
    pairs = pairs_so_far[-1]
    if pairs > MAX_PAIRS:
        raise TooLargeError(
            f"nodes share a neighbour {pairs:,.0f} times, and the limit is {MAX_PAIRS:,}. Use"
            " threshold=none, which needs no pairs, or similarity=attributes."
        )
    size = matrix.shape[0]
    cuts = np.searchsorted(pairs_so_far, np.arange(BLOCK_PAIRS, pairs, BLOCK_PAIRS)) + 1
    for start, end in pairwise(np.unique([0, *cuts, size])):
        progress.report(step, start / size)
        yield slice(start, end), matrix[start:end] @ transposed


def _kept(blocks: Blocks, *, thresholded: bool, counts: Floats | None = None) -> Sparse:
    """Returns the similarities that are kept. It makes two passes, so that the others are never all held.

    Args:
        blocks: Yields the similarities.
        thresholded: Whether to keep only the strong ones.
        counts: How many nodes each row stands for; else one.
    """
    threshold = 0.0
    if thresholded:
        threshold = _threshold(blocks, counts)
    kept = []
    entries = 0
    for _, block in blocks(f"{STEP} (2 of 2)"):
        block.data[block.data < threshold] = 0
        block.eliminate_zeros()
        kept.append(block.copy())  # the copy lets go of the room that the zeros took
        entries += block.nnz
        if entries > MAX_KEPT:
            raise TooLargeError(
                f"more than {MAX_KEPT:,} pairs of nodes are similar, which is the limit. Choose another"
                " similarity=, or a smaller graph."
            )
    return sparse.vstack(kept, format="csr")


def _threshold(blocks: Blocks, counts: Floats | None) -> float:
    """Returns the mean of the non-zero similarities, plus `THRESHOLD_DEVIATIONS` standard deviations.

    The blocks are joined by Chan's update, since sums of squares would cancel when all entries are alike.
    """
    pairs = 0.0
    mean = 0.0
    squared_deviations = 0.0
    for rows, block in blocks(f"{STEP} (1 of 2)"):
        if not block.nnz:
            continue
        weights = None
        if counts is not None:
            weights = np.repeat(counts[rows], np.diff(block.indptr)) * counts[block.indices]
        block_mean, block_pairs = np.average(block.data, weights=weights, returned=True)
        squared_deviations += block_pairs * np.average((block.data - block_mean) ** 2, weights=weights)
        squared_deviations += (block_mean - mean) ** 2 * pairs * block_pairs / (pairs + block_pairs)
        mean += (block_mean - mean) * block_pairs / (pairs + block_pairs)
        pairs += block_pairs
    deviation = np.sqrt(squared_deviations / max(pairs, 1))
    # A hair lower, so that rounding drops none of a set of equal similarities.
    return float((mean + THRESHOLD_DEVIATIONS * deviation) * (1 - 1e-12))
