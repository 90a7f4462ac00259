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
            edges[:-1], edges[1:], histogram.nodes, histogram.selected, strict=True
        )
    ]

    def bars(counts: Integers, colour: str) -> Trace:
        return {
            "type": "bar",
            "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
            "y": [count or None for count in counts.tolist()],  # a log axis has no 0
            "width": float(edges[1] - edges[0]) * 0.9,
            "marker": {"color": colour},
            "unselected": {"marker": {"opacity": 1}},
            "hovertext": hover,
            "hoverinfo": "text",
        }

    margin = float(edges[-1] - edges[0]) * 0.03
    score_axis = axis(
        "Score",
        range=[edges[0] - margin, edges[-1] + margin],
        fixedrange=False,
        showgrid=False,
        nticks=4,
        exponentformat="e",
        tickangle=0,
    )
    # Scores have a long tail: on a linear axis the few nodes at the top would not show.
    top_power = float(np.log10(max(histogram.nodes.max(), 2)))
    powers_per_tick = 1 if top_power < 5 else 2
    return figure(
        [bars(histogram.nodes, GREY), bars(histogram.selected, ACCENT)],
        132,
        barmode="overlay",
        dragmode="select",
        selectdirection="h",
        xaxis=score_axis,
        yaxis=axis("Nodes (log scale)", type="log", range=[-0.3, top_power + 0.1], dtick=powers_per_tick),
    )
