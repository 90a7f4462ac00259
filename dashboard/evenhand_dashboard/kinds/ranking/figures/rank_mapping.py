"""Two columns of clusters, the base's and the model's, joined where they share nodes."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_dashboard.figures.palette import FADED, Palette, Swatch
from evenhand_dashboard.figures.theme import (
    ACCENT,
    GREY,
    INK,
    MUTED,
    PALE,
    Figure,
    Trace,
    caption,
    figure,
    hidden_axis,
    text,
)
from evenhand_dashboard.kinds.ranking.figures import shapes
from evenhand_dashboard.kinds.ranking.figures.rank_columns import (
    HEAD_HEIGHT,
    PADDING,
    ROW_HEIGHT,
    WIDTH,
    Column,
)
from evenhand_warehouse.kinds.ranking.clusters import Cluster
from evenhand_warehouse.kinds.ranking.mapping import RankMapping
from evenhand_warehouse.kinds.ranking.nodes import Detail, Nodes
from evenhand_warehouse.statistics.tally import Flags
from evenhand_warehouse.wording import counted, rounded

SQUARE = 14
MIN_HEIGHT = 240  # room for a node's tooltip, however few the clusters
MAX_PIXELS_PER_NODE = 3  # of a link's thickness
INSET = 0.8  # from a box's side to its bar, and to its label


@dataclass(frozen=True)
class Spotlight:
    """What the reader has asked to see lit."""

    promoted: bool = False
    demoted: bool = False
    cluster: tuple[str, int] | None = None  # a column, and a rank in it
    node: str | None = None

    def followed(self, mapping: RankMapping) -> Flags | None:
        """Returns which nodes are in the cluster that holds that rank, if any does."""
        if self.cluster is None:
            return None
        column, rank = self.cluster
        side = mapping.sides[column]
        for number, box in enumerate(side.boxes):
            if box.first_rank <= rank <= box.last_rank:
                return np.asarray(side.box == number)
        return None

    def lit(self, mapping: RankMapping, palette: Palette) -> Flags:
        """Returns which nodes meet all that was asked for, and are in any group that is followed."""
        faded_groups = np.array([swatch.faded for swatch in palette.swatches])
        lit = ~faded_groups[mapping.nodes.group]
        if self.promoted or self.demoted:
            direction = mapping.nodes.direction
            lit &= (self.promoted & (direction > 0)) | (self.demoted & (direction < 0))
        followed = self.followed(mapping)
        if followed is not None:
            lit &= followed
        return np.asarray(lit)


def rank_mapping(mapping: RankMapping, palette: Palette, spotlight: Spotlight) -> Figure:
    """Returns the two columns. A box shows each of its nodes if they are few, or else its groups' shares."""
    singly = bool(mapping.details)
    base = Column.of("base", mapping.sides["base"], singly=singly)
    model = Column.of("model", mapping.sides["model"], singly=singly)
    lit = spotlight.lit(mapping, palette)
    followed = spotlight.followed(mapping)
    traces = _links(mapping, base=base, model=model, followed=followed)
    for column in (base, model):
        outlined = None
        if spotlight.cluster and spotlight.cluster[0] == column.name and followed is not None:
            outlined = column.side.box[followed][0]
        traces += _boxes(column, outlined)
        if singly:
            traces += _squares(mapping, column, palette=palette, spotlight=spotlight, lit=lit)
        else:
            traces += _shares(mapping, column, palette=palette, lit=lit)
    height = max(base.bottom + 4, model.bottom + 4, MIN_HEIGHT)
    return figure(
        traces,
        height,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        xaxis=hidden_axis(0, 100),
        yaxis=hidden_axis(height, 0),
        barmode="overlay",
        hoverdistance=10,
        annotations=[_title(base), _title(model)],
    )


def _title(column: Column) -> dict[str, Any]:
    words = f"{column.name.capitalize()}: <b>{text(column.side.positions.label, 30)}</b>"
    return caption(words, column.left + WIDTH / 2, HEAD_HEIGHT / 2 - 2)


