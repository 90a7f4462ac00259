"""InFoRM's similarity between nodes, thresholded and normalised, and its Laplacian."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.ranking.graph import Sparse, normalised, reciprocal, scaled
from evenhand_pipeline.kinds.ranking.kernel import Kernel
from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.statistics.tally import Floats, Integers

BLOCK_PAIRS = 4_000_000
MAX_PAIRS = 2_000_000_000
MAX_KEPT = 150_000_000
MAX_PROFILES = 20_000
STEP = "Finding similar nodes"

Blocks = Callable[[str], Iterator[tuple[slice, Sparse]]]


@dataclass(frozen=True)
class Similarity:
    """Kept between profiles, so that nodes with the same attributes need one row, not one each."""

    kept: Sparse  # or only an operator, where no matrix is made
    profile: Integers  # of each node
    words: str  # how nodes are alike

    def times(self, x: Floats) -> Floats:
        """Sx, with S = D^-½ K D^-½ for the kept similarities K."""
        return self._scale * self._kept_times(self._scale * x)

    def laplacian_times(self, x: Floats) -> Floats:
        return self._row_sums * x - self.times(x)

    def bias(self, scores: Floats) -> float:
        """xᵀLx: how far apart similar nodes are scored. Rounding noise is 0."""
        centred = scores - scores.mean()
        bias = float(centred @ self.laplacian_times(centred))
        return bias if bias > 1e-14 * (centred @ centred) + 1e-24 * (scores @ scores) else 0.0

    def _kept_times(self, x: Floats) -> Floats:
        product: Floats = self.kept @ np.bincount(self.profile, x)
        return product[self.profile]

    @cached_property
    def _scale(self) -> Floats:
        return np.sqrt(reciprocal(self._kept_times(np.ones(len(self.profile)))))

    @cached_property
    def _row_sums(self) -> Floats:
        return self.times(np.ones(len(self.profile)))


def cosine(adjacency: Sparse, *, thresholded: bool = True) -> Similarity:
    rows = normalised(adjacency)
    unit = scaled(rows, np.sqrt(reciprocal(rows.multiply(rows).sum(axis=1))))
    words, nodes = "the cosine of their out-neighbours", np.arange(adjacency.shape[0])
    if thresholded:
        return Similarity(_strongest(lambda step: _row_products(unit, step)), nodes, words)
    from scipy.sparse.linalg import LinearOperator

    products = LinearOperator(unit.shape, lambda x: unit @ (unit.T @ x), dtype=float)
    return Similarity(products, nodes, f"{words}, however slight")


def jaccard(adjacency: Sparse, *, thresholded: bool = True) -> Similarity:
    neighbours = adjacency.astype(bool).astype(float)
    degree = neighbours.sum(axis=1)

    def blocks(step: str) -> Iterator[tuple[slice, Sparse]]:
        for rows, shared in _row_products(neighbours, step):
            own = np.repeat(degree[rows], np.diff(shared.indptr))
            shared.data /= own + degree[shared.indices] - shared.data
            yield rows, shared

    kept = _strongest(blocks, thresholded=thresholded)
    return Similarity(kept, np.arange(len(degree)), "the Jaccard index of their out-neighbours")


def of_attributes(kernel: Kernel, *, thresholded: bool = True) -> Similarity:
    kernel.require_at_most(MAX_PROFILES)

    def blocks(step: str) -> Iterator[tuple[slice, Sparse]]:
        return ((rows, sparse.csr_array(block)) for rows, block in kernel.blocks(step))

    return Similarity(
        _strongest(blocks, kernel.counts, thresholded=thresholded), kernel.profile, "their attributes"
    )


def _row_products(matrix: Sparse, step: str) -> Iterator[tuple[slice, Sparse]]:
    """The matrix times its transpose, in blocks of about equal work."""
    transposed = matrix.T.tocsr()
    work = np.cumsum(matrix.astype(bool) @ np.diff(transposed.indptr).astype(float))
    if work[-1] > MAX_PAIRS:
        raise TooLargeError(
            f"nodes share a neighbour {work[-1]:,.0f} times, and the limit is {MAX_PAIRS:,}. Use"
            " threshold=none, which needs no pairs, or similarity=attributes."
        )
    ends = np.unique([*np.searchsorted(work, np.arange(BLOCK_PAIRS, work[-1], BLOCK_PAIRS)) + 1, len(work)])
    for start, end in zip([0, *ends], ends, strict=False):
        progress.report(step, start / len(work))
        yield slice(start, end), matrix[start:end] @ transposed


def _strongest(blocks: Blocks, counts: Floats | None = None, *, thresholded: bool = True) -> Sparse:
    """The entries at least 0.75 standard deviations above the mean of the non-zeros.

    Two passes, so that the whole matrix is never held. `counts` says how many nodes a row stands for.
    """
    pairs, mean, spread = 0.0, 0.0, 0.0
    for rows, block in blocks(f"{STEP} (1 of 2)") if thresholded else ():
        if not block.nnz:
            continue
        weights = (
            None if counts is None else np.repeat(counts[rows], np.diff(block.indptr)) * counts[block.indices]
        )
        block_mean, added = np.average(block.data, weights=weights, returned=True)
        # Chan's update: sums of squares would cancel when all the entries are alike.
        spread += added * np.average((block.data - block_mean) ** 2, weights=weights)
        spread += (block_mean - mean) ** 2 * pairs * added / (pairs + added)
        mean += (block_mean - mean) * added / (pairs + added)
        pairs += added
    threshold = (mean + 0.75 * np.sqrt(spread / max(pairs, 1))) * (1 - 1e-12)

    kept, entries = [], 0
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
