"""A chart for each group: its share of the top k for every k, in the band that chance would give."""

import math
from typing import Any

import numpy as np

from evenhand_dashboard.figures.group_intervals import upright
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_dashboard.figures.theme import INK, RULE, Figure, Trace, axis, caption, figure, key, text
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why.cut_offs import Curve, curves

ROW = 165


def cut_off_curves(selection: Selection, cells: Cells, palette: Palette) -> Figure:
    shown = palette.coloured()
    across = len(shown) if len(shown) <= 4 else 3 if len(shown) in (5, 6, 9) else 4
    down = math.ceil(len(shown) / across)
    traces, axes, lines, titles = [], dict[str, Any](), [], []
    for place, (index, curve) in enumerate(zip(shown, curves(selection, cells, shown), strict=True)):
        (row, column), number, swatch = (
            divmod(place, across),
            str(place + 1) * bool(place),
            palette.swatches[index],
        )
        traces += [trace | {"xaxis": f"x{number}", "yaxis": f"y{number}"} for trace in _traces(curve, swatch)]
        # The first few cut-offs swing from none to all, and must not flatten the rest.
        top = min(1.02, 1.15 * np.fmax.reduce(curve.share[10:], initial=2.2 * curve.overall))
        ticks = [10**power for power in range(len(str(curve.ks[-1])))]
        axes[f"xaxis{number}"] = axis(
            "Top k" if place + across >= len(shown) else None,
            type="log",
            range=[0, math.log10(max(curve.ks[-1], 2))],
            tickvals=ticks,
            ticktext=[f"{tick:,}" if tick < 1000 else f"{tick // 1000:,}k" for tick in ticks],
            domain=[(column + 0.14 * bool(column)) / across, (column + 1) / across],
            anchor=f"y{number}",
        )
        axes[f"yaxis{number}"] = axis(
            None if column else "Share",
            range=[-0.02 * top, top],
            tickformat=".1~%",
            nticks=4,
            domain=[1 - (row + (1 if row == down - 1 else 0.86)) / down, 1 - (row + 0.14) / down],
            anchor=f"x{number}",
        )
        lines.append(upright(selection.last, f"x{number}") | {"yref": f"y{number} domain", "layer": "above"})
        own = {
            "xref": f"x{number} domain",
            "yref": f"y{number} domain",
            "xanchor": "left",
            "yanchor": "bottom",
        }
        titles.append(caption(f"<b>{swatch.letter}</b> {text(swatch.label, 32)}", 0, 1, **own))
    legend = [key("chance", color=RULE), key("beyond chance", symbol="circle", size=5, color=INK)]
    return figure(
        [*traces, *legend],
        ROW * down + 62,
        margin={"t": 20},
        showlegend=True,
        hovermode="x",
        shapes=lines,
        annotations=titles,
        **axes,
    )


def _traces(curve: Curve, swatch: Swatch) -> list[Trace]:
    known = ~np.isnan(curve.share)
    ks, share, low, high = (values[known] for values in (curve.ks, curve.share, curve.low, curve.high))
    beyond = (share < low - 1e-12) | (share > high + 1e-12)

    def trace(x: Any, y: Any, mode: str = "lines", **more: Any) -> Trace:
        drawn = {"type": "scatter", "mode": mode, "x": x.tolist(), "y": y.round(5).tolist()}
        return drawn | {"hoverinfo": "skip", "showlegend": False} | more

    return [
        trace(np.r_[ks, ks[::-1]], np.r_[high, low[::-1]], fill="toself", fillcolor=RULE, line={"width": 0}),
        trace(
            ks,
            share,
            line={"color": swatch.colour, "width": 2},
            opacity=max(swatch.opacity, 0.4),
            customdata=[{"set": {"ranks": f"1:{k}"}} for k in ks],
            hovertemplate="Top %{x:,}: %{y:.1%}<extra></extra>",
            hoverinfo="text",
        ),
        trace(ks[beyond], share[beyond], "markers", marker={"size": 3, "color": INK}),
    ]
