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
from evenhand_warehouse.statistics.estimator import Rates
from evenhand_warehouse.statistics.tally import Floats, Tally, divide


class Ratio(NamedTuple):
    """The bounds of an impact ratio, whatever befell the hidden. Undefined is NaN."""

    at_least: float
    at_most: float
    upper_limit: float  # of the 95% interval, with the hidden counted in the group's favour


def impact_ratio_among(measures: Iterable[Measure]) -> Measure | None:
    """Returns the impact ratio, if it is one of these. A kind that has one declares its own, by that name."""
    for measure in measures:
        if measure.name == IMPACT_RATIO.name:
            return measure
    return None


def impact_ratios(shown: GroupTable, everyone: Cells) -> dict[Group, Ratio]:
    """Returns the bounds of each large group's impact ratio.

    They go by how many are hidden and not by their outcomes, so they tell of none.

    Args:
        shown: The table of those who are not hidden.
        everyone: The same groups with the hidden too.
    """
    outcomes = shown.outcomes
    in_the_table = impact_ratio_among(outcomes.measures)
    if in_the_table is None or in_the_table.harm is None:
        return {}
    measure = outcomes.without_ties(in_the_table) if outcomes.shares_ties else in_the_table

    # Everything below is indexed by the groups of `everyone`.
    indices = {everyone.group(index): index for index in range(len(everyone.sizes))}
    seen = [indices[row.group] for row in shown.rows]
    whole = everyone[measure]
    selected = np.zeros(len(indices))
    selected[seen] = shown.cells[measure].total
    hidden = whole.weight.copy()
    has_hidden_members = shown.cells.sizes < everyone.sizes[seen]
    hidden[seen] = np.where(has_hidden_members, whole.weight[seen] - shown.cells[measure].weight, 0)
    if_none_selected = _with_total(whole, selected)
    if_all_selected = _with_total(whole, selected + hidden)

    large = everyone.eligible(outcomes.question.min_size) & (whole.weight > 0)
    identified = large & ~unidentified(everyone)
    reference = None if shown.reference is None else seen[shown.reference]
    if hidden[large].any() or measure != in_the_table:
        at_most, _, upper_limits = estimates.ratios(
            Rates(if_all_selected, as_others=if_none_selected),
            large,
            reference,
            rivals=identified,
            precedence=everyone.precedence,
        )
    else:  # the table has them already, and thousands of groups take a second
        at_most = np.full(len(indices), np.nan)
        at_most[seen] = [row.fields[measure.name] for row in shown.rows]
        upper_limits = np.full(len(indices), np.nan)
        upper_limits[seen] = [row.fields[f"{measure.name}_high"] for row in shown.rows]

    rivals = np.flatnonzero(identified) if reference is None else np.array([reference])
    lowest_rates = if_none_selected.mean
    highest_rates = if_all_selected.mean
    ratios = {}
    for group, index in indices.items():
        if not large[index]:
            continue
        # The ratio is least if none of its own hidden members was selected, and all of its rivals' were.
        rival_rates = np.where(rivals == index, lowest_rates[index], highest_rates[rivals])
        at_least = divide(lowest_rates[index], rival_rates.max(initial=0))
        ratios[group] = Ratio(float(at_least), float(at_most[index]), float(upper_limits[index]))
    return ratios


def _with_total(tally: Tally, selected: Floats) -> Tally:
    """Returns the tally with so many selected. A yes or a no is its own square."""
    return replace(tally, total=selected, squares=selected)
