"""Each group in each stratum, beside the reference there. There may be 100,000, so all is done in arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from evenhand_warehouse.groups.adverse_impact import favourable_count
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.private_strata import may_be_shown
from evenhand_warehouse.groups.reference import written
from evenhand_warehouse.groups.table import COMPARED_WITH, GroupTable, flatten
from evenhand_warehouse.groups.within import Stratified
from evenhand_warehouse.measures import adverse_impact as declared
from evenhand_warehouse.measures.common import IMPACT_RATIO
from evenhand_warehouse.measures.comparison import DIFFERENCE
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics import hypergeometric, two_by_two
from evenhand_warehouse.statistics.significance import holm
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally, divide

FISHER_P_ADJUSTED = "fisher_p_adjusted"
COUNTS = ("size", "selected", "reference_size", "reference_selected")


@dataclass(frozen=True)
class EachStratum:
    """A row for each group in each stratum where it has members. Its arrays follow `stratified.cells`.

    A table of decisions has the adverse-impact tests in each row. Any other has the measure that it tests.
    """

    table: GroupTable
    stratified: Stratified

    @classmethod
    def of(cls, table: GroupTable) -> Self | None:
        """Returns the strata of a table, or None if its question has none."""
        if table.stratified is None:
            return None
        return cls(table, table.stratified)

    @property
    def measure(self) -> Measure:
        return (self.table.adverse_impact or self.table.compared).measure

    @cached_property
    def own(self) -> Tally:
        if self.table.adverse_impact:
            return self.stratified.tally(self.measure)
        return self.stratified.cells[self.measure]

    @cached_property
    def other(self) -> Tally:
        """The reference's totals in each cell's stratum."""
        return self.own.map(self.of_the_reference)

    @cached_property
    def is_compared(self) -> Flags:
        """The cells of the groups that the table compares, in strata that the reference is in too."""
        of_such_a_group = np.isin(self.stratified.group, self.table.compared.groups)
        return of_such_a_group & (self.own.weight > 0) & (self.other.weight > 0)

    @cached_property
    def is_informative(self) -> Flags:
        """Those of them in which not everybody had the same decision."""
        return self.is_compared & two_by_two.is_informative(self.own, self.other)

    @cached_property
    def figures(self) -> dict[str, Floats]:
        """Each field of a row by its name. NaN is undefined."""
        if self.table.adverse_impact:
            return self._counts() | self._tests()
        sizes = self.stratified.cells.sizes
        return {
            "size": sizes,
            self.measure.name: self.own.mean,
            "reference_size": self.of_the_reference(sizes),
            f"reference_{self.measure.name}": self.other.mean,
            DIFFERENCE: np.where(self.is_compared, self.own.lead_over(self.other), np.nan),
        }

    @cached_property
    def worst_first(self) -> Integers:
        """The cells by their shortfall, or else their gap, and then those that are not compared.

        For a report, it has only those that are compared and give nobody away.
        """
        if self.table.adverse_impact:
            # A stratum that could show no gap comes after those in which a group did better.
            harm = np.where(self.is_informative, self.figures[declared.SHORTFALL.name], -np.inf)
        else:
            harm = -self.measure.merit(1) * self.figures[DIFFERENCE]
        order = np.argsort(np.where(self.is_compared, -harm, np.nan), kind="stable")  # NaN sorts last
        if self.stratified.private_under <= 1:
            return order
        shown = may_be_shown(self.stratified, self.is_compared, reference=self.table.compared.reference)
        return order[shown[order]]

    def of_the_reference(self, figures: Floats) -> Floats:
        """Returns for each cell the reference's figure in its stratum, or 0 if it has no members there."""
        stratum = self.stratified.stratum
        is_the_reference = self.stratified.group == self.table.compared.reference
        return np.bincount(stratum, np.where(is_the_reference, figures, 0)).astype(float)[stratum]

    def names(self, cell: int) -> tuple[Group, Group]:
        """Returns a cell's group and its stratum."""
        width = len(self.table.cells.attributes)
        values = self.stratified.cells.group(cell).values
        group = Group(self.table.cells.attributes, values[:width])
        return group, Group(self.stratified.attributes, values[width:])

    def to_arrow(self) -> pa.Table:
        """Returns the rows, worst first: the group's attributes, the stratum's, and the figures."""
        order = self.worst_first
        cells = self.stratified.cells
        values = {}
        for partition, codes in zip(cells.partitions, cells.codes[order].T, strict=True):
            labels = pa.array([level.label for level in partition.levels], pa.string())
            values[partition.attribute.name] = labels.take(codes)

        fields = {}
        for name, figures in self.figures.items():
            fields[name] = pa.array(figures[order], from_pandas=True)  # which makes NaN null
            if name in COUNTS:
                fields[name] = fields[name].cast(pa.int64())
        reference = self.table.compared.reference
        written_out = None if reference is None else written(self.table.cells.group(reference))
        only_value = pa.array(np.zeros(len(order), np.int8), mask=~self.is_compared[order])
        fields[COMPARED_WITH] = pa.array([written_out], pa.string()).take(only_value)
        return pa.table(flatten(values, fields))

    def _counts(self) -> dict[str, Floats]:
        """Returns each side's size, its yeses and their rate. As in a group's row, a yes may be a harm."""
        cells = self.stratified.cells
        selected = cells[favourable_count(self.measure)].total
        rate = self.own.mean
        other_rate = self.other.mean
        if self.table.outcomes.adverse:
            selected = cells.sizes - selected
            rate = self.own.complement().mean
            other_rate = self.other.complement().mean
        return {
            "size": cells.sizes,
            "selected": selected,
            "selection_rate": rate,
            "reference_size": self.of_the_reference(cells.sizes),
            "reference_selected": self.of_the_reference(selected),
            "reference_selection_rate": other_rate,
        }

    def _tests(self) -> dict[str, Floats]:
        own = self.own
        other = self.other
        tested = self.is_informative
        fisher_p = np.where(self.is_compared, 1.0, np.nan)
        fisher_p[tested] = hypergeometric.fisher(own[tested], other[tested])
        adjusted = fisher_p.copy()
        adjusted[tested] = np.minimum(holm(fisher_p[tested]) * self.table.cells.looks, 1)
        return {
            IMPACT_RATIO.name: np.where(self.is_compared, divide(own.mean, other.mean), np.nan),
            declared.SHORTFALL.name: np.where(self.is_compared, two_by_two.shortfall(own, other), np.nan),
            declared.Z.name: np.where(self.is_compared, two_by_two.pooled_z(own, other), np.nan),
            declared.FISHER_P.name: fisher_p,
            FISHER_P_ADJUSTED: adjusted,
        }
