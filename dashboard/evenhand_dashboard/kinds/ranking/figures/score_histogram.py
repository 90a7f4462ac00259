"""The model's scores, with the selection dark. Dragging across it selects."""

import numpy as np

from evenhand_dashboard.figures.theme import ACCENT, GREY, Figure, Trace, axis, figure
from evenhand_warehouse.kinds.ranking.scores import Histogram
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.wording import rounded


def score_histogram(histogram: Histogram) -> Figure:
    edges = histogram.edges
    hover = [
        f"{rounded(low)} to {rounded(high)}<br>{nodes:,} nodes, {selected:,} selected"
        for low, high, nodes, selected in zip(
            edges, edges[1:], histogram.nodes, histogram.selected, strict=False
        )
    ]

    def bars(counts: Integers, colour: str) -> Trace:
        return {
            "type": "bar",
            "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
            "y": [count or None for count in counts.tolist()],
            "width": float(edges[1] - edges[0]) * 0.9,
            "marker": {"color": colour},
            "unselected": {"marker": {"opacity": 1}},
            "hovertext": hover,
            "hoverinfo": "text",
        }

    # Scores have a long tail: on a linear axis the few nodes at the top would not show.
    top = float(np.log10(max(histogram.nodes.max(), 2)))
    margin = float(edges[-1] - edges[0]) * 0.03
    return figure(
        [bars(histogram.nodes, GREY), bars(histogram.selected, ACCENT)],
        132,
        barmode="overlay",
        dragmode="select",
        selectdirection="h",
        xaxis=axis("Score", range=[edges[0] - margin, edges[-1] + margin], fixedrange=False, showgrid=False)
        | {"nticks": 4, "exponentformat": "e", "tickangle": 0},
        yaxis=axis("Nodes (log scale)", type="log", range=[-0.3, top + 0.1], dtick=1 if top < 5 else 2),
    )
