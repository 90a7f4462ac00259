"""The quantiles of a measure within each group. They do not add up, so they take a query of their own."""

from typing import NamedTuple

import numpy as np

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.tally import Floats

SHARES = (0.1, 0.25, 0.5, 0.75, 0.9)


class Spread(NamedTuple):
    tenth: float
    lower_quartile: float
    median: float
    upper_quartile: float
    ninetieth: float
    mean: float


def spreads(outcomes: Observations, cells: Cells, measure: Measure) -> list[Spread | None]:
    """Returns the spread of each group's values, unweighted, or None for a group that has none."""
    columns = f"{key_columns(cells.partitions)}, ({measure.value})::DOUBLE AS x"
    rows = outcomes.select(columns, "WHERE x IS NOT NULL")
    groups = cells.locate(rows)
    order = np.argsort(groups, kind="stable")
    values = np.asarray(rows["x"], float)[order]
    starts = np.searchsorted(groups[order], np.arange(1, len(cells.sizes)))
    return [_spread(of_one_group) for of_one_group in np.split(values, starts)]


def _spread(values: Floats) -> Spread | None:
    if not len(values):
        return None
    return Spread._make([*np.quantile(values, SHARES).tolist(), float(values.mean())])
