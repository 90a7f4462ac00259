"""The selection and its strongest neighbours, as circles and lines."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.kinds.ranking.figures import node_marks
from evenhand_dashboard.kinds.ranking.figures.network_layout import (
    HEIGHT,
    WIDTH,
    Homes,
    drawn_pairs,
    tied_layout,
)
from evenhand_warehouse.kinds.ranking.network.neighbourhood import Neighbourhood, Pair
from evenhand_warehouse.kinds.ranking.nodes import Nodes
from evenhand_warehouse.statistics.tally import Floats

MIN_RADIUS = 6.0  # leaves room for a letter
MAX_RADIUS = 16.0
MAX_COVER = 0.18  # the share of the frame that circles may take
LONGEST_ID = 14


def frame(*content: Any, classes: str, label: str) -> Element:
    """Returns a picture whose origin is its centre. `label` describes it to a screen reader."""
    view_box = f"{-WIDTH / 2:g} {-HEIGHT / 2:g} {WIDTH} {HEIGHT}"
    return tag("svg", content, classes=f"network {classes}", viewBox=view_box, role="img", aria_label=label)


def clipped(text: str, longest: int) -> str:
    """Returns a caption that fits a picture. The tooltip beside it has the whole."""
    if len(text) <= longest:
        return text
    return f"{text[: longest - 1]}…"


def radii_of(merits: Floats) -> Floats:
    """Returns radii whose circles grow in area with merit, from the least that is drawn. NaN has none."""
    shares = np.zeros(len(merits))
    known = merits[~np.isnan(merits)]
    if len(known) and known.max() > known.min():
        shares = np.nan_to_num((merits - known.min()) / (known.max() - known.min()))
    growth = shares * (MAX_RADIUS**2 - MIN_RADIUS**2)
    allowed_growth = MAX_COVER * WIDTH * HEIGHT / np.pi - len(merits) * MIN_RADIUS**2
    if growth.sum() > allowed_growth:
        growth *= allowed_growth / growth.sum()
    return np.asarray(np.sqrt(MIN_RADIUS**2 + growth))


def network_nodes(
    around: Neighbourhood,
    *,
    ids: Sequence[str],
    nodes: Nodes,
    merits: Floats,
    homes: Homes,
    palette: Palette,
) -> Element:
    """Returns the picture. assets/kinds/ranking_network.js adds all the links of a node that is pointed at.

    Args:
        around: The nodes and their links.
        ids: The id of each of its nodes.
        nodes: Their groups and positions.
        merits: Their scores, turned round if a lower one is better.
        homes: Where nodes belong.
        palette: The groups' colours.
    """
    pairs = drawn_pairs(around)
    radii = radii_of(merits)
    places = tied_layout(around, radii=radii, homes=homes)
    partners: list[list[int]] = [[] for _ in ids]
    for pair in around.pairs:
        partners[pair.source].append(pair.target)
        partners[pair.target].append(pair.source)

    circles = []
    for node, (x, y) in enumerate(places):
        swatch = palette.swatches[nodes.group[node]]
        is_selected = node < around.selected
        standing = "Selected" if is_selected else "A neighbour"
        remark = f"{standing}, linked with {len(partners[node])} of the nodes drawn"
        circle = tag(
            "g",
            tag("circle", r=f"{radii[node]:.1f}"),
            tag("text", swatch.letter, font_size=f"{radii[node] * 0.7 + 4:.1f}"),
            tag("text", clipped(ids[node], LONGEST_ID), classes="id", style={"--r": f"{radii[node]:.1f}px"}),
            classes="vertex" if is_selected else "vertex neighbour",
            transform=f"translate({x:.1f} {y:.1f})",
            data_place=f"{x:.1f} {y:.1f}",
            data_partners=" ".join(map(str, partners[node])),
            **node_marks.attributes(ids[node], nodes, node, swatch=swatch, remark=remark),
        )
        circles.append(circle)
    return frame(
        tag("defs", _arrowhead()),
        tag("g", [_line(pair, places) for pair in pairs], classes="lines"),
        tag("path", classes="spokes"),
        tag("g", circles, classes="vertices"),
        classes="of-nodes",
        label="The selected nodes and their strongest neighbours. The CSV lists their links.",
    )


def _arrowhead() -> Element:
    head = tag("path", d="M-2 -1.8L2.4 0L-2 1.8Z")
    return tag("marker", head, id="network-arrow", orient="auto", markerUnits="userSpaceOnUse")


def _line(pair: Pair, places: Floats) -> Element:
    """Returns a link, with a point half way along it for an arrowhead."""
    start = places[pair.source]
    end = places[pair.target]
    points = " ".join(f"{x:.1f} {y:.1f}" for x, y in (start, (start + end) / 2, end))
    return tag("path", d=f"M{points}", classes="" if pair.weight_back else "one-way")
