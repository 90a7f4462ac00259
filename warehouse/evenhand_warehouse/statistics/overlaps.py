"""How the totals of cells move together, where one person can have rows in several of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from evenhand_warehouse.statistics.covariances import Matrix
from evenhand_warehouse.statistics.effective_sizes import PersonTotals
from evenhand_warehouse.statistics.tally import Floats, Integers, divide


@dataclass(frozen=True)
class Overlaps:
    """The sandwich covariance of the cells' totals.

    Attributes:
        variances: Of each cell's total.
        covariances: Cells × cells, with nothing on the diagonal.
    """

    variances: Floats
    covariances: Matrix

    @classmethod
    def of(cls, totals: PersonTotals) -> Self:
        cells = len(totals.of_cells.count)
        is_shared = np.bincount(totals.person)[totals.person] > 1
        pulls = sparse.csr_array(
            (totals.residuals[is_shared], (totals.person[is_shared], totals.cell[is_shared])),
            shape=(totals.person.max(initial=0) + 1, cells),
        )
        products = pulls.T @ pulls
        covariances = sparse.csr_array(products - sparse.diags_array(products.diagonal()))
        return cls(totals.shares.add(totals.residuals**2), covariances)

    def of_gaps(self, cells: Integers, others: Integers) -> Floats:
        """Returns the factor for the variance of each gap. The two arrays of rows are broadcast together."""
        cells, others = np.broadcast_arrays(cells, others)
        if not cells.size or not self.covariances.nnz:
            return np.ones(cells.shape)
        covariance = np.asarray(self.covariances[cells.flatten(), others.flatten()]).reshape(cells.shape)
        return widening_of_a_gap(covariance, self.variances[cells], self.variances[others])

    def of_the_rest(self) -> Floats:
        """Returns how many times more the total of all the other cells varies than if they shared nobody."""
        return np.fmax(divide(self._variance_of_the_rest(), self.variances.sum() - self.variances), 1)

    def of_gaps_from_the_rest(self) -> Floats:
        """Returns the factor for the variance of each cell's gap from all the others."""
        return widening_of_a_gap(self.covariances.sum(axis=0), self.variances, self._variance_of_the_rest())

    def _variance_of_the_rest(self) -> Floats:
        with_the_rest = self.covariances.sum(axis=0)
        of_all = self.variances.sum() + with_the_rest.sum()
        return np.asarray(np.maximum(of_all - self.variances - 2 * with_the_rest, 0))


def widening_of_a_gap(covariance: Floats, variance: Floats, other_variance: Floats) -> Floats:
    """Returns at most how many times more a gap varies than if its two sides shared nobody.

    It is above 1 where a yes on one side goes with a no on the other, as when one offer ends a search. People
    who fare alike on both sides make a gap surer, but no credit is taken for that.
    """
    correlation = np.nan_to_num(divide(covariance, np.sqrt(variance * other_variance)))
    return np.asarray(1 + np.clip(-correlation, 0, 1))
