"""What a table of one attribute can still say, when some of each group's members are hidden."""

import numpy as np

from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.strength import LARGE_RATIO
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.statistics.tally import divide


def unsettled(shown: GroupTable, everyone: Cells) -> list[Group]:
    """The large groups that the hidden could put on the other side of four fifths.

    It goes by how many are hidden, and not by what befell them, so it gives nothing away.
    """
    ratio = next((m for m in shown.outcomes.measures if m.form is Form.RATIO), None)
    if ratio is None or shown.cells.sizes.sum() == everyone.sizes.sum():
        return []
    groups, weight = [everyone.group(n) for n in range(len(everyone.sizes))], everyone[ratio].weight
    places = [groups.index(row.group) for row in shown.rows]
    selected, rejected, printed = np.zeros(len(groups)), np.zeros(len(groups)), np.full(len(groups), np.nan)
    selected[places], rejected[places] = shown.cells[ratio].total, shown.cells[ratio].complement().total
    printed[places] = [row.fields[ratio.name] for row in shown.rows]
    least, most = divide(selected, weight), divide(weight - rejected, weight)
    large = np.flatnonzero(everyone.eligible(shown.outcomes.question.min_size) & (weight > 0))
    references = large if shown.reference is None else np.array([places[shown.reference]])

    def settled(n: int) -> bool:
        others = references[references != n]
        if round(printed[n], 12) < LARGE_RATIO:
            return _under(most[n], least[others].max(initial=0))
        return not _under(least[n], most[others].max(initial=0))

    return [groups[n] for n in large if not settled(int(n))]


def _under(rate: float, reference: float) -> bool:
    return bool(round(rate - LARGE_RATIO * reference, 12) < 0)
