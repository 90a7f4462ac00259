"""A chart for each group: its share of the top k for every k, in the band that chance would give."""

import math
from typing import Any

import numpy as np

from evenhand_dashboard.figures.group_intervals import upright
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_dashboard.figures.theme import (
    INK,
    RULE,
    Figure,
    Trace,
    axis,
    axis_suffix,
    caption,
    figure,
    key,
    text,
)
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why.cut_offs import Curve, curves

PANE_HEIGHT = 165
GAP = 0.14  # between panes, as a share of one
TOLERANCE = 1e-12


def cut_off_curves(selection: Selection, cells: Cells, palette: Palette) -> Figure:
    """Returns a pane for each group that has a colour."""
    groups = palette.coloured()
    columns = _columns_for(len(groups))
    rows = math.ceil(len(groups) / columns)
    traces = []
    axes = {}
    lines = []
    titles = []
    for pane, (group, curve) in enumerate(zip(groups, curves(selection, cells, groups), strict=True)):
        row, column = divmod(pane, columns)
        suffix = axis_suffix(pane)
        x_name = f"x{suffix}"
        y_name = f"y{suffix}"
        swatch = palette.swatches[group]
        traces += [trace | {"xaxis": x_name, "yaxis": y_name} for trace in _traces(curve, swatch)]

        is_lowest = pane + columns >= len(groups)
        x_title = "Top k" if is_lowest else None
        y_title = "Share" if column == 0 else None
        axes[f"xaxis{suffix}"] = _k_axis(x_title, curve) | {
            "domain": _x_domain(column, columns),
            "anchor": y_name,
        }
        axes[f"yaxis{suffix}"] = _share_axis(y_title, curve) | {
            "domain": _y_domain(row, rows),
            "anchor": x_name,
        }

        lines.append(upright(selection.last, x_name) | {"yref": f"{y_name} domain", "layer": "above"})
        corner = {
            "xref": f"{x_name} domain",
            "yref": f"{y_name} domain",
            "xanchor": "left",
            "yanchor": "bottom",
        }
        titles.append(caption(f"<b>{swatch.letter}</b> {text(swatch.label, 32)}", 0, 1, **corner))
    legend = [key("chance", color=RULE), key("beyond chance", symbol="circle", size=5, color=INK)]
    return figure(
        [*traces, *legend],
        PANE_HEIGHT * rows + 62,
        margin={"t": 20},
        showlegend=True,
        hovermode="x",
        shapes=lines,
        annotations=titles,
        **axes,
    )


def _columns_for(panes: int) -> int:
    """Returns the number of columns, up to four, that leaves the last row fullest."""
    if panes in (5, 6, 9):
        return 3
    return min(panes, 4)


def _x_domain(column: int, columns: int) -> list[float]:
    gap = GAP if column > 0 else 0
    return [(column + gap) / columns, (column + 1) / columns]


def _y_domain(row: int, rows: int) -> list[float]:
    gap_below = GAP if row < rows - 1 else 0
    return [1 - (row + (1 - gap_below)) / rows, 1 - (row + GAP) / rows]


def _k_axis(title: str | None, curve: Curve) -> dict[str, Any]:
    largest = curve.ks[-1]
    ticks = [10**power for power in range(len(str(largest)))]
    return axis(
        title,
        type="log",
        range=[0, math.log10(max(largest, 2))],
        tickvals=ticks,
        ticktext=[_abbreviated(tick) for tick in ticks],
    )


def _abbreviated(count: int) -> str:
    if count < 1000:
        return str(count)
    return f"{count // 1000:,}k"


def _share_axis(title: str | None, curve: Curve) -> dict[str, Any]:
    # The first few cut-offs swing from none to all, and must not flatten the rest.
    highest = np.fmax.reduce(curve.share[10:], initial=2.2 * curve.overall)
    top = min(1.02, 1.15 * highest)
    return axis(title, range=[-0.02 * top, top], tickformat=".1~%", nticks=4)


def _traces(curve: Curve, swatch: Swatch) -> list[Trace]:
    known = ~np.isnan(curve.share)
    ks = curve.ks[known]
    share = curve.share[known]
    low = curve.low[known]
    high = curve.high[known]
    beyond = (share < low - TOLERANCE) | (share > high + TOLERANCE)

    band = _scatter(
        np.r_[ks, ks[::-1]], np.r_[high, low[::-1]], fill="toself", fillcolor=RULE, line={"width": 0}
    )
    line = _scatter(
        ks,
        share,
        line={"color": swatch.colour, "width": 2},
        meta=swatch.meta,
        customdata=[{"set": {"ranks": f"1:{k}"}} for k in ks],
        hovertemplate="Top %{x:,}: %{y:.1%}<extra></extra>",
        hoverinfo="text",
    )
    dots = _scatter(ks[beyond], share[beyond], mode="markers", marker={"size": 3, "color": INK})
    return [band, line, dots]


def _scatter(x: Any, y: Any, **settings: Any) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x.tolist(),
        "y": y.round(5).tolist(),
        "hoverinfo": "skip",
        "showlegend": False,
        **settings,
    }
