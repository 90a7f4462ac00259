"""Reads a sheet of an Excel or OpenDocument workbook as cells of text."""

import io
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa

from evenhand_pipeline.reading import conventions, files, glances, xlsx
from evenhand_pipeline.reading.casts import MAX_EXACT_INTEGER
from evenhand_pipeline.reading.cells import Cells, Grid, tables_of
from evenhand_pipeline.reading.dialect import is_comment
from evenhand_pipeline.reading.files import UNPACKING_ERRORS, Stream
from evenhand_pipeline.reading.formats import format_of
from evenhand_pipeline.reading.header import SAMPLE_ROWS, Header, Row, find_header
from evenhand_pipeline.reading.numbers import unmistakable
from evenhand_pipeline.reading.table import MAX_ROWS_ABOVE_HEADER, Table
from evenhand_pipeline.reading.totals import names_a_total
from evenhand_warehouse.errors import EvenhandError, choose, find, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.wording import counted, exact

RECALCULATE = "Open it in a spreadsheet, recalculate it and save it again."


@dataclass(frozen=True)
class Merge:
    """A block of merged cells, by indices into `Sheet.rows`."""

    rows: range
    columns: range


@dataclass(frozen=True)
class Sheet:
    rows: list[list[str]]  # from the sheet's first row, and from the first column that holds anything
    first_column: int
    merges: list[Merge]

    def filled_rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yields the rows that are neither blank nor comments, each with its number."""
        for number, cells in enumerate(self.rows, 1):
            if any(cells[1:]) or (cells[0] and not is_comment(cells[0])):
                yield number, cells


def read_workbook(stream: Stream, role: str, usual_names: Collection[str]) -> Iterator[Table]:
    """Yields the table on the sheet that is asked for, or named for the role, or else the largest."""
    content = stream.read()
    with _refusing_damage(stream.name):
        xlsx.refuse_vast_sheets(stream.name, content)
        sheets, sheet_count = _load_sheets(content)
        sheet_name = _choose_sheet(stream.name, sheets, role=role, is_only_sheet=sheet_count == 1)
        details = xlsx.sheet_details(content, sheet_name)
    sheet = sheets[sheet_name]

    _spread_downwards(sheet)
    first_rows = [Row(number, number, cells) for number, cells in islice(sheet.filled_rows(), SAMPLE_ROWS)]
    if not first_rows:
        raise _empty(stream.name)
    header = _with_lower_names(find_header(first_rows, usual_names), sheet)
    grid = Grid(name=stream.name, sha256=stream.sha256, header=header, notes=Notes(), typed_cells=True)
    if others := [name for name in sheets if name != sheet_name]:
        was_asked_for = find(conventions.current().sheet or "", [sheet_name])
        advice = "" if was_asked_for else f"Choose from {listing(others)} with {option('sheet')}."
        grid.notes.add(f'{stream.name}: the sheet "{sheet_name}" was read.', advice=advice)
    for column, name in enumerate(header.names, sheet.first_column):
        grid.currencies.setdefault(name, details.currencies.get(column, {}))
    _blank_uncalculated(sheet, details.uncalculated(below=header.last_line), grid)
    _spread_downwards(sheet)  # again, since a merged formula may now be blank
    _spread_sideways(sheet, header)

    body = {number: cells for number, cells in sheet.filled_rows() if number > header.last_line}
    if hidden := [number for number in details.hidden_rows if number in body]:
        grid.notes.add(
            f"{stream.name}: what was read includes {counted(len(hidden), 'hidden row')}, from line"
            f" {hidden[0]}.",
            advice="To leave rows out, delete them.",
        )
    if not body:
        return tables_of(grid, [])
    columns = [pa.array(column, pa.string()) for column in zip(*body.values(), strict=True)]
    return tables_of(grid, [Cells(columns, np.array(list(body)))])


@lru_cache(maxsize=16)
def sheet_sizes(upload: files.Alias) -> dict[str, int]:
    """Returns the number of rows on each visible sheet that has any, or nothing if the file is no workbook.

    An upload never changes, so the answer is kept.
    """
    import python_calamine as calamine

    stream = files.stream(upload, "data")
    if format_of(stream) != "workbook":
        return {}
    content = stream.read()
    with _refusing_damage(stream.name):
        xlsx.refuse_vast_sheets(stream.name, content)
        book = calamine.load_workbook(io.BytesIO(content))
        sizes = {}
        for about in book.sheets_metadata:
            is_visible = about.visible == calamine.SheetVisibleEnum.Visible
            if is_visible and about.typ == calamine.SheetTypeEnum.WorkSheet:
                sizes[about.name] = book.get_sheet_by_name(about.name).height
    return {name: rows for name, rows in sizes.items() if rows}


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except (CalamineError, ElementTree.ParseError, *UNPACKING_ERRORS) as error:
        raise EvenhandError(
            f"{name} cannot be opened as a workbook ({error}). Save it again with no password, or as CSV."
        ) from error


def _load_sheets(content: bytes) -> tuple[dict[str, Sheet], int]:
    """Returns the sheets that hold anything and are visible or asked for, and the number of all sheets."""
    import python_calamine as calamine

    book = calamine.load_workbook(io.BytesIO(content))
    sheets = {}
    for about in book.sheets_metadata:
        wanted = (
            about.visible == calamine.SheetVisibleEnum.Visible or about.name == conventions.current().sheet
        )
        if wanted and about.typ == calamine.SheetTypeEnum.WorkSheet:
            sheet = _as_sheet(book.get_sheet_by_name(about.name))
            if any(any(cells) for cells in sheet.rows):
                sheets[about.name] = sheet
    return sheets, len(book.sheet_names)


def _as_sheet(loaded: Any) -> Sheet:
    if loaded.start is None:
        return Sheet([], 0, [])
    first_column = loaded.start[1]
    glance = glances.current()
    max_rows = glance.max_rows(loaded.width) if glance else None
    rows = []
    filled_rows = 0
    for values in loaded.to_python(skip_empty_area=False):
        rows.append([_as_text(value) for value in values[first_column:]])
        filled_rows += any(rows[-1])
        # With rows to spare for the header, so that the glance sees that there are more.
        if max_rows and filled_rows > 2 * SAMPLE_ROWS + max_rows:
            break
    merges = []
    for (top, left), (bottom, right) in loaded.merged_cell_ranges or ():
        merged_rows = range(top, min(bottom + 1, len(rows)))
        merged_columns = range(left - first_column, min(right + 1 - first_column, len(rows[0])))
        if merged_rows and merged_columns and left >= first_column:
            merges.append(Merge(merged_rows, merged_columns))
    return Sheet(rows, first_column, merges)


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, float):
        return " ".join(str(value).splitlines()).strip()
    if value.is_integer() and abs(value) <= MAX_EXACT_INTEGER:
        return str(int(value))
    return unmistakable(exact(value))


def _spread_downwards(sheet: Sheet) -> None:
    """Gives a merged cell's value to each row of its block that holds anything else."""
    for merge in sheet.merges:
        column = merge.columns[0]
        for row in merge.rows:
            if any(sheet.rows[row]):
                sheet.rows[row][column] = sheet.rows[merge.rows[0]][column]


