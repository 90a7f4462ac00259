"""Groups of items: the exposure that they get, beside what users chose and what the catalogue holds."""

from collections.abc import Sequence
from typing import Any

from evenhand_dashboard.figures.theme import (
    ACCENT,
    GREY,
    INK,
    MUTED,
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

MAX_ROWS = 12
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
    rows = _rows_that_fit(groups)
    bars = [
        _bars(rows, EXPOSURE_SHARE, name=EXPOSURE_SHARE.title, colour=ACCENT),
        _bars(rows, DEMAND_SHARE, name=DEMAND_SHARE.title, colour=DEMAND_COLOUR, hatch="/"),
        _bars(rows, CATALOGUE_SHARE, name=CATALOGUE_SHARE.title, colour=GREY),
    ]
    return _chart(rows, bars)


def shown_and_chosen(groups: ItemGroups, colour: str) -> Figure:
    """Draws what one group of users is shown, in that group's colour, beside what it chose."""
    rows = _rows_that_fit(groups)
    bars = [
        _bars(rows, EXPOSURE_SHARE, name="Shown", colour=colour),
        _bars(rows, DEMAND_SHARE, name="Chose", colour=MUTED, hatch="/"),
    ]
    return _chart(rows, bars)


def _rows_that_fit(groups: ItemGroups) -> list[Row]:
    """Returns the groups in their own order if they all fit, and else the largest, with the rest as one."""
    if len(groups.rows) <= MAX_ROWS:
        return groups.rows
    rows = sorted(groups.rows, key=_largest_share, reverse=True)
    largest = rows[: MAX_ROWS - 1]
    rest = rows[MAX_ROWS - 1 :]
    others: Row = {"value": f"{len(rest):,} others"}
    for measure in SHARES:
        others[measure.name] = sum(row[measure.name] or 0 for row in rest)
    return [*largest, others]


def _largest_share(row: Row) -> float:
    return max(row[measure.name] or 0 for measure in SHARES)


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
