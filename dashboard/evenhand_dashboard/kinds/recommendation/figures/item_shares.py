"""Groups of items: the exposure that they get, beside what users chose and what the catalogue holds."""

from collections.abc import Sequence
from typing import Any

from evenhand_dashboard.figures.theme import (
    ACCENT,
    GREY,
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
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.kinds.recommendation.items import ItemGroups
from evenhand_warehouse.kinds.recommendation.measures import CATALOGUE_SHARE, DEMAND_SHARE, EXPOSURE_SHARE
from evenhand_warehouse.measures.declaration import Measure

MAX_IN_OWN_ORDER = 8  # as many as are in sight without scrolling
MAX_ROWS = 30
MOST_EXPOSED = 8  # of those rows
BAR_HEIGHT = 34 / 3
ROW_GAP = 8
MIN_PLOT_HEIGHT = 180
AXIS_AND_LEGEND_HEIGHT = 64
ROOM_FOR_FIGURES = 1.22  # the axis runs this far beyond the longest bar
DEMAND_COLOUR = "#e69f00"
SHARES = (EXPOSURE_SHARE, DEMAND_SHARE, CATALOGUE_SHARE)

Row = dict[str, Any]


def item_shares(groups: ItemGroups) -> Figure:
    """Draws each group's shares of exposure, of demand and of the catalogue."""
    rows = rows_in_sight(groups)
    bars = [
        _bars(rows, EXPOSURE_SHARE, name=EXPOSURE_SHARE.title, colour=ACCENT),
        _bars(rows, DEMAND_SHARE, name=DEMAND_SHARE.title, colour=DEMAND_COLOUR, hatch="/"),
        _bars(rows, CATALOGUE_SHARE, name=CATALOGUE_SHARE.title, colour=GREY),
    ]
    return _chart(rows, bars)


def rows_in_sight(groups: ItemGroups) -> list[Row]:
    """Returns a few groups in their own order, and more than a few with the least exposed first.

    Of very many, those in the middle are added up, so that both ends are always shown.
    """
    if len(groups.rows) <= MAX_IN_OWN_ORDER:
        return groups.rows
    rows = sorted(groups.rows, key=least_exposed_first)
    if len(rows) <= MAX_ROWS:
        return rows
    least = rows[: MAX_ROWS - MOST_EXPOSED - 1]
    middle = rows[len(least) : -MOST_EXPOSED]
    others: Row = {"value": f"{len(middle):,} in between"}
    for measure in SHARES:
        others[measure.name] = sum(row[measure.name] or 0 for row in middle)
    return [*least, others, *rows[-MOST_EXPOSED:]]


def least_exposed_first(row: Row) -> tuple[float, float]:
    """Of those that get alike, such as nothing, the most wanted comes first."""
    return row[EXPOSURE_SHARE.name] or 0, -(row[DEMAND_SHARE.name] or 0)


def _bars(rows: Sequence[Row], measure: Measure, *, name: str, colour: str, hatch: str = "") -> Trace:
    values = [row[measure.name] for row in rows]
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "x": values,
        "y": list(range(len(rows))),
        "marker": {
            "color": colour,
            "pattern": {
                "shape": hatch,
                "size": 4,
                "solidity": 0.3,
                "fgcolor": "white",
                "fillmode": "overlay",
            },
        },
        "text": [measure.show(value) for value in values],
        "textposition": "outside",
        "textfont": {"size": 9, "color": INK},
        "constraintext": "none",
        "cliponaxis": False,
        "hovertext": [
            f"<b>{text(row['value'] or MISSING, 60)}</b><br>{name}: {measure.show_with_limits(row)}"
            for row in rows
        ],
        "hoverinfo": "text",
    }


def _chart(rows: Sequence[Row], bars: list[Trace]) -> Figure:
    longest = 0.0
    for trace in bars:
        longest = max([longest, *(share for share in trace["x"] if share is not None)])
    if longest == 0:
        longest = 1
    ticks = [wrapped(row["value"] or MISSING, 20) for row in rows]
    plot_height = max(row_height(ticks, BAR_HEIGHT * len(bars) + ROW_GAP) * len(rows), MIN_PLOT_HEIGHT)
    return figure(
        bars,
        plot_height + AXIS_AND_LEGEND_HEIGHT,
        margin={"t": 26, "r": 12},
        showlegend=True,
        bargap=0.2,
        xaxis=axis("Share", tickformat=".0%", range=[0, longest * ROOM_FOR_FIGURES], nticks=5, tickangle=0),
        yaxis=row_axis(ticks),
    )