def _with_lower_names(header: Header, sheet: Sheet) -> Header:
    """Takes the lower row of a header in which some cells head several columns, and others span two rows."""
    upper = header.row
    merges = [merge for merge in sheet.merges if merge.rows[0] == upper.line - 1]
    merges = [merge for merge in merges if upper.cells[merge.columns[0]]]
    has_headings = any(len(merge.rows) == 1 for merge in merges)
    has_deep_names = any(len(merge.rows) == 2 for merge in merges)
    if header.labels or not (has_headings and has_deep_names) or not any(sheet.rows[upper.line]):
        return header
    lower = Row(upper.line + 1, upper.line + 1, sheet.rows[upper.line])
    names = [name or heading for name, heading in zip(lower.cells, upper.cells, strict=True)]
    return Header(row=lower, names=names, titles=[*header.titles, upper])


def _spread_sideways(sheet: Sheet, header: Header) -> None:
    """Gives a merged cell's value to each named column of its block, in the rows below the header.

    A remark that has a row to itself, or the label of a row of totals, is nobody's value and stays as it is.
    """
    for merge in sheet.merges:
        named_columns = [column for column in merge.columns if header.names[column]]
        for row in merge.rows:
            cells = sheet.rows[row]
            value = cells[merge.columns[0]]
            if row >= header.last_line and _count_filled(cells) > 1 and not names_a_total(value):
                for column in named_columns:
                    cells[column] = value


def _blank_uncalculated(sheet: Sheet, formulas: list[xlsx.Formula], grid: Grid) -> None:
    """Empties the cells of formulas with no result, and leaves a fault for any use of their columns."""
    references = []
    for formula in formulas:
        first_row = max(formula.rows[0], grid.header.last_line + 1)
        rows = sheet.rows[first_row - 1 : formula.rows[-1]]
        columns = [column - sheet.first_column for column in formula.columns]
        columns = [column for column in columns if 0 <= column < len(grid.header.names)]
        if columns:
            references.append(formula.reference)
        for column in columns:
            for cells in rows:
                cells[column] = ""
            grid.faults.setdefault(
                grid.header.names[column],
                f"{grid.name}, cell {formula.reference}: its formula has no saved result. {RECALCULATE}",
            )
    if references:
        grid.notes.add(
            f"{grid.name} has formulas with no saved result, read as empty: {listing(references, 3)}.",
            advice=RECALCULATE,
        )


def _choose_sheet(name: str, sheets: dict[str, Sheet], *, role: str, is_only_sheet: bool) -> str:
    if not sheets:
        raise _empty(name)
    asked = conventions.current().sheet
    named_for_role = find(role, sheets)
    # "Data" is too common a name for a sheet to settle which is meant.
    role_settles = named_for_role is not None and role != "data"
    if asked and not is_only_sheet and (find(asked, sheets) or not role_settles):
        return choose(asked, sheets, what="sheet with rows called", place=f"{name}, for {option('sheet')}")

    chosen = named_for_role or max(sheets, key=lambda title: sum(map(_count_filled, sheets[title].rows)))
    alike = [title for title in sheets if _likely_header(sheets[title]) == _likely_header(sheets[chosen])]
    if len(alike) > 1 and not role_settles:
        raise EvenhandError(
            f"{name}: the sheets {listing(alike)} have the same columns. Join them, or name one with"
            f" {option('sheet')}."
        )
    return chosen


def _likely_header(sheet: Sheet) -> list[str]:
    return max(sheet.rows[:MAX_ROWS_ABOVE_HEADER], key=_count_filled)


def _count_filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _empty(name: str) -> EvenhandError:
    return EvenhandError(f"{name} is empty. Give a sheet with a header and at least one row.")
