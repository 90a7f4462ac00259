"""A decision that is made in stages: each stage's group table, and what each stage costs each group."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import SmallReferenceError
from evenhand_warehouse.groups.sentences import at_its_stage
from evenhand_warehouse.groups.table import COMPARED_WITH, GroupRow, GroupTable, group_table
from evenhand_warehouse.groups.table_warnings import uneven_gaps
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.common import SELECTION_RATE
from evenhand_warehouse.messages import option

MORE_IF_EVEN = "more_if_even"


@dataclass(frozen=True)
class AtStage:
    """One group at one stage.

    Attributes:
        table: The stage's group table.
        row: The group's row in it.
        undecided: How many more of the group came to the stage, and got no decision there.
        more_passing: How many more would have passed at the reference's rate, if the group's is lower.
        more_if_even: How many of those would then have passed every later stage, at the group's own rates.
            It is unknown if some got as far as the last stage, and nobody was decided there.
    """

    table: GroupTable
    row: GroupRow
    undecided: int
    more_passing: float | None
    more_if_even: float | None

    @property
    def stage(self) -> str:
        return str(self.table.outcomes.stage)

    @property
    def is_a_real_loss(self) -> bool:
        """Whether the group passes less often than the reference, by more than chance."""
        return bool(self.more_passing and self.row.fields["significant"])

    def as_dict(self) -> dict[str, Any]:
        """Returns its figures for programs: the fields of its row, and its own."""
        reference = self.row.compared_with
        return {
            "stage": self.stage,
            "group": self.row.group.as_dict(),
            **self.row.fields,
            COMPARED_WITH: reference.as_dict() if reference else None,
            "undecided": self.undecided,
            MORE_IF_EVEN: self.more_if_even,
        }


def stage_tables(whole: Outcomes) -> list[GroupTable]:
    """Returns the group table of each stage, if the question is about the whole of several.

    At a stage to which too few of a named reference came, the reference is the group best off there.
    """
    if not whole.stages:
        return []
    return whole.run.remember(
        ("stage tables", whole.question), lambda: [_table_of(stage) for stage in whole.stages]
    )


def warnings_with_stages(whole: GroupTable) -> list[str]:
    """Returns a table's warnings, and then those of any stage whose strata disagree, or of its fit."""
    warnings = whole.warnings
    for table in stage_tables(whole.outcomes):
        if table.stratified and table.like_with_like:
            uneven = uneven_gaps(table.outcomes, table.stratified, table.like_with_like)
            warnings += [at_its_stage(table.outcomes, warning) for warning in uneven]
    told = whole.controlled.warnings_of_the_fit if whole.controlled else {}
    return warnings + warnings_of_controls_at_stages(stage_tables(whole.outcomes), told=told)


def warnings_of_controls_at_stages(
    tables: Sequence[GroupTable], *, told: Iterable[Hashable] = ()
) -> list[str]:
    """Returns those on the stages' own fits, each at its first stage, unless it is among those `told`."""
    topics = set(told)
    warnings = []
    again = []
    for table in tables:
        of_the_fit = table.controlled.warnings_of_the_fit if table.controlled else {}
        if topics & of_the_fit.keys():
            again.append(table.outcomes.stage)
        for topic, warning in of_the_fit.items():
            if topic not in topics:
                warnings.append(at_its_stage(table.outcomes, warning))
        topics |= of_the_fit.keys()
    if again:
        where = across_stages.where(again, tables[0].outcomes.came_from)
        warnings.append(
            f"Some of these warnings on the controls hold {where} too. For a stage's own counts, choose it"
            f" with {option('stage')}."
        )
    return warnings


def _table_of(stage: Outcomes) -> GroupTable:
    try:
        return group_table(stage)
    except SmallReferenceError:
        return group_table(type(stage)(stage.run, stage.question.but(reference=None)))


def groups_at_stages(tables: Sequence[GroupTable]) -> list[AtStage]:
    """Returns each group at each stage that it came to, stage by stage."""
    found = []
    lacks_the_end = _lacks_the_end(tables)
    for position, table in enumerate(tables):
        undecided = table.outcomes.undecided(table.cells.partitions)
        onward = _onward_rates(tables[position + 1 :], [row.group for row in table.rows])
        for row in table.rows:
            more_passing = _more_passing(row)
            more_if_even = None
            if more_passing is not None:
                more_if_even = more_passing * onward[row.group]
            if more_if_even and lacks_the_end:
                more_if_even = None
            found.append(
                AtStage(
                    table=table,
                    row=row,
                    undecided=undecided.get(row.group, 0),
                    more_passing=more_passing,
                    more_if_even=more_if_even,
                )
            )
    return found


def worst_stages(at_stages: Sequence[AtStage]) -> dict[Group, AtStage]:
    """Returns the stage that loses most of each group: of its real losses, the one with the lowest ratio."""
    losses = [each for each in at_stages if each.is_a_real_loss]
    worst: dict[Group, AtStage] = {}
    for loss in sorted(losses, key=lambda each: each.row.fields[comparison.RATIO.name]):
        worst.setdefault(loss.row.group, loss)
    return worst


def _lacks_the_end(tables: Sequence[GroupTable]) -> bool:
    """Returns whether these stages stop short of the last, as where every offer is still open."""
    if not tables:
        return False
    outcomes = tables[-1].outcomes
    return outcomes.stage not in (None, outcomes.stage_names[-1])


def _more_passing(row: GroupRow) -> float | None:
    difference = row.fields[comparison.DIFFERENCE]
    if difference is None:
        return None
    return float(max(0, -difference) * row.fields["size"])


def _onward_rates(later: Sequence[GroupTable], groups: Sequence[Group]) -> dict[Group, float]:
    """Returns each group's chance of passing these stages. Where none of it came, everyone's stands in."""
    chances = dict.fromkeys(groups, 1.0)
    for table in later:
        rates = {row.group: row.fields[SELECTION_RATE.name] for row in table.rows}
        of_everyone = float(table.cells[table.tested].pooled().mean)
        for group in groups:
            chances[group] *= rates.get(group, of_everyone)
    return chances
