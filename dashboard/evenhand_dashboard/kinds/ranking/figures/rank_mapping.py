"""Two columns of clusters, the base's and the model's, joined where they share nodes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.mapping_layout import (
    Stack,
    box_height,
    column_title,
    ranks_in_words,
    side_by_side,
)
from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.figures.ribbons import ribbon
from evenhand_dashboard.kinds.ranking.figures.node_marks import DIRECTIONS, positions_of
from evenhand_warehouse.kinds.ranking.clusters import Cluster
from evenhand_warehouse.kinds.ranking.mapping import RankMapping, Side
from evenhand_warehouse.kinds.ranking.nodes import Detail, Nodes
from evenhand_warehouse.wording import counted, rounded


@dataclass(frozen=True)
class _Column:
    """One model's clusters, each in a box."""

    name: str  # "base" or "model"
    side: Side
    stack: Stack

    @classmethod
    def of(cls, name: str, mapping: RankMapping) -> Self:
        """Stacks the boxes. Each has room for all its nodes if they are shown singly, or else one row."""
        side = mapping.sides[name]
        sizes = [box.size for box in side.boxes]
        heights = [box_height(size if mapping.details else 1) for size in sizes]
        return cls(name, side, Stack(heights, sizes))

    @property
    def title(self) -> Element:
        return column_title(self.name.capitalize(), self.side.positions.label)

    def cluster_name(self, box: int) -> str:
        """Returns what a link calls a box."""
        return f"{self.name}:{self.side.boxes[box].first_rank}"


def rank_mapping(mapping: RankMapping, palette: Palette) -> Element:
    """Returns the two columns. A box shows each of its nodes if they are few, or else its groups' shares."""
    base = _Column.of("base", mapping)
    model = _Column.of("model", mapping)
    return side_by_side(
        [base.title, model.title],
        [_boxes(mapping, base, palette), _boxes(mapping, model, palette)],
        _links(mapping, base=base, model=model),
        height=max(base.stack.height, model.stack.height),
    )


def _links(mapping: RankMapping, *, base: _Column, model: _Column) -> list[Element]:
    """Returns the links between boxes, each as thick as the share of its box that it carries."""
    links = []
    for left, right, count in mapping.links():
        ends = f"from {_ranks(base.side.boxes[left])} to {_ranks(model.side.boxes[right])}"
        link = ribbon(
            base.stack.next_link(left, count),
            model.stack.next_link(right, count),
            tip=[counted(count, "node"), ends],
            data_box=f"{base.cluster_name(left)} {model.cluster_name(right)}",
        )
        links.append(link)
    return links


def _boxes(mapping: RankMapping, column: _Column, palette: Palette) -> Element:
    boxes = []
    start = 0
    for number, (box, (top, bottom)) in enumerate(zip(column.side.boxes, column.stack.spans, strict=True)):
        name = column.cluster_name(number)
        members = column.side.order[start : start + box.size].tolist()
        start += box.size
        if mapping.details:
            content = _squares(mapping, members, palette=palette, cluster=name)
        else:
            content = _shares(mapping.nodes, members, palette)
        heading = tag(
            "button",
            tag("b", _ranks(box)),
            tag("span", _scores(box)),
            type="button",
            data_cluster=name,
            data_name=f"{_ranks(box)} under {column.side.positions.label}",
        )
        frame = tag(
            "div",
            heading,
            content,
            classes="box",
            style={"height": f"{bottom - top:.0f}px"},
            data_box=name,
            data_column=column.name,
            data_first=box.first_rank,
            data_last=box.last_rank,
        )
        boxes.append(frame)
    return tag("div", boxes, classes="boxes", data_side=column.name)


def _ranks(box: Cluster) -> str:
    return ranks_in_words(box.first_rank, box.last_rank)


def _scores(box: Cluster) -> str:
    low = _short_score(box.low)
    high = _short_score(box.high)
    if low == high:
        return low
    return f"{low}–{high}"


def _short_score(score: float) -> str:
    """Writes a score to fit over a box: a tiny one takes an exponent."""
    if score == 0 or abs(score) >= 0.001:
        return rounded(score)
    return f"{score:.1e}".replace("e-0", "e-")


def _squares(mapping: RankMapping, members: list[int], *, palette: Palette, cluster: str) -> Element:
    """Returns a square for each node. One that only one model selects is a diamond."""
    nodes = mapping.nodes
    details = mapping.details or []
    directions = nodes.direction
    squares = []
    for node in members:
        swatch = palette.swatches[nodes.group[node]]
        in_both = nodes.base.selected[node] and nodes.model.selected[node]
        positions = positions_of(nodes, node)
        square = tag(
            "span",
            swatch.letter,
            classes="node" if in_both else "node diamond",
            style=swatch.style,
            tip=_tooltip(nodes, node, detail=details[node], positions=positions),
            data_node=details[node].id,
            data_name=f"{details[node].id} ({'; '.join(positions)})",
            data_group=swatch.key,
            data_in_cluster=cluster,
            data_direction=DIRECTIONS[int(directions[node])],
        )
        squares.append(square)
    return tag("div", squares, classes="nodes")


def _tooltip(nodes: Nodes, node: int, *, detail: Detail, positions: list[str]) -> list[str]:
    lines = [detail.id]
    if nodes.model.selected[node] and not nodes.base.selected[node]:
        lines.append("Enters the selection")
    if nodes.base.selected[node] and not nodes.model.selected[node]:
        lines.append("Leaves the selection")
    lines += positions
    lines += [f"{name}: {value}" for name, value in detail.attributes.items()]
    return lines


def _shares(nodes: Nodes, members: list[int], palette: Palette) -> Element:
    """Returns a box's nodes as a bar of their groups' shares, each parted by which way its nodes move."""
    groups = nodes.group[members]
    directions = nodes.direction[members]
    singly = palette.coloured()
    if palette.followed is not None and palette.followed not in singly:
        singly.append(palette.followed)
    parts = []
    for swatch, rows in palette.series(singly):
        in_series = np.isin(groups, rows)
        total = int(in_series.sum())
        if not total:
            continue
        counts = {name: int((directions[in_series] == sign).sum()) for sign, name in DIRECTIONS.items()}
        moves = [
            tag("i", style={"flex": count}, data_direction=name) for name, count in counts.items() if count
        ]
        tip = [
            swatch.label,
            f"{total:,} of {counted(len(members), 'node')}",
            f"{counts['promoted']:,} promoted, {counts['demoted']:,} demoted",
        ]
        style = swatch.style | {"width": per_cent(total / len(members))}
        letter = tag("span", swatch.letter)
        parts.append(tag("div", moves, letter, classes="share", style=style, tip=tip, data_group=swatch.key))
    return tag("div", parts, classes="shares")
