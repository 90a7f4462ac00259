"""What a table can still say of whole groups, when some of their members are hidden."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.reference import unidentified
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.common import IMPACT_RATIO
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.tally import divide


class Ratio(NamedTuple):
    """An impact ratio, whatever befell the hidden. Undefined is NaN."""

    least: float
    most: float
    high: float  # the upper limit of the interval, with the hidden counted in the group's favour


def impact_ratio_among(measures: Iterable[Measure]) -> Measure | None:
    """Rankings and decisions each declare their own, under one name."""
    return next((measure for measure in measures if measure.name == IMPACT_RATIO.name), None)


def impact_ratios(shown: GroupTable, everyone: Cells) -> dict[Group, Ratio]:
    """Of the large groups. It goes by how many are hidden, and not by their outcomes, so it tells of none."""
    as_listed = impact_ratio_among(shown.outcomes.measures)
    if as_listed is None or as_listed.harm is None:
        return {}
    measure = shown.outcomes.without_ties(as_listed) if shown.outcomes.shares_ties else as_listed
    places = {everyone.group(n): n for n in range(len(everyone.sizes))}
    seen, whole, part = [places[row.group] for row in shown.rows], everyone[measure], shown.cells[measure]
    selected, unknown = np.zeros(len(places)), whole.weight.copy()
    selected[seen] = part.total
    unknown[seen] = np.where(shown.cells.sizes < everyone.sizes[seen], unknown[seen] - part.weight, 0)
    harsh, kind = (replace(whole, total=total, squares=total) for total in (selected, selected + unknown))
    large = everyone.eligible(shown.outcomes.question.min_size) & (whole.weight > 0)
    reference = None if shown.reference is None else seen[shown.reference]
    identified = large & ~unidentified(everyone)
    if unknown[large].any() or measure != as_listed:
        most, _, high = estimates.ratios(kind, large, reference, rivals=identified, others=harsh)
    else:  # the table has them already, and thousands of groups take a second
        most, high = np.full((2, len(places)), np.nan)
        most[seen], high[seen] = (
            [row.fields[measure.name + end] for row in shown.rows] for end in ("", "_high")
        )
    rivals = np.flatnonzero(identified) if reference is None else [reference]
    lowest, highest = harsh.mean, kind.mean

    def ratio(n: int) -> Ratio:
        against = np.where(np.equal(rivals, n), lowest[n], highest[rivals]).max(initial=0)
        return Ratio(float(divide(lowest[n], against)), float(most[n]), float(high[n]))

    return {group: ratio(n) for group, n in places.items() if large[n]}
