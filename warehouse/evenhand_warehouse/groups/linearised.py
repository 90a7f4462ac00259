"""What a weighted mean is worth, by how far each row pulls on it.

Kish's size takes weights to have nothing to do with outcomes. In a survey that samples high earners more
often it is too small, and where they have large weights it is too large. The variance here is the
jackknife's, which is the robust (HC3) variance of weighted least squares.
"""

from dataclasses import replace

import numpy as np

from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.row_values import RowValues
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.effective_sizes import worth, worth_of_amounts
from evenhand_warehouse.statistics.tally import Floats, Tally, divide


def applies(cells: Cells) -> bool:
    """Returns whether the rows ask for it. Where people recur, the jackknife over them does its work."""
    return bool(cells.weight and cells.rows and cells.rows.linearised and not cells.clustered)


def tally(cells: Cells, measure: Measure) -> Tally:
    """Returns the cells' totals of a rate or a mean, whose `effective` size is what the rows are worth."""
    rows = cells.rows
    assert rows is not None
    key = ("linearised", rows.identity, cells.partitions, measure.value, cells.weight)
    sizes = rows.run.remember(key, lambda: sizes_of(RowValues.of(cells, measure)))
    if measure.form is Form.RATE:  # a few yeses say too little of their weights to take credit for
        return worth(cells[measure], sizes)
    return worth_exactly(cells[measure], sizes)


def sizes_of(rows: RowValues) -> Floats:
    """Returns how many independent values each cell's mean is worth. It is Kish's where nothing varies."""
    totals = rows.person_totals(rows.value, is_a_rate=False)
    kish = totals.of_cells.effective
    sizes = totals.shares.allowing_for_few(totals.observed_sizes())
    return np.where(np.isfinite(sizes), np.maximum(sizes, np.minimum(kish, 2)), kish)


def worth_exactly(totals: Tally, sizes: Floats) -> Tally:
    """Returns the same totals of amounts as if they were of so many independent values, more or fewer."""
    is_more = sizes > totals.effective
    squares = np.where(is_more, divide(totals.weight**2, sizes), totals.weight_squares)
    return worth_of_amounts(replace(totals, weight_squares=squares), sizes)
