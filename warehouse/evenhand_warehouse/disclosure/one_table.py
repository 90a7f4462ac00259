"""Which groups of a table to hide. Their members are then left out of every figure, totals included."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.disclosure.across_tables import Hidden, Place, hide_across_tables, members_sql
from evenhand_warehouse.disclosure.remainders import Remainders
from evenhand_warehouse.disclosure.totals import FilteredOut, filtered_out
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.measured import are_few, measured_in
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import best_off, comparable, named_reference
from evenhand_warehouse.groups.table import asked_cells
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Flags

REMEDY = "Merge the smallest groups with others, or set suppress to 0 for a private copy."


@dataclass(frozen=True)
class Suppression:
    """What a report hides of one table.

    Attributes:
        everyone: All the groups. They are for their sizes, and never for their outcomes.
        hidden: The groups whose outcomes are hidden.
        sql: A condition that is true of their members.
        sql_by_stage: The same for each stage but the last. A group is hidden only from where it is small.
        warnings: What the hiding costs the reader, or fails to protect.
    """

    everyone: Cells
    hidden: list[Group]
    sql: str
    sql_by_stage: tuple[tuple[str, str], ...]
    warnings: list[str]


def suppress(outcomes: Outcomes, min_people: int) -> Suppression:
    """Hides the small groups, and others until subtraction from a total reaches no small number of people.

    This is the primary and complementary suppression of statistical disclosure control.

    Args:
        outcomes: Everyone's outcomes, under the question that makes the groups.
        min_people: The fewest people whose outcomes may be told.

    Raises:
        EvenhandError: If that would hide every group, or the reference that was chosen.
    """
    cells = asked_cells(outcomes)
    reference = named_reference(cells, outcomes.question)
    hidden = (cells.members < min_people) | are_few(measured_in(outcomes, cells), min_people)
    at_stages = _hidden_at_stages(outcomes, cells, min_people)
    if at_stages:
        at_the_end = set(at_stages[-1][1].groups)
        hidden |= np.array([cells.group(index) in at_the_end for index in range(len(hidden))])
    exposed_by = _test_of_subtraction(outcomes, cells, min_people)

    cover = np.array(_possible_cover(outcomes, cells, hidden=hidden, reference=reference), np.int64)
    while exposed := exposed_by(hidden):
        least_missed = np.concatenate([cover[(groups & ~hidden)[cover]][:1] for groups in exposed])
        if not len(least_missed):
            break
        hidden[least_missed] = True

    people = "people" if outcomes.are_independent else outcomes.nouns
    refusal = f"{option('suppress', min_people)} would hide"
    remedy = REMEDY
    if at_stages:
        remedy += f" Or report on an early {option('stage')} alone, to which more came."
    if hidden.all():
        raise EvenhandError(f"{refusal} every group, to protect a few {people}. {remedy}")
    if reference is not None and hidden[reference]:
        raise EvenhandError(f"{refusal} the reference, to protect a few {people}. {remedy}")

    warnings = []
    # To go by the last stage alone would tell whether any of the hidden got that far.
    if exposed or any(at_stage.are_few for _, at_stage in at_stages):
        warnings.append(
            f"No total in this report counts the few {people} who are hidden. Give out no total that does,"
            " since subtraction would then tell their outcomes."
        )
    if lost := _groups_among(cells, hidden & cells.eligible(outcomes.question.min_size)):
        names = listing([group.label for group in lost], 5)
        unreported = "Any gap there is not reported."
        if at_stages:
            unreported = "A gap there is reported only at the early stages, to which enough of them came."
        warnings.append(
            f"This report is incomplete. It hides {names}, though large enough to have a finding, so that the"
            f" outcomes of fewer than {min_people} {people} stay private. {unreported} {REMEDY}"
        )
    sql = _members_sql(cells, hidden)
    if at_stages and at_stages[-1][1].sql:  # it also has any group that nobody saw through to a decision
        sql = " OR ".join(filter(None, [sql, at_stages[-1][1].sql]))
    return Suppression(
        cells,
        hidden=_groups_among(cells, hidden),
        sql=sql,
        sql_by_stage=tuple((stage, at_stage.sql) for stage, at_stage in at_stages[:-1]),
        warnings=warnings,
    )


def _hidden_at_stages(outcomes: Outcomes, cells: Cells, min_people: int) -> list[tuple[str, Hidden]]:
    """Returns what each stage must hide, by its name. The whole must hide what the last stage does."""
    if not outcomes.stages or not cells.attributes:
        return []
    hiding = hide_across_tables(outcomes, [cells.attributes], min_people)
    return [(str(stage.stage), hiding[Place(cells.attributes, stage.stage)]) for stage in outcomes.stages]


def _possible_cover(outcomes: Outcomes, cells: Cells, *, hidden: Flags, reference: int | None) -> list[int]:
    """Returns the groups that may be hidden along with the small ones, the least missed first.

    The groups that set the gap go only if the total is no secret, since hiding them could hide the harm.
    """
    eligible = cells.eligible(outcomes.question.min_size)
    cover = cells.by_precedence(~hidden).tolist()
    if not outcomes.known_totals:
        spared = _setting_the_gap(outcomes, cells, among=eligible & ~hidden, reference=reference)
        if outcomes.measured:  # those of a small employer are all under the minimum size
            spared |= set(sorted(cover, key=lambda index: -cells.members[index])[:2])
        cover = [index for index in cover if index not in spared]
    members = cells.members
    return sorted(cover, key=lambda index: (index == reference, eligible[index], members[index]))


def _setting_the_gap(outcomes: Outcomes, cells: Cells, *, among: Flags, reference: int | None) -> set[int]:
    """Returns the reference, and the lowest and highest groups on the tested and the default measure."""
    if reference is None:
        tested = outcomes.tested_without_ties
        reference = best_off(cells, tested, comparable(cells, tested, outcomes.question.min_size))
    groups = set()
    if reference is not None:
        groups.add(reference)
    candidates = cells.by_precedence(among)
    if len(candidates):
        for measure in (outcomes.tested, outcomes.default_measure):
            lowest_first = candidates[np.argsort(estimator_of(cells, measure).group_values[candidates])]
            groups |= {int(lowest_first[0]), int(lowest_first[-1])}
    return groups


def _test_of_subtraction(outcomes: Outcomes, cells: Cells, min_people: int) -> Callable[[Flags], list[Flags]]:
    """Returns a function of the hidden groups, which gives each set of groups whose total tells too much."""
    measured = measured_in(outcomes, cells)

    def few_are_measured(hidden: Flags) -> bool:
        return bool(0 < measured[hidden].sum() < min_people)

    if not outcomes.are_independent:
        remainders = Remainders(outcomes, cells, min_people)

        def exposed_in_blocks(hidden: Flags) -> list[Flags]:
            if few_are_measured(hidden):
                return [~hidden]
            return remainders.exposed(hidden, _members_sql(cells, hidden))

        return exposed_in_blocks

    outside = filtered_out(outcomes)

    def exposed_by(hidden: Flags) -> list[Flags]:
        if few_are_measured(hidden) or _is_exposed(cells, hidden, outside=outside, min_people=min_people):
            return [~hidden]
        return []

    return exposed_by


def _is_exposed(cells: Cells, hidden: Flags, *, outside: FilteredOut, min_people: int) -> bool:
    """Returns whether a total, less the groups that are shown, would tell of a few people's outcomes."""
    needs_protecting = hidden.any() or 0 < outside.rows < min_people
    if not needs_protecting:
        return False
    people = cells.sizes[hidden].sum() + outside.rows
    if people < min_people:
        return True
    for measure, total_outside in outside.totals.items():
        selected = cells[measure].total[hidden].sum() + total_outside
        if selected in (0, people):  # with none of them selected, or all, the total tells of each
            return True
    return False


def _groups_among(cells: Cells, chosen: Flags) -> list[Group]:
    return [cells.group(int(index)) for index in np.flatnonzero(chosen)]


def _members_sql(cells: Cells, hidden: Flags) -> str:
    return members_sql(cells.partitions, cells.codes[hidden])
