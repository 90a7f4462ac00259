"""Tests one more term in the regression on the controls, for many terms at once, without fitting again.

A *term* gives each cell a number: that of a group is 1 in its cells and 0 in the others. By the theorem of
Frisch, Waugh and Lovell its coefficient is its score over its information, where the information counts only
the part of the term that the controls cannot predict. The mean of a group's residuals leaves that out, and so
understates the gap of any group that goes with the controls.

The score's variance is the larger of two: the one that the rows show (HC2, by person where people recur), and
the one that they would have if they varied as others with the same controls do. The first alone is too small
in a group that happens to lack the few large amounts or rare yeses, and the second in one that has them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from evenhand_warehouse.search import progress
from evenhand_warehouse.search.controlled.residuals import Residuals, one_in_each_row
from evenhand_warehouse.statistics.normal_equations import COLLINEAR, NUMBERS_AT_A_TIME
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

MIN_INFORMATION = 1  # in rows of the usual weight: a term with less is all but one of the controls


class Evidence(NamedTuple):
    """What is known of each term. All is NaN for one that the controls give away.

    Attributes:
        score: The sum of the weighted residuals times the term.
        information: What that grows by for each unit of the term's coefficient.
        error: The standard error of the score.
        least_error: The same if its rows varied as others with the same controls do.
    """

    score: Floats
    information: Floats
    error: Floats
    least_error: Floats

    @property
    def z(self) -> Floats:
        return divide(self.score, self.error)

    @property
    def is_testable(self) -> Flags:
        return np.isfinite(self.z)

    def of(self, chosen: Integers | Flags | list[int]) -> "Evidence":
        return Evidence(*(part[chosen] for part in self))


class Sandwich:
    """The sum over rows or people of the square of their values times what the controls leave of a term.

    Attributes:
        by_cell: The sum of the values in each cell, with a column for each row or person.
        by_column: A line for each row or person, with the sum of its values times each of the fit's columns.
    """

    def __init__(self, totals: "Totals", values: Floats, person: Integers | None) -> None:
        unit = np.arange(len(values)) if person is None else person
        by_unit = one_in_each_row(unit, int(unit.max()) + 1, values)
        self.by_cell = sparse.csr_array(totals.rows_of_cells @ by_unit)
        self.by_column = sparse.csr_array(by_unit.T @ totals.residuals.columns)
        self._cross = self.by_cell @ self.by_column
        self._middle = self.by_column.T @ self.by_column
        self._squares = totals.rows_of_cells @ values**2 if person is None else None

    def variance(self, terms: sparse.csr_array, predicted: Floats) -> Floats:
        """Returns it for each term, given a column for each of the coefficients that best predict it."""
        if self._squares is None:
            own = (terms @ self.by_cell).power(2).sum(axis=1)
        else:
            own = terms.power(2) @ self._squares
        cross = (terms @ self._cross).toarray().T
        return np.asarray(own + np.sum(predicted * (self._middle @ predicted - 2 * cross), axis=0))


@dataclass(frozen=True)
class Totals:
    """A fit's rows, added up by cell.

    Attributes:
        cell: That of each row.
        cells: How many there are.
    """

    residuals: Residuals
    cell: Integers
    cells: int

    @cached_property
    def rows_of_cells(self) -> sparse.csr_array:
        return sparse.csr_array(one_in_each_row(self.cell, self.cells).T)

    @cached_property
    def scores(self) -> Floats:
        return np.asarray(self.rows_of_cells @ (self.residuals.sample.weights * self.residuals.values))

    @cached_property
    def weights(self) -> Floats:
        """Each cell's information, before any is taken by the controls."""
        return np.asarray(self.rows_of_cells @ self.residuals.equations.weights)

    @cached_property
    def columns(self) -> sparse.csr_array:
        """Each cell's weighted sum of each of the fit's columns."""
        weights = sparse.diags_array(self.residuals.equations.weights)
        return sparse.csr_array(self.rows_of_cells @ weights @ self.residuals.columns)

    @cached_property
    def as_shown(self) -> Sandwich:
        residuals = self.residuals
        values = residuals.sample.weights * residuals.values / np.sqrt(1 - residuals.leverage)
        return Sandwich(self, values, residuals.sample.person)

    def evidence(self, terms: sparse.csr_array, *, beside: sparse.csr_array | None = None) -> Evidence:
        """Tests each line of `terms`, with the same line of `beside` as one more control."""
        parts = []
        for batch in self._batches(terms.shape[0]):
            progress.advance(0)
            some = terms[batch]
            if beside is not None:
                some = self._apart_from(some, beside[batch])
            parts.append(self._evidence(some))
        return Evidence(*np.hstack(parts))

    def predicting(self, terms: sparse.csr_array) -> tuple[Floats, Floats]:
        """Returns a column for each term of its totals on the fit's columns, and of what best predicts it."""
        totals = (terms @ self.columns).toarray().T
        return totals, self.residuals.equations.solve(totals)

    def _evidence(self, terms: sparse.csr_array) -> Floats:
        totals, predicted = self.predicting(terms)
        information = terms.power(2) @ self.weights - np.sum(totals * predicted, axis=0)
        least = sum(share * sandwich.variance(terms, predicted) for share, sandwich in self._if_alike)
        least = np.maximum(least, 0)
        variance = np.maximum(least, self.as_shown.variance(terms, predicted))
        figures = np.array([terms @ self.scores, information, np.sqrt(variance), np.sqrt(least)])
        enough = information >= MIN_INFORMATION * self.weights.sum() / len(self.cell)
        return np.where(enough, figures, np.nan)

    def _apart_from(self, terms: sparse.csr_array, others: sparse.csr_array) -> sparse.csr_array:
        """Takes from each term as much of the other as predicts it, beside the controls."""
        totals, predicted = self.predicting(others)
        whole = others.power(2) @ self.weights
        own = whole - np.sum(totals * predicted, axis=0)
        totals_of_terms = (terms @ self.columns).toarray().T
        shared = terms.multiply(others) @ self.weights - np.sum(totals_of_terms * predicted, axis=0)
        slopes = np.where(own > COLLINEAR * whole, divide(shared, own), 0)
        return sparse.csr_array(terms - sparse.diags_array(slopes) @ others)

    @cached_property
    def _if_alike(self) -> list[tuple[float, Sandwich]]:
        """Rows that are apart and people whose rows all move together, with their shares of the variance."""
        sample = self.residuals.sample
        values = sample.weights * self.residuals.deviations
        correlation = self.residuals.correlation
        parts = [(1 - correlation, Sandwich(self, values, None))]
        if correlation:
            parts.append((correlation, Sandwich(self, values, sample.person)))
        return parts

    def _batches(self, terms: int) -> Iterator[slice]:
        step = max(NUMBERS_AT_A_TIME // self.columns.shape[1], 1)
        for start in range(0, terms, step):
            yield slice(start, start + step)
