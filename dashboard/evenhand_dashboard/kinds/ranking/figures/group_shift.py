"""Each group's mean shift as a bar, beside a strip of its members' ranks under both models."""

from dataclasses import dataclass

import numpy as np

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.kinds.ranking.measures import SHIFT
from evenhand_warehouse.kinds.ranking.nodes import Detail, Nodes, Positions
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.wording import counted

BUCKETS = 40  # along a strip, where nodes are too many to show singly


@dataclass(frozen=True)
class Cohort:
    """The nodes whose moves make the shift."""

    nodes: Nodes
    details: list[Detail] | None  # None when there are too many to show singly


def group_shift(selection: Selection, table: GroupTable, cohort: Cohort, palette: Palette) -> Element:
    groups = palette.rows()
    lengths = [table.rows[group].fields[SHIFT.name] or 0 for group in groups]
    reach = max(abs(length) for length in lengths) or 1
    shifts = rows.Scale(-reach, reach)
    ranks = _rank_scale(selection, cohort.nodes)
    drawn = []
    for group in groups:
        swatch = palette.swatches[group]
        strips = [
            tag("div", _marks(cohort, cohort.nodes.base, group, ranks), classes="strip before"),
            tag("div", _marks(cohort, cohort.nodes.model, group, ranks), classes="strip"),
        ]
        drawn.append(rows.group_row(swatch, _bar(table, group, swatch, shifts), rows.pane(strips)))
    zero = tag("div", tag("span", "0", style=shifts.at(0)), classes="ticks")
    axes = [
        tag("div", tag("div", "Mean places gained", classes="axis-title"), zero, classes="axis"),
        rows.axis("Members' ranks", ranks, lambda rank: f"{rank:,.10g}", most=4),
    ]
    key = rows.legend_of(
        ("tick before", f"above: {selection.base.label}"), ("tick", f"below: {selection.model.label}")
    )
    return rows.chart(axes, drawn, classes="shifts", corner=key)


def _bar(table: GroupTable, group: int, swatch: Swatch, scale: rows.Scale) -> Element:
    fields = table.rows[group].fields
    shift = fields[SHIFT.name]
    zero = tag("i", classes="zero", style=scale.at(0))
    if shift is None:
        return rows.pane(zero, tag("span", "nobody", classes="shift nothing"))
    members = counted(int(table.cells[SHIFT].count[group]), "node")
    # The figure stands across the line from its bar, where there is always room.
    side = "before-zero" if shift > 0 else "after-zero"
    return rows.pane(
        zero,
        tag("i", classes="mark length", style=scale.between(0, shift)),
        tag("span", SHIFT.show(shift), classes=f"shift {side}"),
        tip=[swatch.label, f"{SHIFT.show_with_limits(fields)} places, over {members}"],
    )


def _rank_scale(selection: Selection, nodes: Nodes) -> rows.Scale:
    """Returns the ranks that the strips span. One node far down must not squeeze the rest into a corner."""
    if selection.cohort == "all":
        return rows.Scale(0.5, selection.run.manifest.subjects + 0.5)
    ranks = np.r_[nodes.base.rank, nodes.model.rank, selection.first, selection.last]
    spare = (selection.last - selection.first) // 4 + 2
    low = max(np.nanmin(ranks), selection.first - spare)
    high = min(np.nanmax(ranks), selection.last + spare)
    return rows.Scale(low - 0.5, high + 0.5)


def _marks(cohort: Cohort, side: Positions, group: int, scale: rows.Scale) -> list[Element]:
    """Returns the marks of a group's members under one model. A rank out of range is an arrow at its end."""
    members = np.flatnonzero((cohort.nodes.group == group) & ~np.isnan(side.rank))
    if cohort.details is None:
        return _in_buckets(side.rank[members], side.label, scale)
    marks = []
    for node in members:
        rank = side.rank[node]
        classes = "mark member"
        if rank < scale.low:
            classes += " above-range"
        elif rank > scale.high:
            classes += " below-range"
        node_id = cohort.details[node].id
        tip = [node_id, f"{side.label}: rank {rank:,.0f}"]
        marks.append(tag("i", classes=classes, style=scale.at(rank), tip=tip, data_node=node_id))
    return marks


def _in_buckets(ranks: Floats, model: str, scale: rows.Scale) -> list[Element]:
    """Returns a mark for each bucket of ranks that has any of these, darkest where it has most."""
    counts, edges = np.histogram(np.clip(ranks, scale.low, scale.high), BUCKETS, (scale.low, scale.high))
    marks = []
    for bucket in np.flatnonzero(counts):
        start, end = edges[bucket : bucket + 2]
        darkness = 0.15 + 0.85 * counts[bucket] / counts.max()
        style = scale.between(start, end) | {"--darkness": f"{darkness:.2f}"}
        tip = [f"{model}: {counted(counts[bucket], 'node')} near rank {(start + end) / 2:,.0f}"]
        marks.append(tag("i", classes="mark bucket", style=style, tip=tip))
    return marks
