"""The model's scores, with the selection dark. assets/kinds/ranking_brush.js lets a drag select."""

import math

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.ticks import round_values
from evenhand_warehouse.kinds.ranking.scores import Histogram
from evenhand_warehouse.wording import counted, rounded

FLOOR = 0.5  # of the axis of counts, so that one node has a bar
MAX_TICKS = 8
CHARACTERS_ACROSS = 38  # that the axis has room for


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
        rows.axis("Score", scale, _tick, most=_most_ticks(scale)),
        classes="histogram",
    )


def _tick(score: float) -> str:
    return f"{score:,g}".replace("e-0", "e-").replace("-", "−")


def _most_ticks(scale: rows.Scale) -> int:
    """Returns how many ticks to allow, so that as many are drawn as can stand apart."""
    for most in range(MAX_TICKS, 2, -1):
        scores = round_values(scale.low, scale.high, most)
        if len(scores) < 2:
            break
        room = CHARACTERS_ACROSS * (scores[1] - scores[0]) / (scale.high - scale.low)
        if all(len(_tick(score)) + 1 <= room for score in scores):
            return most
    return 3
