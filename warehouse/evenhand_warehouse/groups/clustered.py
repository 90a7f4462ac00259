"""The estimator for rows that are not independent, since people recur or compete inside pools.

It has up to four accounts of chance, and an interval is the outer of them all. Shuffles of rows and of units
hold when groups are treated alike, however few people make most of the total. The spread that pools and
units themselves show holds when groups differ, as in how often their members recur.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
from scipy import sparse

from evenhand_warehouse.groups.cells import Cells, distinct_rows
from evenhand_warehouse.groups.clusters import Clusters, clusters_of, units_to_shuffle
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.passes import side_by_side
from evenhand_warehouse.groups.sums import Summand
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics import shuffles
from evenhand_warehouse.statistics.covariances import (
    Entries,
    Influence,
    Matrix,
    Spread,
    inflation_across_cells,
    under_shuffles,
)
from evenhand_warehouse.statistics.dependent_pairs import DependentValues
from evenhand_warehouse.statistics.estimator import Estimator, pooled_deviation
from evenhand_warehouse.statistics.intervals import Estimate, wilson
from evenhand_warehouse.statistics.pairs import Pair
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally, divide


@dataclass(frozen=True)
class Design:
    """What may change places with what, for one measure of some cells.

    Attributes:
        held: The positions of the attributes that are held alike.
    """

    cells: Cells
    measure: Measure
    held: Sequence[int] = ()

    @property
    def rows(self) -> Observations:
        assert self.cells.clustered is not None
        return self.cells.clustered

    @property
    def summand(self) -> Summand:
        return Summand.of(self.measure, self.cells.weight)

    @property
    def has_fixed_totals(self) -> bool:
        """Whether each pool gets just what is expected of it, and only shares that out."""
        return bool(self.measure.expected) and self.rows.has_whole_pools

    @property
    def inside_pools(self) -> bool:
        """Whether rows change places inside their pools, which they cannot if strata divide those."""
        return self.has_fixed_totals and set(self.held) <= set(self._of_pools)

    @property
    def block_of_cell(self) -> Integers:
        """Cells have one block if they agree on what is held alike, and on what describes a whole pool."""
        positions = set(self.held)
        if self.has_fixed_totals:
            positions |= set(self._of_pools)
        _, blocks = distinct_rows(self.cells.codes[:, sorted(positions)])
        return blocks

    def values(self, clusters: Clusters, weights: Matrix) -> DependentValues:
        """Returns the value and the spread of each side, given the weights of its cells' totals."""
        tally = self.cells[self.measure]
        has_rows = weights.sum(axis=0) > 0
        ceiling = np.full(len(has_rows), np.nan)
        if self.measure.bounded:
            ceiling = weights.T @ (tally.count if self.measure.expected else tally.weight)

        pools = clusters.pools
        blocks = self.block_of_cell[pools.cell]
        shuffled_in = pools.cluster if self.inside_pools else blocks
        spreads = [under_shuffles(pools, weights, block=shuffled_in, fixed_totals=self.has_fixed_totals)]
        if self.rows.pool:
            # A finding may be of these pools alone, so there being few of them does not count against it.
            spreads.append(Influence.of(pools, weights, block=blocks).spread(few_are_allowed_for=False))
        if clusters.units:
            spreads += self._spreads_of_units(clusters.units, weights)
        return DependentValues(np.where(has_rows, weights.T @ tally.total, np.nan), ceiling, spreads)

    def shares_of_blocks(self) -> Floats:
        """Returns each cell's share of what is expected of its block."""
        expected = self.cells[self.measure].weight
        blocks = self.block_of_cell
        return np.nan_to_num(divide(expected, np.bincount(blocks, expected)[blocks]))

    def _spreads_of_units(self, units: Entries, weights: Matrix) -> list[Spread]:
        blocks = self.block_of_cell[units.cell]
        shuffled = under_shuffles(units, weights, block=blocks, fixed_totals=self.has_fixed_totals)
        own = Influence.of(units, weights, block=blocks).spread(few_are_allowed_for=True)
        if self.held:
            free = [position for position in range(len(self.cells.partitions)) if position not in self.held]
            _, groups = distinct_rows(self.cells.codes[:, free])
            shuffled = shuffled.times(inflation_across_cells(units, block=blocks, group_of_cell=groups))
        elif self.has_fixed_totals:
            own = replace(own, alone=self._against_its_block(own.apart))
        return [shuffled, own]

    def _against_its_block(self, variances: Floats) -> Floats:
        """Returns the variance of each cell's value, which gains only what the rest of its block loses."""
        expected = self.cells[self.measure].weight
        blocks = self.block_of_cell
        share = self.shares_of_blocks()
        of_totals = variances * expected**2
        of_the_rest = np.maximum(np.bincount(blocks, of_totals)[blocks] - of_totals, 0)
        return np.nan_to_num(divide((1 - share) ** 2 * of_totals + share**2 * of_the_rest, expected**2))

    @property
    def _of_pools(self) -> list[int]:
        return [position for position, name in enumerate(self.cells.attributes) if name in self.rows.of_pools]


