"""What a file leaves for its user to say. A command refuses these, and New audit asks about them."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from evenhand_pipeline.kinds.funnel.cells import Cells, Entry, Named, with_counts
from evenhand_pipeline.kinds.funnel.request import CONTRADICTORY, OTHER
from evenhand_pipeline.kinds.funnel.words import Sense, is_a_declined_offer, sense_of_a_status
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags
from evenhand_warehouse.wording import counted

MAX_LINES = 5
MAX_SUGGESTED = 4

Role = Literal["stages", "reached", "status"]


class Doubt(Exception):
    """Its arguments are the lines of the refusal that a build turns it into."""


class UnnamedValues(Doubt):
    """A column has values whose meaning is not known.

    Args:
        cells: The column.
        rows: Those that have such a value, where it matters.
        role: The option that named the column.
        further: Any such values of other columns, so that one remedy covers all.
    """

    def __init__(self, cells: Cells, rows: Flags, role: Role, *, further: Sequence[Entry] = ()) -> None:
        self.column = cells.column
        self.entries = cells.entries_in(rows)
        self.role = role
        what = "is not among the stages" if role == "reached" else "is neither a pass nor a rejection"
        row = int(rows.argmax())
        found = f"{cells.quoted(row)} in {self.column.name} {what}."
        if rows.sum() > 1:
            found += f" The values that are not named, with their rows: {with_counts(self.entries)}."
        keys = {entry.key for entry in self.entries}
        others = list({entry.key: entry for entry in further if entry.key not in keys}.values())
        if others:
            found += f" Later stages also have {listing(map(_quoted, others))}."
        remedies = _remedies_for_a_last_stage if role == "reached" else _remedies_for_a_decision
        super().__init__(*self.column.table.fault(row, found).lines, *remedies([*self.entries, *others]))


class UnexplainedBlanks(Doubt):
    """Blanks may be rejections or open applications, and the rates would differ.

    Args:
        column: Where they are.
        rows: The applications that they leave in doubt.
        why: What makes them doubtful, as a sentence.
    """

    def __init__(self, column: Column, rows: Flags, why: str) -> None:
        self.column = column
        self.rows = int(rows.sum())
        super().__init__(
            f"{column.where} is blank for {applications(rows)} that may be rejected or still open"
            f" ({lines_of(column.table, rows)}). {why}",
            f"If they were all rejected, add {option('blank_is_no')}. If they are all open, add"
            f" {option('exclude', '(blank)')}. If another column says which, name it with"
            f" {option('status')}.",
        )


class Contradiction(Doubt):
    """Some rows tell of what cannot have happened."""

    def __init__(self, table: Table, rows: Flags, *, example: str, remedy: str) -> None:
        self.rows = int(rows.sum())
        self.lines_at_fault = lines_of(table, rows)
        self.example = f"{table.place(int(rows.argmax())).capitalize()}: {example}"
        if self.rows > 1:
            example += f" {self.rows:,} rows contradict themselves so: {self.lines_at_fault}."
        super().__init__(
            *table.fault(int(rows.argmax()), example).lines,
            f"{remedy} To leave such rows out of every stage, and count them, add"
            f" {option('exclude', CONTRADICTORY)}.",
        )


class Contradictions:
    """Refuses the rows that contradict themselves, or gathers them if the request leaves them out."""

    def __init__(self, table: Table, named: Named, notes: Notes) -> None:
        self.rows: Flags = np.zeros(len(table), bool)
        self._table = table
        self._are_left_out = CONTRADICTORY in named.excluded
        self._notes = notes

    def add(self, rows: Flags, what: str, *, describe: Callable[[int], str], remedy: str) -> None:
        """Takes any rows of one sort.

        Args:
            rows: Those that contradict themselves.
            what: What they all did, as it follows "applications that".
            describe: Gives a sentence about one row.
            remedy: What to do about them, other than to leave them out.
        """
        if not rows.any():
            return
        if not self._are_left_out:
            raise Contradiction(self._table, rows, example=describe(int(rows.argmax())), remedy=remedy)
        self.rows |= rows
        note_rows(self._notes, self._table, rows, f"{what}, and were left out of every stage")


def applications(rows: Flags) -> str:
    return counted(int(rows.sum()), "application")


def lines_of(table: Table, rows: Flags) -> str:
    """Returns the places of the first few rows, as in "lines 4, 9 and 12 more"."""
    found = np.flatnonzero(rows)
    places = [table.place(int(row)).split() for row in found[:MAX_LINES]]
    noun = places[0][0] if len(found) == 1 else f"{places[0][0]}s"
    text = f"{noun} {', '.join(place[-1] for place in places)}"
    if len(found) > MAX_LINES:
        text += f" and {len(found) - MAX_LINES:,} more"
    return text


def note_rows(notes: Notes, table: Table, rows: Flags, what: str, *, advice: str = "") -> None:
    """Notes any such rows with their lines. `what` follows "3 applications", and may have "were"."""
    if not rows.any():
        return
    if rows.sum() == 1:
        what = what.replace(", and were ", ", and was ")
    notes.add(
        f"{table.name}, {lines_of(table, rows)}: {applications(rows)} {what}.", advice=advice, private=True
    )


def _quoted(entry: Entry) -> str:
    return f'"{entry.shown}"'


def _sounding_like(sense: Sense, entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if sense_of_a_status(entry.key) is sense]


def _leaving_out(entries: Sequence[Entry]) -> str:
    undecided = _sounding_like(Sense.UNDECIDED, entries) + [entry for entry in entries if not entry.written]
    undecided = [entry for entry in undecided if not is_a_declined_offer(entry.key)]
    flags = " ".join(option("exclude", entry.shown) for entry in undecided[:MAX_SUGGESTED])
    return f"Leave out what is no decision, such as a withdrawal, with {flags or option('exclude')}."


def _remedies_for_a_decision(entries: Sequence[Entry]) -> list[str]:
    remedy = (
        f"{_leaving_out(entries)} Name a rejection with {option('negative')}, and a pass with"
        f" {option('positive')}."
    )
    if len(_sounding_like(Sense.UNKNOWN, entries)) > 1:
        remedy += f" If all the rest are rejections, add {option('negative', OTHER)}."
    if sum(entry.is_number for entry in entries) > 2:
        remedy += " If the numbers are dates, format them as dates."
        remedy += " If they are scores, add a column that says who passed."
    return [remedy, *_on_declined_offers(entries)]


def _remedies_for_a_last_stage(entries: Sequence[Entry]) -> list[str]:
    remedies = [
        f"Add each stage to {option('stages')} in its place, with + between the values of one stage."
        f" {_leaving_out(entries)}"
    ]
    for entry in _sounding_like(Sense.NO, entries)[:1]:
        remedies.append(
            f'"{entry.written}" seems to be a rejection, so leaving it out would make the rates too high.'
            " Join it with + to the last stage that they reached. If that differs among them, export the"
            f" stage and the {option('status')} as two columns."
        )
    return remedies + _on_declined_offers(entries)


def _on_declined_offers(entries: Sequence[Entry]) -> list[str]:
    return [
        f"The employer chose those who declined an offer. To count them as passing, add"
        f" {option('positive', entry.written)}."
        for entry in entries
        if is_a_declined_offer(entry.key)
    ][:1]
