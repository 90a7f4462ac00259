"""Chooses how a measure is estimated and tested, by its form and by whether rows are independent."""

import math

from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.clustered import Clustered
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.estimator import Estimator, Means, Rates
from evenhand_warehouse.statistics.tally import Tally


def estimator_of(cells: Cells, measure: Measure) -> Estimator:
    """Returns the estimator of a rate or a mean, or of the rate that a ratio is made of."""
    if cells.clustered and measure.value:
        return Clustered.of(cells, measure)
    return of_independent_rows(measure, cells[measure])


def of_independent_rows(measure: Measure, tally: Tally) -> Estimator:
    """Returns the estimator for totals of rows that are known to be independent."""
    if measure.expected and measure.value:
        raise TypeError(f"{measure.name} has an expected value, so its outcomes need a unit or a pool")
    if measure.form in (Form.RATE, Form.RATIO):
        return Rates(tally)
    if measure.unit:
        return Means(tally, bounds=(0, 1))
    if measure.never_negative:
        return Means(tally, bounds=(0, math.inf))
    return Means(tally)
