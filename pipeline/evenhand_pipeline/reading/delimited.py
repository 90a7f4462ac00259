"""Reads CSV and its relatives as text. Nothing is cast here: sniffers misread `007` and `F` in silence."""

import re
from collections.abc import Collection, Iterator
from functools import reduce
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from evenhand_pipeline.reading.casts import first
from evenhand_pipeline.reading.dialect import SPACES, Dialect, Record, records, sniff, text_lines
from evenhand_pipeline.reading.files import File, as_utf8, for_arrow
from evenhand_pipeline.reading.table import Table, require_few_columns
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.wording import counted, personal

RECBOLE_TYPE = r":(token|float)(_seq)?$"  # ends each name in the header of its files
TOTALS = r"(?i)(^|\s)((sub)?totals?|summe|gesamt|sum|average|mean|durchschnitt|moyenne):?$"
SPREADSHEET_ROWS = 100_000  # a longer file is looked at only at its end


def read_delimited(file: File, usual_names: Collection[str], delimiter: str | None = None) -> Table:
    notes = Notes()
    content = as_utf8(file, notes)
    dialect = sniff(file.name, content, usual_names, delimiter)
    header = dialect.header
    require_few_columns(file.name, header.filled)
    for title in dialect.titles[:5]:
        notes.add(
            f"{file.name}, line {title.line}: {personal(title.fields[0][:60])} was taken for a title, and skipped."
        )
    columns = _read_regular(content, dialect)
    if columns is None:
        rows = [record.fields for record in _body(file.name, content, dialect)]
        columns = [pa.array([row[place] for row in rows], pa.string()) for place in range(len(header.fields))]
    kept = [
        (name, values)
        for name, values in zip(header.fields, columns, strict=True)
        if name or pc.max(pc.binary_length(values)).as_py()
    ]

    def place(row: int) -> str:
        record = header if row < 0 else next(islice(_body(file.name, content, dialect), row, None))
        return f"line {record.line}"

    names, values = [name for name, _ in kept], [values for _, values in kept]
    if (row := _row_of_totals(columns[: header.filled])) >= 0:
        raise EvenhandError(
            f"{file.name}, {place(row)}: this looks like a row of totals or averages. Remove it."
        )
    marked = pc.starts_with(columns[0], "#")
    if 0 < marked.true_count < marked.false_count:
        notes.add(
            f"{file.name}, {place(first(marked))}: a row that starts with # was read as data. If it is a"
            f" comment, put a space after the #."
        )
    atomic = all(re.search(RECBOLE_TYPE, name) for name in names)
    names = [re.sub(RECBOLE_TYPE, "", name) for name in names] if atomic else names
    return Table(file.name, names, values, file.sha256, place, True, notes, atomic, dialect.delimiter)


def _row_of_totals(columns: list[pa.Array]) -> int:
    """One with such a word, with nothing else but numbers, and with a gap where other rows have none."""
    start = max(len(columns[0]) - SPREADSHEET_ROWS, 0)
    rows = [column[start:] for column in columns]
    named = reduce(pc.or_, (pc.match_substring_regex(column, TOTALS) for column in rows[:3]))
    if not 0 < named.true_count < len(named) / 2:
        return -1
    gaps = (pc.equal(column, "") for column in rows)
    gap = reduce(pc.or_, (g for g in gaps if g.true_count <= named.true_count), pc.and_not(named, named))
    words = sum(np.asarray(pc.match_substring_regex(column, r"\pL{2}")).astype(int) for column in rows)
    figures = sum(np.asarray(pc.match_substring_regex(column, r"^\PL*[0-9]")).astype(int) for column in rows)
    row = first(pc.and_(pc.and_(named, gap), pa.array((words <= 2) & (figures > 0))))
    return row if row < 0 else start + row


def _body(name: str, content: bytes, dialect: Dialect) -> Iterator[Record]:
    """The careful reading, which knows its line numbers and names any fault."""
    header, width = dialect.header, len(dialect.header.fields)
    lines = ("\n" if n <= header.last_line else line for n, line in enumerate(text_lines(content), 1))
    for record in records(name, lines, dialect.delimiter):
        if len(record.fields) == width:
            yield record
        elif len(record.fields) >= header.filled and record.filled <= width:  # a trailing separator
            yield Record(record.line, record.last_line, [*record.fields, *[""] * width][:width])
        elif not (record.fields[0].startswith("#") and len(record.fields) == 1):
            raise EvenhandError(
                f"{name}, line {record.line}: it has {counted(len(record.fields), 'field')}, and line"
                f" {header.line} has {width}. Add what is missing, or put quotes round a value that holds the"
                " separator."
            )


def _read_regular(content: bytes, dialect: Dialect) -> list[pa.Array] | None:
    """The fast reading, or None wherever it might differ from the careful one."""
    delimiter = dialect.delimiter
    start = sum(len(line.encode()) for line in islice(text_lines(content), dialect.header.last_line))
    quoted = content.find(b'"', start) >= 0
    doubts = [b' "'] if quoted else []
    if delimiter == SPACES:
        doubts += [b"  ", b"\t", b"\n ", b"\r "]
    if len(delimiter) > 1 or any(content.find(doubt, start - 1) >= 0 for doubt in doubts):
        return None
    names = [str(place) for place in range(len(dialect.header.fields))]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(for_arrow(content).slice(start)),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    marked = any(content.find(mark, start) >= 0 for mark in (b"#", b"%", b"`"))
    if marked and _any_match(table[0], r"^([#%]+(\s|$)|```)"):
        return None
    # A stray quotation mark swallows the lines after it.
    if quoted and (content.count(b'"', start) % 2 or any(_any_match(c, r"[\r\n]") for c in table.columns)):
        return None
    padded = (
        not content.isascii()
        or any(content.find(space, start) >= 0 for space in b" \t\v\f" if chr(space) != delimiter)
        or quoted
    )
    columns, table = table.columns, None
    for place, column in enumerate(columns):  # one at a time, so that no second copy of all is held
        columns[place] = (pc.utf8_trim_whitespace(column) if padded else column).combine_chunks()
    filled = reduce(pc.or_, (pc.binary_length(column).cast(pa.bool_()) for column in columns))
    return [column.filter(filled) for column in columns] if filled.false_count else columns


def _any_match(column: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(column, pattern)).as_py())
