"""Comparisons inside strata, where rows are not independent."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from evenhand_warehouse.groups.clustered import Design
from evenhand_warehouse.groups.clusters import Clusters
from evenhand_warehouse.statistics.covariances import Matrix
from evenhand_warehouse.statistics.dependent_pairs import TwoDependent
from evenhand_warehouse.statistics.homogeneity import Agreement
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Floats, Integers, divide

MIN_ROWS_TO_AGREE = 20  # on each side of a stratum, for its own gap to be tested against the others'
MAX_STRATA_TO_AGREE = 2_000
MAX_RELATIVE_ERROR = 0.5  # a stratum's gap that is less precise is far from normal


@dataclass(frozen=True)
class ClusteredStrata:
    """Groups in their strata.

    Attributes:
        design: That of the cells, of which there is one for each stratum of each group.
        clusters: Their totals.
        group: The row in the table of each cell.
        stratum: The number of each cell's stratum.
        reference: The row that groups are compared with, or None for the rest of their stratum.
    """

    design: Design
    clusters: Clusters
    group: Integers
    stratum: Integers
    reference: int | None

    def averaged(self, strata: Strata, groups: Integers) -> TwoDependent:
        """Returns each comparison's two sides, averaged with Mantel and Haenszel's weights.

        Args:
            strata: The entries of the comparisons.
            groups: The row in the table of the group that each comparison is of.
        """
        return self._pair(strata, weight=strata.shares, side=strata.comparison, group_of_side=groups)

    def agreement(self, strata: Strata, groups: Integers) -> Agreement:
        """Returns Cochran's test that the gap is the same in all the strata that are large enough."""
        smaller_side = np.minimum(strata.own.count, strata.other.count)
        largest = np.argsort(-smaller_side, kind="stable")[:MAX_STRATA_TO_AGREE]
        tested = largest[smaller_side[largest] >= MIN_ROWS_TO_AGREE]
        gaps = np.zeros(len(smaller_side))
        precision = np.zeros(len(smaller_side))
        if len(tested):
            gaps[tested], precision[tested] = self._gaps(strata, tested, groups)

        common = np.nan_to_num(divide(strata.add(precision * gaps), strata.add(precision)))
        departure = (gaps - common[strata.comparison]) * np.sqrt(precision)
        freedom = strata.add(precision > 0) - 1
        p_value = special.chdtrc(np.where(freedom > 0, freedom, np.nan), strata.add(departure**2))
        return Agreement(p_value, departure)

    def _gaps(self, strata: Strata, tested: Integers, groups: Integers) -> tuple[Floats, Floats]:
        """Returns some entries' gaps, and 1 over their variances. Those of bounded values are relative."""
        side = np.zeros(len(strata.comparison), np.int64)
        side[tested] = np.arange(len(tested))
        weight = np.zeros(len(side))
        weight[tested] = 1
        pair = self._pair(strata, weight=weight, side=side, group_of_side=groups[strata.comparison[tested]])
        if not self.design.measure.bounded:
            return pair.gap, np.nan_to_num(divide(1, pair.variance))
        level = np.mean(pair.values, axis=0)
        precision = np.nan_to_num(divide(level**2, pair.variance))
        precision[precision < MAX_RELATIVE_ERROR**-2] = 0
        return np.nan_to_num(divide(pair.gap, level)), precision

    def _pair(
        self, strata: Strata, *, weight: Floats, side: Integers, group_of_side: Integers
    ) -> TwoDependent:
        """Returns pairs of sides, to one of which each entry of the strata adds its values with a weight."""
        sides = len(group_of_side)
        own = self._in_their_strata(strata, weight / strata.own.weight, side=side, sides=sides)
        own.data *= self.group[own.row] == group_of_side[own.col]
        other = self._in_their_strata(strata, weight / strata.other.weight, side=side, sides=sides)
        if self.reference is None:
            other.data *= self.group[other.row] != group_of_side[other.col]
        else:
            other.data *= self.group[other.row] == self.reference
        weights = sparse.hstack([own, other], format="csr")
        weights.eliminate_zeros()
        return self.design.values(self.clusters, weights).pair(np.arange(sides), sides + np.arange(sides))

    def _in_their_strata(self, strata: Strata, weight: Floats, *, side: Integers, sides: int) -> Matrix:
        """Returns cells × sides, which gives each entry's weight to every cell of its stratum."""
        cells = len(self.stratum)
        of_cells = sparse.csr_array((np.ones(cells), (np.arange(cells), self.stratum)))
        of_strata = sparse.csr_array((weight, (strata.stratum, side)), shape=(of_cells.shape[1], sides))
        return (of_cells @ of_strata).tocoo()
