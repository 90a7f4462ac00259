"""Counts those whom a group's figures rest on, where only some of its members have them."""

import numpy as np

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.statistics.tally import Flags, Integers


def are_few(people: Integers, min_people: int) -> Flags:
    """Returns where there is somebody, but too few to hide among."""
    return (people > 0) & (people < min_people)


def measured_in(outcomes: Observations, cells: Cells) -> Integers:
    """Returns how many different members of each group have the main measures. It is 0 if all can."""
    counts = np.zeros(len(cells.sizes), np.int64)
    if outcomes.measured:
        members = f"count(DISTINCT {outcomes.member})" if outcomes.member else "count(*)"
        columns = f"{key_columns(cells.partitions)}, {members} FILTER ({outcomes.measured.value}) AS measured"
        counted = outcomes.select(columns, "GROUP BY ALL")
        counts[cells.locate(counted)] = np.asarray(counted["measured"])
    return counts
