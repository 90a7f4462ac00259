"""The same question of an earlier run. Its bins and its reference stay as they were."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.reference import written
from evenhand_warehouse.groups.table import GroupTable, group_table
from evenhand_warehouse.kinds import outcomes_of
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run


@dataclass(frozen=True)
class Pair:
    """An earlier run's table, and this run's on the same groups."""

    before: GroupTable
    after: GroupTable
    warnings: list[str]


def paired_tables(store: Store, outcomes: Outcomes, requirement: Requirement) -> Pair:
    run, question, place = outcomes.run, outcomes.question, f'--require "{requirement.text}"'
    number = run.entry.number - 1 if requirement.since == "previous" else int(requirement.since or 0)
    if not 1 <= number < run.entry.number:
        earlier = listing(range(1, run.entry.number)) or "none"
        raise EvenhandError(
            f"{place}: the runs before {run.entry.reference} are: {earlier}. Name one, or leave the rule out."
        )
    old = store.run(f"{run.entry.audit}@{number}")
    # Of a run with one model there is no doubt, whatever it was called.
    model = None if len(old.entry.models) == 1 else outcomes.model.label

    def tables(asked: Question) -> list[GroupTable]:
        return [
            group_table(outcomes_of(old, replace(asked, model=model))),
            group_table(outcomes_of(run, asked)),
        ]

    try:
        _refuse_other_meanings(old, run)
        question = replace(question, bin=_bins_of(old, question))
        before, after = tables(question)
        if requirement.rule.measure.name == "impact_ratio" and question.reference is None:
            before, after = _on_the_old_reference(before, after, requirement.rule.measure, tables)
        return Pair(before, after, [*after.warnings, *_changes(before, after)])
    except EvenhandError as error:
        raise EvenhandError(
            f"{place} cannot be asked of both {old.entry.reference} and {run.entry.reference}. {error}"
        ) from error


def _large(table: GroupTable) -> list[Group]:
    eligible = table.cells.eligible(table.outcomes.question.min_size)
    return [row.group for row, large in zip(table.rows, eligible, strict=True) if large]


def _on_the_old_reference(
    before: GroupTable, after: GroupTable, measure: Measure, tables: Callable[[Question], list[GroupTable]]
) -> tuple[GroupTable, GroupTable]:
    """The reference's own row stays against the highest, or harm to that group could never show."""
    lasting = set(_large(before)) & set(_large(after))
    highest = estimates.highest(
        before.cells[measure], np.array([row.group in lasting for row in before.rows])
    )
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
            tables(replace(after.outcomes.question, reference=written(reference))),
            strict=True,
        )
    )
    return then, now


def _changes(before: GroupTable, after: GroupTable) -> list[str]:
    old, new = (table.outcomes.run for table in (before, after))
    said = []
    if lone := set(_large(before)) ^ set(_large(after)):
        groups = listing(sorted(group.conditions for group in lone), 5)
        said.append(
            f"Large enough in only one of {old.entry.reference} and {new.entry.reference}, so not compared:"
            f" {groups}."
        )
    if old.manifest.provenance.options.get("positive") != new.manifest.provenance.options.get("positive"):
        said.append(
            f"{old.entry.reference} had another --positive. Make sure that it meant the same outcome."
        )
    return said


def _refuse_other_meanings(old: Run, run: Run) -> None:
    for fact in ("task", "adverse", "k", "negatives"):
        if old.manifest.facts.get(fact) != run.manifest.facts.get(fact):
            raise EvenhandError(
                f"They differ in --{fact}, so their measures mean different things. Name another run."
            )


def _bins_of(run: Run, question: Question) -> tuple[str, ...]:
    grouping, rules = Grouping(run, Question(bin=question.bin)), []
    named = [rule.partition("=")[0].strip() for rule in question.bin]
    for attribute in dict.fromkeys(run.attribute(name, "--by") for name in (*question.by, *named)):
        if attribute.numeric or find(attribute.name, named):
            edges = grouping.of(attribute).edges
            rules.append(f"{attribute.name}={','.join(map(repr, edges)) if edges else 'none'}")
    return tuple(rules)
