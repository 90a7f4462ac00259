"""A table as it was read, which can say where any of its values came from."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import PurePath
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evenhand_warehouse.errors import EvenhandError, TooLargeError, choose, find, listing
from evenhand_warehouse.messages import Message, Notes, option
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.manifest import Input

MAX_COLUMNS = 10_000
MAX_VALUE_BYTES = 1_000_000
MAX_ROWS_ABOVE_HEADER = 10
HEADER = -1  # stands for the header where a row's index is expected

Place = Callable[[int], str]
Lines = Sequence[int] | NDArray[np.int64]


class RepeatedHeader(NamedTuple):
    """A row that was skipped because it repeats the header."""

    rows_above: int  # of the whole table's rows
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """A whole table, or a batch of its rows.

    Attributes:
        name: The file's name, for messages.
        names: The names of the columns as written. They may repeat, or be empty.
        values: The columns.
        sha256: The digest of the whole file.
        place: Gives "line 12" for a row's index, or for `HEADER`.
        untyped: Whether it was read from text, so that a number is still its spelling.
        notes: What the reader decided. Casting a column may add more.
        recbole: Whether it is one of RecBole's atomic files, which have their own names and separators.
        separator: What separated the fields, if it was read from text.
        typed_cells: Whether it is from a workbook or JSON, whose true numbers have a point in any locale.
        kept: Where some rows were left out, the indices of the others.
        categories: The columns declared to be categories, by index, each with its order if it has one.
        spelled: The indices of the columns of a typed table in which numbers are spelled among words.
        faults: By a column's name, the refusal that follows if it is asked for.
        currencies: By a column's name, each currency that a workbook shows it in, with its first line.
        repeated_headers: The rows that were skipped as repeats of the header.
        cut_short: Whether it is only the start of a large file, as a form reads it.
        learned: What casts have found out about the whole table, to spare them finding it again.
    """

    name: str
    names: list[str]
    values: list[pa.Array]
    sha256: str
    place: Place
    untyped: bool = False
    notes: Notes = field(default_factory=Notes)
    recbole: bool = False
    separator: str = ","
    typed_cells: bool = False
    kept: pa.Array | None = None
    categories: dict[int, pa.Array | None] = field(default_factory=dict)
    spelled: frozenset[int] = frozenset()
    faults: dict[str, str] = field(default_factory=dict)
    currencies: dict[str, dict[str, int]] = field(default_factory=dict)
    repeated_headers: list[RepeatedHeader] = field(default_factory=list)
    cut_short: bool = False
    learned: dict[str, set[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        if not self.values:
            return 0
        return len(self.values[0])

    @property
    def decimal(self) -> str | None:
        """The decimal mark to expect. Semicolons are mostly used where it is a comma, but not only there."""
        if self.separator == ";":
            return None
        return "point"

    @property
    def columns(self) -> list["Column"]:
        return [Column(self, index) for index in range(len(self.names))]

    def column(self, name: str, role: str) -> "Column":
        """Returns the column that the option `role` names, and refuses a name that the table lacks."""
        known = [known_name for known_name in self.names if known_name]
        if self.untyped and not find(name, known):
            self._refuse_name_below_header(name)
        return self._named(choose(name, known, what="column", place=f"{self.name}, for {option(role)}"))

    def usual_column(self, usual_names: Iterable[str]) -> "Column | None":
        """Returns the column with the first of these names that the table has, in any letter case."""
        for usual_name in usual_names:
            if name := find(usual_name, self.names):
                return self._named(name)
        return None

    def headless(self) -> Self:
        """Returns the same table with what was taken for its header, and any repeat of that, as data."""
        repeats = self.repeated_headers
        row_count = len(self)
        values = []
        for index, name in enumerate(self.names):
            restored = pa.array([name, *(repeat.cells[index] for repeat in repeats)], pa.string())
            values.append(pa.concat_arrays([restored, self.values[index]]))
        table = replace(
            self,
            names=[f"column {number}" for number in range(1, len(self.names) + 1)],
            values=values,
            place=lambda row: self.place(row - 1),
            faults={},
            repeated_headers=[],
        )
        if not repeats:
            return table

        # The repeats are now just below the header, and go back to where they stood.
        others = np.arange(row_count) + 1 + len(repeats)
        order = np.insert(others, [repeat.rows_above for repeat in repeats], np.arange(1, len(repeats) + 1))
        order = np.insert(order, 0, 0)

        def place(row: int) -> str:
            source_row = int(order[max(row, 0)])
            if source_row == 0:
                return self.place(HEADER)
            if source_row <= len(repeats):
                return f"line {repeats[source_row - 1].line}"
            return self.place(source_row - 1 - len(repeats))

        notes = Notes(note for note in self.notes if note != self._note_of_repeats())
        return replace(table, values=[column.take(order) for column in values], place=place, notes=notes)

    def keeping(self, rows: pa.Array) -> Self:
        """Returns only these rows, which still know their lines."""

        def place(row: int) -> str:
            if row < 0:
                return self.place(HEADER)
            return self.place(rows[row].as_py())

        return replace(self, values=[values.take(rows) for values in self.values], place=place, kept=rows)

    def record_repeats(self, repeats: list[RepeatedHeader]) -> None:
        """Keeps and notes the rows that were skipped as repeats of the header."""
        if repeats:
            self.repeated_headers.extend(repeats)
            self.notes.extend([self._note_of_repeats()])

    def note(self, column: "Column", decision: str, *, advice: str = "") -> None:
        self.notes.add(f"{column.where}: {decision}", advice=advice)

    def as_input(self, role: str) -> Input:
        return Input(role, PurePath(self.name).name, self.sha256, len(self))

    def fault(self, row: int, message: str) -> EvenhandError:
        """Returns an error that starts with the file and the place of a row."""
        if row == 0 and self._may_start_with_units():
            message += " If that row gives units, remove it."
        return EvenhandError(f"{self.name}, {self.place(row)}: {message}")

    def _named(self, name: str) -> "Column":
        column = Column(self, self.names.index(name))
        column.refuse_fault()
        return column

    def _refuse_name_below_header(self, name: str) -> None:
        for values in self.values:
            cells = [str(cell) for cell in values[:MAX_ROWS_ABOVE_HEADER]]
            if cell := find(name, cells):
                raise self.fault(
                    cells.index(cell),
                    f'"{name}" is here, but the header is taken to be {self.place(HEADER)}. Remove the rows'
                    " above.",
                )

    def _may_start_with_units(self) -> bool:
        """Says whether the first row has a gap and no digit."""
        if not self.untyped or not len(self):
            return False
        cells = [str(values[0]) for values in self.values]
        return "" in cells and not any(letter.isdigit() for letter in "".join(cells))

    def _note_of_repeats(self) -> Message:
        lines = [repeat.line for repeat in self.repeated_headers]
        noun = "line" if len(lines) == 1 else "lines"
        return Message(f"{self.name}, {noun} {listing(lines, 5)}: the header is repeated, and was skipped.")


@dataclass(frozen=True, eq=False)
class Column:
    table: Table
    index: int

    @property
    def name(self) -> str:
        return self.table.names[self.index]

    @property
    def values(self) -> pa.Array:
        return self.table.values[self.index]

    @property
    def untyped(self) -> bool:
        """Whether a number in it is still its spelling."""
        return self.table.untyped or self.index in self.table.spelled

    @property
    def where(self) -> str:
        return f'{self.table.name}, column "{shortened(self.name)}"'

    def refuse_fault(self) -> None:
        """Raises any fault that the reader left for a use of this column, other than as an attribute."""
        if self.name in self.table.faults:
            raise EvenhandError(self.table.faults[self.name])


def require_few_columns(name: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise TooLargeError(
            f"{name} has {count:,} columns, and the limit is {MAX_COLUMNS:,}. Keep those that the audit"
            " needs."
        )


def places_on(lines: Lines, header_line: int) -> Place:
    """Returns the places of rows that start on these lines."""

    def place(row: int) -> str:
        if 0 <= row < len(lines):
            return f"line {lines[row]}"
        return f"line {header_line}"

    return place


def places_after(rows_above: int) -> Place:
    """Returns the places of rows that have numbers and no lines, as those of a data frame do."""
    return lambda row: f"row {rows_above + row + 1}"


def joined_places(batches: Iterable[Table]) -> Place:
    """Returns the places of the rows of batches, one batch after another. It keeps none of their values."""
    places = []
    sizes = []
    for batch in batches:
        places.append(batch.place)
        sizes.append(len(batch))
    starts = list(accumulate(sizes[:-1], initial=0))

    def place(row: int) -> str:
        index = max(bisect_right(starts, row) - 1, 0)
        return places[index](row - starts[index])

    return place


def with_notes_of(tables: Iterable[Table], notes: Notes) -> list[Message]:
    """Returns the tables' notes and then these. Call it last, since a table gains notes as it is cast."""
    gathered = Notes()
    for table in tables:
        gathered.extend(table.notes)
    gathered.extend(notes)
    return list(gathered)
