"""A search of people who recur. Copies of a person's rows must prove no more than the person does."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evenhand_warehouse.groups import people
from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.groups.estimators import of_independent_rows
from evenhand_warehouse.search.dependent.searched import Dependent
from evenhand_warehouse.search.dependent.totals import numbered, sums
from evenhand_warehouse.statistics.effective_sizes import PersonTotals
from evenhand_warehouse.statistics.intervals import Interval
from evenhand_warehouse.statistics.tally import Integers


@dataclass(frozen=True)
class OfPeople(Dependent):
    """Its intervals are those of the group table, which go by each group's effective size."""

    def _limits_of(self, subset: tuple[int, ...], groups: Integers) -> Interval:
        _, group_of_cell = distinct_rows(self.space.cells.codes[:, list(subset)])
        wanted = group_of_cell[self.space.example[groups]]
        margin = self.space.cells.margin(*subset)
        width = len(margin.sizes)

        # The other groups of the set get no entries, since they would be most of the work.
        by_cell = self._by_person
        kept = np.flatnonzero(np.isin(group_of_cell, wanted)[by_cell.cell])
        keys, entry = numbered(by_cell.person[kept] * width + group_of_cell[by_cell.cell[kept]])
        by_group = replace(
            by_cell,
            person=keys // width,
            cell=keys % width,
            total=sums(entry, by_cell.total[kept]),
            weight=sums(entry, by_cell.weight[kept]),
            weight_squares=sums(entry, by_cell.weight_squares[kept]),
            of_cells=margin[self.measure],
        )
        tally = people.effective_tally(margin, self.measure, by_group.effective_sizes())
        _, low, high = of_independent_rows(self.measure, tally[wanted]).estimate()
        return Interval(low, high)

    @cached_property
    def _by_person(self) -> PersonTotals:
        [totals] = people.person_totals(self.space.cells, [self.measure]).values()
        return totals
