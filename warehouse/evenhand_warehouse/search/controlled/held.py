"""Allows for a search's leading groups by holding them constant, beside the controls."""

from collections.abc import Callable

import numpy as np
from scipy import linalg, sparse

from evenhand_warehouse.search.controlled.membership import as_terms
from evenhand_warehouse.search.controlled.terms import Totals
from evenhand_warehouse.search.leaders import Examined
from evenhand_warehouse.statistics.tally import Floats, Integers

NOTHING_LEFT = 1e-7  # of a term's information


class HeldConstant:
    """The leaders so far, as further terms of the regression."""

    def __init__(self, totals: Totals, cells_of: Callable[[int], list[Integers]]) -> None:
        """Starts with none. `cells_of` gives a group's cells, and then those of any context that it is in."""
        self._totals = totals
        self._cells_of = cells_of
        self._sizes = np.bincount(totals.cell, minlength=totals.cells).astype(float)
        self._held: list[Integers] = []
        self._leaders: list[int] = []  # the places among those of the leaders themselves
        self._by_cell = sparse.csr_array((totals.cells, 0))
        self._predicted = np.zeros((totals.columns.shape[1], 0))
        self._information = np.zeros((0, 0))
        self._inverse = np.zeros((0, 0))
        self._scores = np.zeros(0)

    def examine(self, group: int, evidence: float) -> Examined:
        totals = self._totals
        cells = self._cells_of(group)
        terms = as_terms(cells, totals.cells)
        weighted = terms.copy()
        weighted.data = totals.weights[terms.indices]
        of_columns, predicted = totals.predicting(terms)
        scores = terms @ totals.scores
        own = (weighted @ terms.T).toarray() - of_columns.T @ predicted
        shared = (weighted @ self._by_cell).toarray() - of_columns.T @ self._predicted

        slopes = shared @ self._inverse
        least = NOTHING_LEFT * weighted.data.sum()
        before = _z(scores, own, least)
        after = _z(scores - slopes @ self._scores, own - slopes @ shared.T, least)

        def shared_members() -> Floats:
            return np.asarray(self._sizes[cells[0]] @ self._by_cell[cells[0]])[self._leaders]

        def lead() -> None:
            self._leaders.append(len(self._held))
            self._held += cells
            self._by_cell = sparse.csr_array(as_terms(self._held, totals.cells).T)
            self._predicted = np.hstack([self._predicted, predicted])
            self._scores = np.concatenate([self._scores, scores])
            self._information = np.block([[self._information, shared.T], [shared, own]])
            self._inverse = linalg.pinvh(self._information, atol=least)

        return Examined(evidence * after / before if before else evidence, shared_members, lead)


def _z(scores: Floats, information: Floats, least: float) -> float:
    """Returns the first term's score over the root of its information, beside the second if there is one."""
    score, own = scores[0], information[0, 0]
    if len(scores) > 1 and information[1, 1] > least:
        slope = information[0, 1] / information[1, 1]
        score -= slope * scores[1]
        own -= slope * information[0, 1]
    return float(score / np.sqrt(own)) if own > least else 0.0
