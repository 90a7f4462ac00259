"""Which groups of a table to hide. Their members are then left out of every figure, totals included."""

from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import named_reference
from evenhand_warehouse.groups.table import asked_cells
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.statistics.tally import Flags

REMEDY = "Merge the smallest groups with others, filter them out, or set suppress to 0 for a private copy."


@dataclass(frozen=True)
class Suppression:
    sizes: dict[Group, int]  # of every group, in order
    hidden: list[Group]
    sql: str  # true of their members
    warnings: list[str]


def suppress(outcomes: Outcomes, least: int) -> Suppression:
    """Groups under `least`, and others until subtraction from a total reaches no fewer people than that."""
    cells = asked_cells(outcomes)
    hidden, eligible = cells.sizes < least, cells.eligible(outcomes.question.min_size)
    reference = named_reference(cells, outcomes.question)
    ratios = [cells[m] for m in outcomes.measures if m.form is Form.RATIO]
    needed = [*(estimates.highest(tally, eligible) for tally in ratios), reference]
    cover = sorted(
        np.flatnonzero(~hidden), key=lambda n: (n == reference, n in needed, eligible[n], cells.sizes[n])
    )
    while cover and _exposed(outcomes, cells, hidden, least):
        hidden[cover.pop(0)] = True
    if hidden.all() or (reference is not None and hidden[reference]):
        what = "every group" if hidden.all() else "the reference"
        raise EvenhandError(f"--suppress {least} would hide {what}, to protect a few people. {REMEDY}")
    warnings = []
    if large := [cells.group(int(n)).label for n in np.flatnonzero(hidden & eligible)]:
        warnings.append(
            f"This report is incomplete. It hides {listing(large, 5)}, though large enough to have a finding,"
            f" so that the outcomes of fewer than {least} people stay private. Any gap there is not reported."
            f" {REMEDY}"
        )
    groups = [cells.group(n) for n in range(len(hidden))]
    sql = " OR ".join(
        " AND ".join(f"({part.holds_sql(code)})" for part, code in zip(cells.partitions, codes, strict=True))
        for codes in cells.codes[hidden]
    )
    sizes = dict(zip(groups, map(int, cells.sizes), strict=True))
    return Suppression(sizes, [groups[n] for n in np.flatnonzero(hidden)], sql, warnings)


def _exposed(outcomes: Outcomes, cells: Cells, hidden: Flags, least: int) -> bool:
    people = cells.sizes[hidden].sum()
    if not people or people < least:
        return bool(people)
    # The length of a selection is known, so subtraction would tell that none of them is in it, or all.
    return any(cells[measure].total[hidden].sum() in (0, people) for measure in outcomes.known_totals)
