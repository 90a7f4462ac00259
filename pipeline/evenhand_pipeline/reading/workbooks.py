"""Excel and OpenDocument workbooks. A sheet is written out as text, for the one reader to read."""

import csv
import io
import re
import zipfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.delimited import read_delimited
from evenhand_pipeline.reading.dialect import is_comment
from evenhand_pipeline.reading.files import DAMAGED, ZIP, File
from evenhand_pipeline.reading.numbers import unmistakable
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.errors import EvenhandError, TooLargeError, choose, find, listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.wording import exact

STARTS = (*ZIP, b"\xd0\xcf\x11\xe0")
MAX_CELLS = 100_000_000

Rows = list[list[str]]


def read_workbook(file: File, role: str, usual_names: Collection[str]) -> Table:
    sheets, several = _sheets(file)
    name = _sheet_for(file, role, sheets, several=several)
    text = io.StringIO()
    # In quotes, so that a name such as "# of children" is no comment.
    rows = ([] if is_comment(row[0]) and not any(row[1:]) else row for row in sheets[name])
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(rows)
    table = read_delimited(replace(file, content=text.getvalue().encode()), usual_names, ",")
    if others := [other for other in sheets if other != name]:
        table.notes.add(
            f'{file.name}: the sheet "{name}" was read. Choose from {listing(others)} with {option("sheet")}.',
        )
    if _has_unworked_formulas(file):
        table.notes.add(
            f"{file.name} has formulas with no saved result, read as empty. Open it and save it again."
        )
    return replace(table, typed_cells=True)


def _has_unworked_formulas(file: File) -> bool:
    if not file.content.startswith(ZIP):
        return False
    with suppress(*DAMAGED), zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        sheets = (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
        return any(re.search(rb"</f>(<v ?/>|<v></v>)?</c>", sheet) for sheet in sheets)
    return False


def _sheets(file: File) -> tuple[dict[str, Rows], bool]:
    """Those that are visible, or asked for, and hold anything; and whether it has several."""
    import python_calamine as calamine

    try:
        _refuse_vast_sheets(file)
        book, sheets = calamine.load_workbook(io.BytesIO(file.content)), {}
        for about in book.sheets_metadata:
            wanted = (
                about.visible == calamine.SheetVisibleEnum.Visible
                or about.name == conventions.current().sheet
            )
            if wanted and about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheets[about.name] = _rows(book.get_sheet_by_name(about.name))
    except (calamine.CalamineError, *DAMAGED) as error:
        raise EvenhandError(
            f"{file.name} cannot be opened as a workbook ({error}). Save it again with no password, or as"
            " CSV."
        ) from error
    return {name: rows for name, rows in sheets.items() if any(map(any, rows))}, len(book.sheet_names) > 1


def _refuse_vast_sheets(file: File) -> None:
    """One stray cell in a far corner would make the library lay out all those between."""
    if not file.content.startswith(ZIP):
        return
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            if corner := re.search(rb'dimension ref="\w+:([A-Z]+)([0-9]+)"', archive.open(name).read(4096)):
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))
                if columns * int(corner[2]) > MAX_CELLS:
                    raise TooLargeError(
                        f"{file.name}: a sheet reaches to the cell {(corner[1] + corner[2]).decode()}, and"
                        f" the limit is {MAX_CELLS:,} cells. Delete stray cells, or save it as CSV."
                    )


def _rows(sheet: Any) -> Rows:
    if sheet.start is None:
        return []
    rows = [[_text(cell) for cell in row[sheet.start[1] :]] for row in sheet.to_python(skip_empty_area=False)]
    blank = [not any(row) for row in rows]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        place = left - sheet.start[1]
        if left == right and top < len(rows) and 0 <= place < len(rows[top]):
            for row in rows[top : bottom + 1]:  # a cell merged downwards is that of each row
                row[place] = rows[top][place]
    return [[""] * len(row) if was else row for row, was in zip(rows, blank, strict=True)]


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float) and cell.is_integer() and abs(cell) <= 2**53:
        return str(int(cell))
    # On one line, so that a line's number is its row's.
    return unmistakable(exact(cell)) if isinstance(cell, float) else " ".join(str(cell).splitlines())


def _sheet_for(file: File, role: str, sheets: dict[str, Rows], *, several: bool) -> str:
    if not sheets:
        raise EvenhandError(f"{file.name} is empty. Give a sheet with a header and at least one row.")
    told = conventions.current().sheet
    named = find(role, sheets)
    if several and told and (find(told, sheets) or not named or role == "data"):
        return choose(
            told, sheets, what="sheet with rows called", place=f"{file.name}, for {option('sheet')}"
        )
    largest = named or max(sheets, key=lambda name: sum(sum(map(bool, row)) for row in sheets[name]))
    headers = {name: max(rows[:10], key=lambda row: sum(map(bool, row))) for name, rows in sheets.items()}
    if len(alike := [name for name in sheets if headers[name] == headers[largest]]) > 1 and (
        not named or role == "data"
    ):
        raise EvenhandError(
            f"{file.name}: the sheets {listing(alike)} have the same columns. Join them, or name one with"
            f" {option('sheet')}."
        )
    return largest
