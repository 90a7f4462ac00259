"""The columns that say how each application ended: hired, rejected, withdrawn or still open."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand_pipeline.kinds.funnel.cells import Cells, Entry, Named, with_counts
from evenhand_pipeline.kinds.funnel.doubts import UnnamedValues, note_rows
from evenhand_pipeline.kinds.funnel.journeys import Journeys, Reasons
from evenhand_pipeline.kinds.funnel.words import DATE, Sense, is_a_withdrawal, sense_of_a_status
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.reading.yes_no import IS_YES
from evenhand_pipeline.usual_prompts import is_named_with
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags

STATUS_WORDS = {"status", "disposition", "outcome", "result", "decision", "reason", "state"}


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
        self._of_columns = [self._senses_in(cells) for cells in self.read]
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
            if marks_the_undecided(cells.column):
                reasons.give(excluded & cells.where(is_a_mark), cells.column.name)
            reasons.give_their_own(excluded, cells)

    def note_the_overruled(self, journeys: Journeys, notes: Notes) -> None:
        """Notes the applications that count as decided, though their status does not say so."""
        for cells, rows in self._deciding(journeys.rejected & self.are(Sense.UNKNOWN)):
            note_unknown(cells, rows, notes)
        for cells, rows in self._deciding(journeys.succeeded & self.are(Sense.EXCLUDED)):
            note_rows(
                notes,
                cells.column.table,
                rows,
                f"had {with_counts(cells.entries_in(rows))} in {cells.column.name} after passing every stage,"
                " and were counted as selected",
            )

    def _deciding(self, rows: Flags) -> Iterator[tuple[Cells, Flags]]:
        """Yields each column whose status counts for some of the rows, with those rows."""
        for cells, senses in zip(self.read, self._of_columns, strict=True):
            decided_here = rows & (senses == self.senses)
            if decided_here.any():
                yield cells, decided_here

    def _senses_in(self, cells: Cells) -> NDArray[np.int16]:
        senses = cells.each(self._sense_of)
        if marks_the_undecided(cells.column):
            senses[cells.where(lambda entry: entry.key in IS_YES)] = Sense.BLANK
            senses[cells.where(is_a_mark)] = Sense.EXCLUDED
        return senses

    def _sense_of(self, entry: Entry) -> Sense:
        if entry.is_among(self._last_stage):
            return Sense.YES
        return self._named.sense_of(entry, sense_of_a_status)


def marks_the_undecided(column: Column) -> bool:
    """Says whether a column is named like "Withdrawn", and so would hold yeses or dates."""
    if is_named_with(column, STATUS_WORDS):
        return False
    return is_a_withdrawal(column.name) or column.name.casefold() in ("active", "is_active", "is active")


def is_a_mark(entry: Entry) -> bool:
    return entry.key == DATE or IS_YES.get(entry.key, False)


def note_unknown(cells: Cells, rows: Flags, notes: Notes) -> None:
    """Notes the rejected whose status has no known meaning. Some files write no until somebody is hired."""
    note_rows(
        notes,
        cells.column.table,
        rows,
        f"had {with_counts(cells.entries_in(rows))} in {cells.column.name}, and were counted as rejected",
        advice=f"If any such value means withdrawn or still open, leave it out with {option('exclude')}.",
    )
