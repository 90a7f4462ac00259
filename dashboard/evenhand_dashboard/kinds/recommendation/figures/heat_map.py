"""A measure for each pair of values of two attributes."""

from typing import Any

import numpy as np

from evenhand_dashboard.figures.palette import key_of
from evenhand_dashboard.figures.theme import (
    INK,
    Figure,
    Trace,
    axis,
    figure,
    row_axis,
    row_height,
    text,
    wrapped,
)
from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.groups.values import MISSING

MAX_ROWS, MAX_COLUMNS = 30, 8
BELOW, ABOVE = "#f2a769", "#8fbfe0"  # light enough for dark figures


def heat_map(table: GroupTable) -> Figure:
    cells = table.cells
    used = [np.unique(column, return_inverse=True) for column in cells.codes.T]
    down, across = (0, 1) if len(used[1][0]) <= max(len(used[0][0]), MAX_COLUMNS // 2) else (1, 0)
    rows, columns = (
        [cells.partitions[side].levels[code].label or MISSING for code in used[side][0]]
        for side in (down, across)
    )
    if len(rows) > MAX_ROWS or len(columns) > MAX_COLUMNS:
        raise TooLargeError(
            f"That makes {len(rows)} by {len(columns)} cells, too many to read. Bin or merge an attribute."
        )
    places = list(zip(used[down][1].tolist(), used[across][1].tolist(), strict=True))
    ticks: dict[str, Any] = {
        "tickvals": list(range(len(columns))),
        "tickfont": {"color": INK},
        "tickangle": 0,
    }
    ticks["ticktext"] = [wrapped(label, 44 // len(columns) + 3, may_widen=False) for label in columns]
    labels = [wrapped(label, 16) for label in rows]
    return figure(
        [_colours(table, places, len(rows), len(columns)), _figures(table, places)],
        max(row_height(labels, 24) * len(rows), 180) + row_height(ticks["ticktext"], 0) + 36,
        xaxis=axis(
            text(cells.attributes[across], 30), showgrid=False, range=[-0.5, len(columns) - 0.5], **ticks
        ),
        yaxis=row_axis(labels) | {"title": axis(text(cells.attributes[down], 30))["title"]},
    )


def _colours(table: GroupTable, places: list[tuple[int, int]], rows: int, columns: int) -> Trace:
    z: list[list[float | None]] = [[None] * columns for _ in range(rows)]
    for (y, x), row in zip(places, table.rows, strict=True):
        z[y][x] = None if row.fields["small"] else row.fields[table.tested.name]  # else mostly noise
    overall = float(np.nan_to_num(table.cells[table.tested].pooled().mean))
    scale = {"zmid": overall, "colorscale": [[0, BELOW], [0.5, "#f7f7f7"], [1, ABOVE]], "showscale": False}
    return {"type": "heatmap", "z": z, "xgap": 2, "ygap": 2, "hoverinfo": "skip", **scale}


def _figures(table: GroupTable, places: list[tuple[int, int]]) -> Trace:
    measure, rows = table.tested, table.rows
    return {
        "type": "scatter",
        "mode": "markers+text",
        "name": "cells",
        "x": [x for _, x in places],
        "y": [y for y, _ in places],
        "marker": {"size": 24, "opacity": 0},
        "text": [
            ("({})" if r.fields["small"] else "{}").format(measure.show(r.fields[measure.name])) for r in rows
        ],
        "textfont": {"size": 11, "color": INK},
        "customdata": [{"open": {"by": row.group.attributes, "group": key_of(row.group)}} for row in rows],
        "hovertext": [
            f"<b>{text(row.group.label, 80)}</b><br>{measure.show_with_limits(row.fields)}<br>"
            f"{row.fields['size']:,} {table.outcomes.nouns}"
            for row in rows
        ],
        "hoverinfo": "text",
    }
