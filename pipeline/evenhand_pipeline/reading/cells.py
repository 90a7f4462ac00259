"""The rules about the rows below a header, for text files and sheets alike.

Blank rows and repeats of the header are dropped, and a row of totals is refused. No rule depends on how the
rows are cut into batches.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand_pipeline.reading.casts import first
from evenhand_pipeline.reading.header import Header, Row
from evenhand_pipeline.reading.table import Lines, RepeatedHeader, Table, places_on, require_few_columns
from evenhand_pipeline.reading.totals import MAX_SEARCHED_ROWS, refuse_totals
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.wording import personal

RECBOLE_TYPE = re.compile(r":(token|float)(_seq)?$")  # ends each name in the header of its files
MAX_NOTED_TITLES = 5
MAX_TITLE_CHARACTERS = 60


@dataclass(frozen=True)
class Grid:
    """What is known of a text file or a sheet before its rows are read. `Table` describes the fields."""

    name: str
    sha256: str
    header: Header
    notes: Notes
    separator: str = ","
    typed_cells: bool = False
    faults: dict[str, str] = field(default_factory=dict)
    currencies: dict[str, dict[str, int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Cells:
    """Some rows as columns of trimmed text, with the line that each row starts on."""

    columns: list[pa.Array]
    lines: Lines

    def row(self, index: int) -> Row:
        line = int(self.lines[index])
        return Row(line, line, [column[index].as_py() for column in self.columns])

    def without(self, dropped: NDArray[np.bool_]) -> "Cells":
        if not dropped.any():
            return self
        kept = ~dropped
        return Cells([column.filter(kept) for column in self.columns], np.asarray(self.lines)[kept])


def tables_of(grid: Grid, batches: Iterable[Cells]) -> Iterator[Table]:
    """Yields a table for each batch that holds data, or one empty table if none does."""
    header = grid.header
    require_few_columns(grid.name, header.row.filled)
    _note_header(grid)
    empty = _empty_table(grid)
    marks = _CommentMarks()
    last_tables: deque[Table] = deque()
    held_rows = 0
    repeats: list[RepeatedHeader] = []
    row_count = 0
    previous: Cells | None = None

    for batch in batches:
        cells = batch.without(_blank_rows(batch.columns))
        if not len(cells.lines):
            continue
        repeated = _repeats_of_header(cells, grid)
        for earlier, row in enumerate(np.flatnonzero(repeated).tolist()):
            if row:
                _refuse_later_title(grid, cells.row(row - 1))
            elif previous:
                _refuse_later_title(grid, previous.row(-1))
            repeat = cells.row(row)
            repeats.append(RepeatedHeader(row_count + row - earlier, repeat.line, repeat.cells))
        previous = cells
        cells = cells.without(repeated)
        if not len(cells.lines):
            continue

        place = places_on(cells.lines, header.row.line)
        table = replace(empty, values=cells.columns, place=place)
        row_count += len(table)
        marks.count(table)
        last_tables.append(table)
        held_rows += len(table)
        while held_rows - len(last_tables[0]) >= MAX_SEARCHED_ROWS:
            held_rows -= len(last_tables.popleft())
        yield table

    if last_tables:
        refuse_totals(last_tables, width=header.row.filled)
    marks.note(grid)
    empty.record_repeats(repeats)
    if not row_count:
        yield empty


def _empty_table(grid: Grid) -> Table:
    """Returns a table with no rows, whose notes, faults and repeats every batch shares."""
    names = grid.header.names
    recbole = all(RECBOLE_TYPE.search(name) for name in names if name)
    if recbole:
        names = [RECBOLE_TYPE.sub("", name) for name in names]
    return Table(
        name=grid.name,
        names=names,
        values=[pa.nulls(0, pa.string())] * len(names),
        sha256=grid.sha256,
        place=places_on((), grid.header.row.line),
        untyped=True,
        notes=grid.notes,
        recbole=recbole,
        separator=grid.separator,
        typed_cells=grid.typed_cells,
        faults=grid.faults,
        currencies=grid.currencies,
    )


def _note_header(grid: Grid) -> None:
    for title in grid.header.titles[:MAX_NOTED_TITLES]:
        words = personal(title.cells[0][:MAX_TITLE_CHARACTERS])
        grid.notes.add(f"{grid.name}, line {title.line}: {words} was taken for a title, and skipped.")
    for labels in grid.header.labels:
        grid.notes.add(
            f"{grid.name}, line {labels.line}: this row describes a survey's questions, so it was taken for"
            " part of the header."
        )


def _blank_rows(columns: Sequence[pa.Array]) -> NDArray[np.bool_]:
    blank = np.ones(len(columns[0]), bool)
    for column in columns:
        blank &= pc.binary_length(column).to_numpy() == 0
        if not blank.any():
            break
    return blank


def _repeats_of_header(cells: Cells, grid: Grid) -> NDArray[np.bool_]:
    """Flags the rows that repeat a row of the header, as where two exports were joined."""
    repeated = np.zeros(len(cells.lines), bool)
    for header_row in grid.header.rows:
        expected = [cell.lower() for cell in header_row.cells[: header_row.filled]]
        for row in _rows_made_of(header_row, cells.columns):
            written = [column[row].as_py().lower() for column in cells.columns[: len(expected)]]
            if written == expected:
                repeated[row] = True
            elif sorted(written) == sorted(expected):
                _record_reordered_header(grid, int(cells.lines[row]))
    return repeated


def _refuse_later_title(grid: Grid, above_repeat: Row) -> None:
    """Refuses the row above a repeated header if it fills the same cells as the title above the first."""
    titles = grid.header.titles
    if not titles or above_repeat.cells in [row.cells for row in grid.header.rows]:
        return
    filled_places = _filled_places(above_repeat)
    if filled_places == _filled_places(titles[-1]) != _filled_places(grid.header.row):
        raise EvenhandError(
            f"{grid.name}, line {above_repeat.line}: this looks like the title of a second table. Remove it."
        )


def _filled_places(row: Row) -> list[int]:
    return [place for place, cell in enumerate(row.cells) if cell]


def _rows_made_of(header_row: Row, columns: Sequence[pa.Array]) -> list[int]:
    """Returns the rows whose cells under this row's are all among them, in any order or letter case."""
    if not any(letter.isalpha() for letter in "".join(header_row.cells)):
        return []  # a first row of numbers is data, which may well come again
    words = pa.array([cell.lower() for cell in header_row.cells if cell])
    filled_columns = [column for column, cell in zip(columns, header_row.cells, strict=False) if cell]

    # Lengths are quick to compare, and rule out most rows of most files.
    word_lengths = pc.binary_length(words).to_numpy()
    fitting = np.ones(len(columns[0]), bool)
    for column in filled_columns:
        lengths = pc.binary_length(column).to_numpy()
        fitting &= (lengths >= word_lengths.min()) & (lengths <= word_lengths.max())
    rows = pa.array(np.flatnonzero(fitting))
    for column in filled_columns:
        if not len(rows):
            break
        rows = rows.filter(pc.is_in(pc.utf8_lower(column.take(rows)), words))
    return list(rows.to_pylist())


def _record_reordered_header(grid: Grid, line: int) -> None:
    """Leaves a fault for when a column is asked for by name. Until then the first row may be data too."""
    fault = (
        f"{grid.name}, line {line}: this looks like a header, with the columns in another order than"
        f" {listing(grid.header.names, 5)}. Put them in one order, and keep one header."
    )
    for name in grid.header.names:
        grid.faults.setdefault(name, fault)


class _CommentMarks:
    """Counts the rows that start with #, which may be comments if they are few."""

    def __init__(self) -> None:
        self._marked = 0
        self._unmarked = 0
        self._first_place = ""

    def count(self, table: Table) -> None:
        marked = pc.starts_with(table.values[0], "#")
        if marked.true_count and not self._marked:
            self._first_place = table.place(first(marked))
        self._marked += marked.true_count
        self._unmarked += marked.false_count

    def note(self, grid: Grid) -> None:
        if 0 < self._marked < self._unmarked:
            grid.notes.add(
                f"{grid.name}, {self._first_place}: a row that starts with # was read as data.",
                advice="If it is a comment, put a space after the #.",
            )
