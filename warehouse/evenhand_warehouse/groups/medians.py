"""Finds each group's median. Medians do not add up, so every way of grouping takes a pass over the rows."""

import math
from dataclasses import replace

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.row_values import RowValues
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.effective_sizes import worth
from evenhand_warehouse.statistics.medians import Medians, Middle, Middles
from evenhand_warehouse.statistics.overlaps import Overlaps
from evenhand_warehouse.statistics.quantiles import Distribution
from evenhand_warehouse.statistics.recurring import widened
from evenhand_warehouse.statistics.tally import Floats, Tally

# For a group with less of the weight, everyone stands in for the rest, which can only make it seem closer.
MIN_SHARE_WITH_ITS_OWN_REST = 0.05


def medians_of(cells: Cells, measure: Measure) -> Medians:
    """Returns the estimator of a median, which is remembered."""
    rows = cells.rows
    assert rows is not None
    if not (rows.are_independent or rows.people_recur):
        raise EvenhandError(f"The {measure.words} has no interval where {rows.nouns} compete for places.")
    floor = 0 if measure.never_negative else -math.inf
    key = ("medians", rows.identity, cells.partitions, measure.value, cells.weight, floor)
    medians = rows.run.remember(key, lambda: medians_in(RowValues.of(cells, measure), floor=floor))
    return replace(medians, private=rows.question.private_under > 1)


def medians_in(rows: RowValues, *, floor: float = -math.inf) -> Medians:
    """Returns the estimator of the median of each cell of these rows. No value can be under `floor`."""
    rows = rows.rising()
    distributions = rows.distributions()
    medians = np.array([distribution.quantile(0.5) for distribution in distributions])
    tally = _moved_to(medians, rows.tally(rows.value))
    rest = tally.everyone_else()

    # A median is as sure as the share of values above it. With weights alone, that makes Kish's size right.
    overlaps = None
    if rows.person is not None:
        is_above = (np.sign(rows.value - medians[rows.cell]) + 1) / 2
        people = rows.person_totals(is_above, is_a_rate=True)
        tally = worth(tally, people.effective_sizes())
        overlaps = Overlaps.of(people)
        rest = widened(tally.everyone_else(), overlaps.of_the_rest())

    middles = []
    for distribution, size, count in zip(distributions, tally.effective, tally.count, strict=True):
        middles.append(Middle.of(distribution, size=size, rows=count))
    return Medians(
        tally=tally,
        middles=Middles.of(middles, floor=floor),
        of_the_rest=_of_the_rest(rows, rest, floor=floor),
        overlaps=overlaps,
    )


def _moved_to(medians: Floats, tally: Tally) -> Tally:
    """Returns totals with the same spread, whose means are the medians."""
    spread = np.nan_to_num(tally.squares - tally.total * tally.mean)
    total = np.nan_to_num(medians * tally.weight)
    return replace(tally, total=total, squares=spread + np.nan_to_num(total * medians))


def _of_the_rest(rows: RowValues, rest: Tally, *, floor: float) -> Middles:
    """Returns for each cell the median of all the others, given how many those are and are worth."""
    is_large = rest.weight <= (1 - MIN_SHARE_WITH_ITS_OWN_REST) * rows.weight.sum()
    middles = []
    for cell in np.flatnonzero(is_large):
        others = rows.cell != cell
        distribution = Distribution.of_sorted(rows.value[others], rows.weight[others])
        middles.append(Middle.of(distribution, size=rest.effective[cell], rows=rest.count[cell]))
    if not is_large.all():
        everyone = Distribution.of_sorted(rows.value, rows.weight)
        middles.append(Middle.of(everyone, size=rest.effective[~is_large].min(), rows=len(rows.value)))
    place = np.where(is_large, np.cumsum(is_large) - 1, len(middles) - 1)
    return Middles.of(middles, floor=floor)[place]
