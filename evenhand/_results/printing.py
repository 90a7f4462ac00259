"""Lays out a formatted table for a terminal or a notebook."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size

from evenhand_warehouse.measures.declaration import UNDEFINED
from evenhand_warehouse.readable import LONGEST_CELL, readable, shortened
from evenhand_warehouse.tables.table import Cell, Column, Medium, Table


@dataclass(frozen=True)
class Printout:
    """A table between the lines that are printed with it, then any further tables, and the closing lines."""

    above: Sequence[str]
    table: Table
    below: Sequence[str]
    further: Sequence["Printout"] = ()
    closing: Sequence[str] = ()


def notes_of(table: Table) -> list[str]:
    """Returns the table's notes, and why each of its dashes is there."""
    table = table.on(Medium.TEXT)
    notes = [note.text for note in table.notes]
    headings_by_reason: dict[str, list[str]] = {}
    for column in table.columns:
        reasons = [cell.why_undefined for cell in column.cells if cell.text == UNDEFINED]
        for reason in dict.fromkeys(reasons):
            if reason:
                headings_by_reason.setdefault(reason, []).append(_heading(column))
    for reason, headings in headings_by_reason.items():
        notes.append(f"A dash under {', '.join(headings)} means that {reason}.")
    return notes


def paragraphs(*parts: Sequence[str]) -> list[str]:
    """Returns the lines of each part that has any, after a blank line."""
    lines = []
    for part in parts:
        if part:
            lines += ["", *part]
    return lines


def aligned(table: Table, max_rows: int | None = None) -> list[str]:
    """Returns the headings, a rule and the rows, with the columns lined up.

    Rich only measures the text. Its own tables would take a minute over 100,000 rows.
    """
    padded_columns = []
    for texts in _texts(table, max_rows):
        heading, *cells = _padded(texts)
        rule = "-" * cell_len(heading)
        padded_columns.append([heading, rule, *cells])
    return ["  ".join(line).rstrip() for line in zip(*padded_columns, strict=True)]


def html_table(table: Table, max_rows: int | None) -> str:
    rows = []
    for position, texts in enumerate(zip(*_texts(table, max_rows), strict=True)):
        tag = "th" if position == 0 else "td"
        cells = "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)
        rows.append(f"<tr>{cells}</tr>")
    return f"<table>{''.join(rows)}</table>"


def html_paragraphs(lines: Iterable[str]) -> str:
    return "".join(f"<p>{html.escape(readable(line))}</p>" for line in lines if line)


def _texts(table: Table, max_rows: int | None) -> list[list[str]]:
    """Returns each column's heading and cells, with control characters spelled out."""
    columns = []
    for column in table.on(Medium.TEXT).columns:
        texts = [_heading(column), *(_on_one_line(column, cell) for cell in column.cells[:max_rows])]
        columns.append(_safe_to_show(texts))
    return columns


def _safe_to_show(texts: list[str]) -> list[str]:
    # Most columns have nothing to escape or shorten, and one look at the whole is far quicker.
    if "".join(texts).isprintable() and max(map(len, texts)) <= LONGEST_CELL:
        return texts
    return [shortened(text, LONGEST_CELL) for text in texts]


def _heading(column: Column) -> str:
    return column.short_name or column.name


def _on_one_line(column: Column, cell: Cell) -> str:
    text = cell.with_interval if column.intervals_in_text else cell.text
    if cell.marks:
        return f"{text} {', '.join(cell.marks)}"
    return text


def _padded(texts: list[str]) -> list[str]:
    """Returns the texts at one width in a terminal, where a Chinese character or an emoji counts as two."""
    if "".join(texts).isascii():  # the usual case, and far quicker
        widest = max(map(len, texts))
        return [text.ljust(widest) for text in texts]
    widest = max(map(cell_len, texts))
    return [set_cell_size(text, widest) for text in texts]
