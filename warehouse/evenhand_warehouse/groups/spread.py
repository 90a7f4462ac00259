"""The quantiles of a measure within each group. They do not add up, so they take a query of their own."""

from typing import NamedTuple

import numpy as np

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Measure

SHARES = (0.1, 0.25, 0.5, 0.75, 0.9)


class Spread(NamedTuple):
    tenth: float
    lower_quartile: float
    median: float
    upper_quartile: float
    ninetieth: float
    mean: float


def spreads(outcomes: Outcomes, cells: Cells, measure: Measure) -> list[Spread | None]:
    rows = outcomes.select(
        f"{key_columns(cells.partitions)}, ({measure.value})::DOUBLE AS x", "WHERE x IS NOT NULL"
    )
    group = cells.locate(rows)
    order = np.argsort(group, kind="stable")
    parts = np.split(
        np.asarray(rows["x"], float)[order], np.searchsorted(group[order], np.arange(1, len(cells.sizes)))
    )
    return [
        Spread._make([*np.quantile(part, SHARES).tolist(), float(part.mean())]) if len(part) else None
        for part in parts
    ]
