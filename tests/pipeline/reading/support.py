"""Writers of small files, and ways to look at what was read."""

import io
import zipfile
from contextlib import contextmanager

import xlsxwriter

from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_warehouse.messages import Notes


def rows_of(table):
    return [list(row) for row in zip(*(values.to_pylist() for values in table.values), strict=True)]


def places_of(table):
    return [table.place(row) for row in range(len(table))]


def notes_of(table):
    return " ".join(str(note) for note in table.notes)


def attributes_of(table, notes=None):
    attributes = read_attributes(table.columns, Notes() if notes is None else notes)
    return {name: values.to_pylist() for name, values in attributes.items()}


def following(**options):
    return conventions.following(conventions.Conventions.of(options))


@contextmanager
def new_sheet(path, rows):
    """Yields a workbook and its sheet of these rows, for more to be written."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        yield book, sheet


def workbook(**sheets):
    content = io.BytesIO()
    options = {"default_date_format": "dd/mm/yyyy", "in_memory": True}
    with xlsxwriter.Workbook(content, options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in {"__MACOSX/._a": b"", **members}.items():
            archive.writestr(name, member)
    return content.getvalue()
