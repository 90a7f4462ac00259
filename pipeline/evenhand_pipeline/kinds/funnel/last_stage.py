"""Reads a file that has one column for the last stage that each application reached.

The rate of a stage is then of the step into it, so the first stage has none.
"""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand_pipeline.kinds.funnel.cells import Cells, Entry, Named, key_of, with_counts
from evenhand_pipeline.kinds.funnel.doubts import (
    Contradictions,
    UnexplainedBlanks,
    UnnamedValues,
    note_rows,
)
from evenhand_pipeline.kinds.funnel.journeys import (
    AT_ODDS,
    NO_STAGE,
    NOT_KNOWN,
    STILL_OPEN,
    Journeys,
    Reasons,
)
from evenhand_pipeline.kinds.funnel.request import JOINER
from evenhand_pipeline.kinds.funnel.statuses import Statuses
from evenhand_pipeline.kinds.funnel.words import (
    Sense,
    fixed_place,
    is_a_declined_offer,
    is_a_withdrawal,
    sense_of_a_status,
)
from evenhand_pipeline.reading.table import Column
from evenhand_pipeline.reading.yes_no import BLANK
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags


class Stage(NamedTuple):
    """A stage, with the keys of the values that stand for it."""

    name: str
    keys: list[str]


def read_last_stage(
    cells: Cells, names: Sequence[str], status_columns: Sequence[Column], *, named: Named, notes: Notes
) -> Journeys:
    """Returns each application's way through the stages that are the values of one column."""
    table = cells.column.table
    stages = _stages_named(names, cells.entries)
    _refuse_unlikely_stages(stages)
    statuses = Statuses(table, status_columns, named, last_stage=stages[-1].keys)
    steps = len(stages) - 1
    got_past = cells.each(lambda entry: _place_of(entry, stages, named))
    got_past[statuses.chosen & statuses.are(Sense.YES)] = steps

    reasons = Reasons(len(table))
    contradictory = _contradictory(
        cells, statuses, got_past, last=stages[-1], steps=steps, named=named, notes=notes
    )
    reasons.give(contradictory, AT_ODDS)
    got_past[contradictory] = NOT_KNOWN

    unfinished = got_past < steps
    excluded = cells.where(lambda entry: entry.is_among(named.excluded))
    reasons.give_their_own(unfinished & excluded & cells.where(lambda entry: bool(entry.written)), cells)
    statuses.give_reasons(unfinished, reasons)
    reasons.give(unfinished & excluded, NO_STAGE)
    unnamed = (got_past == NOT_KNOWN) & ~reasons.undecided
    if unnamed.any():
        raise UnnamedValues(cells, unnamed, "reached")

    stopped = unfinished & ~reasons.undecided
    statuses.refuse_unnamed(unfinished=stopped, unexplained=stopped)
    if statuses.read:
        _settle_blank_statuses(statuses, stopped, reasons, named=named, notes=notes)
    else:
        notes.add(
            f"{cells.column.where}: whoever stopped short of {stages[-1].name}, and was not left out, was"
            " counted as rejected. The column does not say whether an application is still open.",
            advice=f"If another column does, name it with {option('status')}.",
        )
    _check_stages_occur(stages, [cells, *statuses.read], got_past, notes)
    _note_those_in_no_stage(cells, (got_past == NOT_KNOWN) & ~contradictory, notes)
    return Journeys(
        stages=[stage.name for stage in stages[1:]],
        start=stages[0].name,
        got_past=got_past,
        skipped=np.zeros((steps, len(table)), bool),
        reasons=reasons,
        read=[cells, *statuses.read],
    )


def _stages_named(names: Sequence[str], entries: Sequence[Entry]) -> list[Stage]:
    """Returns the stages as the file spells them. A + joins values, unless it is part of one."""
    spellings = {entry.key: " ".join(entry.written.split()) for entry in entries if entry.key != BLANK}
    stages = []
    for name in names:
        values = _values_in(name, spellings)
        keys = [key_of(value) for value in values]
        stages.append(Stage(spellings.get(keys[0], values[0].strip()), keys))
    all_keys = [key for stage in stages for key in stage.keys]
    if repeated := [key for key in all_keys if all_keys.count(key) > 1]:
        raise EvenhandError(f'{option("stages")} names "{repeated[0]}" twice. Give each once.')
    return stages


def _values_in(name: str, known: Collection[str]) -> list[str]:
    """Splits "C++ test+Quiz" into the longest pieces that are known. One with no known piece stays whole."""
    parts = name.split(JOINER)
    values = []
    while parts:
        sizes = [size for size in range(1, len(parts) + 1) if key_of(JOINER.join(parts[:size])) in known]
        size = max(sizes, default=1)
        values.append(JOINER.join(parts[:size]))
        del parts[:size]
    if not any(key_of(value) in known for value in values):
        return [name]
    return [value for value in values if value.strip()]