def _links(mapping: RankMapping, *, base: Column, model: Column, followed: Flags | None) -> list[Trace]:
    """Returns the links between boxes, each as thick as the share of its box that it carries."""
    lit_pairs = set()
    if followed is not None:
        lit_pairs = set(zip(base.side.box[followed], model.side.box[followed], strict=True))
    nodes_linked: Counter[tuple[str, int]] = Counter()

    def next_span(column: Column, box: int, count: int) -> tuple[float, float]:
        """Returns where a link of `count` nodes meets a box, below the links that met it before."""
        top, bottom = column.spans[box]
        size = column.side.boxes[box].size
        pixels_each = min((bottom - top - 6) / size, MAX_PIXELS_PER_NODE)
        start = (top + bottom - pixels_each * size) / 2 + pixels_each * nodes_linked[column.name, box]
        nodes_linked[column.name, box] += count
        return start, start + pixels_each * count

    plain = []
    lit = []
    for left, right, count in mapping.links():
        ribbon = shapes.ribbon(
            base.right, next_span(base, left, count), model.left, next_span(model, right, count)
        )
        if (left, right) in lit_pairs:
            lit.append(ribbon)
        else:
            plain.append(ribbon)
    return [
        shapes.outlines(plain, fill="rgba(150,160,172,0.35)", line="rgba(150,160,172,0.5)", width=0.5),
        shapes.outlines(lit, fill="rgba(34,80,143,0.55)", line=ACCENT, width=0.5),
    ]


def _boxes(column: Column, outlined: int | None) -> list[Trace]:
    """Returns a column's boxes and their labels. `outlined` is the box that is followed."""
    frames = [shapes.rectangle(column.left, top, column.right, bottom) for top, bottom in column.spans]
    outlines = []
    if outlined is not None:
        outlines.append(frames[outlined])
    if column.name == "base":
        label_x = column.left - INSET
        label_side = "middle left"
    else:
        label_x = column.right + INSET
        label_side = "middle right"
    labels = {
        "type": "scatter",
        "mode": "text",
        "x": [label_x] * len(frames),
        "y": [top + PADDING + ROW_HEIGHT / 2 for top, _ in column.spans],
        "text": [_label(box) for box in column.side.boxes],
        "textposition": label_side,
        "textfont": {"size": 10, "color": MUTED},
        "hoverinfo": "skip",
    }
    return [
        shapes.outlines(frames, fill=PALE, line=GREY),
        shapes.outlines(outlines, line=ACCENT, width=2),
        labels,
    ]


def _label(box: Cluster) -> str:
    ranks = f"#{box.first_rank:,}"
    if box.last_rank > box.first_rank:
        ranks += f"–{box.last_rank:,}"
    scores = _short_score(box.low)
    if _short_score(box.high) != scores:
        scores += f"–{_short_score(box.high)}"
    return f'<span style="color:{INK}">{scores}</span><br>{ranks}'


def _short_score(score: float) -> str:
    """Writes a score to fit beside a box: a tiny one takes an exponent."""
    if score == 0 or abs(score) >= 0.001:
        return rounded(score)
    return f"{score:.1e}".replace("e-0", "e-")


def _squares(
    mapping: RankMapping, column: Column, *, palette: Palette, spotlight: Spotlight, lit: Flags
) -> list[Trace]:
    """Returns a square for each node, and a ring round any that the reader looked for.

    A node that only one model selects is a diamond.
    """
    nodes = mapping.nodes
    details = mapping.details or []
    centres = column.centres()
    shown = list(centres)
    swatches = [palette.swatches[nodes.group[node]] for node in shown]
    in_both = (nodes.base.selected & nodes.model.selected)[shown]
    is_lit = lit[shown]

    labels = np.array([swatch.letter for swatch in swatches], dtype=str)
    if spotlight.promoted or spotlight.demoted:
        arrows = np.where(nodes.direction[shown] > 0, "▲", "▼")
        labels = np.where(is_lit, arrows, labels)
    inks = np.where(is_lit, [swatch.ink for swatch in swatches], GREY)
    squares = _points(list(centres.values())) | {
        "mode": "markers+text",
        "name": column.name,
        "marker": {
            "size": np.where(in_both, SQUARE, SQUARE - 2).tolist(),
            "symbol": np.where(in_both, "square", "diamond").tolist(),
            "color": [swatch.colour for swatch in swatches],
            "opacity": np.where(is_lit, 1, FADED).tolist(),
            "line": {"color": INK, "width": np.where(in_both, 0, 1).tolist()},
        },
        "text": labels.tolist(),
        "textfont": {"size": 9, "color": inks.tolist()},
        "customdata": [
            {"node": details[node].id, "cluster": column.cluster_name(column.side.box[node])}
            for node in shown
        ],
        "hovertext": [_tooltip(nodes, node, details[node]) for node in shown],
        "hoverinfo": "text",
    }
    ring = _points([centres[node] for node in shown if details[node].id == spotlight.node])
    ring["marker"] = {"size": SQUARE + 6, "symbol": "square-open", "color": INK, "line": {"width": 2}}
    return [squares, ring]


