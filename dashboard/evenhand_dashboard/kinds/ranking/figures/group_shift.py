"""Each group's mean shift as a bar, beside a strip of its members' ranks under both models."""

from dataclasses import dataclass

import numpy as np

from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.figures.theme import (
    INK,
    MUTED,
    PALE,
    Figure,
    Trace,
    axis,
    figure,
    key,
    row_axis,
    row_height,
    text,
)
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.kinds.ranking.measures import SHIFT
from evenhand_warehouse.kinds.ranking.nodes import Detail, Nodes, Positions
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.wording import counted

ROW = 29
BUCKETS = 60
LIFT = 0.2  # the base's marks sit above a row's middle, and the model's below


@dataclass(frozen=True)
class Cohort:
    nodes: Nodes
    details: list[Detail] | None  # None when there are too many to show singly


def group_shift(selection: Selection, table: GroupTable, cohort: Cohort, palette: Palette) -> Figure:
    rows = {group: place for place, group in enumerate(palette.rows())}
    shifts = [table.rows[group].fields[SHIFT.name] for group in rows]
    swatches = [palette.swatches[group] for group in rows]
    ticks = [swatch.tick for swatch in swatches]
    lengths = [shift or 0 for shift in shifts]
    members = table.cells[SHIFT].count
    bars = {
        "type": "bar",
        "orientation": "h",
        "name": "shift",
        "showlegend": False,
        "x": lengths,
        "y": list(rows.values()),
        "width": 0.6,
        "marker": {"color": [s.colour for s in swatches], "opacity": [s.opacity for s in swatches]},
        "text": ["nobody" if shift is None else SHIFT.show(shift) for shift in shifts],
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "textfont": {"size": 11, "color": INK},
        "hovertext": [
            f"<b>{text(swatch.label, 50)}</b><br>{SHIFT.show(shift)} over"
            f" {counted(int(members[group]), 'node')}"
            for group, swatch, shift in zip(rows, swatches, shifts, strict=True)
        ],
        "hoverinfo": "text",
    }
    low, high = _rank_range(selection, cohort.nodes)
    strips = [
        _strip(cohort, side, rows, palette, (low, high), lift)
        for side, lift in ((cohort.nodes.base, -LIFT), (cohort.nodes.model, LIFT))
    ]
    legend = [
        key(f"above: {text(selection.base.label, 16)}", symbol="line-ns-open", color=MUTED),
        key(f"below: {text(selection.model.label, 16)}", symbol="line-ns-open", color=INK, line={"width": 2}),
    ]
    down, up = min(0, *lengths), max(0, *lengths)
    room = (up - down or 1) * (0.45 + 0.12 * max(len(SHIFT.show(shift)) for shift in shifts))
    stripe = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "fillcolor": PALE, "layer": "below"}
    margin = max((high - low) * 0.04, 0.5)
    return figure(
        [bars, *strips, *legend],
        row_height(ticks, ROW) * max(len(rows), 2) + 66,
        margin={"t": 22},
        showlegend=True,
        plot_bgcolor="rgba(0,0,0,0)",
        xaxis=axis("Mean places gained", domain=[0, 0.42], range=[down - room * (down < 0 or 0.1), up + room])
        | {"zeroline": True, "zerolinecolor": MUTED, "showgrid": False, "tickvals": [0]},
        xaxis2=axis("Rank of each member", domain=[0.45, 1], range=[low - margin, high + margin], anchor="y")
        | {"nticks": 5, "tickangle": 0},
        yaxis=row_axis(ticks),
        shapes=[
            stripe | {"y0": row - 0.5, "y1": row + 0.5, "line": {"width": 0}}
            for row in range(0, len(rows), 2)
        ],
    )


def _rank_range(selection: Selection, nodes: Nodes) -> tuple[float, float]:
    """One node from far down must not squeeze the rest into a corner."""
    if selection.cohort == "all":
        return 1, selection.run.manifest.subjects
    ranks = np.r_[nodes.base.rank, nodes.model.rank, selection.first, selection.last]
    spare = (selection.last - selection.first) // 4 + 2
    return max(np.nanmin(ranks), selection.first - spare), min(np.nanmax(ranks), selection.last + spare)


def _strip(
    cohort: Cohort,
    side: Positions,
    rows: dict[int, int],
    palette: Palette,
    ends: tuple[float, float],
    lift: float,
) -> Trace:
    shown = np.flatnonzero(np.isin(cohort.nodes.group, list(rows)) & ~np.isnan(side.rank))
    groups, ranks = cohort.nodes.group[shown], side.rank[shown]
    x, weight, extra = np.clip(ranks, *ends), np.ones(len(shown)), {}
    symbols = np.select(
        [ranks < ends[0], ranks > ends[1]], ["triangle-left", "triangle-right"], "line-ns"
    ).tolist()
    if cohort.details is not None:
        ids = [cohort.details[node].id for node in shown]
        hover = [
            f"<b>{text(id, 50)}</b><br>{text(side.label, 40)}: rank {r:,.0f}"
            for id, r in zip(ids, ranks, strict=True)
        ]
        extra = {"customdata": [{"node": id} for id in ids]}
    else:
        width = (ends[1] - ends[0] + 1) / BUCKETS
        cells, counts = np.unique(groups * BUCKETS + ((x - ends[0]) // width).astype(int), return_counts=True)
        groups, x = cells // BUCKETS, ends[0] + (cells % BUCKETS + 0.5) * width
        fullest = np.zeros(len(palette.swatches))
        np.maximum.at(fullest, groups, counts)
        weight, symbols = 0.15 + 0.85 * counts / fullest[groups], ["line-ns"] * len(cells)
        hover = [
            f"{text(side.label, 40)}: {counted(n, 'node')} near rank {r:,.0f}"
            for n, r in zip(counts, x, strict=True)
        ]
    swatches = [palette.swatches[group] for group in groups]
    colours = [MUTED if lift < 0 else swatch.colour for swatch in swatches]
    return {
        "type": "scatter",
        "mode": "markers",
        "xaxis": "x2",
        "x": x.tolist(),
        "y": [rows[group] + lift for group in groups],
        "marker": {
            "symbol": symbols,
            "size": [6 if symbol == "line-ns" else 5 for symbol in symbols],
            "color": colours,
            "opacity": [
                round(float(w) * swatch.opacity, 2) for w, swatch in zip(weight, swatches, strict=True)
            ],
            "line": {"color": colours, "width": 1.2 if lift < 0 else 2},
        },
        "hovertext": hover,
        "hoverinfo": "text",
        "showlegend": False,
        **extra,
    }
