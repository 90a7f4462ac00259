"""Reads CSV and its relatives as cells of text, a block at a time."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

import numpy as np

from evenhand_pipeline.reading import dialect
from evenhand_pipeline.reading.cells import Cells, Grid, tables_of
from evenhand_pipeline.reading.files import Stream
from evenhand_pipeline.reading.header import SAMPLE_ROWS, Header, Row, find_header
from evenhand_pipeline.reading.records import Parser, Record
from evenhand_pipeline.reading.table import Table, require_few_columns
from evenhand_pipeline.reading.text import BLOCK_BYTES, Block, Text
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.wording import counted


def read_delimited(stream: Stream, usual_names: Collection[str], batch_bytes: int) -> Iterator[Table]:
    """Yields a text file's rows in batches of about `batch_bytes` bytes."""
    notes = Notes()
    text = Text(stream.name, stream.open, notes)
    lines = _first_lines(text)
    filled_lines = [line for line in lines if _holds_cells(line)]
    if not filled_lines:
        raise _empty(text)

    announced = dialect.announced_delimiter(lines[0])
    delimiter = announced or dialect.sniff_delimiter(filled_lines)
    hint_lines = 1 if announced else 0
    rows = _first_rows(text, delimiter, after_line=hint_lines)
    header = find_header(rows, usual_names)
    if commented := _commented_header(lines, header.row, delimiter=delimiter, usual_names=usual_names):
        titles = [title for title in header.titles if title.line < commented.line]
        header = Header(row=commented, names=commented.cells, titles=titles)
    _refuse_misfit_header(text.name, header.row, [row for row in rows if row.line > header.last_line])

    grid = Grid(name=stream.name, sha256=stream.sha256, header=header, notes=notes, separator=delimiter)
    return tables_of(grid, _body(text, header, delimiter=delimiter, batch_bytes=batch_bytes))


def _holds_cells(line: str) -> bool:
    return bool(line.strip()) and not dialect.is_comment(line)


def _first_lines(text: Text) -> list[str]:
    """Returns as many lines as it takes for `SAMPLE_ROWS` of them to hold cells."""
    lines = []
    filled = 0
    for block in text.blocks(BLOCK_BYTES):
        for line in block.content.splitlines(keepends=True):
            lines.append(line.decode())
            filled += _holds_cells(lines[-1])
            if filled == SAMPLE_ROWS:
                return lines
    return lines


def _first_rows(text: Text, delimiter: str, *, after_line: int) -> list[Row]:
    parser = Parser(text.name, delimiter)

    def every_record() -> Iterator[Record]:
        for block in text.blocks(BLOCK_BYTES, after_line=after_line):
            yield from parser.records(block)
        parser.finish()

    rows = _as_rows(text.name, parser, list(islice(every_record(), SAMPLE_ROWS)))
    if not rows:
        raise _empty(text)
    return rows


def _as_rows(name: str, parser: Parser, records: list[Record]) -> list[Row]:
    """Parses records of any widths, and leaves out the blank ones."""
    if not records:
        return []
    trimmed = [parser.without_trailing_blanks(record) for record in records]
    width = max(record.width for record in trimmed)
    require_few_columns(name, width)
    columns = [column.to_pylist() for column in parser.parse(trimmed, width)]

    rows = []
    for record, cells in zip(records, zip(*columns, strict=True), strict=True):
        if any(cells):
            padded = [*cells, *[""] * (record.width - width)]
            rows.append(Row(record.line, record.last_line, padded[: record.width]))
    return rows


def _commented_header(
    lines: list[str], first_row: Row, *, delimiter: str, usual_names: Collection[str]
) -> Row | None:
    """Finds a header behind a comment mark, as SNAP and numpy write it: in the first row, or just above."""
    if first_row.cells[0].casefold() in usual_names:
        return None
    for number, line in enumerate(lines[: first_row.line], 1):
        if number < first_row.line - 1 or not line.startswith(("#", "%")):
            continue
        parser = Parser("", delimiter)
        try:
            records = list(parser.records(Block(number, line.lstrip("#% ").encode())))
        except EvenhandError:  # a comment may quote as it likes
            continue
        for row in _as_rows("", parser, records):
            if len(row.cells) == len(first_row.cells) and row.cells[0].casefold() in usual_names:
                return row
    return None


def _refuse_misfit_header(name: str, header: Row, rows: list[Row]) -> None:
    """Blames the header where the rows below it agree with each other, and not with it."""
    widths = {len(row.cells) for row in rows}
    if len(rows) < 2 or len(widths) > 1:
        return
    width = widths.pop()
    if rows[0].filled > len(header.cells) or width < header.filled:
        raise EvenhandError(
            f"{name}, line {header.line}: the header has {counted(header.filled, 'name')}, and the rows below"
            f" it have {counted(width, 'field')}. Give each column one name."
        )


def _body(text: Text, header: Header, *, delimiter: str, batch_bytes: int) -> Iterator[Cells]:
    parser = Parser(text.name, delimiter)
    width = len(header.names)
    for block in text.blocks(batch_bytes, after_line=header.last_line):
        if columns := parser.parse_if_plain(block, width):
            yield Cells(columns, range(block.line, block.line + len(columns[0])))
            continue
        records = []
        for record in parser.records(block):
            if record.width == width:
                records.append(record)
            elif not _is_unspaced_comment(record, header.row):
                records.append(_fitted(record, header.row, parser=parser, name=text.name))
        if records:
            yield Cells(parser.parse(records, width), np.array([record.line for record in records]))
    parser.finish()


def _is_unspaced_comment(record: Record, header: Row) -> bool:
    return record.width == 1 < header.filled and re.match(rb'\s*"?#', record.content) is not None


def _fitted(record: Record, header: Row, *, parser: Parser, name: str) -> Record:
    """Returns a record that differs from the header only by trailing delimiters, and refuses any other."""
    trimmed = parser.without_trailing_blanks(record)
    if record.width < header.filled or trimmed.width > len(header.cells):
        raise EvenhandError(
            f"{name}, line {record.line}: it has {counted(record.width, 'field')}, and line {header.line} has"
            f" {len(header.cells)}. Add what is missing, or put quotes round a value that holds the"
            " separator."
        )
    return trimmed


def _empty(text: Text) -> EvenhandError:
    return EvenhandError(f"{text.name} is empty. Give a file with a header and at least one row.")
