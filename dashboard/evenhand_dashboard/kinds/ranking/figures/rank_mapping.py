"""Two columns of clusters, the base's and the model's, joined where they share nodes.

Across, the figure runs from 0 to 100. Down, it is measured in pixels.
"""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from evenhand_dashboard.figures.palette import FADED, Palette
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
from evenhand_warehouse.kinds.ranking.clusters import Cluster
from evenhand_warehouse.kinds.ranking.mapping import RankMapping, Side
from evenhand_warehouse.kinds.ranking.nodes import Detail, Nodes
from evenhand_warehouse.statistics.tally import Flags
from evenhand_warehouse.wording import counted, rounded

LEFT = {"base": 17.0, "model": 56.0}
WIDTH = 27.0
PER_ROW, SQUARE, ROW, PADDING, GAP, HEAD = 10, 14, 18, 6, 10, 28
PITCH = (WIDTH - 1) / PER_ROW


@dataclass(frozen=True)
class Spotlight:
    """What the reader has asked to see lit."""

    promoted: bool = False
    demoted: bool = False
    cluster: tuple[str, int] | None = None  # a column, and a rank in it
    node: str | None = None

    def followed(self, mapping: RankMapping) -> Flags | None:
        """The nodes of the cluster that holds that rank."""
        if self.cluster is None:
            return None
        side = mapping.sides[self.cluster[0]]
        boxes = [n for n, box in enumerate(side.boxes) if box.first_rank <= self.cluster[1] <= box.last_rank]
        return np.asarray(side.box == boxes[0]) if boxes else None

    def lit(self, mapping: RankMapping, palette: Palette) -> Flags:
        direction = mapping.nodes.direction
        lit = ~np.array([swatch.faded for swatch in palette.swatches])[mapping.nodes.group]
        if self.promoted or self.demoted:
            lit &= (self.promoted & (direction > 0)) | (self.demoted & (direction < 0))
        followed = self.followed(mapping)
        return np.asarray(lit if followed is None else lit & followed)


@dataclass(frozen=True)
class _Column:
    name: str
    side: Side
    spans: list[tuple[float, float]]  # each box's top and bottom

    @classmethod
    def of(cls, name: str, side: Side, *, singly: bool) -> "_Column":
        spans, top = [], float(HEAD)
        for box in side.boxes:
            height = ROW * (math.ceil(box.size / PER_ROW) if singly else 1) + 2 * PADDING
            spans.append((top, top + height))
            top += height + GAP
        return cls(name, side, spans)

    @property
    def left(self) -> float:
        return LEFT[self.name]

    def centres(self) -> dict[int, tuple[float, float]]:
        """Where each selected node's square is."""
        nodes, centres = iter(self.side.order.tolist()), {}
        for box, (top, _) in zip(self.side.boxes, self.spans, strict=True):
            for row, place in (divmod(number, PER_ROW) for number in range(box.size)):
                centres[next(nodes)] = (
                    self.left + 0.5 + PITCH * (place + 0.5),
                    top + PADDING + ROW * (row + 0.5),
                )
        return centres


def rank_mapping(mapping: RankMapping, palette: Palette, spotlight: Spotlight) -> Figure:
    base, model = (
        _Column.of(name, side, singly=bool(mapping.details)) for name, side in mapping.sides.items()
    )
    lit, followed = spotlight.lit(mapping, palette), spotlight.followed(mapping)
    traces = _links(mapping, base, model, followed)
    for column in (base, model):
        traces += _boxes(
            column, followed if spotlight.cluster and spotlight.cluster[0] == column.name else None
        )
        if mapping.details:
            traces += _squares(mapping, column, palette, spotlight, lit)
        else:
            traces += _shares(mapping, column, palette, lit)
    height = max([HEAD, *(bottom for column in (base, model) for _, bottom in column.spans)]) + 4
    titles = [
        caption(
            f"{role}: <b>{text(column.side.positions.label, 30)}</b>", column.left + WIDTH / 2, HEAD / 2 - 2
        )
        for role, column in (("Base", base), ("Model", model))
    ]
    # Room for a node's tooltip, however few the clusters.
    height = max(height, 240)
    return figure(
        traces,
        height,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        xaxis=hidden_axis(0, 100),
        yaxis=hidden_axis(height, 0),
        barmode="overlay",
        hoverdistance=10,
        annotations=titles,
    )


