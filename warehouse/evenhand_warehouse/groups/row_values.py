"""Each row's value with its cell, for the figures that a cell's totals cannot give."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.effective_sizes import PersonTotals
from evenhand_warehouse.statistics.quantiles import Distribution
from evenhand_warehouse.statistics.tally import Floats, Integers, Tally


@dataclass(frozen=True)
class RowValues:
    """The rows that count toward a measure.

    Attributes:
        cells: How many cells there are, of which some may have no such row.
        person: The number of each row's person, or None if each row is one.
    """

    cells: int
    cell: Integers
    value: Floats
    weight: Floats
    person: Integers | None

    @classmethod
    def of(cls, cells: Cells, measure: Measure) -> Self:
        rows = cells.rows
        assert rows is not None
        columns = [key_columns(cells.partitions), f"({measure.value})::DOUBLE AS its_value"]
        counts = "its_value IS NOT NULL"
        if cells.weight:
            columns.append(f"({cells.weight})::DOUBLE AS its_weight")
            counts += " AND its_weight > 0"
        if rows.unit:
            columns.append(f"{rows.unit} AS its_person")
        table = rows.select(", ".join(columns), f"WHERE {counts}")
        return cls(
            cells=len(cells.sizes),
            cell=cells.locate(table),
            value=np.asarray(table["its_value"], float),
            weight=np.asarray(table["its_weight"], float) if cells.weight else np.ones(table.num_rows),
            person=np.asarray(table["its_person"], np.int64) if rows.unit else None,
        )

    def rising(self) -> Self:
        """Returns the rows from the least value to the greatest."""
        order = np.argsort(self.value)
        person = None if self.person is None else self.person[order]
        return type(self)(self.cells, self.cell[order], self.value[order], self.weight[order], person)

    def distributions(self) -> list[Distribution]:
        """Returns each cell's, from rows that are `rising`."""
        # numpy sorts small integers in one pass.
        order = np.argsort(self.cell.astype(np.min_scalar_type(self.cells)), kind="stable")
        ends = np.cumsum(np.bincount(self.cell, minlength=self.cells))
        return [
            Distribution.of_sorted(self.value[rows], self.weight[rows]) for rows in np.split(order, ends[:-1])
        ]

    def tally(self, values: Floats) -> Tally:
        """Returns each cell's totals of any number that its rows have."""
        weight = self.weight
        terms = (np.ones(len(values)), weight * values, weight * values**2, weight, weight**2)
        return Tally(*(np.bincount(self.cell, term, self.cells).astype(float) for term in terms))

    def person_totals(self, values: Floats, *, is_a_rate: bool) -> PersonTotals:
        """Returns the same for each person in each cell."""
        terms = [self.weight * values, self.weight, self.weight**2]
        person = np.arange(len(values))
        cell = self.cell
        if self.person is not None:
            keys, entry = np.unique(self.person * self.cells + self.cell, return_inverse=True)
            person, cell = np.divmod(keys, self.cells)
            terms = [np.bincount(entry, term).astype(float) for term in terms]
        total, weight, weight_squares = terms
        return PersonTotals(
            person=person,
            cell=cell,
            total=total,
            weight=weight,
            weight_squares=weight_squares,
            of_cells=self.tally(values),
            is_a_rate=is_a_rate,
        )
