"""A report as a workbook: its words on the first sheet, and each table on its own at full precision."""

import io
import re
from collections.abc import Sequence
from typing import Any

import xlsxwriter

from evenhand_dashboard.report.document import CoverPage, Report, Section
from evenhand_dashboard.report.paper import own_words
from evenhand_warehouse.exporting import strict
from evenhand_warehouse.readable import escaped, readable, shortened

PROSE_WIDTH = 120  # characters
LINE_HEIGHT = 15  # points
NUMBER_WIDTH = 8
MAX_COLUMN_WIDTH = 66
MAX_ROWS_MEASURED = 200
# Excel's own limits.
MAX_CHARACTERS = 32_767
MAX_SHEET_NAME = 31
NOT_IN_A_SHEET_NAME = re.compile(r"[][:*?/\\'\x00-\x1f]")
TOO_LONG = f" (shortened: a cell holds {MAX_CHARACTERS:,} characters, and CSV has the whole)"


def as_workbook(report: Report) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        author = report.cover.author if report.cover else ""
        book.set_properties(
            {"title": readable(report.title), "author": readable(author), "category": "evenhand"}
        )
        bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        plain = book.add_format({"text_wrap": True, "valign": "top"})
        first_sheet = book.add_worksheet("Report")

        lines = [(readable(report.title), bold)]
        lines += [(line, plain) for line in _cover_lines(report.cover)]
        lines += [(readable(line), plain) for line in report.about]
        lines += [(readable(line), bold) for line in report.alerts]
        heading = ""
        for section in report.sections:
            if section.title:
                heading = section.short_title or section.title
                lines += [("", plain), (readable(section.title), bold)]
            lines += [(readable(line), bold) for line in section.alerts]
            if section.tables:
                name = _sheet_name(len(book.worksheets()), heading)
                _write_records(book.add_worksheet(name), section.records, bold)
                lines.append((f"See the sheet “{name}”.", plain))
            lines += [(line, plain) for line in _words(section)]
        _write_lines(first_sheet, lines)
    return content.getvalue()


def _cover_lines(cover: CoverPage | None) -> list[str]:
    if cover is None:
        return []
    lines = [cover.subtitle, *(f"{label}: {text}" for label, text in cover.facts), *cover.notes]
    return [part for line in lines for part in own_words(line).splitlines() if part]


def _words(section: Section) -> list[str]:
    """Returns a section's sentences, a line for each."""
    lines = list(section.paragraphs)
    lines += [f"{label}: {text}" for label, text in section.facts]
    lines += [f"• {bullet}" for bullet in section.bullets]
    return [
        *(readable(line) for line in lines),
        *(escaped(line) for line in section.commands),  # whole, so that they can be run
        *(readable(line) for line in section.notes),
        *(f"{readable(label)}:" for label in section.signatures),
    ]


def _sheet_name(number: int, title: str) -> str:
    name = NOT_IN_A_SHEET_NAME.sub(" ", f"{number} {title}")
    return name[:MAX_SHEET_NAME].strip()


def _write_lines(sheet: Any, lines: Sequence[tuple[str, Any]]) -> None:
    """Writes each line with its format in a row that is tall enough for it."""
    sheet.set_column(0, 0, PROSE_WIDTH)
    for row, (line, style) in enumerate(lines):
        sheet.write_string(row, 0, _fitting(line), style)
        sheet.set_row(row, LINE_HEIGHT * (len(line) // PROSE_WIDTH + 1))


def _write_records(sheet: Any, records: Sequence[dict[str, Any]], bold: Any) -> None:
    """Writes each value by its type. The library's own `write` takes some text for a formula or a link."""
    sheet.freeze_panes(1, 0)
    if not records:
        return
    for column, name in enumerate(records[0]):
        sheet.write_string(0, column, _fitting(name), bold)
        values = [strict(record[name]) for record in records]
        for row, value in enumerate(values, start=1):
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int | float):
                sheet.write_number(row, column, value)
            elif value is not None:
                sheet.write_string(row, column, _fitting(value))
        sheet.set_column(column, column, _width(name, values))


def _width(name: str, values: Sequence[Any]) -> int:
    lengths = [len(value) for value in values[:MAX_ROWS_MEASURED] if isinstance(value, str)]
    longest = max(len(name), NUMBER_WIDTH, *lengths)
    return min(longest, MAX_COLUMN_WIDTH) + 3


def _fitting(text: str) -> str:
    """Returns text whole if a cell can hold it. The library would cut it without a word."""
    if len(text.encode("utf-16-le", "surrogatepass")) <= 2 * MAX_CHARACTERS:  # Excel counts UTF-16 units
        return text
    return shortened(text) + TOO_LONG
