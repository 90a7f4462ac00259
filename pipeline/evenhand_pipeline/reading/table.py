"""A table as it was read, which can say where any of its values came from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, Self

import pyarrow as pa

from evenhand_warehouse.errors import EvenhandError, TooLargeError, choose, find
from evenhand_warehouse.messages import Message, Notes, option
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.manifest import Input

MAX_COLUMNS = 10_000
LONGEST_FIELD = 1_000_000


def require_few_columns(name: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise TooLargeError(
            f"{name} has {count:,} columns, and the limit is {MAX_COLUMNS:,}. Keep those that the audit"
            " needs."
        )


@dataclass(frozen=True)
class Table:
    name: str
    names: list[str]  # as written: they may repeat, or be empty
    values: list[pa.Array]
    sha256: str
    place: Callable[[int], str]  # "line 12" for a row's index; the header is row -1
    untyped: bool = False  # read from text, so a number is still its spelling
    notes: Notes = field(default_factory=Notes)
    recbole: bool = False  # one of its atomic files, which have their own names and separators
    separator: str = ","
    typed_cells: bool = False  # from a workbook or JSON, whose true numbers have a point whatever the locale
    learned: dict[str, Any] = field(default_factory=dict)
    kept: pa.Array | None = None  # where some rows were left out, the indices of the others
    # The columns that are declared to be categories, by index, each with its order if it has one.
    categories: dict[int, pa.Array | None] = field(default_factory=dict)

    @property
    def decimal(self) -> str | None:
        """The mark to expect. Semicolons are mostly used where it is a comma, but not only there."""
        return None if self.separator == ";" else "point"

    def note(self, column: "Column", decision: str) -> None:
        self.notes.add(f"{column.where}: {decision}")

    def __len__(self) -> int:
        return len(self.values[0]) if self.values else 0

    @property
    def columns(self) -> list["Column"]:
        return [Column(self, index) for index in range(len(self.names))]

    def column(self, name: str, role: str) -> "Column":
        known = [name for name in self.names if name]
        for values in self.values if self.untyped and not find(name, known) else ():
            if find(name, cells := [str(cell) for cell in values[:10]]):
                row = cells.index(find(name, cells) or "")
                raise self.fault(
                    row,
                    f'"{name}" is here, but the header is taken to be {self.place(-1)}. Remove the rows'
                    " above.",
                )
        found = choose(name, known, what="column", place=f"{self.name}, for {option(role)}")
        return Column(self, self.names.index(found))

    def usual_column(self, usual_names: Iterable[str]) -> "Column | None":
        found = next(filter(None, (find(name, self.names) for name in usual_names)), None)
        return None if found is None else Column(self, self.names.index(found))

    def headless(self) -> Self:
        """The same table, with what was taken for its header as its first row."""
        pairs = zip(self.names, self.values, strict=True)
        return replace(
            self,
            names=[f"column {number}" for number in range(1, len(self.names) + 1)],
            values=[pa.concat_arrays([pa.array([name], pa.string()), values]) for name, values in pairs],
            place=lambda row: self.place(row - 1),
        )

    def keeping(self, rows: pa.Array) -> Self:
        """Only these rows, which still know their lines."""
        return replace(
            self,
            values=[values.take(rows) for values in self.values],
            place=lambda row: self.place(row if row < 0 else rows[row].as_py()),
            kept=rows,
        )

    def as_input(self, role: str) -> Input:
        return Input(role, PurePath(self.name).name, self.sha256, len(self))

    def fault(self, row: int, message: str) -> EvenhandError:
        cells = [str(values[0]) for values in self.values] if row == 0 and self.untyped and len(self) else []
        units = "" in cells and not any(letter.isdigit() for cell in cells for letter in cell)
        hint = " If that row gives units, remove it." * units
        return EvenhandError(f"{self.name}, {self.place(row)}: {message}{hint}")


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
    def where(self) -> str:
        return f'{self.table.name}, column "{shortened(self.name)}"'


def with_notes_of(tables: Iterable[Table], notes: Notes) -> list[Message]:
    """Call it last, since a table gains notes as its columns are cast."""
    return list(Notes([*(note for table in tables for note in table.notes), *notes]))
