"""Finds in an .xlsx file what calamine does not tell: its size, hidden rows and formulas with no result.

Of a workbook in another format, nothing is found.
"""

import io
import re
import zipfile
from collections import defaultdict
from pathlib import PurePosixPath
from typing import NamedTuple
from xml.etree import ElementTree

from evenhand_pipeline.reading.files import HEAD_BYTES, ZIP_SIGNATURES
from evenhand_warehouse.errors import TooLargeError

MAX_CELLS = 100_000_000
SHEETS_FOLDER = "xl/worksheets/"
WORKBOOK = "xl/workbook.xml"
RELATIONSHIPS = "xl/_rels/workbook.xml.rels"

DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]+)([0-9]+)"')
CELL = rb'<c r="(?P<column>[A-Z]+)(?P<row>[0-9]+)"(?P<attributes>[^>]*)(?<!/)>'
FILLED_CELL = re.compile(CELL + rb"(?!</c>)")
FORMULA_CELL = re.compile(CELL + rb"<f\b[^>]*(?:/>|>[^<]*</f>)(?:<v>(?P<result>[^<]*)</v>)?")
HIDDEN_ROW = re.compile(rb'<row r="([0-9]+)"[^>]* hidden="(?:1|true)"')
RECALCULATES_ON_OPENING = re.compile(rb'fullCalcOnLoad="(1|true)"')


class Cell(NamedTuple):
    row: int  # from 1, as the sheet numbers it
    column: int  # from 0
    reference: str  # such as "C2"


class SheetDetails(NamedTuple):
    hidden_rows: list[int]
    uncalculated: list[Cell]  # the formulas with no saved result


def refuse_vast_sheets(name: str, content: bytes) -> None:
    """Refuses a stray value in a far corner, which would make calamine lay out all the cells between."""
    if not content.startswith(ZIP_SIGNATURES):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.namelist():
            if not member.startswith(SHEETS_FOLDER):
                continue
            declared = DIMENSION.search(archive.open(member).read(HEAD_BYTES))
            if declared and _column_number(declared[1]) * int(declared[2]) <= MAX_CELLS:
                continue
            # The declared size counts cells that are only formatted, too.
            last_column, last_row = _far_corner(archive.read(member))
            if _column_number(last_column) * last_row > MAX_CELLS:
                raise TooLargeError(
                    f"{name}: a sheet reaches to the cell {last_column.decode()}{last_row}, and the limit is"
                    f" {MAX_CELLS:,} cells. Delete stray cells, or save it as CSV."
                )


def sheet_details(content: bytes, sheet_name: str) -> SheetDetails:
    if not content.startswith(ZIP_SIGNATURES):
        return SheetDetails([], [])
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        member = _member_of_sheet(archive, sheet_name)
        if member is None:
            return SheetDetails([], [])
        sheet = archive.read(member)
        never_calculated = RECALCULATES_ON_OPENING.search(archive.read(WORKBOOK)) is not None
    hidden_rows = [int(row) for row in HIDDEN_ROW.findall(sheet)]
    return SheetDetails(hidden_rows, _uncalculated(sheet, never_calculated=never_calculated))


def _member_of_sheet(archive: zipfile.ZipFile, sheet_name: str) -> str | None:
    members = archive.namelist()
    if WORKBOOK not in members or RELATIONSHIPS not in members:
        return None
    targets = {}
    for relationship in ElementTree.fromstring(archive.read(RELATIONSHIPS)):
        targets[relationship.get("Id")] = PurePosixPath(relationship.get("Target", "")).name
    for sheet in ElementTree.fromstring(archive.read(WORKBOOK)).iterfind(".//{*}sheet"):
        if sheet.get("name") != sheet_name:
            continue
        for attribute, value in sheet.items():
            member = SHEETS_FOLDER + targets.get(value, "")
            if attribute.endswith("}id") and member in members:
                return member
    return None


def _uncalculated(sheet: bytes, *, never_calculated: bool) -> list[Cell]:
    """Finds the formulas whose result is absent, as openpyxl leaves it, or 0, as XlsxWriter does.

    A 0 may be a true result. It is taken for none if no spreadsheet has calculated the workbook since a
    program wrote it, and no formula in its column has any other result.
    """
    if b"</f>" not in sheet:
        return []
    absent = []
    zeros = defaultdict(list)
    calculated_columns = set()
    for formula in FORMULA_CELL.finditer(sheet):
        reference = (formula["column"] + formula["row"]).decode()
        cell = Cell(int(formula["row"]), _column_number(formula["column"]) - 1, reference)
        gives_text = b't="str"' in formula["attributes"]  # which may truly be empty
        if formula["result"] == b"0" and never_calculated:
            zeros[cell.column].append(cell)
        elif formula["result"] or gives_text:
            calculated_columns.add(cell.column)
        else:
            absent.append(cell)
    for column, cells in zeros.items():
        if column not in calculated_columns:
            absent += cells
    return sorted(absent)


def _far_corner(sheet: bytes) -> tuple[bytes, int]:
    """Returns the last column and the last row that hold a value."""
    columns = {b"A"}
    last_row = 0
    for cell in FILLED_CELL.finditer(sheet):
        columns.add(cell["column"])
        last_row = max(last_row, int(cell["row"]))
    return max(columns, key=_column_number), last_row


def _column_number(letters: bytes) -> int:
    """Gives 1 for A, and 27 for AA."""
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number
