"""Finds in an .xlsx file what calamine does not tell: size, hidden rows, currencies and unsaved results.

Of a workbook in another format, nothing is found.
"""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple
from xml.etree import ElementTree

from evenhand_pipeline.reading.currency_formats import currencies_by_column
from evenhand_pipeline.reading.files import HEAD_BYTES, ZIP_SIGNATURES
from evenhand_warehouse.errors import TooLargeError

MAX_CELLS = 100_000_000
SHEETS_FOLDER = "xl/worksheets/"
WORKBOOK = "xl/workbook.xml"
STYLES = "xl/styles.xml"
RELATIONSHIPS = "xl/_rels/workbook.xml.rels"

DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]+)([0-9]+)"')
CELL = rb'<c r="(?P<column>[A-Z]+)(?P<row>[0-9]+)"(?P<attributes>[^>]*)(?<!/)>'
FILLED_CELL = re.compile(CELL + rb"(?!</c>)")
FORMULA_CELL = re.compile(CELL + rb"(?P<formula><f\b[^>]*)(?:/>|>[^<]*</f>)(?:<v>(?P<result>[^<]*)</v>)?")
ARRAY_END = re.compile(rb'(?=.* t="array").* ref="\w+:([A-Z]+)([0-9]+)"')
HIDDEN_ROW = re.compile(rb'<row r="([0-9]+)"[^>]* hidden="(?:1|true)"')
RECALCULATES_ON_OPENING = re.compile(rb'fullCalcOnLoad="(1|true)"')
SAVED_WITHOUT_CALCULATING = re.compile(rb'calcOnSave="(0|false)"')


class Formula(NamedTuple):
    """A formula, with the cells that it fills: one, unless it gives an array."""

    reference: str  # of its first cell, such as "C2"
    rows: range  # from 1, as the sheet numbers them
    columns: range  # from 0
    result: bytes | None  # in its first cell


class SheetDetails(NamedTuple):
    hidden_rows: list[int]
    formulas: list[Formula]
    zeros_in_doubt: bool = False  # no spreadsheet has calculated the workbook since it was written
    currencies: Mapping[int, dict[str, int]] = {}  # by a column from 0, each one's first row

    def uncalculated(self, *, below: int) -> list[Formula]:
        """Finds the formulas below a row with no result, as openpyxl leaves them, or 0, as XlsxWriter does.

        A 0 may be a true result. It is taken for none if zeros are in doubt, and no formula below that row
        in its column has any other result.
        """
        formulas = [formula for formula in self.formulas if formula.rows[-1] > below]
        calculated_columns = {formula.columns[0] for formula in formulas if _has_other_result(formula)}
        uncalculated = []
        for formula in formulas:
            may_be_stand_in = self.zeros_in_doubt and formula.columns[0] not in calculated_columns
            if formula.result is None or may_be_stand_in:
                uncalculated.append(formula)
        return uncalculated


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
        workbook = archive.read(WORKBOOK)
        by_letters = currencies_by_column(archive.read(STYLES), sheet) if STYLES in archive.namelist() else {}
    currencies = {_column_number(letters) - 1: marks for letters, marks in by_letters.items()}
    hidden_rows = [int(row) for row in HIDDEN_ROW.findall(sheet)]
    formulas = _formulas(sheet)
    zeros_in_doubt = RECALCULATES_ON_OPENING.search(workbook) is not None
    # Excel may save so too, but then some formula has a result.
    if SAVED_WITHOUT_CALCULATING.search(workbook) and not any(map(_has_other_result, formulas)):
        zeros_in_doubt = True
    return SheetDetails(hidden_rows, formulas, zeros_in_doubt, currencies)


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


def _formulas(sheet: bytes) -> list[Formula]:
    if b"</f>" not in sheet:
        return []
    formulas = []
    for cell in FORMULA_CELL.finditer(sheet):
        last_column, last_row = cell["column"], cell["row"]
        if array_end := ARRAY_END.match(cell["formula"]):
            last_column, last_row = array_end.groups()
        result = cell["result"] or None
        if result is None and b't="str"' in cell["attributes"]:  # text may truly be empty
            result = b""
        formula = Formula(
            reference=(cell["column"] + cell["row"]).decode(),
            rows=range(int(cell["row"]), int(last_row) + 1),
            columns=range(_column_number(cell["column"]) - 1, _column_number(last_column)),
            result=result,
        )
        if formula.rows and formula.columns:
            formulas.append(formula)
    return formulas


def _has_other_result(formula: Formula) -> bool:
    """Says whether a formula has a result, and not the 0 that may stand in for none."""
    return formula.result not in (None, b"0")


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
