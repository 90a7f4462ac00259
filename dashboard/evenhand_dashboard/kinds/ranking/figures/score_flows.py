"""Where score comes from: for groups as a Sankey diagram, and for one node as a small graph."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from evenhand_dashboard.figures.palette import Palette, Swatch, translucent
from evenhand_dashboard.figures.theme import GREY, MUTED, Figure, caption, figure, hidden_axis, text
from evenhand_dashboard.kinds.ranking.figures import shapes
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why.flows import flows
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.wording import counted, percent

RESTARTS = Swatch("restarts", MUTED)
FILTERED_OUT = Swatch("filtered out")
UNGROUPED = Swatch("")

BLOCK_HEIGHT = 36  # the room for each group in the Sankey diagram
BLOCK_GAP = 12
LINK_OPACITY = 0.28
MAX_SOURCES = 7
SOURCE_HEIGHT = 26
STEP = 100  # between a node's sources, in the axis's units; outlines are rounded to a tenth of one


class _Block(NamedTuple):
    """A group on one side of the Sankey diagram."""

    swatch: Swatch
    label: str
    middle: float  # from the top, as a share of the height


def score_flows(selection: Selection, cells: Cells, palette: Palette) -> Figure:
    """Returns the groups that pass score on, at the left, joined to those that receive it."""
    groups = [swatch for swatch, _ in palette.series()]
    shares = _shares_passed(selection, cells, palette)
    givers = _blocks([*groups, FILTERED_OUT, RESTARTS], shares.sum(axis=1), by_letter=True)
    receivers = _blocks(groups, shares.sum(axis=0), by_letter=False)
    blocks = [*givers, *receivers]
    drawn_shares = shares[shares.any(axis=1)][:, shares.any(axis=0)]
    sources, targets = np.nonzero(drawn_shares)
    ends = [
        (givers[source].swatch, receivers[target].swatch)
        for source, target in zip(sources, targets, strict=True)
    ]
    node = {
        "customdata": [block.swatch.meta | {"label": block.label} for block in blocks],
        "color": [block.swatch.colour for block in blocks],
        "x": [0.001] * len(givers) + [0.999] * len(receivers),
        "y": [block.middle for block in blocks],
        "pad": BLOCK_GAP,
        "thickness": 12,
        "line": {"width": 0},
        "hovertemplate": "%{customdata.label}<extra></extra>",
    }
    link = {
        "source": sources.tolist(),
        "target": (len(givers) + targets).tolist(),
        "value": drawn_shares[sources, targets].tolist(),
        "color": [translucent(giver.colour, LINK_OPACITY) for giver, _ in ends],
        "customdata": [receiver.meta for _, receiver in ends],
        "label": [f"{text(giver.label, 40)} → {text(receiver.label, 40)}" for giver, receiver in ends],
        "hovertemplate": "%{label}: %{value:.1%}<extra></extra>",
    }
    return figure(
        [{"type": "sankey", "arrangement": "fixed", "node": node, "link": link}],
        max(340, BLOCK_HEIGHT * len(givers)),
        margin={"t": 26, "b": 10, "l": 125, "r": 210},
        annotations=_captions(givers, receivers),
    )


def _shares_passed(selection: Selection, cells: Cells, palette: Palette) -> Floats:
    """Returns the share of all score that each row passes to each column.

    The columns are the palette's series. The rows are the same, then those filtered out, then restarts.
    """
    passed = flows(selection, cells)
    series = [groups for _, groups in palette.series()]
    filtered_out = [len(cells.sizes)]
    amounts = []
    for givers in [*series, filtered_out]:
        amounts.append([passed.between[givers][:, receivers].sum() for receivers in series])
    amounts.append([passed.teleport[receivers].sum() for receivers in series])
    all_score = passed.totals.sum() or 1
    return np.asarray(np.array(amounts) / all_score)


def _blocks(swatches: Sequence[Swatch], shares: Floats, *, by_letter: bool) -> list[_Block]:
    """Returns a side's blocks that have a share. The side that repeats the other goes `by_letter`."""
    kept = np.flatnonzero(shares).tolist()
    blocks = []
    for index, middle in zip(kept, _middles(shares[kept]), strict=True):
        swatch = swatches[index]
        name = f"{swatch.letter} {text(swatch.label, 26)}"
        if by_letter and swatch.letter:
            name = swatch.letter
        blocks.append(_Block(swatch, f"{name}: {percent(shares[index])}", float(middle)))
    return blocks


