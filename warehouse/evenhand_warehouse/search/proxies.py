"""Proxies: the attributes from which a sensitive one could best be guessed."""

from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.groups import attributes
from evenhand_warehouse.groups.cells import Cells, count_cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.messages import option

MAX_NAMED = 5
WEAKEST = 0.1


@dataclass(frozen=True)
class Proxy:
    sensitive: str
    attribute: str
    association: float  # Cramér's V: 0 is unrelated, and 1 gives it away


def proxies(outcomes: Outcomes, sensitive: tuple[str, ...]) -> list[Proxy]:
    run, grouping, found = outcomes.run, Grouping(outcomes.run, outcomes.question), []
    for target in dict.fromkeys(run.attribute(name, option("sensitive")) for name in sensitive):
        pairs = (
            count_cells(outcomes, [grouping.of(target), grouping.of(other)], [], most=None)
            for other in attributes.groupable_attributes(run.manifest)
            if other != target and not other.derived
        )
        each = [Proxy(target.name, cells.attributes[1], cramers_v(cells)) for cells in pairs]
        found += sorted((p for p in each if p.association >= WEAKEST), key=lambda p: -p.association)[
            :MAX_NAMED
        ]
    return found


def cramers_v(cells: Cells) -> float:
    """Over rows, with Bergsma's correction (2013), or any attribute with many values would look related."""
    # Two attributes that are missing together say nothing about what the first one is.
    known = cells.codes[:, 0] < len(cells.partitions[0].levels) - 1
    codes, sizes = cells.codes[known], cells.sizes[known]
    n, totals = sizes.sum(), [np.bincount(column, sizes) for column in codes.T]
    rows, columns = (np.count_nonzero(total) - 1 for total in totals)
    room = min(free - free**2 / max(n - 1, 1) for free in (rows, columns))
    phi_squared = (sizes**2 / (totals[0][codes[:, 0]] * totals[1][codes[:, 1]])).sum() - 1
    return (
        float(np.sqrt(np.clip((phi_squared - rows * columns / (n - 1)) / room, 0, 1)))
        if n > 1 and room > 0
        else 0.0
    )
