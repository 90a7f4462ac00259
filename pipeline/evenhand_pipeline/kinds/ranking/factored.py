"""AttriRank's kernel sums in linear time, for nodes with a few numeric attributes.

The kernel is a product over attributes. Each number's factor is written as a short sum of products, to within
rounding, and the categories' factor is taken between their distinct combinations.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.ranking.kernel import Kernel
from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.statistics.tally import Floats, Integers

TOLERANCE = 1e-13
MAX_TERMS, MAX_PRODUCT, MAX_ENTRIES, MAX_COMBINATIONS = 600, 200_000, 50_000_000, 20_000
CHECKED_ROWS, AGREEMENT = 30, 1e-11


@dataclass(frozen=True)
class _Factor:
    landmarks: Floats
    triangle: Floats
    gamma: float

    def terms(self, values: Floats) -> Floats:
        """The product of two rows is the kernel of their values."""
        near = np.exp(-self.gamma * (values[:, None] - self.landmarks) ** 2)
        return np.asarray(linalg.solve_triangular(self.triangle, near.T, lower=True, check_finite=False).T)


def factored_sums(kernel: Kernel) -> Floats | None:
    """For each node. None if there are too many terms, or if a sample disagrees with the exact sums."""
    combinations, cell = distinct_rows(kernel.categories)
    factors = [_factor(values, kernel.gamma) for values in kernel.numbers.T]
    sizes = [len(factor.landmarks) for factor in factors]
    width = math.prod(sizes)
    if not sizes or max(sizes) >= MAX_TERMS or width > MAX_PRODUCT:
        return None
    if len(combinations) > MAX_COMBINATIONS or len(combinations) * width > MAX_ENTRIES:
        return None

    def blocks(step: str) -> Iterator[tuple[int, Integers, Floats, Floats]]:
        order, done = np.argsort(cell, kind="stable"), 0
        for number, members in enumerate(np.split(order, np.cumsum(np.bincount(cell))[:-1])):
            for rows in np.array_split(members, 1 + len(members) * max(width // sizes[-1], 100) // 2_000_000):
                progress.report(step, (done := done + len(rows)) / len(order))
                *others, last = (f.terms(x) for f, x in zip(factors, kernel.numbers[rows].T, strict=True))
                first = np.ones((len(rows), 1))
                for other in others:
                    first = (first[:, :, None] * other[:, None]).reshape(len(rows), -1)
                yield number, rows, first, last

    totals = np.zeros((len(combinations), width))
    for number, rows, first, last in blocks("Comparing attributes (1 of 2)"):
        totals[number] += (first.T @ (last * kernel.counts[rows, None])).ravel()
    apart = replace(
        kernel, numbers=np.zeros((len(totals), 0)), categories=combinations, counts=np.ones(len(totals))
    )
    totals = np.vstack([block @ totals for _, block in apart.blocks("Comparing categories")])
    sums = np.empty(len(cell))
    for number, rows, first, last in blocks("Comparing attributes (2 of 2)"):
        sums[rows] = ((first @ totals[number].reshape(-1, sizes[-1])) * last).sum(axis=1)
    sample = np.random.default_rng(0).integers(len(sums), size=CHECKED_ROWS)
    exact = np.array([kernel.between(slice(row, row + 1))[0] @ kernel.counts for row in sample])
    return sums[kernel.profile] if np.abs(sums[sample] - exact).sum() <= AGREEMENT * exact.sum() else None


def _factor(values: Floats, gamma: float) -> _Factor:
    """Cholesky's method with pivots, on a fine grid round the values, until nothing is left."""
    spacing = 0.01 / math.sqrt(gamma)
    grid = spacing * np.unique(np.r_[np.floor(values / spacing), np.ceil(values / spacing)])
    left, rows, pivots = np.ones(len(grid)), np.zeros((0, len(grid))), list[int]()
    while left.max() > TOLERANCE and len(pivots) < MAX_TERMS:
        pivots.append(pivot := int(left.argmax()))
        row = (np.exp(-gamma * (grid - grid[pivot]) ** 2) - rows[:, pivot] @ rows) / math.sqrt(left[pivot])
        rows, left = np.vstack([rows, row]), left - row**2
    return _Factor(grid[pivots], rows[:, pivots].T, gamma)
