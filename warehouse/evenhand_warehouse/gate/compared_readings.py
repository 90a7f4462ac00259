"""Each group's ratio or difference from its reference, as a rule reads it."""

from collections.abc import Mapping
from dataclasses import replace

from evenhand_warehouse.gate import comparisons, dilution
from evenhand_warehouse.gate.figures import (
    INCOMPLETE,
    NEVER_MEETS,
    SMALL,
    Figure,
    Reading,
    figure_in,
    strata_disagree,
)
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.table import IS_THE_REFERENCE, GroupTable
from evenhand_warehouse.measures.declaration import NOISE, Measure
from evenhand_warehouse.wording import percent

NOT_COMPARED = "it has no figure, or no group to be compared with"
# Shares of a group, or of its reference, that lack a control or a log.
MAX_LEFT_OUT_TO_PASS = 0.1
MAX_LEFT_OUT_TO_JUDGE = 0.5


def of_comparisons(requirement: Requirement, table: GroupTable) -> dict[Group | None, Reading]:
    measure = requirement.rule.measure
    mixing = dilution.mixing_of_groups(table, measure)
    beside = comparisons.UNADJUSTED.get(measure.name)
    by_group: dict[Group | None, Reading] = {}
    for index, row in enumerate(table.rows):
        reading = Reading(None, size=row.fields["size"], mixing=float(mixing[index]))
        if row.fields["small"]:
            reading = replace(reading, obstacle=SMALL)
        elif None in row.group.values:
            reading = replace(reading, obstacle=INCOMPLETE)
        elif row.compared_with is None:
            reading = replace(reading, obstacle=NOT_COMPARED)
        elif row.is_reference:
            reading = replace(reading, obstacle=IS_THE_REFERENCE)
        elif mixing[index] < NOISE:
            reading = replace(reading, obstacle=NEVER_MEETS)
        else:
            reading = replace(
                reading,
                figure=figure_in(measure, row.fields),
                compared_with=row.compared_with,
                unadjusted=row.fields[beside] if beside else None,
                uneven=requirement.is_adjusted and table.stratified is not None and strata_disagree(row),
            )
            if reading.figure is None:
                why = row.undefined.get(measure.name, measure.undefined)
                reading = replace(reading, obstacle=why, is_owed=True)
            elif requirement.is_adjusted:
                reading = _allowing_for_a_weak_fit(reading, table, index)
        by_group[row.group] = reading
    if requirement.is_adjusted and requirement.limits_the_harm and not requirement.names_its_reference:
        by_group |= _of_a_chosen_reference(measure, by_group)
    return by_group


def _allowing_for_a_weak_fit(reading: Reading, table: GroupTable, row: int) -> Reading:
    """A figure clears nobody if it rests on a part of one side, or its controls leave no room for a gap."""
    if table.controlled is None:
        return reading
    assert table.compared.reference is not None
    sides = [row, table.compared.reference]
    counted = table.cells.counts(table.compared.measure)[sides]
    share = float((1 - table.controlled.sizes[sides] / counted).max())
    reason = f"the figure after controls leaves out {percent(share)} of one side"
    if share > MAX_LEFT_OUT_TO_JUDGE:
        return replace(reading, obstacle=reason, is_owed=True)
    if share > MAX_LEFT_OUT_TO_PASS:
        return replace(reading, doubt=reason)
    if table.controlled.weaknesses:
        return replace(reading, doubt=", and ".join(table.controlled.weaknesses))
    return reading


def _of_a_chosen_reference(
    measure: Measure, by_group: Mapping[Group | None, Reading]
) -> dict[Group | None, Reading]:
    """Sets the reference against any group that is better off once adjusted, or harm to it could never show.

    It was chosen on the unadjusted figures. The limits hold for every pair, and so for this one turned round.
    """
    turned = []
    for group, reading in by_group.items():
        if reading.figure is None or reading.obstacle or reading.compared_with is None:
            continue
        figure = reading.figure.turned_round(measure)
        if measure.harm and measure.merit(figure.value) < measure.merit(reading.figure.value):
            unadjusted = reading.unadjusted
            if unadjusted is not None:
                unadjusted = Figure(unadjusted, None, None).turned_round(measure).value
            size = by_group[reading.compared_with].size
            own = replace(reading, figure=figure, size=size, compared_with=group, unadjusted=unadjusted)
            kinder_limit = figure.high if measure.harm == "low" else figure.low
            turned.append((measure.merit(kinder_limit or 0), reading.compared_with, own))
    if not turned:
        return {}
    _, reference, surest_harm = min(turned, key=lambda each: each[0])
    return {reference: surest_harm}
