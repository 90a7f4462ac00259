"""Each group's mean shift as a bar, beside a strip of its members' ranks under both models."""

from dataclasses import dataclass
from typing import Any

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
from evenhand_warehouse.statistics.tally import Floats, Integers
from evenhand_warehouse.wording import counted

ROW_HEIGHT = 29
BUCKETS = 60  # along a strip, where nodes are too many to show singly
OFFSET = 0.2  # of a row: the base's marks sit so far above its middle, and the model's below
UPRIGHT_MARK = "line-ns"
MARK_SIZES = {UPRIGHT_MARK: 6, "triangle-left": 5, "triangle-right": 5}


@dataclass(frozen=True)
class Cohort:
    """The nodes whose moves make the shift."""

    nodes: Nodes
    details: list[Detail] | None  # None when there are too many to show singly


@dataclass(frozen=True)
class _Marks:
    """The marks of a strip. Each stands for one node, or for a group's nodes in one bucket of ranks."""

    groups: Integers
    ranks: Floats
    weights: Floats  # how dark each is, up to 1
    symbols: list[str]
    hover: list[str]
    ids: list[str] | None = None


def group_shift(selection: Selection, table: GroupTable, cohort: Cohort, palette: Palette) -> Figure:
    groups = palette.rows()
    shifts = [table.rows[group].fields[SHIFT.name] for group in groups]
    ticks = [palette.swatches[group].tick for group in groups]
    low, high = _rank_range(selection, cohort.nodes)
    base_marks = _marks(cohort, cohort.nodes.base, groups=groups, low=low, high=high)
    model_marks = _marks(cohort, cohort.nodes.model, groups=groups, low=low, high=high)
    traces = [
        _bars(table, palette, shifts),
        _strip(base_marks, palette, is_base=True),
        _strip(model_marks, palette, is_base=False),
        key(f"above: {text(selection.base.label, 16)}", symbol="line-ns-open", color=MUTED),
        key(f"below: {text(selection.model.label, 16)}", symbol="line-ns-open", color=INK, line={"width": 2}),
    ]
    return figure(
        traces,
        row_height(ticks, ROW_HEIGHT) * max(len(groups), 2) + 66,
        margin={"t": 22},
        showlegend=True,
        plot_bgcolor="rgba(0,0,0,0)",
        xaxis=_shift_axis(shifts),
        xaxis2=_rank_axis(low, high),
        yaxis=row_axis(ticks),
        shapes=[_stripe(row) for row in range(0, len(groups), 2)],
    )


def _bars(table: GroupTable, palette: Palette, shifts: list[float | None]) -> Trace:
    groups = palette.rows()
    swatches = [palette.swatches[group] for group in groups]
    members = table.cells[SHIFT].count
    hover = [
        f"<b>{text(swatch.label, 50)}</b><br>{SHIFT.show(shift)} over {counted(int(members[group]), 'node')}"
        for group, swatch, shift in zip(groups, swatches, shifts, strict=True)
    ]
    return {
        "type": "bar",
        "orientation": "h",
        "name": "shift",
        "showlegend": False,
        "x": [shift or 0 for shift in shifts],
        "y": list(range(len(groups))),
        "width": 0.6,
        "marker": {
            "color": [swatch.colour for swatch in swatches],
            "opacity": [swatch.opacity for swatch in swatches],
        },
        "text": [_bar_label(shift) for shift in shifts],
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "textfont": {"size": 11, "color": INK},
        "hovertext": hover,
        "hoverinfo": "text",
    }


def _bar_label(shift: float | None) -> str:
    return "nobody" if shift is None else SHIFT.show(shift)


def _shift_axis(shifts: list[float | None]) -> dict[str, Any]:
    lengths = [shift or 0 for shift in shifts]
    low = min(0, *lengths)
    high = max(0, *lengths)
    span = high - low or 1
    longest_label = max(len(SHIFT.show(shift)) for shift in shifts)
    label_room = span * (0.45 + 0.12 * longest_label)
    left_room = label_room
    if low == 0:  # no bar points left, so no label stands there
        left_room = label_room * 0.1
    return axis(
        "Mean places gained",
        domain=[0, 0.42],
        range=[low - left_room, high + label_room],
        zeroline=True,
        zerolinecolor=MUTED,
        showgrid=False,
        tickvals=[0],
    )


