"""The model's scores, with the selection dark. assets/kinds/ranking_brush.js lets a drag select."""

import math

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_warehouse.kinds.ranking.scores import Histogram
from evenhand_warehouse.wording import counted, rounded

FLOOR = 0.5  # of the axis of counts, so that one node has a bar


def score_histogram(histogram: Histogram) -> Element:
    # Scores have a long tail: on a linear axis the few nodes at the top would not show.
    tallest = math.log(max(histogram.nodes.max(), 2) / FLOOR)

    def height(count: int) -> dict[str, str]:
        return {"height": per_cent(math.log(max(count, FLOOR) / FLOOR) / tallest)}

    bars = []
    for place, ranks in enumerate(histogram.ranks):
        nodes = int(histogram.nodes[place])
        selected = int(histogram.selected[place])
        low, high = histogram.edges[place : place + 2]
        first, last = ranks or (None, None)
        bar = tag(
            "div",
            tag("i", style=height(nodes)),
            tag("i", classes="selected", style=height(selected)),
            tip=[f"{rounded(low)} to {rounded(high)}", f"{counted(nodes, 'node')}, {selected:,} selected"],
            data_first=first,
            data_last=last,
        )
        bars.append(bar)
    scale = rows.Scale(histogram.edges[0], histogram.edges[-1])
    return tag(
        "div",
        tag("div", f"Nodes, up to {histogram.nodes.max():,} (log scale)", classes="axis-title"),
        tag("div", bars, classes="score-bars"),
        rows.axis("Score", scale, lambda score: f"{score:g}", most=4),
        classes="histogram",
    )
