"""A table as it stands on a page: what each cell says, how wide each column is, and where it is split."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from evenhand_dashboard.report.paper import TEXT_WIDTH, text_width
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.measures.declaration import UNDEFINED
from evenhand_warehouse.readable import readable
from evenhand_warehouse.tables.table import Cell, Column, Medium, Table

TEXT_SIZE = 8.5
SMALL_SIZE = 7
PADDING = 3  # on each side of a cell
INDENT = 6  # before a column of words but the first, which would else seem to go on from a figure
BOLD = 1.08  # how much wider bold type is
LONG_WORD = 24  # characters; a word of this length may be broken anywhere
LONGEST_FIGURE = 26  # characters; a longer cell is words, whatever its value
ROOM_FOR_WORDS = 66  # a column of words is no narrower, unless they need less
MAX_LINES_KEPT_TOGETHER = 32  # about half of a page


@dataclass(frozen=True)
class Entry:
    """One cell's text, and the interval or marks in small type below it."""

    text: str
    below: str = ""
    bold: bool = False


@dataclass(frozen=True)
class Grid:
    """A table, or some of its columns, no wider than a page.

    Attributes:
        headings: One for each column.
        rows: The entries of each row.
        words: Whether each column holds words, which wrap and stand to the left, rather than figures.
        widths: Of each column, in points.
        may_break_rows: Whether a row may be divided between two pages.
        keep_together: Whether it is short enough to be moved whole to the next page.
    """

    headings: list[str]
    rows: list[tuple[Entry, ...]]
    words: list[bool]
    widths: list[float]
    may_break_rows: bool
    keep_together: bool


@dataclass(frozen=True)
class _Measured:
    """A column, with the width that it needs and the width at which none of its cells would wrap."""

    heading: str
    entries: list[Entry]
    is_words: bool
    least: float
    most: float


def grids(table: Table, *, prose: bool) -> list[Grid]:
    """Returns a table in as many parts as a page's width calls for. Each repeats what names the rows."""
    first, *others = table.on(Medium.PRINT).columns
    ends_in_a_total = bool(first.cells) and first.cells[-1].stands_out
    labels = [_measured(first, is_words=True, ends_in_a_total=ends_in_a_total)]
    columns = [
        _measured(column, is_words=prose or _holds_words(column), ends_in_a_total=ends_in_a_total)
        for column in others
    ]
    columns = [_indented(column) if column.is_words else column for column in columns]
    first_repeats = len({cell.text for cell in first.cells}) < len(first.cells)
    if first_repeats and columns and columns[0].is_words:  # such as a stage, and then a group
        labels.append(columns.pop(0))
    room = TEXT_WIDTH - sum(column.least for column in labels)
    return [_grid([*labels, *part]) for part in _split(columns, room)]


def _indented(column: _Measured) -> _Measured:
    return replace(column, least=column.least + INDENT, most=column.most + INDENT)


def _holds_words(column: Column) -> bool:
    if any(len(cell.text) > LONGEST_FIGURE for cell in column.cells):
        return True
    filled = [cell for cell in column.cells if cell.value is not None and cell.text not in ("", UNDEFINED)]
    return bool(filled) and all(isinstance(cell.value, str | Group) for cell in filled)


def _entry(cell: Cell, *, is_total: bool) -> Entry:
    below = cell.interval or ", ".join(cell.marks)
    return Entry(readable(cell.text), readable(below), bold=cell.stands_out or is_total)


def _measured(column: Column, *, is_words: bool, ends_in_a_total: bool) -> _Measured:
    heading = readable(column.title)
    entries = [
        _entry(cell, is_total=ends_in_a_total and number == len(column.cells))
        for number, cell in enumerate(column.cells, start=1)
    ]
    least = most = _widest_word(heading, TEXT_SIZE * BOLD)
    for entry in set(entries):
        size = TEXT_SIZE * BOLD if entry.bold else TEXT_SIZE
        whole = text_width(entry.text, size)
        below = text_width(entry.below, SMALL_SIZE)
        most = max(most, whole, below)
        if is_words:
            whole = max(_widest_word(entry.text, size), min(whole, ROOM_FOR_WORDS))
        if len(entry.below) > LONGEST_FIGURE:
            below = ROOM_FOR_WORDS
        least = max(least, whole, below)
    return _Measured(heading, entries, is_words, least + 2 * PADDING, max(least, most) + 2 * PADDING)


def _widest_word(text: str, size: float) -> float:
    widths = [ROOM_FOR_WORDS if len(word) >= LONG_WORD else text_width(word, size) for word in text.split()]
    return max(widths, default=0)


def _split(columns: Sequence[_Measured], room: float) -> list[list[_Measured]]:
    """Returns the fewest runs of columns that each fit in `room`, as even as they can be."""
    parts = _filled(columns, room)
    # Else the last part might be a single column.
    while room > 0 and len(parts) > 1 and len(narrower := _filled(columns, room)) == len(parts):
        parts = narrower
        room -= 10
    return parts


def _filled(columns: Sequence[_Measured], room: float) -> list[list[_Measured]]:
    parts: list[list[_Measured]] = [[]]
    for column in columns:
        if parts[-1] and sum(other.least for other in parts[-1]) + column.least > room:
            parts.append([])
        parts[-1].append(column)
    return parts


def _widths(columns: Sequence[_Measured]) -> list[float]:
    """Shares out the page: first to the columns that would wrap, from the least needy, and then evenly."""
    widths = [column.least for column in columns]
    spare = TEXT_WIDTH - sum(widths)
    by_need = sorted(range(len(columns)), key=lambda place: columns[place].most - columns[place].least)
    for served, place in enumerate(by_need):
        extra = min(columns[place].most - columns[place].least, spare / (len(columns) - served))
        widths[place] += extra
        spare -= extra
    return [round(width + spare / len(columns), 2) for width in widths]


def _lines(entry: Entry, width: float) -> float:
    """Returns about how many lines tall a cell is, with its padding."""
    room = width - 2 * PADDING + 1
    text = math.ceil(text_width(entry.text, TEXT_SIZE) / room)
    below = math.ceil(text_width(entry.below, SMALL_SIZE) / room)
    return max(text, 1) + below + 0.5


def _grid(columns: Sequence[_Measured]) -> Grid:
    rows = list(zip(*(column.entries for column in columns), strict=True))
    widths = _widths(columns)
    heights = [max(map(_lines, row, widths)) for row in rows]
    return Grid(
        headings=[column.heading for column in columns],
        rows=rows,
        words=[column.is_words for column in columns],
        widths=widths,
        may_break_rows=any(height > MAX_LINES_KEPT_TOGETHER for height in heights),
        keep_together=sum(heights) <= MAX_LINES_KEPT_TOGETHER,
    )
