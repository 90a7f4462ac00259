"""What a reader must be told of the impact ratio, wherever it is not simply the table's own ratio."""

import numpy as np

from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.reference import possible_references
from evenhand_warehouse.groups.strength import LARGE_RATIO
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.tally import Flags, Floats


def is_under_four_fifths(ratio: float | Floats) -> Flags:
    return np.asarray(np.round(ratio, 12) < LARGE_RATIO)  # exactly four fifths may come out as 0.7999…


def highest_beside(table: GroupTable, ratio: Measure, row: int | None) -> int | None:
    """Returns the group with the highest rate, if that is higher than the rate in `row`."""
    tally = table.cells[table.outcomes.without_ties(ratio)]
    candidates = possible_references(table.cells, table.outcomes.question.min_size)
    highest = estimates.highest(tally, candidates, table.cells.precedence)
    if highest is None or row is None or tally.mean[highest] <= tally.mean[row]:
        return None
    return highest


def cautions(table: GroupTable, ratio: Measure) -> list[str]:
    """Returns sentences on why a ratio near 1 may be no all-clear."""
    if not ratio.harm:
        return []
    sentences = []
    if ratio.harm != table.outcomes.default_measure.harm:
        sentences.append(
            f"The {ratio.words} compares the shares who were spared the harmful outcome. Where the harm is"
            " rare, it stays near 1 even if one group suffers it many times as often."
        )
    highest = highest_beside(table, ratio, table.reference)
    if table.reference is not None and highest is not None:
        sentences.append(
            f"The {ratio.words} is taken against {table.cells.group(table.reference).label}, the chosen"
            " reference. The four-fifths guideline goes by the best rate, which is that of"
            f" {table.cells.group(highest).label}, so this is not its test."
        )
    return sentences


def other_reference(table: GroupTable, ratio: Measure) -> list[str]:
    """Returns a sentence on whom the ratio compares with, if that is not the table's reference."""
    highest = highest_beside(table, ratio, table.compared.reference)
    if table.reference is not None or highest is None:
        return []
    return [
        f"The {ratio.words} goes by the best rate, even one that may be luck, so it compares with"
        f" {table.cells.group(highest).label} and not with the table's reference."
    ]
