"""The fit of the controls that a search starts from, and whom it leaves out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.controls.doubts import about_the_controls
from evenhand_warehouse.groups.controls.sample import Sample, sample_of
from evenhand_warehouse.groups.controls.terms import Control
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.sums import Summand
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.search.controlled.residuals import Residuals
from evenhand_warehouse.search.controlled.terms import Totals
from evenhand_warehouse.statistics.tally import Integers, Tally

EXACT_FIT = 1 - 1e-9


@dataclass(frozen=True)
class Fitted:
    """The controls, fitted to everyone who has them.

    Attributes:
        cells: Those of the search. Their totals are of the rows that are fitted, and their sizes of all.
        totals: The fit's own.
        doubts: Warnings of controls that may not do what was meant.
    """

    cells: Cells
    totals: Totals
    doubts: list[str]

    @classmethod
    def of(cls, outcomes: Outcomes, cells: Cells, measure: Measure) -> Self:
        # Everyone is one group here, since a search takes in those with a missing value too.
        sample = sample_of(outcomes, cells.margin(), measure)
        cell = cells.locate(outcomes.select(key_columns(cells.partitions)))[sample.position]
        doubts = about_the_controls(outcomes, sample)
        sample = _with_the_bins_of_numbers(sample, cells, cell)
        fit = Residuals.of_a_rate if measure.form is Form.RATE else Residuals.of_an_amount

        weights, amounts = sample.weights, sample.amounts
        rows = Tally(np.ones(sample.rows), weights * amounts, weights * amounts**2, weights, weights**2)
        tallies = {Summand.of(measure, cells.weight): rows.added_up(cell, len(cells.sizes))}
        return cls(replace(cells, tallies=tallies), Totals(fit(sample), cell, len(cells.sizes)), doubts)

    @property
    def leaves_something(self) -> bool:
        """Whether outcomes differ at all among those who have the same controls."""
        return self.totals.residuals.r_squared < EXACT_FIT


def _with_the_bins_of_numbers(sample: Sample, cells: Cells, cell: Integers) -> Sample:
    """Also holds constant the bins of any number that is both a control and searched.

    Otherwise, where a straight line in age misses what youth does, young women would seem to have a gap.
    """
    numbers = [control.attribute for control in sample.controls if control.partition is None]
    for position, partition in enumerate(cells.partitions):
        if partition.attribute in numbers:
            sample = replace(
                sample,
                controls=(*sample.controls, Control(partition.attribute, partition)),
                values=(*sample.values, cells.codes[cell, position]),
            )
    return sample
