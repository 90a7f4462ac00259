"""The same question of an earlier run, or of the base model. Bins and the reference stay as they were."""

from dataclasses import dataclass, replace
from typing import NamedTuple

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
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run


@dataclass(frozen=True)
class BeforeAndAfter:
    """The table that a rule compares with, and the candidate's on the same groups."""

    before: GroupTable
    after: GroupTable
    warnings: list[str]

    @property
    def cuts_a_tie(self) -> bool:
        return self.before.outcomes.shares_ties or self.after.outcomes.shares_ties

    @property
    def settles_a_tie(self) -> bool:
        return self.before.outcomes.settles_ties or self.after.outcomes.settles_ties


class _Sides(NamedTuple):
    """Where the two tables come from."""

    old_run: Run
    old_model: str | None
    run: Run

    def outcomes(self, question: Question) -> tuple[Outcomes, Outcomes]:
        # A what-if is the candidate's alone.
        old_question = question.without_what_if().but(model=self.old_model)
        return outcomes_of(self.old_run, old_question), outcomes_of(self.run, question)

    def tables(self, question: Question) -> tuple[GroupTable, GroupTable]:
        before, after = self.outcomes(question)
        return group_table(before), group_table(after)

    def in_the_old_bins(self, question: Question) -> Question:
        return question.but(bin=across_runs.bins_of(self.old_run, question))


def against_the_base(outcomes: Outcomes, requirement: Requirement, base: str | None) -> BeforeAndAfter:
    """Returns the tables of the model labelled `base` and of the candidate, whose outcomes these are."""
    run = outcomes.run
    if base is None or run.model(base, option("base")) == outcomes.model:
        others = [model.label for model in run.manifest.models if model != outcomes.model]
        remedy = f"from: {listing(others)}" if others else "in an audit that has both"
        raise EvenhandError(
            f"{requirement.place}: name the model to compare with in {option('base')}, {remedy}."
        )
    before, after = _tables(_Sides(run, base, run), outcomes.question, requirement)
    warnings = requirement.warnings_of(after)
    # The candidate's warnings may speak of the base too, and the base's own then repeat or extend them.
    of_the_base = [warning for warning in before.outcomes.warnings if not warning.startswith(tuple(warnings))]
    return BeforeAndAfter(before, after, [*warnings, *of_the_base, *_what_if_warnings(before, after)])


def against_a_run(store: Store, outcomes: Outcomes, requirement: Requirement) -> BeforeAndAfter:
    """Returns the tables of the earlier run that a rule names, and of the candidate."""
    run = outcomes.run
    sides = _sides_of_runs(store, outcomes, requirement)
    old = sides.old_run
    try:
        across_runs.refuse_other_meanings(old, run)
        before, after = _tables(sides, sides.in_the_old_bins(outcomes.question), requirement)
    except EvenhandError as error:
        lead = f"{requirement.place} cannot be asked of both {old.entry.reference} and {run.entry.reference}."
        raise EvenhandError(" ".join([lead, *error.lines])) from error

    warnings = requirement.warnings_of(after)
    if not requirement.counts_the_harmed:
        warnings += _large_in_one_run(before, after)
    warnings += across_runs.doubts(old, run) + _what_if_warnings(before, after)
    return BeforeAndAfter(before, after, warnings)


def in_both_runs(store: Store, outcomes: Outcomes, requirement: Requirement) -> tuple[Outcomes, Outcomes]:
    """Returns the outcomes of the earlier run that a rule names, and the candidate's, in the same bins."""
    sides = _sides_of_runs(store, outcomes, requirement)
    return sides.outcomes(sides.in_the_old_bins(outcomes.question))


def _sides_of_runs(store: Store, outcomes: Outcomes, requirement: Requirement) -> _Sides:
    old = _earlier_run(store, outcomes.run, requirement)
    return _Sides(old, across_runs.same_model(old, outcomes.model.label), outcomes.run)


def _earlier_run(store: Store, run: Run, requirement: Requirement) -> Run:
    assert requirement.since is not None
    entries = store.catalog.history(run.entry.audit)
    numbers = [entry.number for entry in entries if entry.number < run.entry.number]
    number = max(numbers, default=0) if requirement.since == "previous" else int(requirement.since)
    if number not in numbers:
        raise EvenhandError(
            f"{requirement.place}: the runs before {run.entry.reference} are: {listing(numbers) or 'none'}."
            " Name one, or leave the rule out."
        )
    return store.run(f"{run.entry.audit}@{number}")


def _tables(sides: _Sides, question: Question, requirement: Requirement) -> tuple[GroupTable, GroupTable]:
    """A ratio to the highest rate is taken, in both tables, to the group that was the highest before."""
    before, after = sides.tables(question)
    measure = requirement.rule.measure
    goes_by_the_highest = measure.form is Form.RATIO and measure in after.outcomes.measures
    if not goes_by_the_highest or question.reference is not None:
        return before, after
    reference = _old_highest(before, after, measure)
    if reference is None:
        return before, after
    fixed_before, fixed_after = sides.tables(question.but(reference=written(reference)))
    return _with_rows_of(before, fixed_before, reference), _with_rows_of(after, fixed_after, reference)


def _old_highest(before: GroupTable, after: GroupTable, measure: Measure) -> Group | None:
    """Returns the group that had the highest rate, among those that can be the reference in both tables."""
    lasting = _large_groups(before) & _large_groups(after)
    candidates = np.array([row.group in lasting for row in before.rows]) & ~unidentified(before.cells)
    highest = estimates.highest(before.cells[measure], candidates, before.cells.precedence)
    if highest is None:
        return None
    return before.rows[highest].group


def _with_rows_of(table: GroupTable, fixed: GroupTable, reference: Group) -> GroupTable:
    """Takes each row from the table with a fixed reference, except that of the reference itself.

    That one stays against the highest, or harm to that group could never show.
    """
    rows = list(fixed.rows)
    for index, row in enumerate(table.rows):
        if row.group == reference:
            rows[index] = row
    return replace(table, rows=rows)


def _large_groups(table: GroupTable) -> set[Group]:
    eligible = table.cells.eligible(table.outcomes.question.min_size)
    return {table.rows[index].group for index in np.flatnonzero(eligible)}


def _large_in_one_run(before: GroupTable, after: GroupTable) -> list[str]:
    groups = sorted(group.conditions for group in _large_groups(before) ^ _large_groups(after))
    if not groups:
        return []
    old, new = (table.outcomes.run.entry.reference for table in (before, after))
    return [f"Large enough in only one of {old} and {new}, so not compared: {listing(groups, 5)}."]


def _what_if_warnings(before: GroupTable, after: GroupTable) -> list[str]:
    return [
        f"{option(name)} is the candidate's alone. It is compared with {before.outcomes.heading}."
        for name, value in after.outcomes.question.what_if().items()
        if value is not None
    ]
