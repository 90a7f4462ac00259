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

MAX_ROWS, ROW = 12, 34
SHARES = (EXPOSURE_SHARE, DEMAND_SHARE, CATALOGUE_SHARE)


def item_shares(groups: ItemGroups) -> Figure:
    rows = _largest(groups)
    series = zip(SHARES, (ACCENT, "#e69f00", GREY), ("", "/", ""), strict=True)
    return _chart(
        rows, [_bars(rows, measure, measure.title, colour, hatch) for measure, colour, hatch in series]
    )


def shown_and_chosen(groups: ItemGroups, colour: str) -> Figure:
    rows = _largest(groups)
    return _chart(
        rows,
        [_bars(rows, EXPOSURE_SHARE, "Shown", colour, ""), _bars(rows, DEMAND_SHARE, "Chose", MUTED, "/")],
    )


def _largest(groups: ItemGroups) -> list[dict[str, Any]]:
    """In their own order if they all fit, and else from the largest down, with the rest as one."""
    if len(groups.rows) <= MAX_ROWS:
        return groups.rows
    rows = sorted(groups.rows, key=lambda row: -max(row[measure.name] or 0 for measure in SHARES))
    rest = rows[MAX_ROWS - 1 :]
    others = {measure.name: sum(row[measure.name] or 0 for row in rest) for measure in SHARES}
    return [*rows[: MAX_ROWS - 1], {"value": f"{len(rest):,} others", **others}]


def _bars(rows: Sequence[dict[str, Any]], measure: Measure, name: str, colour: str, hatch: str) -> Trace:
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


def _chart(rows: Sequence[dict[str, Any]], bars: list[Trace]) -> Figure:
    widest = max(value or 0 for trace in bars for value in trace["x"]) or 1
    ticks = [wrapped(row["value"] or MISSING, 20) for row in rows]
    return figure(
        bars,
        max(row_height(ticks, ROW * len(bars) / 3 + 8) * len(rows), 180) + 64,
        margin={"t": 26, "r": 12},
        showlegend=True,
        bargap=0.2,
        xaxis=axis("Share", tickformat=".0%", range=[0, widest * 1.22], nticks=5, tickangle=0),
        yaxis=row_axis(ticks),
    )
