"""How each group's amounts are spread, in bins that all the groups share."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evenhand_dashboard.figures.ticks import round_step
from evenhand_warehouse.groups.row_values import RowValues
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

MAX_BINS = 60
MIN_BINS = 30
TAIL = 0.005  # the share of everyone that may lie beyond each end of the axis
FAR_OUT = 4  # so many times the spread of the middle half beyond it, an amount is an outlier
MANY_ZEROS = 0.05
ROOM_BEYOND_A_MEDIAN = 0.25


@dataclass(frozen=True)
class Histograms:
    """Its arrays have a row for each group, and its shares are of that group's weight.

    Attributes:
        edges: The ends of the bins, which are equally wide. A bin holds its lower edge.
        shares: A column for all that is under the first edge, one for each bin, and one for all the rest.
        zeros: If many amounts are exactly 0, their share. They are then in no bin.
        withheld: The groups of which nothing may be drawn.
    """

    edges: Floats
    shares: Floats
    zeros: Floats | None
    withheld: Flags

    @classmethod
    def of(cls, values: RowValues, is_large: Flags, *, fewest: int = 1) -> Self | None:
        """Counts the amounts, or returns None if there are none to draw.

        Args:
            values: The amounts.
            is_large: The groups whose middle must be on the axis, however unlike the others they are.
            fewest: No bar may stand for fewer people, or place so few on the axis.
        """
        weights = np.bincount(values.cell, values.weight, values.cells)
        zeros = None
        is_zero = values.value == 0
        if MANY_ZEROS * len(is_zero) <= is_zero.sum() < len(is_zero):
            zeros = divide(np.bincount(values.cell[is_zero], values.weight[is_zero], values.cells), weights)
        too_few = _people(values) < fewest
        if zeros is not None:
            values = _only(values, ~is_zero)
        withheld = (too_few & (weights > 0)) | _has_a_few(values, fewest)
        values = _only(values, ~withheld[values.cell])
        if not len(values.value):
            return None
        if fewest > 1:
            values = _blurred(values, fewest)

        edges = _edges(values, is_large)
        columns = len(edges) + 1
        place = values.cell * columns + np.searchsorted(edges, values.value, side="right")
        counted = np.bincount(place, values.weight, values.cells * columns).reshape(values.cells, columns)
        return cls(edges, np.nan_to_num(divide(counted, weights[:, None])), zeros, withheld)


def _only(values: RowValues, rows: Flags | Integers) -> RowValues:
    person = None if values.person is None else values.person[rows]
    return RowValues(values.cells, values.cell[rows], values.value[rows], values.weight[rows], person)


def _people(values: RowValues) -> Integers:
    if values.person is None:
        return np.bincount(values.cell, minlength=values.cells)
    return np.bincount(
        np.unique(values.person * values.cells + values.cell) % values.cells, None, values.cells
    )


def _has_a_few(values: RowValues, fewest: int) -> Flags:
    people = _people(values)
    return np.asarray((people > 0) & (people < fewest))


def _blurred(values: RowValues, fewest: int) -> RowValues:
    """Gives each run of neighbours in a group their mean, which is known as microaggregation.

    A run has enough rows to be of `fewest` people. The highest takes in those that are left over.
    """
    values = _only(values, np.lexsort((values.value, values.cell)))
    rows_of_one = np.ones(values.cells, np.int64)
    if values.person is not None:
        keys, rows = np.unique(values.person * values.cells + values.cell, return_counts=True)
        np.maximum.at(rows_of_one, keys % values.cells, rows)
    run_length = (fewest * rows_of_one)[values.cell]
    sizes = np.bincount(values.cell, minlength=values.cells)
    first = (np.cumsum(sizes) - sizes)[values.cell]
    last_run = np.maximum(sizes[values.cell] // run_length - 1, 0)
    run = first + np.minimum((np.arange(len(first)) - first) // run_length, last_run)
    return replace(values, value=np.bincount(run, values.value)[run] / np.bincount(run)[run])


def _edges(values: RowValues, is_large: Flags) -> Floats:
    """Returns round edges that leave out the outliers, which would squeeze everyone else into one bin."""
    low, lower, upper, high = np.quantile(values.value, [TAIL, 0.25, 0.75, 1 - TAIL], method="inverted_cdf")
    if upper > lower:
        low = max(low, lower - FAR_OUT * (upper - lower))
        high = min(high, upper + FAR_OUT * (upper - lower))
    each_group = values.rising().distributions()
    medians = [each_group[group].quantile(0.5) for group in np.flatnonzero(is_large)]
    highest = np.nanmax([low, *medians])
    low = np.nanmin([low, *medians])
    high = max(high, highest + ROOM_BEYOND_A_MEDIAN * (highest - low))

    bins = np.clip(2 * math.sqrt(len(values.value) / max(is_large.sum(), 1)), MIN_BINS, MAX_BINS)
    width = round_step(((high - low) or abs(high) or 1) / bins)
    multiples = np.arange(math.floor(low / width), math.floor(high / width) + 2)
    return np.array([float(f"{multiple * width:.12g}") for multiple in multiples])
