"""Reads ARFF, the format of Weka and OpenML."""

import csv
import io
import re
from dataclasses import replace
from typing import Any

import pyarrow as pa

from evenhand_pipeline.reading.files import Stream
from evenhand_pipeline.reading.table import Table, places_on
from evenhand_pipeline.reading.text import Text
from evenhand_pipeline.reading.typed import typed_table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes

MISSING = "?"
CHARACTER_REFERENCE = re.compile(r"&#([0-9]{3,7});")
QUOTED_VALUE = re.compile(r""" *(?:'([^']*)'|"([^"]*)")""")
UNSUPPORTED_ATTRIBUTE = re.compile(r"(?i)@attribute\s.*\s(string|relational)$")


def read_arff(stream: Stream) -> Table:
    """Reads a dense ARFF file. Its nominal attributes are categories."""
    from scipy.io import arff

    notes = Notes()
    text = Text(stream.name, stream.open, notes).whole().decode()
    # scipy holds nominal values as ASCII, so other letters pass through it as references such as &#233;.
    content = text.encode("ascii", "xmlcharrefreplace")
    lines = [line.decode().strip() for line in content.splitlines()]
    data_line, row_lines = _lines_of_data(stream.name, lines)
    for line in row_lines:  # scipy would take the first row's way of quoting for that of all
        lines[line - 1] = QUOTED_VALUE.sub(r'"\1\2"', lines[line - 1])

    opened = io.StringIO("\n".join(lines) + "\n")
    try:
        rows, description = arff.loadarff(opened)
    except (arff.ArffError, ValueError, IndexError, StopIteration) as error:
        line = opened.getvalue().count("\n", 0, opened.tell())
        reason = _restored(str(error))
        if isinstance(error, IndexError):
            reason = "it has too few values"
        raise EvenhandError(f"{stream.name}, line {line}: this is not ARFF ({reason}). Fix it.") from error

    for line in row_lines:  # scipy would drop the values past the last attribute
        [values] = csv.reader([lines[line - 1]], skipinitialspace=True)
        if any(values[len(description.names()) :]):
            raise EvenhandError(
                f"{stream.name}, line {line}: it has more values than there are attributes. Remove some."
            )

    names = [_restored(name) for name in description.names()]
    columns = [_column(rows[name]) for name in description.names()]
    table = typed_table(stream.name, names, columns, sha256=stream.sha256)
    return replace(table, place=places_on(row_lines, data_line), notes=notes)


def _lines_of_data(name: str, lines: list[str]) -> tuple[int, list[int]]:
    """Returns the line of @data and that of each row, and refuses the parts of ARFF that scipy lacks."""
    data_line = 0
    row_lines = []
    for number, line in enumerate(lines, 1):
        if not line or line.startswith("%"):
            continue
        if line.startswith("{") or UNSUPPORTED_ATTRIBUTE.match(line):
            raise EvenhandError(
                f"{name}, line {number}: ARFF with sparse rows, or with string or relational attributes,"
                " cannot be read. Save it as CSV."
            )
        if data_line:
            row_lines.append(number)
        elif line.lower().startswith("@data"):
            data_line = number
    if not data_line:
        raise EvenhandError(f"{name} has no @data line, so it may be cut short. Make a new copy.")
    return data_line, row_lines


def _column(values: Any) -> pa.Array:
    if values.dtype.kind == "M" and values.dtype != "datetime64[D]":  # Arrow has no months or minutes
        return pa.array(values.astype("datetime64[s]"))
    if values.dtype.kind != "S":
        return pa.array(values.copy(), from_pandas=True)
    encoded = pa.array(values.tolist(), pa.binary()).dictionary_encode()
    categories: list[str | None] = []
    for category in encoded.dictionary.cast(pa.string()).to_pylist():
        if category == MISSING:
            categories.append(None)
        else:
            categories.append(_restored(category))
    return pa.array(categories, pa.string()).take(encoded.indices).dictionary_encode()


def _restored(text: str) -> str:
    return CHARACTER_REFERENCE.sub(lambda reference: chr(min(int(reference[1]), 0x10FFFF)), text)