def _place_of(entry: Entry, stages: Sequence[Stage], named: Named) -> int:
    if entry.is_among(named.positive):
        return len(stages) - 1
    for place, stage in enumerate(stages):
        if entry.is_among(stage.keys):
            return place
    return NOT_KNOWN


def _refuse_unlikely_stages(stages: Sequence[Stage]) -> None:
    """The rows cannot show a wrong order here, so only the names can."""
    for earlier, later in combinations(stages, 2):
        first, second = fixed_place(earlier.name), fixed_place(later.name)
        is_after_a_hire = key_of(earlier.name) == "hired" and earlier is stages[0]
        if is_after_a_hire or (first is not None and second is not None and first > second):
            raise EvenhandError(
                f"{option('stages')} has {earlier.name} before {later.name}. Put the stages in the order in"
                " which applicants meet them."
            )
    for stage in stages:
        if is_a_withdrawal(stage.name) and not is_a_declined_offer(stage.name):
            raise EvenhandError(
                f'{option("stages")}: "{stage.name}" is no stage, and would be counted as a rejection. Give'
                f" it to {option('exclude')} instead."
            )
    for stage in stages[1:]:
        if key_of(stage.name) == "rejected" or (stage is stages[-1] and _is_a_rejection(stage.name)):
            raise EvenhandError(
                f'{option("stages")}: "{stage.name}" is no stage, and reaching it would be counted as a pass.'
                " Join it with + to the last stage that those applicants reached."
            )


def _is_a_rejection(name: str) -> bool:
    return sense_of_a_status(name) is Sense.NO


def _contradictory(
    cells: Cells,
    statuses: Statuses,
    got_past: NDArray[np.int16],
    *,
    last: Stage,
    steps: int,
    named: Named,
    notes: Notes,
) -> Flags:
    """Flags the rows whose status and last stage disagree about a hire."""

    def describe(row: int) -> str:
        return f"{statuses.quoted(row)}, though {cells.column.name} is {cells.quoted(row)}."

    table = cells.column.table
    contradictions = Contradictions(table, named, notes)
    contradictions.add(
        statuses.are(Sense.YES) & (got_past < steps),
        f"had the status of a hire without reaching {last.name}",
        describe=describe,
        remedy=f"If that status is the last stage, add it to {option('stages')}. If not, correct the file.",
    )
    rejected_at_the_end = statuses.are(Sense.NO) & (got_past == steps)
    if sense_of_a_status(last.name) is Sense.YES:
        what = f"had the status of a rejection after reaching {last.name}"
        contradictions.add(rejected_at_the_end, what, describe=describe, remedy="Correct the file.")
    else:
        note_rows(
            notes,
            table,
            rejected_at_the_end,
            f"had the status of a rejection after reaching {last.name}, and were counted as passing",
            advice=f"To audit that step too, end {option('stages')} with the status of a hire.",
        )
    return contradictions.rows


def _settle_blank_statuses(
    statuses: Statuses, stopped: Flags, reasons: Reasons, *, named: Named, notes: Notes
) -> None:
    blank = stopped & statuses.are(Sense.BLANK)
    if not blank.any():
        return
    column = statuses.read[0].column
    if named.blank_is_no:
        notes.add(f"{column.where}: a blank was counted as a rejection.")
    elif named.blank_is_open or statuses.are(Sense.NO).any():
        reasons.give(blank, STILL_OPEN)
    else:
        why = "No status is a rejection, so without the blanks every rate would be 100%."
        raise UnexplainedBlanks(column, blank, why)


def _check_stages_occur(
    stages: Sequence[Stage], read: Sequence[Cells], got_past: NDArray[np.int16], notes: Notes
) -> None:
    cells = read[0]
    furthest = int(got_past.max())
    if 0 <= furthest < len(stages) - 1:
        unreached = listing(f'"{stage.name}"' for stage in stages[furthest + 1 :])
        raise EvenhandError(
            f"{cells.column.where}: nobody reached {unreached}. Its values are {with_counts(cells.entries)}."
            f" Correct {option('stages')}, or name with {option('status')} the column that marks the hires."
        )
    found = {entry.key for each in read for entry in each.entries}
    for stage in stages:
        if found.isdisjoint(stage.keys):
            notes.add(
                f'{cells.column.where} is never "{stage.name}", so nobody stopped at that stage.',
                advice="Check its spelling.",
            )


def _note_those_in_no_stage(cells: Cells, rows: Flags, notes: Notes) -> None:
    for entry in cells.entries_in(rows):
        start = f'{cells.column.where}: "{entry.shown}" was left out of every stage'
        if _is_a_rejection(entry.key):
            notes.add(f"{start}. It seems to be a rejection, so the rates may be too high.")
        elif is_a_declined_offer(entry.key):
            notes.add(
                f"{start}, though those applicants were chosen for an offer.",
                advice=f"To count them as passing, give it to {option('positive')} instead.",
            )
