"""How each group thins from stage to stage, with every application that entered accounted for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.stages import (
    MORE_IF_EVEN,
    AtStage,
    groups_at_stages,
    stage_tables,
    worst_stages,
)
from evenhand_warehouse.groups.table import GroupRow, GroupTable, flatten
from evenhand_warehouse.kinds.funnel.applications import Applications
from evenhand_warehouse.kinds.funnel.measures import SELECTED


@dataclass(frozen=True)
class Standing:
    """What has become of a group's applications so far. Those that are in neither count were rejected."""

    entered: int
    remaining: int
    undecided: int

    @property
    def share_remaining(self) -> float:
        return self.remaining / self.entered

    @property
    def share_not_rejected(self) -> float:
        return (self.remaining + self.undecided) / self.entered

    def after(self, *, rejected: int, undecided: int) -> Self:
        return type(self)(self.entered, self.remaining - rejected - undecided, self.undecided + undecided)


@dataclass(frozen=True)
class Step:
    """A group's way through one stage.

    Attributes:
        decided: Its figures there, unless none of it was decided.
        undecided: How many came to the stage and got no decision.
    """

    stage: str
    decided: AtStage | None
    undecided: int
    before: Standing
    after: Standing


@dataclass(frozen=True)
class Course:
    """A group's way through every stage.

    Attributes:
        whole: Its row over all stages, unless all of it was left undecided.
        worst: The stage that loses most of it, if any does by more than chance.
    """

    group: Group
    steps: Sequence[Step]
    whole: GroupRow | None
    worst: AtStage | None

    @property
    def start(self) -> Standing:
        """Those who are undecided here are in no stage, since the file does not say where they left."""
        return self.steps[0].before

    @property
    def end(self) -> Standing:
        return self.steps[-1].after


@dataclass(frozen=True)
class Thinning:
    """Every group's course.

    Attributes:
        whole: The groups over all stages.
        tables: The groups at each stage at which anyone was decided, by its name.
        courses: One for each row of `whole`, and then for any group of which nobody was decided in the end.
        losses: The worst stage of each group that has one, the widest gap first.
    """

    whole: GroupTable
    tables: Mapping[str, GroupTable]
    courses: Sequence[Course]
    losses: Sequence[AtStage]

    @classmethod
    def of(cls, whole: GroupTable) -> Self:
        outcomes = whole.outcomes
        names = outcomes.stage_names
        tables = {str(table.outcomes.stage): table for table in stage_tables(outcomes)}
        at_stages = groups_at_stages(list(tables.values()))
        worst = worst_stages(at_stages)
        decided = {(each.stage, each.row.group): each for each in at_stages}
        if len(names) == 1:  # it is the whole, and there is no other stage for it to lose more than
            tables = {names[0]: whole}
            decided = {(names[0], each.row.group): each for each in groups_at_stages([whole])}

        applications = Applications(outcomes.run, outcomes.question)
        partitions = whole.cells.partitions
        undecided = applications.undecided(partitions, None)
        left_at = {name: applications.undecided(partitions, number) for number, name in enumerate(names)}
        rows = {row.group: row for row in whole.rows}
        courses = []
        for group in dict.fromkeys([*rows, *undecided]):
            row = rows.get(group)
            left = {name: counts.get(group, 0) for name, counts in left_at.items()}
            entered = undecided.get(group, 0) + (row.fields["size"] if row else 0)
            in_no_stage = undecided.get(group, 0) - sum(left.values())
            start = Standing(entered, entered - in_no_stage, in_no_stage)
            steps = _steps(start, {name: decided.get((name, group)) for name in names}, left)
            courses.append(Course(group, steps, whole=row, worst=worst.get(group)))
        return cls(whole=whole, tables=tables, courses=courses, losses=list(worst.values()))

    def flat_rows(self) -> list[dict[str, Any]]:
        """Returns a row for each group at each stage, and then one for the whole, which has no `stage`."""
        blank = dict.fromkeys(self.whole.rows[0].flat_fields)
        rows = []
        for course in self.courses:
            values = course.group.as_dict()
            for step in course.steps:
                fields = _counts(step.stage, step.undecided, step.after) | blank
                if step.decided:
                    fields |= step.decided.row.flat_fields | {MORE_IF_EVEN: step.decided.more_if_even}
                rows.append(flatten(values, fields))
            fields = _counts(None, course.end.undecided, course.end) | blank
            if course.whole:
                fields |= course.whole.flat_fields
            rows.append(flatten(values, fields))
        return rows


def _steps(start: Standing, decided: Mapping[str, AtStage | None], left: Mapping[str, int]) -> list[Step]:
    """Takes away those whom each stage stops, so that one who skipped a stage still remains after it."""
    steps = []
    before = start
    for stage, at_stage in decided.items():
        rejected = 0
        if at_stage:
            rejected = at_stage.row.fields["size"] - at_stage.row.fields[SELECTED.name]
        after = before.after(rejected=rejected, undecided=left[stage])
        steps.append(Step(stage, at_stage, undecided=left[stage], before=before, after=after))
        before = after
    return steps


def _counts(stage: str | None, undecided: int, after: Standing) -> dict[str, Any]:
    return {
        "stage": stage,
        "entered": after.entered,
        "undecided": undecided,
        "remaining": after.remaining,
        "share_remaining": after.share_remaining,
        MORE_IF_EVEN: None,
    }
