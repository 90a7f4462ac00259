"""A measure for each pair of values of two attributes."""

from typing import Any, NamedTuple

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
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.groups.values import MISSING

MAX_ROWS = 30
MAX_COLUMNS = 8
MIN_PLOT_HEIGHT = 180
AXIS_TITLE_HEIGHT = 36
# Orange below everyone's value and blue above, both light enough for dark figures.
COLOUR_SCALE = [[0, "#f2a769"], [0.5, "#f7f7f7"], [1, "#8fbfe0"]]


class _Side(NamedTuple):
    """One of the two attributes."""

    name: str
    labels: list[str]  # of the values that some group has
    places: list[int]  # of each group among those


def heat_map(table: GroupTable, *, are_the_groups: bool) -> Figure:
    """Draws the measure tested for groups that are made of two attributes.

    Args:
        table: Those groups.
        are_the_groups: Whether the other views have the same. If not, a click on a cell makes them so.
    """
    down = _side(table.cells, 0)
    across = _side(table.cells, 1)
    if len(across.labels) > max(len(down.labels), MAX_COLUMNS // 2):  # rows have more room than columns
        down, across = across, down
    rows = len(down.labels)
    columns = len(across.labels)
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise TooLargeError(
            f"That makes {rows} by {columns} cells, too many to read. Bin or merge an attribute."
        )

    row_ticks = [wrapped(label, 16) for label in down.labels]
    column_ticks = [wrapped(label, 44 // columns + 3, may_widen=False) for label in across.labels]
    plot_height = max(row_height(row_ticks, 24) * rows, MIN_PLOT_HEIGHT)
    return figure(
        [_colours(table, down, across), _figures(table, down, across, are_the_groups=are_the_groups)],
        plot_height + row_height(column_ticks, 0) + AXIS_TITLE_HEIGHT,
        xaxis=axis(
            text(across.name, 30),
            showgrid=False,
            range=[-0.5, columns - 0.5],
            tickvals=list(range(columns)),
            ticktext=column_ticks,
            tickfont={"color": INK},
            tickangle=0,
        ),
        yaxis=row_axis(row_ticks) | {"title": axis(text(down.name, 30))["title"]},
    )


def _side(cells: Cells, index: int) -> _Side:
    codes, places = np.unique(cells.codes[:, index], return_inverse=True)
    levels = cells.partitions[index].levels
    labels = [levels[code].label or MISSING for code in codes]
    return _Side(cells.attributes[index], labels, places.tolist())


def _colours(table: GroupTable, down: _Side, across: _Side) -> Trace:
    values: list[list[float | None]] = [[None] * len(across.labels) for _ in down.labels]
    for row, y, x in zip(table.rows, down.places, across.places, strict=True):
        if not row.fields["small"]:  # a small group's colour would be mostly noise
            values[y][x] = row.fields[table.tested.name]
    return {
        "type": "heatmap",
        "z": values,
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
        "zmid": float(np.nan_to_num(table.cells[table.tested].pooled().mean)),
        "colorscale": COLOUR_SCALE,
        "showscale": False,
    }


def _figures(table: GroupTable, down: _Side, across: _Side, *, are_the_groups: bool) -> Trace:
    """The figure in each cell, on an unseen marker that takes the pointer and the click."""
    measure = table.tested
    figures = []
    hovers = []
    clicks: list[dict[str, Any]] = []
    for row in table.rows:
        shown = measure.show(row.fields[measure.name])
        if row.fields["small"]:
            shown = f"({shown})"
        figures.append(shown)
        hovers.append(
            f"<b>{text(row.group.label, 80)}</b><br>{measure.show_with_limits(row.fields)}<br>"
            f"{row.fields['size']:,} {table.outcomes.nouns}"
        )
        if are_the_groups:
            clicks.append({"group": key_of(row.group)})
        else:
            clicks.append({"set": {"by": row.group.attributes, "group": key_of(row.group)}})
    return {
        "type": "scatter",
        "mode": "markers+text",
        "name": "cells",
        "x": across.places,
        "y": down.places,
        "marker": {"size": 24, "opacity": 0},
        "text": figures,
        "textfont": {"size": 11, "color": INK},
        "customdata": clicks,
        "hovertext": hovers,
        "hoverinfo": "text",
    }
