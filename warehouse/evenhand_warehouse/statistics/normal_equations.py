"""The weighted cross-products of a design, factored once, from which a fit and its leverages come."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import linalg, sparse

from evenhand_warehouse.statistics.design import Design
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

COLLINEAR = 1e-9  # the share of a column's sum of squares that must be its own
NUMBERS_AT_A_TIME = 2_000_000


class NormalEquations:
    """X'WX of a design, factored once. Columns that earlier ones determine are dropped.

    Attributes:
        kept: For each coefficient, whether its column is. The others are 0 in every solution.
    """

    def __init__(self, design: Design, weights: Floats) -> None:
        self.design = design
        self.weights = weights
        absorbed = design.absorbed
        weighted = sparse.diags_array(weights) @ design.others
        membership = sparse.csr_array(
            (np.ones(design.rows), absorbed.codes, np.arange(design.rows + 1)),
            shape=(design.rows, absorbed.width),
        )
        level_weights = np.bincount(absorbed.codes, weights, absorbed.width)
        self._per_level = np.nan_to_num(divide(np.ones(absorbed.width), level_weights))
        level_totals = membership.T @ weighted
        self._level_means = sparse.csr_array(sparse.diags_array(self._per_level) @ level_totals)
        whole = (design.others.T @ weighted).toarray()
        self._inside_levels = whole - (level_totals.T @ self._level_means).toarray()
        self._root, kept = _root_of_the_inverse(self._inside_levels, sizes=np.diag(whole))
        self.kept: Flags = np.concatenate([level_weights > 0, kept])

    @property
    def rank(self) -> int:
        return int(self.kept.sum())

    def solve(self, totals: Floats) -> Floats:
        """Returns the coefficients b for which X'WX b is `totals`, or a column of them for each column."""
        of_levels, of_others = np.split(totals, [self.design.absorbed.width])
        others = self._root @ (self._root.T @ (of_others - self._level_means.T @ of_levels))
        return np.concatenate([(of_levels.T * self._per_level).T - self._level_means @ others, others])

    @cached_property
    def is_identified(self) -> Flags:
        """The columns beyond the absorbed whose coefficient would be the same whichever were dropped."""
        levels = self.design.absorbed.width
        kept = self.kept[levels:]
        makes_the_dropped = self._root @ (self._root.T @ self._inside_levels[:, ~kept])
        stands_in = (np.abs(makes_the_dropped) > np.sqrt(COLLINEAR)).any(axis=1)
        return np.concatenate([np.zeros(levels, bool), kept & ~stands_in])

    def variances_of(self, columns: Integers) -> Floats:
        """Returns the diagonal of (X'WX)⁻¹ at some columns, or NaN where one is not identified."""
        variances = (self._root[columns - self.design.absorbed.width] ** 2).sum(axis=1)
        return np.where(self.is_identified[columns], variances, np.nan)

    @cached_property
    def leverage(self) -> Floats:
        """How far each row's outcome moves its own fitted value, from 0 to 1."""
        leverage = self.weights * self._per_level[self.design.absorbed.codes]
        by_level = np.argsort(self.design.absorbed.codes, kind="stable")  # so that a batch has few levels
        for rows in batches(by_level, numbers_each=self._root.shape[1]):
            whitened = self._whitened(rows)
            leverage[rows] += np.einsum("ij,ij->i", whitened, whitened)
        return np.minimum(leverage, 1)

    def variances_at(self, design: Design) -> Floats:
        """Returns x'(X'WX)⁻¹x for each row x of a design that has the same columns."""
        levels = design.absorbed.codes
        variances: Floats = self._per_level[levels]
        for rows in batches(np.arange(design.rows), numbers_each=self._root.shape[1]):
            whitened = (design.others[rows] - self._level_means[levels[rows]]) @ self._root
            variances[rows] += np.einsum("ij,ij->i", whitened, whitened)
        return variances

    def hat_blocks(self, rows: Integers) -> Floats:
        """Returns the symmetric hat matrix among each line's rows, for lines of equal length."""
        whitened = self._whitened(rows.ravel()).reshape(*rows.shape, self._root.shape[1])
        levels = self.design.absorbed.codes[rows]
        shares = np.sqrt(self.weights[rows] * self._per_level[levels])
        same_level = levels[:, :, None] == levels[:, None, :]
        blocks: Floats = whitened @ whitened.transpose(0, 2, 1)
        blocks += same_level * shares[:, :, None] * shares[:, None, :]
        return blocks

    def hat_factors(self, rows: Integers) -> tuple[sparse.csr_array, Floats]:
        """Returns A and B, for which AA' + BB' is that matrix among some rows, however many they are."""
        levels, level = np.unique(self.design.absorbed.codes[rows], return_inverse=True)
        shares = np.sqrt(self.weights[rows] * self._per_level[levels][level])
        return sparse.csr_array((shares, level, np.arange(len(rows) + 1))), self._whitened(rows)

    def _whitened(self, rows: Integers) -> Floats:
        # A level's means can fill a whole row, so they are multiplied once for the level, then subtracted.
        levels, level = np.unique(self.design.absorbed.codes[rows], return_inverse=True)
        whitened: Floats = self.design.others[rows] @ self._root
        whitened -= (self._level_means[levels] @ self._root)[level]
        whitened *= np.sqrt(self.weights[rows])[:, None]
        return whitened


def _root_of_the_inverse(gram: Floats, *, sizes: Floats) -> tuple[Floats, Flags]:
    """Returns R, for which RR' inverts `gram` among the columns that are kept, and which those are.

    This is Cholesky's method in the columns' own order. LAPACK's pivots, and so would drop others.
    """
    lower = np.zeros_like(gram)
    kept = np.zeros(len(gram), bool)
    for column in range(len(gram)):
        own = gram[column:, column] - lower[column:, :column] @ lower[column, :column]
        if own[0] > COLLINEAR * sizes[column]:
            kept[column] = True
            lower[column:, column] = own / np.sqrt(own[0])
    root = np.zeros((len(gram), int(kept.sum())))
    if kept.any():
        root[kept] = linalg.solve_triangular(lower[np.ix_(kept, kept)], np.eye(kept.sum()), lower=True).T
    return root, kept


def batches(lines: Integers, *, numbers_each: int) -> Iterator[Integers]:
    step = max(NUMBERS_AT_A_TIME // max(numbers_each, 1), 1)
    for start in range(0, len(lines), step):
        yield lines[start : start + step]
