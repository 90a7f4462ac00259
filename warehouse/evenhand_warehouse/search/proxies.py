"""Proxies: the attributes from which a sensitive one could best be guessed."""

from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.groups import attributes
from evenhand_warehouse.groups.cells import Cells, count_cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Attribute, Manifest

MAX_NAMED = 5
MIN_ASSOCIATION = 0.1


@dataclass(frozen=True)
class Proxy:
    sensitive: str
    attribute: str
    association: float  # Cramér's V: 0 is unrelated, and 1 gives it away


def possible_proxies(manifest: Manifest) -> list[Attribute]:
    return [attribute for attribute in attributes.groupable_attributes(manifest) if not attribute.derived]


def proxies(outcomes: Outcomes, sensitive: tuple[str, ...], most_tried: int | None = None) -> list[Proxy]:
    """Returns the few strongest proxies of each of the named attributes, the strongest first.

    Each attribute that is tried takes a pass over the rows. With `most_tried`, only the first so many are.
    """
    run = outcomes.run
    grouping = Grouping(run, outcomes.question)
    targets = [run.attribute(name, option("sensitive")) for name in sensitive]
    named = []
    for target in dict.fromkeys(targets):
        candidates = []
        for other in possible_proxies(run.manifest)[:most_tried]:
            if other == target:
                continue
            cells = count_cells(outcomes, [grouping.of(target), grouping.of(other)], [], max_groups=None)
            association = cramers_v(cells)
            if association >= MIN_ASSOCIATION:
                candidates.append(Proxy(target.name, other.name, association))
        candidates.sort(key=lambda proxy: -proxy.association)
        named += candidates[:MAX_NAMED]
    return named


def cramers_v(cells: Cells) -> float:
    """Returns Cramér's V between two attributes, over the subjects for whom the first is known.

    It has Bergsma's (2013) correction, or any attribute with many values would look related. Someone who has
    several rows counts once for each pair of values that they have.
    """
    # Two attributes that are missing together say nothing about what the first one is.
    missing_code = len(cells.partitions[0].levels) - 1
    known = cells.codes[:, 0] < missing_code
    row, column = cells.codes[known].T
    counts = cells.members[known]
    size = counts.sum()
    if size <= 1:
        return 0.0

    row_totals = np.bincount(row, counts)
    column_totals = np.bincount(column, counts)
    row_freedom = np.count_nonzero(row_totals) - 1
    column_freedom = np.count_nonzero(column_totals) - 1
    largest_possible = min(freedom - freedom**2 / (size - 1) for freedom in (row_freedom, column_freedom))
    if largest_possible <= 0:
        return 0.0
    phi_squared = (counts**2 / (row_totals[row] * column_totals[column])).sum() - 1
    by_chance = row_freedom * column_freedom / (size - 1)
    return float(np.sqrt(np.clip((phi_squared - by_chance) / largest_possible, 0, 1)))
