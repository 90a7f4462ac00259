"""The same question of an earlier run, or of the base model. Bins and the reference stay as they were."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from evenhand_warehouse import across_runs
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import unidentified, written
from evenhand_warehouse.groups.table import GroupTable, group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.folder import Store


@dataclass(frozen=True)
class Pair:
    """The table that a rule compares with, and this model's on the same groups."""

    before: GroupTable
    after: GroupTable
    warnings: list[str]

    @property
    def cuts_a_tie(self) -> bool:
        return self.before.outcomes.shares_ties or self.after.outcomes.shares_ties

    @property
    def settles_a_tie(self) -> bool:
        return self.before.outcomes.settles_ties or self.after.outcomes.settles_ties


def against_the_base(outcomes: Outcomes, requirement: Requirement, base: str | None) -> Pair:
    run, place = outcomes.run, option("require", requirement.text)
    others = [model.label for model in run.manifest.models if model != outcomes.model]
    if base is None or run.model(base, option("base")) == outcomes.model:
        remedy = f"from: {listing(others)}" if others else "in an audit that has both"
        raise EvenhandError(f"{place}: name the model to compare with in {option('base')}, {remedy}.")

    def tables(asked: Question) -> list[GroupTable]:
        # A what-if threshold is the candidate's.
        old = asked.without_what_if().but(model=base)
        return [group_table(outcomes_of(run, each)) for each in (old, asked)]

    before, after = _compared(tables, outcomes.question, requirement)
    # A ranking's own warnings already speak of its base, without the remedy.
    of_the_base = [w for w in before.outcomes.warnings if not w.startswith(tuple(after.warnings))]
    return Pair(before, after, [*after.warnings, *of_the_base, *_own_what_if(before, after)])


def against_a_run(store: Store, outcomes: Outcomes, requirement: Requirement) -> Pair:
    run, question, place = outcomes.run, outcomes.question, option("require", requirement.text)
    numbers = [e.number for e in store.catalog.history(run.entry.audit) if e.number < run.entry.number]
    number = max(numbers, default=0) if requirement.since == "previous" else int(requirement.since or 0)
    if number not in numbers:
        raise EvenhandError(
            f"{place}: the runs before {run.entry.reference} are: {listing(numbers) or 'none'}. Name one, or"
            " leave the rule out."
        )
    old = store.run(f"{run.entry.audit}@{number}")
    model = across_runs.same_model(old, outcomes.model.label)

    def tables(asked: Question) -> list[GroupTable]:
        # A what-if threshold is the candidate's here too.
        return [
            group_table(outcomes_of(old, asked.without_what_if().but(model=model))),
            group_table(outcomes_of(run, asked)),
        ]

    try:
        across_runs.refuse_other_meanings(old, run)
        question = question.but(bin=across_runs.bins_of(old, question))
        before, after = _compared(tables, question, requirement)
        lone = [] if requirement.counts_the_harmed else _large_in_one_run(before, after)
        doubts = across_runs.doubts(old, run)
        return Pair(before, after, [*after.warnings, *lone, *doubts, *_own_what_if(before, after)])
    except EvenhandError as error:
        raise EvenhandError(
            f"{place} cannot be asked of both {old.entry.reference} and {run.entry.reference}. {error}"
        ) from error


def _own_what_if(before: GroupTable, after: GroupTable) -> list[str]:
    return [
        f"{option(name)} is the candidate's alone. It is compared with {before.outcomes.heading}."
        for name, value in after.outcomes.question.what_if().items()
        if value is not None
    ]


def _compared(
    tables: Callable[[Question], list[GroupTable]], question: Question, requirement: Requirement
) -> tuple[GroupTable, GroupTable]:
    before, after = tables(question)
    if requirement.rule.measure.name == "impact_ratio" and question.reference is None:
        return _on_the_old_reference(before, after, requirement.rule.measure, tables)
    return before, after


def _large(table: GroupTable) -> list[Group]:
    eligible = table.cells.eligible(table.outcomes.question.min_size)
    return [row.group for row, large in zip(table.rows, eligible, strict=True) if large]


def _on_the_old_reference(
    before: GroupTable, after: GroupTable, measure: Measure, tables: Callable[[Question], list[GroupTable]]
) -> tuple[GroupTable, GroupTable]:
    """The reference's own row stays against the highest, or harm to that group could never show."""
    lasting = set(_large(before)) & set(_large(after))
    candidates = np.array([row.group in lasting for row in before.rows]) & ~unidentified(before.cells)
    highest = estimates.highest(before.cells[measure], candidates)
    if highest is None:
        return before, after
    reference = before.rows[highest].group
    then, now = (
        replace(
            free,
            rows=[
                own if own.group == reference else row for own, row in zip(free.rows, fixed.rows, strict=True)
            ],
        )
        for free, fixed in zip(
            (before, after),
            tables(after.outcomes.question.but(reference=written(reference))),
            strict=True,
        )
    )
    return then, now


def _large_in_one_run(before: GroupTable, after: GroupTable) -> list[str]:
    old, new = (table.outcomes.run.entry.reference for table in (before, after))
    groups = listing(sorted(group.conditions for group in set(_large(before)) ^ set(_large(after))), 5)
    return [f"Large enough in only one of {old} and {new}, so not compared: {groups}."] if groups else []
