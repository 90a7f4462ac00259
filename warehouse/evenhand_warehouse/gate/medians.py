"""The change in each group's median from one table to another.

Medians cannot be paired person by person. The two are taken for independent samples, which is cautious where
they share their people.
"""

import numpy as np

from evenhand_warehouse.gate.earlier import BeforeAndAfter
from evenhand_warehouse.gate.figures import Figure
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.medians import medians_of
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.medians import TwoMedians


def changes_in_medians(
    tables: BeforeAndAfter, measure: Measure, *, factor: float, tail: float
) -> dict[Group | None, Figure]:
    """Returns the later median less `factor` times the earlier, with limits, by group. None is everyone."""
    changes: dict[Group | None, Figure] = {}
    before, after = tables.before.cells, tables.after.cells
    for earlier, later in ((before, after), (before.margin(), after.margin())):
        earlier_rows, later_rows = _rows(earlier), _rows(later)
        groups = [group for group in later_rows if group in earlier_rows]
        now = medians_of(later, measure).middles[np.array([later_rows[each] for each in groups], int)]
        then = medians_of(earlier, measure).middles[np.array([earlier_rows[each] for each in groups], int)]
        figures = np.array(TwoMedians(now, then.times(factor)).difference(tail))
        for place in np.flatnonzero(~np.isnan(figures).any(axis=0)):
            changes[groups[place]] = Figure(*figures[:, place].tolist())
    return changes


def _rows(cells: Cells) -> dict[Group | None, int]:
    if not cells.partitions:
        return {None: 0}
    return {cells.group(row): row for row in range(len(cells.sizes))}
