"""A report as a workbook: its words on the first sheet, and each table on its own at full precision."""

import io
import re
from typing import Any

import xlsxwriter

from evenhand_dashboard.report.document import Report, Table
from evenhand_warehouse.exporting import strict
from evenhand_warehouse.readable import escaped, readable, shortened

WIDTH, LINE = 120, 15
MAX_CHARACTERS = 32_767  # in one cell of Excel's
TOO_LONG = f" (shortened: a cell holds {MAX_CHARACTERS:,} characters, and CSV has the whole)"


def as_workbook(report: Report) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"title": report.title, "category": "evenhand"})
        bold, prose = (
            book.add_format({"bold": b, "text_wrap": True, "valign": "top"}) for b in (True, False)
        )
        words = book.add_worksheet("Report")
        lines = [(readable(report.title), bold), *((readable(line), prose) for line in report.about)]
        lines += [(readable(line), bold) for line in report.alerts]
        for section in report.sections:
            said = [
                *map(readable, section.paragraphs),
                *map(escaped, section.commands),  # whole, so that they can be run
                *map(readable, section.notes),
            ]
            if section.tables:
                # Excel allows a sheet 31 characters, and not these.
                name = re.sub(r"[][:*?/\\'\x00-\x1f]", " ", f"{len(book.worksheets())} {section.title}")[
                    :31
                ].strip()
                _write_table(book.add_worksheet(name), section.tables[0], bold)
                said.insert(0, f"See the sheet “{name}”.")
            lines += [("", prose), (readable(section.title), bold), *((line, prose) for line in said)]
        words.set_column(0, 0, WIDTH)
        for row, (line, style) in enumerate(lines):
            words.write_string(row, 0, _fitting(line), style)
            words.set_row(row, LINE * (len(line) // WIDTH + 1))
    return content.getvalue()


def _fitting(text: str) -> str:
    """Returns text whole if a cell can hold it. The library would cut it without a word."""
    if len(text.encode("utf-16-le", "surrogatepass")) <= 2 * MAX_CHARACTERS:  # Excel counts UTF-16 units
        return text
    return shortened(text) + TOO_LONG


def _write_table(sheet: Any, table: Table, bold: Any) -> None:
    """Never the library's `write`, which takes some text for a formula or a link."""
    for column, name in enumerate(table.records[0] if table.records else ()):
        sheet.write_string(0, column, _fitting(name), bold)
        values = [strict(record[name]) for record in table.records]
        for row, value in enumerate(values, 1):
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int | float):
                sheet.write_number(row, column, value)
            elif value is not None:
                sheet.write_string(row, column, _fitting(value))
        longest = max(len(text) for text in (name, "0.123456", *values[:200]) if isinstance(text, str))
        sheet.set_column(column, column, min(longest, 66) + 3)
    sheet.freeze_panes(1, 0)
