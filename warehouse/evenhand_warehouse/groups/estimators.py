"""Chooses how a measure is estimated and tested, by its form and by whether rows are independent."""

import math

import numpy as np

from evenhand_warehouse.groups import linearised, people
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.clustered import Clustered
from evenhand_warehouse.groups.medians import medians_of
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.estimator import Estimator, Means, Rates
from evenhand_warehouse.statistics.recurring import Recurring, widened
from evenhand_warehouse.statistics.tally import Floats, Tally


def estimator_of(cells: Cells, measure: Measure) -> Estimator:
    """Returns the estimator of a rate, a mean or a median, or of the rate that a ratio is made of."""
    if measure.form is Form.MEDIAN:
        return medians_of(cells, measure)
    if linearised.applies(cells) and measure.value:
        return of_independent_rows(measure, linearised.tally(cells, measure))
    if not cells.clustered or not measure.value:
        return of_independent_rows(measure, cells[measure])
    if not cells.people_recur:
        return Clustered.of(cells, measure)
    counted = people.by_people(cells, measure)
    tally = people.effective_tally(cells, measure, counted.sizes)
    return Recurring(tally, of_independent_rows(measure, tally), counted.overlaps)


def tallies_of_parts(cells: Cells, derived: Measure) -> list[Tally]:
    """Returns those that a derived measure's formula takes, which it may treat as independent."""
    if not cells.people_recur or not all(part.value for part in derived.parts):
        return [cells[part] for part in derived.parts]
    factor = people.widening_of(cells, derived)
    return [widened(estimator_of(cells, part).tally, factor) for part in derived.parts]


def members_who_count(cells: Cells, measure: Measure) -> Floats:
    """Returns how many of each group count toward a measure. In pools, all who might are counted."""
    if cells.people_recur and measure.value:
        return people.by_people(cells, measure).people
    return np.minimum(cells.counts(measure), cells.members)


def of_independent_rows(measure: Measure, tally: Tally) -> Rates | Means:
    """Returns the estimator for totals of rows that are known to be independent."""
    measure.refuse_a_median("used here")
    if measure.expected and measure.value:
        raise TypeError(f"{measure.name} has an expected value, so its outcomes need a unit or a pool")
    if measure.form in (Form.RATE, Form.RATIO):
        return Rates(tally)
    if measure.unit:
        return Means(tally, bounds=(0, 1))
    if measure.never_negative:
        return Means(tally, bounds=(0, math.inf))
    return Means(tally)
