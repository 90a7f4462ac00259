"""Reads a file that has one column for the last stage that each application reached.

The rate of a stage is then of the step into it, so the first stage has none.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand_pipeline.kinds.funnel.cells import Cells, Named, with_counts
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
from evenhand_pipeline.kinds.funnel.named_stages import Stage, place_of, refuse_unlikely_stages, stages_named
from evenhand_pipeline.kinds.funnel.statuses import Statuses
from evenhand_pipeline.kinds.funnel.words import (
    Sense,
    is_a_declined_offer,
    is_a_rejection,
    sense_of_a_status,
)
from evenhand_pipeline.reading.table import Column
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags


def read_last_stage(
    cells: Cells, names: Sequence[str], status_columns: Sequence[Column], *, named: Named, notes: Notes
) -> Journeys:
    """Returns each application's way through the stages that are the values of one column."""
    table = cells.column.table
    stages = stages_named(names, cells.entries)
    refuse_unlikely_stages(stages)
    statuses = Statuses(table, status_columns, named, last_stage=stages[-1].keys)
    steps = len(stages) - 1
    got_past = cells.each(lambda entry: place_of(entry, stages, named))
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
    journeys = Journeys(
        stages=[stage.name for stage in stages[1:]],
        start=stages[0].name,
        got_past=got_past,
        skipped=np.zeros((steps, len(table)), bool),
        reasons=reasons,
        read=[cells, *statuses.read],
    )
    statuses.note_the_overruled(journeys, notes)
    return journeys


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
    # Trackers close a declined offer as a rejection.
    named_as_passing = cells.where(lambda entry: entry.is_among(named.positive))
    rejected_at_the_end = statuses.are(Sense.NO) & (got_past == steps) & ~named_as_passing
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
        if is_a_rejection(entry.key):
            notes.add(f"{start}. It seems to be a rejection, so the rates may be too high.")
        elif is_a_declined_offer(entry.key):
            notes.add(
                f"{start}, though those applicants were chosen for an offer.",
                advice=f"To count them as passing, give it to {option('positive')} instead.",
            )
