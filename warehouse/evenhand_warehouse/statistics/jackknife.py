"""The residuals of a regression without each row or each person, worked out without fitting it again.

They are (I − H)⁻¹e, where H is the hat matrix among those left out (MacKinnon, Nielsen and Webb, 2023).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from evenhand_warehouse.statistics.normal_equations import NormalEquations, batches
from evenhand_warehouse.statistics.tally import Floats, Integers

FULL_LEVERAGE = 1 - 1e-8
MANY_ROWS = 200  # of one person, whose hat matrix is then not written out


class LeftOut(NamedTuple):
    """What leaving each out shows.

    Attributes:
        residuals: For each row. What nobody else can predict counts as 0.
        fitted_exactly: A line for each row that nobody else can predict, or each such sum of a person's rows.
    """

    residuals: Floats
    fitted_exactly: sparse.csr_array


def by_rows(equations: NormalEquations, residuals: Floats) -> LeftOut:
    """Leaves out one row at a time, which gives HC3."""
    leverage = equations.leverage
    exact = np.flatnonzero(leverage >= FULL_LEVERAGE)
    lines = _lines(np.ones((len(exact), 1)), exact[:, None], width=len(residuals))
    return LeftOut(residuals * _stretch(leverage), lines)


def by_people(equations: NormalEquations, residuals: Floats, person: Integers) -> LeftOut:
    """Leaves out all of one person's rows at a time, which gives CR3."""
    roots = np.sqrt(equations.weights)
    left_out = residuals.copy()
    exact = []
    for rows in _rows_by_person(person, columns=equations.design.others.shape[1]):
        leverages, axes = _axes(equations, rows)
        along_axes = np.einsum("pij,pi->pj", axes, roots[rows] * residuals[rows])
        left_out[rows] += np.einsum("pij,pj->pi", axes, along_axes * (_stretch(leverages) - 1)) / roots[rows]
        people, axis = np.nonzero(leverages >= FULL_LEVERAGE)
        exact.append(_lines(axes[people, :, axis], rows[people], width=len(residuals)))
    return LeftOut(left_out, sparse.csr_array(sparse.vstack(exact)))


def _axes(equations: NormalEquations, rows: Integers) -> tuple[Floats, Floats]:
    """Returns the eigenvalues and eigenvectors of each person's hat matrix. Some of 0 may be missing."""
    if rows.shape[1] < MANY_ROWS:
        leverages, axes = np.linalg.eigh(equations.hat_blocks(rows))
        return leverages, axes
    [of_one] = rows
    axes, singular_values, _ = np.linalg.svd(equations.hat_factor(of_one), full_matrices=False)
    return singular_values[None] ** 2, axes[None]


def _stretch(leverage: Floats) -> Floats:
    return np.where(leverage < FULL_LEVERAGE, 1 / (1 - np.minimum(leverage, FULL_LEVERAGE)), 0)


def _lines(values: Floats, places: Integers, *, width: int) -> sparse.csr_array:
    count, length = values.shape
    starts = np.arange(count + 1) * length
    return sparse.csr_array((values.ravel(), places.ravel(), starts), shape=(count, width))


def _rows_by_person(person: Integers, *, columns: int) -> Iterator[Integers]:
    """Yields arrays with a line for each of some people, who have equally many rows."""
    order = np.argsort(person, kind="stable")
    counts = np.bincount(person)
    starts = np.cumsum(counts) - counts
    for count in np.unique(counts[counts > 0]):
        lines = order[starts[counts == count][:, None] + np.arange(count)]
        if count < MANY_ROWS:
            yield from batches(lines, numbers_each=count * max(count, columns))
        else:
            yield from lines[:, None]
