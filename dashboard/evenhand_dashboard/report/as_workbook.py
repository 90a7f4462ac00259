"""A report as a workbook: its words on the first sheet, and each table on its own at full precision."""

import io
import re
from typing import Any

import xlsxwriter

from evenhand_dashboard.report.document import Report, Table
from evenhand_warehouse.exporting import strict

WIDTH, LINE = 120, 15


def as_workbook(report: Report) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"title": report.title, "category": "evenhand"})
        bold, prose = (
            book.add_format({"bold": b, "text_wrap": True, "valign": "top"}) for b in (True, False)
        )
        words = book.add_worksheet("Report")
        lines = [(report.title, bold), *((line, prose) for line in report.about)]
        lines += [(line, bold) for line in report.alerts]
        for section in report.sections:
            said = [*section.paragraphs, *section.commands, *section.notes]
            if section.tables:
                # Excel allows a sheet 31 characters, and not these.
                name = re.sub(r"[][:*?/\\'\x00-\x1f]", " ", f"{len(book.worksheets())} {section.title}")[
                    :31
                ].strip()
                _write_table(book.add_worksheet(name), section.tables[0], bold)
                said.insert(0, f"See the sheet “{name}”.")
            lines += [("", prose), (section.title, bold), *((line, prose) for line in said)]
        words.set_column(0, 0, WIDTH)
        for row, (line, style) in enumerate(lines):
            words.write_string(row, 0, line, style)
            words.set_row(row, LINE * (len(line) // WIDTH + 1))
    return content.getvalue()


def _write_table(sheet: Any, table: Table, bold: Any) -> None:
    """Never the library's `write`, which takes some text for a formula or a link."""
    for column, name in enumerate(table.records[0] if table.records else ()):
        sheet.write_string(0, column, name, bold)
        values = [strict(record[name]) for record in table.records]
        for row, value in enumerate(values, 1):
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int | float):
                sheet.write_number(row, column, value)
            elif value is not None:
                sheet.write_string(row, column, value)
        longest = max(len(text) for text in (name, "0.123456", *values[:200]) if isinstance(text, str))
        sheet.set_column(column, column, min(longest, 66) + 3)
    sheet.freeze_panes(1, 0)
