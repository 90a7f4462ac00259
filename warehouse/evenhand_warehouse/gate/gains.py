"""Who gains and who loses from the base to another model, by the gate's paired comparison."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

from evenhand_warehouse.gate.changes import Change, Changes
from evenhand_warehouse.gate.earlier import BeforeAndAfter
from evenhand_warehouse.gate.figures import Figure
from evenhand_warehouse.gate.paired import paired_changes, rises_and_falls
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.groups.table import GroupTable, flatten, group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.wording import counted


class Effect(Enum):
    """What a change does. A measure that has no better end only rises or falls."""

    GAINS = "gains"
    LOSES = "loses"
    RISES = "rises"
    FALLS = "falls"
    NONE = "no change"
    UNCLEAR = "could be chance"
    NOT_JUDGED = "not judged"

    @property
    def is_clear(self) -> bool:
        return self in (Effect.GAINS, Effect.LOSES, Effect.RISES, Effect.FALLS)


NOUNS = {Effect.GAINS: "gain", Effect.LOSES: "loss", Effect.RISES: "rise", Effect.FALLS: "fall"}


def effect_of(measure: Measure, change: Figure) -> Effect:
    """Goes by both limits of a change, or by its value if it has none."""
    if change.value == 0:
        return Effect.NONE
    if change.low is not None and change.high is not None and change.low <= 0 <= change.high:
        return Effect.UNCLEAR
    if measure.harm is None:
        return Effect.RISES if change.value > 0 else Effect.FALLS
    return Effect.GAINS if measure.merit(change.value) > 0 else Effect.LOSES


@dataclass(frozen=True)
class GroupChange:
    """One group under the base and under the model.

    Attributes:
        size: The number of its rows.
        members: That of its members, which is less if one can have several rows.
        change: `after − before`, with limits that hold for all the groups at once.
        obstacle: Why it is not judged, if it is not.
        rose: For how many members the outcome rose. None if the measure counts others under each model.
        fell: For how many it fell, likewise.
    """

    group: Group
    size: int
    members: int
    before: float | None
    after: float | None
    change: Figure | None
    effect: Effect
    obstacle: str | None
    rose: float | None
    fell: float | None


@dataclass(frozen=True)
class Gains:
    """Every group's change on one measure.

    Attributes:
        outcomes: Those under the model.
        base: The base's label.
        shares_ties: Whether any tied subjects count as fractions.
    """

    outcomes: Outcomes
    base: str
    measure: Measure
    groups: list[GroupChange]
    shares_ties: bool

    @property
    def directions(self) -> tuple[str, str]:
        """What to call the members whose outcome rose, and those whose outcome fell."""
        if self.measure.harm is None:
            return "higher", "lower"
        if self.measure.harm == "low":
            return "better off", "worse off"
        return "worse off", "better off"

    def sentences(self) -> list[str]:
        """Returns the largest change each way that is more than chance, or says that there is none."""
        effects = [Effect.GAINS, Effect.LOSES] if self.measure.harm else [Effect.RISES, Effect.FALLS]
        if not any(row.effect.is_clear for row in self.groups):
            return [f"No group's {self.measure.words} is shown to change by more than chance."]
        return [self._largest(effect) for effect in effects]

    def tally(self) -> str:
        """Returns a sentence on how many groups change each way by more than chance."""
        first = sum(row.effect in (Effect.GAINS, Effect.RISES) for row in self.groups)
        second = sum(row.effect in (Effect.LOSES, Effect.FALLS) for row in self.groups)
        up, down = ("better off", "worse off") if self.measure.harm else ("higher", "lower")
        groups = counted(len(self.groups), "group")
        verb = "are" if first > 1 else "is"
        sentence = (
            f"Of {groups}, {first or 'none'} {verb} shown to be {up} in {self.measure.words}, and"
            f" {second or 'none'} to be {down}."
        )
        if not_judged := sum(row.effect is Effect.NOT_JUDGED for row in self.groups):
            sentence += (
                f" {not_judged:,} of them cannot be judged, being too small or having a missing value."
            )
        return sentence

    def flat_rows(self) -> list[dict[str, Any]]:
        rows = []
        for row in self.groups:
            change, low, high = row.change or (None, None, None)
            fields = {
                "model": self.outcomes.model.label,
                "base": self.base,
                "measure": self.measure.name,
                "size": row.size,
                "before": row.before,
                "after": row.after,
                "change": change,
                "change_low": low,
                "change_high": high,
                "rose": row.rose,
                "fell": row.fell,
                "effect": row.effect.value,
            }
            rows.append(flatten(row.group.as_dict(), fields))
        return rows

    def _largest(self, effect: Effect) -> str:
        noun = NOUNS[effect]
        rows = [row for row in self.groups if row.effect is effect]
        if not rows:
            return f"No group shows a {noun} that is more than chance."
        row = max(rows, key=lambda row: abs(row.change.value) if row.change else 0)
        outcomes = self.outcomes
        whom = f"the {counted(row.members, outcomes.noun, outcomes.nouns)}"
        if row.group.attributes:
            whom += f" with {row.group.description}"
        lead = f"The {noun} is" if len(rows) == 1 else f"{len(rows):,} groups show a {noun}. The largest is"
        measure = self.measure
        return (
            f"{lead} for {whom}: their {measure.words} goes from {measure.show(row.before)} to"
            f" {measure.show(row.after)}."
        )


def gains(base: Outcomes, model: Outcomes) -> Gains:
    """Compares each group with itself, on the measure tested. Both outcomes are of one run and question."""
    tables = BeforeAndAfter(_table(base), _table(model), warnings=[])
    outcomes = tables.after.outcomes
    measure = outcomes.tested
    if measure in outcomes.of_a_change:  # it would be a change in a change
        measure = outcomes.default_measure
    changes = Changes(_any_change_in(measure), tables)
    moved = rises_and_falls(tables.before, tables.after, measure)
    members = {
        row.group: int(count)
        for row, count in zip(tables.after.rows, tables.after.cells.members, strict=True)
    }
    groups = [
        _row(change, measure, moved, members=members)
        for change in changes.of_each_group(among=changes.comparable)
    ]
    return Gains(outcomes, base.model.label, measure, groups, shares_ties=tables.cuts_a_tie)


def change_for_everyone(base: Outcomes, model: Outcomes, name: str) -> Figure | None:
    """Returns the change in a measure, with 95% limits, if the two models' rows can be paired on it."""
    for measure in model.measures:
        if measure.name == name and measure.testable and measure.value and measure.form is not Form.MEDIAN:
            changes = paired_changes(_table(base), _table(model), _any_change_in(measure), tail=ALPHA / 2)
            return changes.get(None)
    for measure in model.summary_measures:
        if measure.name == name and (change := model.paired_change(base, measure, factor=1, tail=ALPHA / 2)):
            return Figure(*change)
    return None


