"""What a table can still say of whole groups, when some of their members are hidden."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.reference import best_off, unidentified
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.common import IMPACT_RATIO
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.estimator import Rates
from evenhand_warehouse.statistics.families import Family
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
    hidden = _most_that_the_hidden_got(shown.cells, everyone, measure, seen=seen)
    if_none_selected = _with_total(whole, selected)
    if_all_selected = _with_total(whole, selected + hidden)

    large = everyone.eligible(outcomes.question.min_size) & (whole.weight > 0)
    if everyone.clustered:  # a group that meets no other in its pools has no ratio, and sets none
        large[seen] &= estimator_of(shown.cells, measure).can_be_compared
        if shown.reference is not None and not large[seen[shown.reference]]:
            return {}
    identified = large & ~unidentified(everyone)
    reference = None if shown.reference is None else seen[shown.reference]
    rivals = np.flatnonzero(identified) if reference is None else np.array([reference])
    lowest_rates = if_none_selected.mean
    highest_rates = if_all_selected.mean

    has_hidden_members = np.ones(len(indices), bool)
    has_hidden_members[seen] = shown.cells.sizes < everyone.sizes[seen]
    if everyone.clustered and (has_hidden_members[large].any() or measure != in_the_table):
        at_most = divide(highest_rates, lowest_rates[rivals].max(initial=0))
        upper_limits = np.full(len(indices), np.inf)
        upper_limits[seen] = _upper_limits(shown, measure, whole=whole[seen], hidden=hidden[seen])
    elif hidden[large].any() or measure != in_the_table:
        at_most, _, upper_limits = estimates.ratios(
            Rates(if_all_selected, as_others=if_none_selected),
            large,
            reference,
            rivals=identified,
            precedence=everyone.precedence,
            looks=everyone.looks,
        )
    else:  # the table has them already, and thousands of groups take a second
        at_most = np.full(len(indices), np.nan)
        at_most[seen] = [row.fields[measure.name] for row in shown.rows]
        upper_limits = np.full(len(indices), np.nan)
        upper_limits[seen] = [row.fields[f"{measure.name}_high"] for row in shown.rows]

    ratios = {}
    for group, index in indices.items():
        if not large[index]:
            continue
        # The ratio is least if none of its own hidden members was selected, and all of its rivals' were.
        rival_rates = np.where(rivals == index, lowest_rates[index], highest_rates[rivals])
        at_least = divide(lowest_rates[index], rival_rates.max(initial=0))
        ratios[group] = Ratio(float(at_least), float(at_most[index]), float(upper_limits[index]))
    return ratios


def _most_that_the_hidden_got(shown: Cells, everyone: Cells, measure: Measure, *, seen: list[int]) -> Floats:
    """Returns each group's hidden total if all of its hidden rows were selected, as far as there is room."""

    def if_all_were_selected(cells: Cells) -> Floats:
        tally = cells[measure]
        return tally.count if measure.expected else tally.weight

    most = if_all_were_selected(everyone).copy()
    has_hidden_members = shown.sizes < everyone.sizes[seen]
    most[seen] = np.where(has_hidden_members, most[seen] - if_all_were_selected(shown), 0)
    if measure.expected and everyone.clustered and everyone.clustered.has_whole_pools:
        # Whole pools give out just what is expected of them, which any reader can subtract from.
        places_left = round(float(everyone[measure].weight.sum() - shown[measure].total.sum()), 6)
        return np.minimum(most, max(places_left, 0))
    return most


def _upper_limits(shown: GroupTable, measure: Measure, *, whole: Tally, hidden: Floats) -> Floats:
    """Returns the upper limits of whole groups' ratios, from those of rows that are not independent.

    A whole group's rate is at most that of its shown rows times their share of it, plus the most that the
    hidden add. A rival's is at least the first of those two terms.

    Args:
        shown: The table of those who are not hidden. The arrays follow its rows.
        measure: The ratio.
        whole: Each group's totals with the hidden, of which only the weights are read.
        hidden: The most that each group's hidden rows can have got.
    """
    cells = shown.cells
    estimator = estimator_of(cells, measure)
    compared = cells.eligible(shown.outcomes.question.min_size) & estimator.can_be_compared
    family = Family(int(compared.sum()), all_pairs=shown.reference is None, strictness=cells.looks)
    rivals = {shown.reference}
    if shown.reference is None:  # the two that the table's own limits go by
        highest = estimates.highest(estimator.tally, compared & ~unidentified(cells), cells.precedence)
        rivals = {highest, best_off(cells, measure, compared)}

    groups = np.arange(len(cells.sizes))
    share_shown = divide(estimator.tally.weight, whole.weight)
    upper_limits = np.full(len(groups), np.inf)
    for rival in rivals:
        if rival is None:
            continue
        ratio = Contrast.of(estimator.pair(groups, np.full(len(groups), rival)), family).ratio
        least_of_the_rival = estimator.limits(groups[[rival]], family.tail).low
        of_the_hidden = np.where(hidden > 0, divide(hidden, whole.weight * least_of_the_rival), 0)
        limits = (ratio.high * share_shown + of_the_hidden) / share_shown[rival]
        upper_limits = np.fmin(upper_limits, np.where(compared & (groups != rival), limits, np.inf))
    return upper_limits


def _with_total(tally: Tally, selected: Floats) -> Tally:
    """Returns the tally with so many selected. A yes or a no is its own square."""
    return replace(tally, total=selected, squares=selected)
