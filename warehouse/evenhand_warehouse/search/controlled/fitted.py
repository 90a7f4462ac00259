"""The fit of the controls that a search starts from, and whom it leaves out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.controls.sample import sample_of
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.sums import Summand
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.search.controlled.residuals import Residuals
from evenhand_warehouse.search.controlled.terms import Totals
from evenhand_warehouse.statistics.tally import Tally

EXACT_FIT = 1 - 1e-9


@dataclass(frozen=True)
class Fitted:
    """The controls, fitted to everyone who has them.

    Attributes:
        cells: Those of the search. Their totals are of the rows that the fit rests on, and their sizes of all.
        totals: The fit's own.
    """

    cells: Cells
    totals: Totals

    @classmethod
    def of(cls, outcomes: Outcomes, cells: Cells, measure: Measure) -> Self:
        # Everyone is one group here, since a search takes in those with a missing value too.
        sample = sample_of(outcomes, cells.margin(), measure)
        cell = cells.locate(outcomes.select(key_columns(cells.partitions)))[sample.position]
        fit = Residuals.of_a_rate if measure.form is Form.RATE else Residuals.of_an_amount

        weights, amounts = sample.weights, sample.amounts
        rows = Tally(np.ones(sample.rows), weights * amounts, weights * amounts**2, weights, weights**2)
        tallies = {Summand.of(measure, cells.weight): rows.added_up(cell, len(cells.sizes))}
        return cls(replace(cells, tallies=tallies), Totals(fit(sample), cell, len(cells.sizes)))

    @property
    def leaves_something(self) -> bool:
        """Whether outcomes differ at all among those who have the same controls."""
        return self.totals.residuals.r_squared < EXACT_FIT
