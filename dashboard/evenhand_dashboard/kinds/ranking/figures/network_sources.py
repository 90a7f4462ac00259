"""One node, and what each group brings to it: a row for each, with the members that bring most."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_dashboard.figures.ribbons import canvas, ribbon
from evenhand_dashboard.kinds.ranking.figures import node_marks
from evenhand_dashboard.kinds.ranking.figures.network_groups import FILTERED_OUT, amount_in_words
from evenhand_warehouse.kinds.ranking.network.inflows import Carried, NodeInflows
from evenhand_warehouse.kinds.ranking.nodes import Nodes
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.wording import counted, percent

RESTARTS = Swatch("Restarts, along no link")
MAX_MEMBERS = 4  # drawn in a row
HEIGHT = 240  # of the ribbons' own units
MAX_THICKNESS = 44  # of all ribbons together, where they meet the node


@dataclass(frozen=True, kw_only=True)
class Source:
    """A row of the picture.

    Attributes:
        swatch: The group, or what stands in for one.
        amount: What it brings.
        members: How many of its nodes link to the node.
        drawn: What the foremost of those bring, by their stored rows.
    """

    swatch: Swatch
    amount: float
    members: int
    drawn: dict[int, float]


@dataclass(frozen=True, kw_only=True)
class Cast:
    """The nodes that are drawn singly, the followed one first."""

    rows: list[int]
    ids: Sequence[str]
    nodes: Nodes


def sources_of(inflows: NodeInflows, palette: Palette) -> list[Source]:
    """Returns all that reaches the node, the largest source first, and any restarts last."""
    sources = []
    for swatch, groups in [*palette.series(), (FILTERED_OUT, [len(palette.swatches)])]:
        members = np.flatnonzero(np.isin(inflows.groups, groups))
        if not len(members):
            continue
        drawn = {}
        if swatch is not FILTERED_OUT:
            drawn = {int(inflows.rows[one]): float(inflows.amounts[one]) for one in members[:MAX_MEMBERS]}
        amount = float(inflows.amounts[members].sum())
        sources.append(Source(swatch=swatch, amount=amount, members=len(members), drawn=drawn))
    sources.sort(key=lambda source: -source.amount)
    if inflows.restarts > 0:
        sources.append(Source(swatch=RESTARTS, amount=inflows.restarts, members=0, drawn={}))
    return sources


def network_sources(sources: Sequence[Source], cast: Cast, *, carried: Carried, palette: Palette) -> Element:
    total = sum(source.amount for source in sources)
    row_height = HEIGHT / len(sources)
    largest_share = max(source.amount for source in sources) / total
    all_together = min(MAX_THICKNESS, 0.9 * row_height / largest_share)
    arrival = (HEIGHT - all_together) / 2
    listed = []
    ribbons = []
    for number, source in enumerate(sources):
        swatch = source.swatch
        share = source.amount / total
        tip = [swatch.label, f"{percent(share)} of all: {amount_in_words(source.amount, carried)}"]
        if source.members and carried is not Carried.LINKS:
            tip.append(f"from {counted(source.members, 'node')}")
        remarks = {row: f"Brings {percent(amount / total)} of all" for row, amount in source.drawn.items()}
        listed.append(_row(source, _members(remarks, cast, palette), share=share, tip=tip))

        thickness = all_together * share
        top = (number + 0.5) * row_height - thickness / 2
        ends = (top, top + thickness), (arrival, arrival + thickness)
        ribbons.append(ribbon(*ends, style=swatch.style, tip=tip, data_group=swatch.key))
        arrival += thickness
    parts = [tag("div", listed, classes="source-rows"), canvas(ribbons, HEIGHT), _receiver(cast, palette)]
    return tag("div", parts, classes="network sources")


def _row(source: Source, members: list[Element], *, share: float, tip: list[str]) -> Element:
    rest = source.members - len(members)
    more = None
    if rest:
        more = tag("small", f"+{rest:,}")
    return tag(
        "div",
        rows.group_entry(source.swatch),
        tag("div", members, more, classes="members"),
        tag("b", percent(share)),
        classes="chart-row",
        tip=tip,
        data_group=source.swatch.key,
    )


def _members(remarks: Mapping[int, str], cast: Cast, palette: Palette) -> list[Element]:
    """Returns a disc for each stored row, with its remark in its tooltip."""
    return [_disc(cast, cast.rows.index(row), palette, remark=remark) for row, remark in remarks.items()]


def _disc(cast: Cast, node: int, palette: Palette, *, remark: str) -> Element:
    swatch = palette.swatches[cast.nodes.group[node]]
    classes = "disc mark" if cast.nodes.model.selected[node] else "disc mark neighbour"
    about = node_marks.attributes(cast.ids[node], cast.nodes, node, swatch=swatch, remark=remark)
    return tag("span", swatch.letter, classes=classes, **about)


def _receiver(cast: Cast, palette: Palette) -> Element:
    rank = cast.nodes.model.rank[0]
    standing = "unranked" if np.isnan(rank) else f"rank {rank:,.0f}"
    caption = tag("p", tag("b", shortened(cast.ids[0])), standing)
    return tag("div", _disc(cast, 0, palette, remark="All of these link to it"), caption, classes="receiver")
