"""AttriRank's kernel sums in linear time, for nodes with a few numeric attributes.

The kernel is a product over attributes. Each number's factor is written as a short sum of products, to within
rounding, and the categories' factor is taken between their distinct combinations.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import linalg

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.ranking.kernel import Kernel
from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.statistics.tally import Floats, Integers

TOLERANCE = 1e-13  # what a factor may leave out of the kernel
MAX_TERMS = 600  # of one factor
MAX_PRODUCTS = 200_000  # of a term from each factor
MAX_COMBINATIONS = 20_000  # of categories
MAX_TOTALS = 50_000_000  # one for each combination and product
BLOCK_ENTRIES = 2_000_000
CHECKED_ROWS = 30
MAX_DISAGREEMENT = 1e-11


@dataclass(frozen=True)
class _Factor:
    """The kernel of one numeric attribute, through a few landmark values (Nyström's method).

    Attributes:
        landmarks: The values through which the others are compared.
        triangle: The Cholesky factor of the kernel between the landmarks.
        gamma: The kernel's.
    """

    landmarks: Floats
    triangle: Floats
    gamma: float

    def terms(self, values: Floats) -> Floats:
        """Returns a row for each value. The dot product of two rows is the kernel of their values."""
        to_landmarks = np.exp(-self.gamma * (values[:, None] - self.landmarks) ** 2)
        terms = linalg.solve_triangular(self.triangle, to_landmarks.T, lower=True, check_finite=False)
        return np.asarray(terms.T)


class _Block(NamedTuple):
    """Some profiles with one combination of categories. The last factor is kept apart, to save memory."""

    combination: int
    rows: Integers
    leading_terms: Floats  # every product of a term from each factor but the last
    last_terms: Floats


def factored_sums(kernel: Kernel) -> Floats | None:
    """Returns `kernel.sums()`, or None if there are too many terms or a sample disagrees with the exact."""
    combinations, combination_of = distinct_rows(kernel.categories)
    factors = [_factor(values, kernel.gamma) for values in kernel.numbers.T]
    term_counts = [len(factor.landmarks) for factor in factors]
    products = math.prod(term_counts)
    if not factors or max(term_counts) >= MAX_TERMS or products > MAX_PRODUCTS:
        return None
    if len(combinations) > MAX_COMBINATIONS or len(combinations) * products > MAX_TOTALS:
        return None

    # Add up the terms of each combination's nodes.
    totals = np.zeros((len(combinations), products))
    for block in _blocks(kernel, factors, combination_of, step="Comparing attributes (1 of 2)"):
        weighted = block.last_terms * kernel.counts[block.rows, None]
        totals[block.combination] += (block.leading_terms.T @ weighted).ravel()

    # Give each combination the totals of all, weighed by how alike they are to it.
    of_categories = replace(
        kernel, numbers=np.zeros((len(totals), 0)), categories=combinations, counts=np.ones(len(totals))
    )
    totals = np.vstack([likeness @ totals for _, likeness in of_categories.blocks("Comparing categories")])

    # A profile's sum is the dot product of its terms with its combination's totals.
    sums = np.empty(len(combination_of))
    for block in _blocks(kernel, factors, combination_of, step="Comparing attributes (2 of 2)"):
        block_totals = totals[block.combination].reshape(-1, term_counts[-1])
        sums[block.rows] = ((block.leading_terms @ block_totals) * block.last_terms).sum(axis=1)

    if not _agrees_with_a_sample(kernel, sums):
        return None
    return sums[kernel.profile]


def _blocks(
    kernel: Kernel, factors: list[_Factor], combination_of: Integers, *, step: str
) -> Iterator[_Block]:
    """Yields the terms of every profile, and reports progress under `step`."""
    leading_count = math.prod(len(factor.landmarks) for factor in factors[:-1])
    entries_in_a_row = max(leading_count, 100)
    order = np.argsort(combination_of, kind="stable")
    ends = np.cumsum(np.bincount(combination_of))
    done = 0
    for combination, members in enumerate(np.split(order, ends[:-1])):
        for rows in np.array_split(members, 1 + len(members) * entries_in_a_row // BLOCK_ENTRIES):
            done += len(rows)
            progress.report(step, done / len(order))
            columns = zip(factors, kernel.numbers[rows].T, strict=True)
            terms = [factor.terms(values) for factor, values in columns]
            leading = np.ones((len(rows), 1))
            for factor_terms in terms[:-1]:
                leading = (leading[:, :, None] * factor_terms[:, None]).reshape(len(rows), -1)
            yield _Block(combination=combination, rows=rows, leading_terms=leading, last_terms=terms[-1])


def _agrees_with_a_sample(kernel: Kernel, sums: Floats) -> bool:
    sample = np.random.default_rng(0).integers(len(sums), size=CHECKED_ROWS)
    exact = np.array([kernel.between(slice(row, row + 1))[0] @ kernel.counts for row in sample])
    return bool(np.abs(sums[sample] - exact).sum() <= MAX_DISAGREEMENT * exact.sum())


def _factor(values: Floats, gamma: float) -> _Factor:
    """Picks landmarks by Cholesky's method with pivots, on a fine grid round the values."""
    spacing = 0.01 / math.sqrt(gamma)
    grid = spacing * np.unique(np.concatenate([np.floor(values / spacing), np.ceil(values / spacing)]))
    unexplained = np.ones(len(grid))  # the diagonal of the kernel, less that of the factor so far
    rows = np.zeros((0, len(grid)))
    pivots: list[int] = []
    while unexplained.max() > TOLERANCE and len(pivots) < MAX_TERMS:
        pivot = int(unexplained.argmax())
        pivots.append(pivot)
        to_pivot = np.exp(-gamma * (grid - grid[pivot]) ** 2)
        row = (to_pivot - rows[:, pivot] @ rows) / math.sqrt(unexplained[pivot])
        rows = np.vstack([rows, row])
        unexplained = unexplained - row**2
    return _Factor(grid[pivots], rows[:, pivots].T, gamma)
