"""Weighted least squares, with errors by the jackknife: HC3 for rows, and CR3 where people recur."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from evenhand_warehouse.statistics.design import Design
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

COLLINEAR = 1e-9  # the share of a column's sum of squares that must be its own
FULL_LEVERAGE = 1 - 1e-8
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
        """Returns the coefficients b for which X'WX b is `totals`."""
        of_levels, of_others = np.split(totals, [self.design.absorbed.width])
        others = self._root @ (self._root.T @ (of_others - of_levels @ self._level_means))
        return np.concatenate([of_levels * self._per_level - self._level_means @ others, others])

    @cached_property
    def is_identified(self) -> Flags:
        """The columns beyond the absorbed whose coefficient would be the same whichever were dropped."""
        levels = self.design.absorbed.width
        kept = self.kept[levels:]
        makes_the_dropped = self._root @ (self._root.T @ self._inside_levels[:, ~kept])
        stands_in = (np.abs(makes_the_dropped) > np.sqrt(COLLINEAR)).any(axis=1)
        return np.concatenate([np.zeros(levels, bool), kept & ~stands_in])

    @cached_property
    def leverage(self) -> Floats:
        """How far each row's outcome moves its own fitted value, from 0 to 1."""
        leverage = self.weights * self._per_level[self.design.absorbed.codes]
        for rows in _batches(np.arange(self.design.rows), numbers_each=self._root.shape[1]):
            whitened = self._whitened(rows)
            leverage[rows] += np.einsum("ij,ij->i", whitened, whitened)
        return np.minimum(leverage, 1)

    def variances_at(self, design: Design) -> Floats:
        """Returns x'(X'WX)⁻¹x for each row x of a design that has the same columns."""
        levels = design.absorbed.codes
        variances: Floats = self._per_level[levels]
        for rows in _batches(np.arange(design.rows), numbers_each=self._root.shape[1]):
            whitened = (design.others[rows] - self._level_means[levels[rows]]) @ self._root
            variances[rows] += np.einsum("ij,ij->i", whitened, whitened)
        return variances

    def hat_blocks(self, rows: Integers) -> Floats:
        """Returns the symmetric hat matrix among each line's rows, for lines of equal length."""
        whitened = self._whitened(rows.ravel()).reshape(*rows.shape, -1)
        levels = self.design.absorbed.codes[rows]
        shares = np.sqrt(self.weights[rows] * self._per_level[levels])
        same_level = levels[:, :, None] == levels[:, None, :]
        blocks: Floats = whitened @ whitened.transpose(0, 2, 1)
        return blocks + same_level * shares[:, :, None] * shares[:, None, :]

    def _whitened(self, rows: Integers) -> Floats:
        centred = self.design.others[rows] - self._level_means[self.design.absorbed.codes[rows]]
        whitened: Floats = np.sqrt(self.weights[rows])[:, None] * (centred @ self._root)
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


def _batches(lines: Integers, *, numbers_each: int) -> Iterator[Integers]:
    step = max(NUMBERS_AT_A_TIME // max(numbers_each, 1), 1)
    for start in range(0, len(lines), step):
        yield lines[start : start + step]


class Spread(NamedTuple):
    """An estimate's standard error, and the degrees of freedom of that."""

    error: float
    freedom: float


@dataclass(frozen=True)
class LeastSquares:
    """A fit of `outcome`.

    Attributes:
        weights: Above 0 in every row.
        person: Where rows repeat people, the number of each row's person.
    """

    design: Design
    outcome: Floats
    weights: Floats
    person: Integers | None = None

    @cached_property
    def equations(self) -> NormalEquations:
        return NormalEquations(self.design, self.weights)

    @cached_property
    def coefficients(self) -> Floats:
        return self.equations.solve(self.design.totals(self.weights * self.outcome))

    @cached_property
    def residuals(self) -> Floats:
        return self.outcome - self.design.times(self.coefficients)

    @property
    def r_squared(self) -> float:
        """The share of the outcome's variance that the fit accounts for."""
        deviations = self.outcome - np.average(self.outcome, weights=self.weights)
        return float(1 - divide(self.weights @ self.residuals**2, self.weights @ deviations**2))

    @cached_property
    def residuals_when_left_out(self) -> Floats:
        """Each row's residual from a fit without it, or without its person. It is 0 if none can be had."""
        if self.person is None:
            leverage = self.equations.leverage
            return np.where(leverage < FULL_LEVERAGE, self.residuals / np.maximum(1 - leverage, 1e-12), 0)
        roots = np.sqrt(self.weights)
        left_out = np.zeros(self.design.rows)
        for rows in self._rows_by_person():
            leverages, axes = np.linalg.eigh(self.equations.hat_blocks(rows))
            along_axes = np.einsum("pij,pi->pj", axes, (roots * self.residuals)[rows])
            stretch = np.where(leverages < FULL_LEVERAGE, 1 / np.maximum(1 - leverages, 1e-12), 0)
            left_out[rows] = np.einsum("pij,pj->pi", axes, along_axes * stretch) / roots[rows]
        return left_out

    def pull(self, combination: Floats) -> Floats:
        """Returns how much each row's outcome counts toward `combination @ coefficients`."""
        return self.weights * self.design.times(self.equations.solve(combination))

    def influence(self, combination: Floats) -> Floats:
        """Returns each row's part in the error of that estimate. Add them up by person, and then square."""
        return self.pull(combination) * self.residuals_when_left_out

    def spread(self, combination: Floats) -> Spread:
        """Returns the error of `combination @ coefficients`.

        The degrees of freedom are Satterthwaite's: the number of people of equal pull who would do as well.
        """
        pull = self.pull(combination)
        influence = self.by_person(pull * self.residuals_when_left_out)
        shares = self.by_person(pull**2)
        freedom = min(shares.sum() ** 2 / (shares @ shares) - 1, self.design.rows - self.equations.rank)
        return Spread(float(np.sqrt(influence @ influence)), float(freedom))

    def by_person(self, values: Floats) -> Floats:
        """Adds up a value of each row over each person's rows."""
        if self.person is None:
            return values
        return np.bincount(self.person, values).astype(float)

    def _rows_by_person(self) -> Iterator[Integers]:
        """Yields arrays with a line for each of some people, who have equally many rows."""
        assert self.person is not None
        order = np.argsort(self.person, kind="stable")
        counts = np.bincount(self.person)
        starts = np.cumsum(counts) - counts
        columns = self.design.others.shape[1]
        for count in np.unique(counts[counts > 0]):
            lines = order[starts[counts == count][:, None] + np.arange(count)]
            yield from _batches(lines, numbers_each=count * max(count, columns))
