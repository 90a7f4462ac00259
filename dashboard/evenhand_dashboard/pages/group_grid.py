"""Lays out the formatted group table for AG Grid. `assets/grid.js` draws its cells."""

from collections.abc import Collection, Sequence
from typing import Any

from evenhand_dashboard.figures.palette import Palette, Swatch, key_of
from evenhand_warehouse.messages import worded
from evenhand_warehouse.tables.table import Cell, Column, Medium, Table

PIN_COLUMN = {"field": "pinned", "headerName": "Pin", "cellRenderer": "Pin", "width": 34, "sortable": False}
MAX_ROWS_MEASURED = 200
# In pixels: a character of each size of type, a cell's padding, and the widths of columns.
FIGURE_CHARACTER = 6.8
SMALL_CHARACTER = 5.9
HEADING_CHARACTER = 6.4
WIDE_LETTERS = 8  # or a short word such as "Demand" breaks
PADDING = 12
FILTER_BUTTON = 14
SIZE_WIDTH = 66
USUAL_WIDTH = 76


def grid_columns(table: Table, leading: Collection[str]) -> list[dict[str, Any]]:
    """Returns the grid's `columnDefs`. A narrow window shows the `leading` columns first."""
    labels, sizes, *measures = table.on(Medium.SCREEN).columns
    label_column = {
        "field": "label",
        "headerName": labels.title,
        "cellRenderer": "GroupName",
        "filter": "agTextColumnFilter",
        "tooltipField": "label",
        "flex": 3.5,
        "minWidth": 160,
        "filterParams": {"maxNumConditions": 1},
    }
    size_column = _number_column(sizes, max(SIZE_WIDTH, round(_heading_width(sizes) + PADDING)))
    measure_columns = [_number_column(column, _width(column)) for column in measures]
    for column in measure_columns:
        column["context"] = {"leads": column["field"] in leading}
    return [PIN_COLUMN, label_column, size_column, *measure_columns]


def grid_rows(table: Table, palette: Palette, pinned: Collection[str]) -> list[dict[str, Any]]:
    """Returns the grid's `rowData`.

    Args:
        table: The formatted group table.
        palette: Each group's colour.
        pinned: The keys of the groups that are pinned.
    """
    table = table.on(Medium.SCREEN)
    names = [column.name for column in table.columns[1:]]
    rows = []
    for index, (label, *cells) in enumerate(table.rows):
        key = key_of(label.value)
        row = {
            "key": key,
            "label": label.text,
            "badge": _badge(palette.swatches[index]),
            "pinned": key in pinned,
        }
        rows.append(row | _figures(names, cells))
    return rows


def _figures(names: Sequence[str], cells: Sequence[Cell]) -> dict[str, Any]:
    """Returns each value, which the grid sorts by, with its two lines of text and why it is undefined."""
    figures: dict[str, Any] = {"shown": {}, "undefined": {}}
    for name, cell in zip(names, cells, strict=True):
        figures[name] = cell.value
        figures["shown"][name] = [cell.text, _second_line(cell)]
        if cell.why_undefined:
            figures["undefined"][name] = worded(cell.why_undefined)
    return figures


def _second_line(cell: Cell) -> str:
    return cell.short_interval or ", ".join(cell.marks)


def _badge(swatch: Swatch) -> dict[str, str]:
    return {"letter": swatch.letter, "colour": swatch.colour, "ink": swatch.ink}


def _width(column: Column) -> int:
    """Returns room for the longest figure and interval in the column, and the longest word of its heading."""
    cells = column.cells[:MAX_ROWS_MEASURED]
    figure = FIGURE_CHARACTER * max(len(cell.text) for cell in cells)
    interval = SMALL_CHARACTER * max(len(_second_line(cell)) for cell in cells)
    return round(max(figure, interval, _heading_width(column)) + PADDING)


def _heading_width(column: Column) -> float:
    longest_word = max(len(word) for word in column.title.split())
    return HEADING_CHARACTER * longest_word + WIDE_LETTERS + FILTER_BUTTON


def _number_column(column: Column, width: int) -> dict[str, Any]:
    return {
        "field": column.name,
        "headerName": column.title,
        "headerTooltip": worded(column.meaning),
        "cellRenderer": "Figure",
        "cellDataType": False,
        "type": "rightAligned",
        "filter": "agNumberColumnFilter",
        "wrapHeaderText": True,
        "flex": width / USUAL_WIDTH,
        "minWidth": width,
    }
