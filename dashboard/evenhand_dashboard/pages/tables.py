"""Short tables in plain HTML, for results that need no sorting."""

from collections.abc import Mapping, Sequence
from typing import Any

from dash import html

from evenhand_warehouse.messages import worded
from evenhand_warehouse.tables.table import Cell, Column, Medium, Table


def plain_table(header: Sequence[Any], rows: Sequence[Sequence[Any]], *, prose: bool = False) -> Any:
    """Returns a table of text or components.

    Args:
        header: Each column's heading.
        rows: Each row's cells, of which the first names the row.
        prose: Whether the cells hold words, which wrap, rather than figures.
    """
    head = html.Tr([html.Th(title, scope="col") for title in header])
    body = []
    for name, *cells in rows:
        body.append(html.Tr([html.Th(name, scope="row"), *(html.Td(cell) for cell in cells)]))
    class_name = "plain-table words" if prose else "plain-table"
    return html.Table([html.Thead(head), html.Tbody(body)], className=class_name)


def result_table(table: Table, drawn: Mapping[str, Sequence[Any]] | None = None) -> Any:
    """Lays out a formatted result, with intervals and marks in small type under their figures.

    Args:
        table: The result.
        drawn: The cells of any columns that the page has drawn itself, as links, by the column's name.
    """
    drawn = drawn or {}
    columns = table.on(Medium.SCREEN).columns
    contents = []
    for column in columns:
        if column.name in drawn:
            contents.append(drawn[column.name])
        else:
            contents.append([_stacked(cell) for cell in column.cells])
    return plain_table([_heading(column) for column in columns], list(zip(*contents, strict=True)))


def notes_on_screen(table: Table) -> list[str]:
    return [note.text for note in table.on(Medium.SCREEN).notes]


def _heading(column: Column) -> Any:
    if not column.meaning:
        return column.title
    return html.Span(column.title, title=worded(column.meaning))


def _stacked(cell: Cell) -> Any:
    if cell.stands_out:
        return html.B(cell.text, style={"whiteSpace": "normal"})
    below = [html.Small(line) for line in (cell.short_interval, *cell.marks) if line]
    if not below:
        return cell.text
    return [cell.text, *below]