def _middles(shares: Floats) -> Floats:
    """Returns where the blocks of one side stand. Plotly would otherwise order them anew on each side."""
    gap = BLOCK_GAP / max(304, BLOCK_HEIGHT * len(shares))
    room_for_blocks = 1 - gap * (len(shares) - 1)
    heights_with_gap = shares / shares.sum() * room_for_blocks + gap
    return np.asarray(np.cumsum(heights_with_gap) - heights_with_gap / 2 - gap / 2)


def _captions(givers: list[_Block], receivers: list[_Block]) -> list[dict[str, Any]]:
    """Returns both sides' titles and names, outside the diagram. Plotly's own would lie across the links."""
    left = {"xref": "paper", "yref": "paper", "xanchor": "right"}
    right = {"xref": "paper", "yref": "paper", "xanchor": "left"}
    captions = [
        caption("Passed on by", 0, 1, yanchor="bottom", yshift=6, **left),
        caption("Share of all score", 1, 1, yanchor="bottom", yshift=6, **right),
    ]
    for block in givers:
        captions.append(caption(block.label, 0, 1 - block.middle, yanchor="middle", xshift=-8, **left))
    for block in receivers:
        captions.append(caption(block.label, 1, 1 - block.middle, yanchor="middle", xshift=8, **right))
    return captions


class _Source(NamedTuple):
    """Where part of one node's score comes from."""

    label: str
    score: float
    swatch: Swatch
    node_id: str | None = None


def node_sources(
    node: Mapping[str, Any],
    sources: Sequence[Mapping[str, Any]],
    teleport: float,
    swatches: Mapping[Group, Swatch],
) -> Figure:
    """Returns one node, joined to the nodes that pass it most score.

    Args:
        node: Its id, score and group.
        sources: The nodes that pass it score, the most first, each with id, rank, group and that score.
        teleport: The part of its score that comes from restarts.
        swatches: How each group is drawn.
    """
    rows = _source_rows(sources, teleport, swatches)
    node_score = node["score"] or 1
    node_y = STEP * ((len(rows) - 1) / 2)
    links = []
    captions = []
    clicks: list[dict[str, Any]] = []
    for place, row in enumerate(rows):
        y = STEP * place
        curve = shapes.curve(0, y, 100, node_y)
        links.append(
            shapes.outlines([curve], line=translucent(GREY, 0.7), width=1 + 16 * row.score / node_score)
        )
        words = f"{row.label}: <b>{percent(row.score / node_score)}</b>"
        captions.append(caption(words, 0, y, xanchor="right", xshift=-12))
        if row.node_id:
            clicks.append({"node": row.node_id, "set": {"node": row.node_id}})
        else:
            clicks.append({})
    captions.append(caption(text(node["id"], 16), 100, node_y, yshift=-24))

    marked = [row.swatch for row in rows] + [swatches.get(node["group"], UNGROUPED)]
    marks = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [0] * len(rows) + [100],
        "y": [*range(0, STEP * len(rows), STEP), node_y],
        "marker": {"size": [17] * len(rows) + [26], "color": [swatch.colour for swatch in marked]},
        "text": [swatch.letter for swatch in marked],
        "textfont": {"size": 10, "color": [swatch.ink for swatch in marked]},
        "customdata": [*clicks, {"node": node["id"]}],
        "hovertext": [text(swatch.label, 60) for swatch in marked],
        "hoverinfo": "text",
        "cliponaxis": False,
    }
    return figure(
        [*links, marks],
        SOURCE_HEIGHT * len(rows) + 30,
        margin={"l": 215, "r": 60},
        xaxis=hidden_axis(0, 100),
        yaxis=hidden_axis(STEP * len(rows) + 10, -70),
        annotations=captions,
    )


def _source_rows(
    sources: Sequence[Mapping[str, Any]], teleport: float, swatches: Mapping[Group, Swatch]
) -> list[_Source]:
    rows = [
        _Source(
            label=f"{text(source['id'], 16)} (rank {source['rank']:,})",
            score=source["score"],
            swatch=swatches.get(source["group"], UNGROUPED),
            node_id=source["id"],
        )
        for source in sources[:MAX_SOURCES]
    ]
    if rest := sources[MAX_SOURCES:]:
        rows.append(
            _Source(counted(len(rest), "other node"), sum(source["score"] for source in rest), UNGROUPED)
        )
    if teleport or not rows:
        rows.append(_Source("restarts", teleport, RESTARTS))
    return rows