def _table(outcomes: Outcomes) -> GroupTable:
    """Returns the group table, with tied places shared out: their order must make nobody gain or lose."""
    run = outcomes.run
    question = outcomes.question.but(reference=None, within=(), share_ties=True)
    return run.remember(("table of changes", question), lambda: group_table(outcomes_of(run, question)))


def _any_change_in(measure: Measure) -> Requirement:
    text = f"{measure.name}>=@base"
    rule = Rule(text=text, measure=measure, end="", sign=">=", limit=0)
    return Requirement(text=text, rule=rule, of_groups=True, since="base")


def _row(
    change: Change, measure: Measure, moved: dict[Group, tuple[float, float]], *, members: dict[Group, int]
) -> GroupChange:
    assert change.group is not None
    effect = Effect.NOT_JUDGED
    if change.figure and not change.obstacle:
        effect = effect_of(measure, change.figure)
    rose, fell = moved.get(change.group, (None, None))
    return GroupChange(
        group=change.group,
        size=change.after.size or 0,
        members=members.get(change.group, 0),
        before=change.before.figure.value if change.before.figure else None,
        after=change.after.figure.value if change.after.figure else None,
        change=change.figure,
        effect=effect,
        obstacle=change.obstacle,
        rose=rose,
        fell=fell,
    )