def _links(mapping: RankMapping, base: _Column, model: _Column, followed: Flags | None) -> list[Trace]:
    """As thick as the share of its box that each link carries."""
    lit = (
        set()
        if followed is None
        else set(zip(base.side.box[followed], model.side.box[followed], strict=True))
    )
    used: dict[tuple[str, int], int] = defaultdict(int)

    def end(column: _Column, box: int, count: int) -> tuple[float, float]:
        (top, bottom), size = column.spans[box], column.side.boxes[box].size
        unit = min((bottom - top - 6) / size, 3)
        start = (top + bottom - unit * size) / 2 + unit * used[column.name, box]
        used[column.name, box] += count
        return start, start + unit * count

    ribbons: dict[bool, list[shapes.Outline]] = {False: [], True: []}
    for left, right, count in mapping.links():
        ends = end(base, left, count), end(model, right, count)
        ribbons[(left, right) in lit].append(shapes.ribbon(base.left + WIDTH, ends[0], model.left, ends[1]))
    return [
        shapes.outlines(
            ribbons[False], fill="rgba(150,160,172,0.35)", line="rgba(150,160,172,0.5)", width=0.5
        ),
        shapes.outlines(ribbons[True], fill="rgba(34,80,143,0.55)", line=ACCENT, width=0.5),
    ]


def _boxes(column: _Column, followed: Flags | None) -> list[Trace]:
    frames = [shapes.rectangle(column.left, top, column.left + WIDTH, bottom) for top, bottom in column.spans]
    chosen = [] if followed is None else [frames[column.side.box[followed][0]]]
    outside = column.left - 0.8 if column.name == "base" else column.left + WIDTH + 0.8
    labels = {
        "type": "scatter",
        "mode": "text",
        "x": [outside] * len(frames),
        "y": [top + PADDING + ROW / 2 for top, _ in column.spans],
        "text": [_label(box) for box in column.side.boxes],
        "textposition": "middle left" if column.name == "base" else "middle right",
        "textfont": {"size": 10, "color": MUTED},
        "hoverinfo": "skip",
    }
    return [
        shapes.outlines(frames, fill=PALE, line=GREY),
        shapes.outlines(chosen, line=ACCENT, width=2),
        labels,
    ]


def _label(box: Cluster) -> str:
    ranks = f"#{box.first_rank:,}" + (f"–{box.last_rank:,}" if box.last_rank > box.first_rank else "")
    # Small scores take fewer digits, and tiny ones an exponent, to fit beside the box.
    low, high = (
        rounded(score) if abs(score) >= 0.001 or not score else f"{score:.1e}".replace("e-0", "e-")
        for score in (box.low, box.high)
    )
    return f'<span style="color:{INK}">{low if low == high else f"{low}–{high}"}</span><br>{ranks}'


