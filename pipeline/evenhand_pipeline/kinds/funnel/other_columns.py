"""The columns that a request does not name, which may still say how an application ended."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.funnel.cells import Cells, Named, with_counts
from evenhand_pipeline.kinds.funnel.doubts import MAX_SUGGESTED, applications, lines_of
from evenhand_pipeline.kinds.funnel.journeys import Journeys
from evenhand_pipeline.kinds.funnel.statuses import STATUS_WORDS, is_a_mark, marks_the_undecided, note_unknown
from evenhand_pipeline.kinds.funnel.words import Sense, is_a_withdrawal, is_open, sense_of_a_status
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.reading.yes_no import MAX_CLASSES, MAX_SPELLINGS
from evenhand_pipeline.usual_prompts import is_named_with, is_personal, usable_columns
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags

# A requisition is open too, and an employee active.
OF_SOMETHING_ELSE = {
    *("job", "req", "requisition", "posting", "position", "vacancy", "opening"),
    *("employee", "employment", "visa", "work", "account"),
}
WORD = re.compile(r"[^\W\d_]{2}")
FIRST_ROWS = 10 * MAX_SPELLINGS


def columns_of_few_values(table: Table, *, but: Collection[str | None]) -> list[Cells]:
    """Returns the columns of words that could say how an application ended."""
    found = []
    for column in usable_columns(table, but=but):
        if not (marks_the_undecided(column) or _has_few_words(column)) or is_personal(column):
            continue
        try:
            found.append(Cells.of(column))
        except EvenhandError:  # it has too many values after all
            continue
    return found


def _has_few_words(column: Column) -> bool:
    if not pa.types.is_string(column.values.type):
        return False
    distinct = column.values[:FIRST_ROWS].unique()
    if len(distinct) > MAX_SPELLINGS:
        return False
    first_values = "".join(distinct[:MAX_CLASSES].drop_null().to_pylist())
    return not first_values or WORD.search(first_values) is not None


def looks_like_statuses(cells: Cells) -> bool:
    """Says whether a column tells how applications ended, by its values and by its name."""
    if is_named_with(cells.column, OF_SOMETHING_ELSE):
        return False
    keys = [entry.key for entry in cells.entries]
    senses = set(map(sense_of_a_status, keys))
    has_a_decision = bool(senses & {Sense.YES, Sense.NO})
    if is_named_with(cells.column, STATUS_WORDS):
        return has_a_decision or any(map(is_a_withdrawal, keys))
    return Sense.NO in senses and any(is_a_withdrawal(key) or is_open(key) for key in keys)


def guard_against_unread_statuses(others: Sequence[Cells], journeys: Journeys, notes: Notes) -> None:
    """Speaks up where a column that was not named says that some of the rejected were not rejected."""
    table = journeys.columns[0].table
    for cells in others:
        rows = journeys.rejected & _undecided_by(cells)
        if not rows.any():
            continue
        entries = cells.entries_in(rows)
        name = cells.column.name
        flags = option("status", name)
        if not marks_the_undecided(cells.column):  # to exclude a yes would reach the stages' columns too
            flags = " ".join([flags, *(option("exclude", each.shown) for each in entries[:MAX_SUGGESTED])])
        found = f"{cells.column.where} says {with_counts(entries)} of {applications(rows)}"
        lines = lines_of(table, rows)
        if looks_like_statuses(cells):
            raise EvenhandError(
                f"{found} that would be counted as rejected ({lines}).",
                f"Leave them out with {flags}. If they are rejections, give those values to"
                f" {option('negative')} instead.",
            )
        notes.add(
            f"{found} counted as rejected ({lines}).",
            advice=f"If that means withdrawn or still open, leave them out with {flags}.",
            private=True,
        )


def note_unread_statuses(others: Sequence[Cells], journeys: Journeys, named: Named, notes: Notes) -> None:
    """Notes the rejected of whom a column of statuses says something else, such as "Interviewing"."""
    for cells in filter(looks_like_statuses, others):
        is_unknown = cells.where(lambda entry: named.sense_of(entry, sense_of_a_status) is Sense.UNKNOWN)
        note_unknown(cells, journeys.rejected & is_unknown, notes)


def _undecided_by(cells: Cells) -> Flags:
    column = cells.column
    if is_named_with(column, OF_SOMETHING_ELSE):
        return np.zeros(len(cells.codes), bool)
    if marks_the_undecided(column):
        return cells.where(is_a_mark)
    # Among sources, "Open day" is no status.
    has_usual_word = any(entry.key in ("active", "in progress", "pending") for entry in cells.entries)
    may_be_open = has_usual_word or is_named_with(column, STATUS_WORDS) or looks_like_statuses(cells)
    return cells.where(lambda entry: is_a_withdrawal(entry.key) or (may_be_open and is_open(entry.key)))