def _points(centres: list[tuple[float, float]]) -> Trace:
    xs = [x for x, _ in centres]
    ys = [y for _, y in centres]
    return {"type": "scatter", "mode": "markers", "x": xs, "y": ys, "hoverinfo": "skip"}


def positions_of(nodes: Nodes, node: int) -> list[str]:
    """Returns a line on where a node stands under the base, and one for the model if that is another."""
    sides = [nodes.model]
    if nodes.base.label != nodes.model.label:
        sides = [nodes.base, nodes.model]
    lines = []
    for side in sides:
        if np.isnan(side.rank[node]):
            lines.append(f"{side.label}: unranked")
        else:
            lines.append(f"{side.label}: rank {side.rank[node]:,.0f}, score {rounded(side.score[node], 4)}")
    return lines


def _tooltip(nodes: Nodes, node: int, detail: Detail) -> str:
    lines = []
    if nodes.model.selected[node] and not nodes.base.selected[node]:
        lines.append("Enters the selection")
    if nodes.base.selected[node] and not nodes.model.selected[node]:
        lines.append("Leaves the selection")
    lines += positions_of(nodes, node)
    lines += [f"{name}: {value}" for name, value in detail.attributes.items()]
    return "<br>".join([f"<b>{text(detail.id, 50)}</b>", *(text(line, 60) for line in lines)])


def _shares(mapping: RankMapping, column: Column, *, palette: Palette, lit: Flags) -> list[Trace]:
    """Returns each box as a bar of its groups' shares, of which the lit part is bright."""
    side = column.side
    sizes = np.array([box.size for box in side.boxes])
    starts = np.full(len(sizes), column.left + INSET)
    traces = []
    for swatch, groups in palette.series():
        members = np.isin(mapping.nodes.group, groups) & (side.box >= 0)
        totals = np.bincount(side.box[members], minlength=len(sizes))
        for bright in (True, False):
            counts = np.bincount(side.box[members & (lit == bright)], minlength=len(sizes))
            widths = (WIDTH - 2 * INSET) * counts / sizes
            boxes = np.flatnonzero(counts).tolist()
            hover = [
                f"<b>{text(swatch.label, 50)}</b><br>{totals[box]:,} of {counted(sizes[box], 'node')}"
                for box in boxes
            ]
            if bright and not lit.all():
                hover = [
                    f"{words}, {counts[box]:,} of them lit" for words, box in zip(hover, boxes, strict=True)
                ]
            has_letter = bright & (widths[boxes] > 2)
            bars = _bar_style(swatch, bright=bright) | {
                "name": column.name,
                "base": starts[boxes].tolist(),
                "x": widths[boxes].tolist(),
                "y": [sum(column.spans[box]) / 2 for box in boxes],
                "text": np.where(has_letter, swatch.letter, "").tolist(),
                "customdata": [{"cluster": column.cluster_name(box)} for box in boxes],
                "hovertext": hover,
            }
            traces.append(bars)
            starts = starts + widths
    return traces


def _bar_style(swatch: Swatch, *, bright: bool) -> Trace:
    opacity = 1 if bright else FADED
    return {
        "type": "bar",
        "orientation": "h",
        "width": ROW_HEIGHT,
        "zorder": 1,  # bars would otherwise lie under the boxes
        "marker": {"color": swatch.colour, "opacity": opacity},
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"size": 9, "color": swatch.ink},
        "hoverinfo": "text",
    }