@dataclass(frozen=True)
class Clustered(Estimator):
    """One measure of groups whose rows hang together."""

    design: Design
    tally: Tally
    values: DependentValues
    _mixing: Floats

    @classmethod
    def of(cls, cells: Cells, measure: Measure) -> Self:
        """Returns the estimator. Those of all the cells' measures are worked out together, and remembered."""
        design = Design(cells, measure)
        tested = {
            Summand.of(each, cells.weight): each for each in cells.measures if each.testable and each.value
        }
        tested.setdefault(design.summand, measure)

        def work_out() -> dict[Summand, tuple[DependentValues, Floats]]:
            clusters = clusters_of(cells, list(tested))
            works = [
                partial(_by_cell, Design(cells, each), clusters[summand]) for summand, each in tested.items()
            ]
            return dict(zip(tested, side_by_side(works), strict=True))

        key = ("clustered", design.rows.identity, cells.partitions, tuple(tested))
        values, mixing = design.rows.run.remember(key, work_out)[design.summand]
        return cls(design, cells[measure], values, mixing)

    @property
    def mixing(self) -> Floats:
        return self._mixing

    @property
    def can_be_compared(self) -> Flags:
        has_a_value = self.tally.weight > 0
        if self.design.has_fixed_totals:  # or its pools would give it the same, however it was treated
            return has_a_value & (self.values.spreads[0].alone > 0)
        return has_a_value

    def estimate(self) -> Estimate:
        value, low, high = self.values.estimate()
        if self.design.has_fixed_totals:
            return Estimate(value, low, high)
        # That nothing varies does not show that nothing could. At worst, each member is one yes or no.
        members = self.design.cells.members
        yeses = members * divide(value, self.values.ceiling)
        _, least, most = np.array(wilson(Tally.unweighted(members, yeses, yeses))) * self.values.ceiling
        nothing_varies = low == high
        return Estimate(value, np.where(nothing_varies, least, low), np.where(nothing_varies, most, high))

    def limits(self, groups: Integers, tail: float) -> Estimate:
        return self.values.limits(groups, tail)

    def pair(self, groups: Integers, others: Integers) -> Pair:
        return self.values.pair(groups, others)

    def p_values(self, reference: int | None) -> Floats:
        """Returns the permutation test. Where there are pools it is against them, whatever the reference."""
        design = self.design
        groups = np.arange(len(self.tally.count))
        if reference is not None and not design.rows.pool:
            pair = self.pair(groups, np.full(len(groups), reference))
            return np.where(groups == reference, np.nan, pair.level_at_parity(pair.test()))

        def shuffle() -> Floats:
            units = units_to_shuffle(
                design.cells,
                design.summand,
                block_of_cell=design.block_of_cell,
                inside_pools=design.inside_pools,
            )
            return shuffles.p_values(units, len(groups))[design.cells.precedence]

        key = ("shuffled", design.rows.identity, design.cells.partitions, design.summand)
        can_differ = self.can_be_compared & (len(groups) > 1)
        return np.where(can_differ, design.rows.run.remember(key, shuffle), np.nan)

    def p_of_change(self, group: int, earlier: Self, earlier_group: int) -> float:
        pair = self.values.beside_another_sample(group, earlier.values, earlier_group)
        if not pair.variance.any():
            return np.nan
        return float(pair.level_at_parity(pair.test())[0])

    def deviation(self, group: int, other: int) -> float:
        if not self.design.measure.expected:
            return super().deviation(group, other)
        of_rows = Tally.unweighted(self.tally.count, self.tally.total, self.tally.squares)
        both = self.tally[[group, other]].pooled()
        return pooled_deviation(of_rows[group], of_rows[other]) * float(both.count / both.weight)


def one_side_for_each_cell(tally: Tally) -> Matrix:
    """Returns the weights that turn each cell's total into its value."""
    return sparse.csr_array(sparse.diags_array(np.nan_to_num(divide(1, tally.weight))))


def _by_cell(design: Design, clusters: Clusters) -> tuple[DependentValues, Floats]:
    tally = design.cells[design.measure]
    mixing = np.full(len(tally.count), np.nan)
    if design.has_fixed_totals or design.measure.among:
        pools = clusters.pools
        share_of_pool = divide(pools.expected, np.bincount(pools.cluster, pools.expected)[pools.cluster])
        among_others = np.bincount(pools.cell, pools.expected * np.nan_to_num(1 - share_of_pool), len(mixing))
        mixing = divide(among_others, tally.weight * (1 - design.shares_of_blocks()))
    return design.values(clusters, one_side_for_each_cell(tally)), mixing
