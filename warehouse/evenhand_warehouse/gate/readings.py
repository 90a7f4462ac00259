"""What a rule is about in one group table: a figure for each group, or for the summary."""

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.gate import dilution
from evenhand_warehouse.gate.compared_readings import of_comparisons
from evenhand_warehouse.gate.figures import (
    INCOMPLETE,
    NEVER_MEETS,
    SMALL,
    Reading,
    figure_in,
    strata_disagree,
)
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import possible_references
from evenhand_warehouse.groups.table import GroupRow, GroupTable
from evenhand_warehouse.measures.adverse_impact import WITHIN_SHORTFALL
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.comparison import WITHIN_RATIO
from evenhand_warehouse.measures.declaration import NOISE, Form, Measure

ALONE = "it could be compared only with itself"


def readings(requirement: Requirement, table: GroupTable) -> dict[Group | None, Reading]:
    """Returns the reading of each group, or for a rule on the summary one reading, whose group is None."""
    if not requirement.of_groups:
        return {None: _of_the_summary(requirement, table)}
    if requirement.compares:
        return of_comparisons(requirement, table)
    measure = requirement.rule.measure
    lone_row = _compared_only_with_itself(table, measure)
    mixing = dilution.mixing_of_groups(table, measure)
    by_group: dict[Group | None, Reading] = {}
    for index, row in enumerate(table.rows):
        obstacle = ALONE if index == lone_row else _obstacle(row, requirement, table.outcomes)
        if not obstacle and mixing[index] < NOISE:
            obstacle = NEVER_MEETS
        by_group[row.group] = Reading(
            figure=figure_in(measure, row.fields),
            obstacle=obstacle,
            size=row.fields["size"],
            uneven=measure in (WITHIN_RATIO, WITHIN_SHORTFALL) and not obstacle and strata_disagree(row),
            mixing=float(mixing[index]),
        )
    return by_group


def _of_the_summary(requirement: Requirement, table: GroupTable) -> Reading:
    measure = requirement.rule.measure
    summary = table.outcomes.summarise(table.cells)
    if isinstance(summary[measure.name], dict):
        _, fairness = table.outcomes.trade_off
        raise EvenhandError(f"{requirement.place}: {measure.name} is no single number. Use {fairness}.")
    if summary[measure.name] is None:
        return Reading(None, obstacle="it is undefined here")
    mixing = 1.0
    if measure.name == GAP.name or measure.form is Form.RATIO:
        mixing = dilution.least_mixing(table, measure)
    return Reading(figure_in(measure, summary), mixing=mixing)


def _compared_only_with_itself(table: GroupTable, measure: Measure) -> int | None:
    """Returns the row of a group whose ratio is to itself, which would pass any rule and judge nothing."""
    if measure.form is not Form.RATIO:
        return None
    min_size = table.outcomes.question.min_size
    if table.reference is None and measure != WITHIN_RATIO:
        # A group such as "Unknown" is judged against the highest of the others, and is never that itself.
        rivals = possible_references(table.cells, min_size)
    else:
        rivals = table.cells.eligible(min_size)
    if table.reference is not None and measure == WITHIN_RATIO:  # the strata may match nobody else with it
        rivals &= [row.fields[measure.name] is not None for row in table.rows]
    if measure.expected:
        rivals &= estimator_of(table.cells, measure).can_be_compared
    if rivals.sum() != 1:
        return None
    return int(rivals.argmax())


def _obstacle(row: GroupRow, requirement: Requirement, outcomes: Outcomes) -> str | None:
    measure = requirement.rule.measure
    if requirement.counts_the_harmed:
        return None
    if row.fields["small"]:
        return SMALL
    # Those with a missing value can be compared with themselves under the base, but not with other groups.
    against_itself = requirement.against_the_base or measure in outcomes.of_a_change
    if None in row.group.values and (measure.form is Form.RATIO or not against_itself):
        return INCOMPLETE
    if row.fields[measure.name] is None:
        return row.undefined[measure.name] if requirement.is_on_a_test else measure.undefined
    return None
