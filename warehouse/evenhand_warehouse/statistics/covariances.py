"""How far totals vary by chance when rows are not independent.

A *cluster* is rows that hang together: a person's, or those of one pool. A *side* is one side of a
comparison. Its value is a weighted sum of cells' totals, and `weights` has a column for each side.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse, special

from evenhand_warehouse.statistics.tally import Floats, Integers, divide

Matrix = Any  # a sparse array
NOISE = 1e-10  # a variance under this share of its terms is rounding
MANY = 1e9  # degrees of freedom, for a variance that is known and not estimated


@dataclass(frozen=True)
class Entries:
    """Totals for each cluster in each cell that it has rows in. A row has a value x, and an expected one e.

    Attributes:
        cluster: The number of each entry's cluster.
        cell: The number of its cell.
        count: How many rows it has.
        observed: The sum of x.
        expected: The sum of e.
        observed_squares: The sum of x².
        products: The sum of x·e.
        expected_squares: The sum of e².
    """

    cluster: Integers
    cell: Integers
    count: Floats
    observed: Floats
    expected: Floats
    observed_squares: Floats
    products: Floats
    expected_squares: Floats

    @classmethod
    def taken_whole(cls, cluster: Integers, cell: Integers, *, observed: Floats, expected: Floats) -> Self:
        """Returns entries that each count as one row, since their rows can only move together."""
        return cls(
            cluster=cluster,
            cell=cell,
            count=((observed != 0) | (expected != 0)).astype(float),
            observed=observed,
            expected=expected,
            observed_squares=observed**2,
            products=observed * expected,
            expected_squares=expected**2,
        )

    def as_matrix(self, values: Floats, cells: int, rows: Integers | None = None) -> Matrix:
        """Returns a value for each entry as clusters × cells, or added up into other `rows`."""
        if rows is None:
            rows = self.cluster
        return sparse.csr_array((values, (rows, self.cell)), shape=(rows.max(initial=0) + 1, cells))

    def levels(self, block: Integers) -> Floats:
        """Returns, for each entry, the observed total over the expected one in its block."""
        levels = divide(np.bincount(block, self.observed), np.bincount(block, self.expected))
        return np.nan_to_num(levels)[block]


@dataclass(frozen=True)
class Spread:
    """How the sides' values vary, on one account of chance.

    Attributes:
        covariance: Sides × sides.
        apart: Each side's variance if what the others get did not bear on it.
        alone: The variance for a side's own interval.
        at: The value at which each side has that variance.
        freedom: The degrees of freedom of each side's variance.
    """

    covariance: Matrix
    apart: Floats
    alone: Floats
    at: Floats
    freedom: Floats

    def of_differences(self, sides: Integers, others: Integers) -> Floats:
        """Returns the variance of each side's value minus another's. The arrays are broadcast together."""
        sides, others = np.broadcast_arrays(sides, others)
        if not sides.size:
            return np.zeros(sides.shape)
        variances = self.covariance.diagonal()
        shared = np.asarray(self.covariance[sides.flatten(), others.flatten()]).reshape(sides.shape)
        variance = variances[sides] + variances[others] - 2 * shared
        return np.where(variance > NOISE * (self.apart[sides] + self.apart[others]), variance, 0)

    def times(self, factor: float) -> Self:
        return replace(
            self, covariance=self.covariance * factor, apart=self.apart * factor, alone=self.alone * factor
        )


def under_shuffles(entries: Entries, weights: Matrix, *, block: Integers, fixed_totals: bool) -> Spread:
    """Returns the spread over every way to shuffle the cells over the rows, inside blocks.

    It is that of sampling without replacement, so no shuffle need be made.

    Args:
        entries: The rows' totals.
        weights: Cells × sides.
        block: The block of each entry.
        fixed_totals: Whether a block's total is no matter of chance, so that one cell's gain is another's
            loss.
    """
    cells = weights.shape[0]
    level = entries.levels(block)
    squares = entries.observed_squares - 2 * level * entries.products + level**2 * entries.expected_squares
    block_squares = np.bincount(block, squares)
    block_squares[block_squares < NOISE * np.bincount(block, entries.observed_squares)] = 0
    block_size = np.bincount(block, entries.count)
    variance = block_squares / np.maximum(block_size - 1, 1)

    by_cell = np.bincount(entries.cell, entries.count * variance[block], cells)
    covariance = weights.T @ sparse.diags_array(by_cell) @ weights
    apart = covariance.diagonal()
    if fixed_totals:
        scale = np.sqrt(variance / np.maximum(block_size, 1))
        drawn = entries.as_matrix(entries.count * scale[block], cells, rows=block) @ weights
        covariance = covariance - drawn.T @ drawn
    alone = covariance.diagonal()
    return Spread(
        covariance=sparse.csr_array(covariance),
        apart=apart,
        alone=np.where(alone > NOISE * apart, alone, 0),
        at=weights.T @ np.bincount(entries.cell, level * entries.expected, cells),
        freedom=np.full(len(apart), MANY),
    )


@dataclass(frozen=True)
class Influence:
    """How far each cluster pulls each side's value.

    Attributes:
        values: Each side's value.
        pulls: Clusters × sides.
        shares: Each cluster's share of each side, likewise.
    """

    values: Floats
    pulls: Matrix
    shares: Matrix

    @classmethod
    def of(cls, entries: Entries, weights: Matrix, *, block: Integers) -> Self:
        """Sets each cluster's total against what it would have at its side's value and its blocks' levels."""
        cells = weights.shape[0]
        observed = entries.as_matrix(entries.observed, cells) @ weights
        fitted = entries.as_matrix(entries.levels(block) * entries.expected, cells) @ weights
        values = observed.sum(axis=0)
        fitted = fitted @ sparse.diags_array(np.nan_to_num(divide(values, fitted.sum(axis=0))))
        return cls(values, observed - fitted, entries.as_matrix(entries.expected, cells) @ weights)

    @property
    def clusters(self) -> Floats:
        """Kish's effective number of clusters on each side."""
        return np.nan_to_num(divide(1, self.shares.power(2).sum(axis=0)))

    def jackknifed(self) -> Matrix:
        """Returns the pulls as they show when each cluster is left out in turn, which is CR3."""
        inflation = self.shares.copy()
        is_not_all = inflation.data < 1 - NOISE
        inflation.data = np.where(is_not_all, divide(inflation.data, 1 - inflation.data), 0)
        correction = np.sqrt(np.clip(np.nan_to_num(1 - divide(1, self.clusters)), 0, 1))
        return (self.pulls + self.pulls.multiply(inflation)) @ sparse.diags_array(correction)

    def margin_of_change(self, before: Self, factor: float, *, tail: float, one_row: Floats) -> Floats:
        """Returns half the t interval of each side's value less `factor` times its earlier one.

        It is undefined for a side of one cluster. `one_row` is how far one more row could move a value.
        """
        pulls = self.jackknifed() - factor * before.jackknifed()
        variance = pulls.power(2).sum(axis=0) + (1 + factor**2) * one_row**2
        freedom = np.where(self.clusters > 1 + NOISE, np.maximum(self.clusters - 1, 1), np.nan)
        return np.asarray(-special.stdtrit(freedom, tail) * np.sqrt(variance))

    def spread(self, *, few_are_allowed_for: bool) -> Spread:
        """Returns the spread that the clusters themselves show.

        Args:
            few_are_allowed_for: Whether to use the jackknife and Student's t, and not the plain sandwich.
        """
        pulls = self.pulls
        freedom = np.full(len(self.values), MANY)
        if few_are_allowed_for:
            pulls = self.jackknifed()
            freedom = np.maximum(self.clusters - 1, 1)
        covariance = sparse.csr_array(pulls.T @ pulls)
        variances = covariance.diagonal()
        variances = np.where(variances > (NOISE * self.values) ** 2, variances, 0)
        return Spread(covariance, apart=variances, alone=variances, at=self.values, freedom=freedom)


def inflation_across_cells(entries: Entries, *, block: Integers, group_of_cell: Integers) -> float:
    """Returns how many times more a group's total varies because a cluster fares alike in several cells."""
    cells = len(group_of_cell)
    residuals = entries.observed - entries.levels(block) * entries.expected
    by_group = sparse.csr_array((np.ones(cells), (np.arange(cells), group_of_cell)))
    together = (entries.as_matrix(residuals, cells) @ by_group).power(2).sum()
    return float(np.fmax(divide(together, residuals @ residuals), 1))
