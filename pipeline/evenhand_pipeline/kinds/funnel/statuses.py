"""The columns that say how each application ended: hired, rejected, withdrawn or still open."""

import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.funnel.cells import Cells, Entry, Named, with_counts
from evenhand_pipeline.kinds.funnel.doubts import UnnamedValues, applications, lines_of
from evenhand_pipeline.kinds.funnel.journeys import Journeys, Reasons
from evenhand_pipeline.kinds.funnel.words import DATE, Sense, is_a_withdrawal, is_open, sense_of_a_status
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.reading.yes_no import IS_YES, MAX_CLASSES, MAX_SPELLINGS
from evenhand_pipeline.usual_prompts import is_named_with, is_personal, usable_columns
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags

STATUS_WORDS = {"status", "disposition", "outcome", "result", "decision", "reason", "state"}
# A requisition is open too, and an employee active.
OF_SOMETHING_ELSE = {
    *("job", "req", "requisition", "posting", "position", "vacancy", "opening"),
    *("employee", "employment", "visa", "work", "account"),
}
WORD = re.compile(r"[^\W\d_]{2}")
FIRST_ROWS = 10 * MAX_SPELLINGS


class Statuses:
    """What any columns of statuses say together of each row.

    Args:
        table: The applications.
        columns: Its columns of statuses. With none, every status is blank.
        named: The values that the request names.
        last_stage: The keys of the last stage. As a status, one of them says that it was reached.

    Attributes:
        read: The columns.
        senses: Each row's `Sense`.
        chosen: Flags the rows whose status the request names as passing, or as the last stage.
    """

    def __init__(
        self, table: Table, columns: Sequence[Column], named: Named, *, last_stage: Collection[str] = ()
    ) -> None:
        self.read = [Cells.of(column) for column in columns]
        self._named = named
        self._last_stage = last_stage
        self._of_columns = [cells.each(self._sense_of) for cells in self.read]
        self.senses = np.max([np.full(len(table), Sense.BLANK, np.int16), *self._of_columns], axis=0)
        self.chosen: Flags = np.zeros(len(table), bool)
        for cells in self.read:
            self.chosen |= cells.where(lambda entry: entry.is_among({*named.positive, *last_stage}))

    def are(self, sense: Sense) -> Flags:
        return np.asarray(self.senses == sense)

    def quoted(self, row: int) -> str:
        """Returns the status that counts for a row, as in `Status is "Hired"`."""
        cells = self.read[int(np.argmax([senses[row] for senses in self._of_columns]))]
        return f"{cells.column.name} is {cells.quoted(row)}"

    def refuse_unnamed(self, *, unfinished: Flags, unexplained: Flags) -> None:
        """Refuses a status of no known meaning, where its meaning matters.

        Args:
            unfinished: The rows that did not pass the last stage, and so may be no rejections.
            unexplained: Those of them that nothing else shows to be rejected.
        """
        in_doubt = (self.are(Sense.UNDECIDED) & unfinished) | (self.are(Sense.UNKNOWN) & unexplained)
        for cells, rows in self._deciding(in_doubt):
            raise UnnamedValues(cells, rows, "status")

    def give_reasons(self, rows: Flags, reasons: Reasons) -> None:
        """Leaves undecided those of the rows whose status is excluded."""
        for cells, excluded in self._deciding(rows & self.are(Sense.EXCLUDED)):
            reasons.give_their_own(excluded, cells)

    def _deciding(self, rows: Flags) -> Iterator[tuple[Cells, Flags]]:
        """Yields each column whose status counts for some of the rows, with those rows."""
        for cells, senses in zip(self.read, self._of_columns, strict=True):
            decided_here = rows & (senses == self.senses)
            if decided_here.any():
                yield cells, decided_here

    def _sense_of(self, entry: Entry) -> Sense:
        if entry.is_among(self._last_stage):
            return Sense.YES
        return self._named.sense_of(entry, sense_of_a_status)


def columns_of_few_values(table: Table, *, but: Collection[str | None]) -> list[Cells]:
    """Returns the columns of words that could say how an application ended."""
    found = []
    for column in usable_columns(table, but=but):
        if not (_marks_the_undecided(column) or _has_few_words(column)) or is_personal(column):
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


def _marks_the_undecided(column: Column) -> bool:
    """Says whether a column is named like "Withdrawn", and so would hold yeses or dates."""
    return is_a_withdrawal(column.name) or column.name.casefold() in ("active", "is_active", "is active")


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
        flags = " ".join([option("status", name), *(option("exclude", each.shown) for each in entries[:4])])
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


def _undecided_by(cells: Cells) -> Flags:
    column = cells.column
    if is_named_with(column, OF_SOMETHING_ELSE):
        return np.zeros(len(cells.codes), bool)
    if _marks_the_undecided(column) and not is_named_with(column, STATUS_WORDS):
        return cells.where(lambda entry: entry.key == DATE or IS_YES.get(entry.key, False))
    # Among sources, "Open day" is no status.
    has_usual_word = any(entry.key in ("active", "in progress", "pending") for entry in cells.entries)
    may_be_open = has_usual_word or is_named_with(column, STATUS_WORDS) or looks_like_statuses(cells)
    return cells.where(lambda entry: is_a_withdrawal(entry.key) or (may_be_open and is_open(entry.key)))
