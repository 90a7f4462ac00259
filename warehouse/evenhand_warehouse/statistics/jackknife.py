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
    left_out = np.zeros(len(residuals))
    exact = []
    for rows in _rows_by_person(person, columns=equations.design.others.shape[1]):
        leave_out = _of_some_people if rows.shape[1] < MANY_ROWS else _of_one_with_many_rows
        weighted, lines = leave_out(equations, rows, roots[rows] * residuals[rows])
        left_out[rows] = weighted / roots[rows]
        exact.append(lines)
    return LeftOut(left_out, sparse.csr_array(sparse.vstack(exact)))


def _of_some_people(equations: NormalEquations, rows: Integers, residuals: Floats) -> LeftOut:
    """`rows` has a line for each person. Residuals go in and come out times the roots of the weights."""
    leverages, axes = np.linalg.eigh(equations.hat_blocks(rows))
    along_axes = np.einsum("pij,pi->pj", axes, residuals)
    people, axis = np.nonzero(leverages >= FULL_LEVERAGE)
    return LeftOut(
        np.einsum("pij,pj->pi", axes, along_axes * _stretch(leverages)),
        _lines(axes[people, :, axis], rows[people], width=equations.design.rows),
    )


def _of_one_with_many_rows(equations: NormalEquations, rows: Integers, residuals: Floats) -> LeftOut:
    """The same by Woodbury's identity: where H = FF', (I − H)⁻¹ = I + F(I − F'F)⁻¹F'."""
    of_levels, of_others = equations.hat_factors(rows[0])
    across = of_levels.T @ of_others
    gram = np.block([[(of_levels.T @ of_levels).toarray(), across], [across.T, of_others.T @ of_others]])
    leverages, axes = np.linalg.eigh(gram)
    is_full = leverages >= FULL_LEVERAGE

    def times_the_factor(values: Floats) -> Floats:
        for_levels, for_others = np.split(values, [of_levels.shape[1]])
        return np.asarray(of_levels @ for_levels + of_others @ for_others)

    along_axes = np.concatenate([residuals[0] @ of_levels, residuals[0] @ of_others]) @ axes
    exact = times_the_factor(axes[:, is_full]).T
    return LeftOut(
        residuals + times_the_factor(axes @ (along_axes * _stretch(leverages))),
        _lines(exact, np.broadcast_to(rows, exact.shape), width=equations.design.rows),
    )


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
