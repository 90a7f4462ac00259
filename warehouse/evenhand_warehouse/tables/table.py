"""A result, formatted once into columns of cells. Whatever shows it decides only the layout."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Flag, auto
from typing import Any, NamedTuple, Self

from evenhand_warehouse.measures.declaration import UNDEFINED, Measure


class Medium(Flag):
    """Where a table is read. A column or a note that suits only some of these says which."""

    TEXT = auto()  # a terminal or a notebook
    SCREEN = auto()  # the dashboard
    PRINT = auto()  # a report
    PAGES = SCREEN | PRINT
    ALL = TEXT | SCREEN | PRINT


class Cell(NamedTuple):
    """One value, and how it reads. Its texts may hold users' own, so whatever shows them must escape them.

    Attributes:
        value: The value at full precision, for sorting and links.
        text: How it reads, such as "43.8%".
        interval: Its 95% interval, if it has one, such as "38.0% to 49.7%".
        short_interval: The same for a narrow column, such as "38.0–49.7%".
        marks: Words that go with it, such as "small".
        why_undefined: Why there is no value, if that is known.
        stands_out: Whether it tells of more than chance.
    """

    value: Any
    text: str
    interval: str = ""
    short_interval: str = ""
    marks: tuple[str, ...] = ()
    why_undefined: str = ""
    stands_out: bool = False

    @property
    def with_interval(self) -> str:
        """The text and any interval on one line, such as "43.8% (38.0% to 49.7%)"."""
        if not self.interval:
            return self.text
        return f"{self.text} ({self.interval})"


@dataclass(frozen=True)
class Column:
    """A heading and its cells.

    Attributes:
        name: Its name for programs, which is also its heading in a terminal.
        title: Its heading on a page.
        cells: One for each row.
        meaning: What its figures are.
        media: Where it is shown.
        short_name: A heading for a terminal, if its name would not do.
        intervals_in_text: Whether a terminal, which has little room, shows its intervals.
    """

    name: str
    title: str
    cells: Sequence[Cell]
    meaning: str = ""
    media: Medium = Medium.ALL
    short_name: str = ""
    intervals_in_text: bool = True


class Note(NamedTuple):
    """A sentence or two that say how to read a table."""

    text: str
    media: Medium = Medium.ALL


@dataclass(frozen=True)
class Table:
    """Columns of equal length, and the words that go with them.

    Attributes:
        columns: From left to right. On a page, the first names the rows.
        notes: How to read it.
        conclusions: What follows from its figures.
    """

    columns: Sequence[Column]
    notes: Sequence[Note] = ()
    conclusions: Sequence[str] = ()

    def on(self, medium: Medium) -> Self:
        """Returns the table with only the columns and notes that are shown in one medium."""
        columns = [column for column in self.columns if medium in column.media]
        notes = [note for note in self.notes if medium in note.media]
        return replace(self, columns=columns, notes=notes)

    def first(self, rows: int) -> Self:
        """Returns the table with no more than so many rows."""
        return replace(self, columns=[replace(column, cells=column.cells[:rows]) for column in self.columns])

    def column(self, name: str) -> Column:
        """Returns the first column with this name."""
        for column in self.columns:
            if column.name == name:
                return column
        raise KeyError(name)

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


def text_cell(text: str) -> Cell:
    return Cell(text, text)


def count_cell(count: int, *marks: str) -> Cell:
    return Cell(count, f"{count:,}", marks=marks)


def size_cell(size: int, *, small: bool) -> Cell:
    """Returns the cell for a group's size, marked if it is under the minimum."""
    if small:
        return count_cell(size, "small")
    return count_cell(size)


def yes_or_no_cell(answer: bool | None) -> Cell:
    if answer is None:
        return Cell(None, UNDEFINED)
    return Cell(answer, "yes" if answer else "no")


def estimate_cell(measure: Measure, fields: Mapping[str, Any], name: str | None = None) -> Cell:
    """Returns the cell for a measure's value and its interval.

    Args:
        measure: It says how its values read.
        fields: A row of figures. An interval's limits have the value's name with `_low` and `_high`.
        name: The value's name among the fields, if it is not the measure's.
    """
    name = name or measure.name
    value = fields.get(name)
    low = fields.get(f"{name}_low")
    high = fields.get(f"{name}_high")
    interval = measure.show_limits(low, high)
    # A dash between two signed limits would read as one more minus.
    if low is None or high is None or measure.signed or low < 0:
        short_interval = interval
    else:
        short_interval = f"{measure.show_bare(low).removesuffix('%')}–{measure.show_bare(high)}"
    return Cell(value, measure.show(value), interval, short_interval)


def measure_column(measure: Measure, cells: Sequence[Cell], *, intervals_in_text: bool = True) -> Column:
    """Returns a column that is headed and explained as the measure is."""
    return Column(measure.name, measure.title, cells, measure.meaning, intervals_in_text=intervals_in_text)