def _squares(
    mapping: RankMapping, column: _Column, palette: Palette, spotlight: Spotlight, lit: Flags
) -> list[Trace]:
    nodes, details, centres = mapping.nodes, mapping.details or [], column.centres()
    swatches = [palette.swatches[nodes.group[node]] for node in centres]
    in_both, direction = nodes.base.selected & nodes.model.selected, nodes.direction

    def at(chosen: list[int]) -> Trace:
        x, y = [centres[node][0] for node in chosen], [centres[node][1] for node in chosen]
        return {"type": "scatter", "mode": "markers", "x": x, "y": y, "hoverinfo": "skip"}

    arrows = [node for node in centres if lit[node] and (spotlight.promoted or spotlight.demoted)]
    squares = at(list(centres)) | {
        "mode": "markers+text",
        "name": column.name,
        "marker": {
            "size": [SQUARE if in_both[node] else SQUARE - 2 for node in centres],
            "symbol": ["square" if in_both[node] else "diamond" for node in centres],
            "color": [swatch.colour for swatch in swatches],
            "opacity": [1 if lit[node] else FADED for node in centres],
            "line": {"color": INK, "width": [0 if in_both[node] else 1 for node in centres]},
        },
        "text": [
            "▼▲"[bool(direction[node] > 0)] if node in arrows else swatch.letter
            for node, swatch in zip(centres, swatches, strict=True)
        ],
        "textfont": {
            "size": 9,
            "color": [s.ink if lit[n] else GREY for n, s in zip(centres, swatches, strict=True)],
        },
        "customdata": [
            {
                "node": details[node].id,
                "cluster": f"{column.name}:{column.side.boxes[column.side.box[node]].first_rank}",
            }
            for node in centres
        ],
        "hovertext": [_tooltip(nodes, node, details[node]) for node in centres],
        "hoverinfo": "text",
    }
    found = at([node for node in centres if details[node].id == spotlight.node])
    return [
        squares,
        found | {"marker": {"size": SQUARE + 6, "symbol": "square-open", "color": INK, "line": {"width": 2}}},
    ]


def positions_of(nodes: Nodes, node: int) -> list[str]:
    return [
        f"{side.label}: unranked"
        if np.isnan(side.rank[node])
        else f"{side.label}: rank {side.rank[node]:,.0f}, score {rounded(side.score[node], 4)}"
        for side in {nodes.base.label: nodes.base, nodes.model.label: nodes.model}.values()
    ]


def _tooltip(nodes: Nodes, node: int, detail: Detail) -> str:
    lines = [*positions_of(nodes, node), *(f"{name}: {value}" for name, value in detail.attributes.items())]
    if nodes.base.selected[node] != nodes.model.selected[node]:
        lines.insert(0, f"{'Enters' if nodes.model.selected[node] else 'Leaves'} the selection")
    return "<br>".join([f"<b>{text(detail.id, 50)}</b>", *(text(line, 60) for line in lines)])


def _shares(mapping: RankMapping, column: _Column, palette: Palette, lit: Flags) -> list[Trace]:
    """Each box as a bar of its groups' shares, of which the lit part is bright."""
    side, inner = column.side, WIDTH - 1.6
    sizes = np.array([box.size for box in side.boxes])
    start, traces = np.full(len(sizes), column.left + 0.8), []
    for swatch, groups in palette.series():
        members = np.isin(mapping.nodes.group, groups) & (side.box >= 0)
        totals = np.bincount(side.box[members], minlength=len(sizes))
        for bright in (True, False):
            counts = np.bincount(side.box[members & (lit == bright)], minlength=len(sizes))
            widths, drawn = inner * counts / sizes, np.flatnonzero(counts)
            traces.append(
                {
                    "type": "bar",
                    "orientation": "h",
                    "name": column.name,
                    "base": start[drawn].tolist(),
                    "x": widths[drawn].tolist(),
                    "y": [sum(column.spans[box]) / 2 for box in drawn],
                    "width": ROW,
                    "zorder": 1,  # bars would otherwise lie under the boxes
                    "marker": {"color": swatch.colour, "opacity": 1 if bright else FADED},
                    "text": [swatch.letter if bright and widths[box] > 2 else "" for box in drawn],
                    "textposition": "inside",
                    "insidetextanchor": "middle",
                    "textangle": 0,
                    "textfont": {"size": 9, "color": swatch.ink},
                    "customdata": [
                        {"cluster": f"{column.name}:{side.boxes[box].first_rank}"} for box in drawn
                    ],
                    "hovertext": [
                        f"<b>{text(swatch.label, 50)}</b><br>{totals[box]:,} of {counted(sizes[box], 'node')}"
                        + (f", {counts[box]:,} of them lit" if bright and not lit.all() else "")
                        for box in drawn
                    ],
                    "hoverinfo": "text",
                }
            )
            start = start + widths
    return traces