def _rank_axis(low: float, high: float) -> dict[str, Any]:
    margin = max((high - low) * 0.04, 0.5)
    ends = [low - margin, high + margin]
    return axis("Rank of each member", domain=[0.45, 1], range=ends, anchor="y", nticks=5, tickangle=0)


def _stripe(row: int) -> dict[str, Any]:
    return {
        "type": "rect",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": row - 0.5,
        "y1": row + 0.5,
        "fillcolor": PALE,
        "line": {"width": 0},
        "layer": "below",
    }


def _rank_range(selection: Selection, nodes: Nodes) -> tuple[float, float]:
    """Returns the ranks that the strips span. One node far down must not squeeze the rest into a corner."""
    if selection.cohort == "all":
        return 1, selection.run.manifest.subjects
    ranks = np.r_[nodes.base.rank, nodes.model.rank, selection.first, selection.last]
    spare = (selection.last - selection.first) // 4 + 2
    low = max(np.nanmin(ranks), selection.first - spare)
    high = min(np.nanmax(ranks), selection.last + spare)
    return low, high


def _marks(cohort: Cohort, side: Positions, *, groups: list[int], low: float, high: float) -> _Marks:
    """Returns the marks of these groups' members under one model. A rank out of range is drawn at its end."""
    nodes = np.flatnonzero(np.isin(cohort.nodes.group, groups) & ~np.isnan(side.rank))
    node_groups = cohort.nodes.group[nodes]
    ranks = side.rank[nodes]
    clipped = np.clip(ranks, low, high)
    model = text(side.label, 40)
    if cohort.details is None:
        return _in_buckets(node_groups, clipped, model=model, low=low, high=high)

    ids = [cohort.details[node].id for node in nodes]
    symbols = np.select([ranks < low, ranks > high], ["triangle-left", "triangle-right"], UPRIGHT_MARK)
    hover = [
        f"<b>{text(node_id, 50)}</b><br>{model}: rank {rank:,.0f}"
        for node_id, rank in zip(ids, ranks, strict=True)
    ]
    return _Marks(
        groups=node_groups,
        ranks=clipped,
        weights=np.ones(len(nodes)),
        symbols=symbols.tolist(),
        hover=hover,
        ids=ids,
    )


def _in_buckets(node_groups: Integers, ranks: Floats, *, model: str, low: float, high: float) -> _Marks:
    """Returns a mark for each bucket in which a group has nodes, darkest where it has most."""
    width = (high - low + 1) / BUCKETS
    node_buckets = ((ranks - low) // width).astype(int)
    pairs, counts = np.unique(node_groups * BUCKETS + node_buckets, return_counts=True)
    groups, buckets = np.divmod(pairs, BUCKETS)
    middles = low + (buckets + 0.5) * width
    fullest = np.zeros(groups.max(initial=0) + 1)
    np.maximum.at(fullest, groups, counts)
    hover = [
        f"{model}: {counted(count, 'node')} near rank {middle:,.0f}"
        for count, middle in zip(counts, middles, strict=True)
    ]
    return _Marks(
        groups=groups,
        ranks=middles,
        weights=0.15 + 0.85 * counts / fullest[groups],
        symbols=[UPRIGHT_MARK] * len(pairs),
        hover=hover,
    )


def _strip(marks: _Marks, palette: Palette, *, is_base: bool) -> Trace:
    row_of = {group: row for row, group in enumerate(palette.rows())}
    swatches = [palette.swatches[group] for group in marks.groups]
    if is_base:
        offset = -OFFSET
        line_width = 1.2
        colours = [MUTED] * len(swatches)
    else:
        offset = OFFSET
        line_width = 2
        colours = [swatch.colour for swatch in swatches]
    opacities = [
        round(float(weight) * swatch.opacity, 2)
        for weight, swatch in zip(marks.weights, swatches, strict=True)
    ]
    strip: Trace = {
        "type": "scatter",
        "mode": "markers",
        "xaxis": "x2",
        "x": marks.ranks.tolist(),
        "y": [row_of[group] + offset for group in marks.groups],
        "marker": {
            "symbol": marks.symbols,
            "size": [MARK_SIZES[symbol] for symbol in marks.symbols],
            "color": colours,
            "opacity": opacities,
            "line": {"color": colours, "width": line_width},
        },
        "hovertext": marks.hover,
        "hoverinfo": "text",
        "showlegend": False,
    }
    if marks.ids is not None:
        strip["customdata"] = [{"node": node_id} for node_id in marks.ids]
    return strip
