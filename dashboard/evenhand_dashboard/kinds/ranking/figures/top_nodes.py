"""The top nodes, followed across every model."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.theme import Figure, axis, caption, figure, text
from evenhand_warehouse.groups.cells import Group

TICKS = [digit * 10**power for power in range(8) for digit in (1, 2, 5)]


def top_nodes(
    records: Sequence[Mapping[str, Any]], swatches: Mapping[Group, Swatch], followed: str | None
) -> Figure:
    models = list(dict.fromkeys(record["model"] for record in records))
    paths: dict[str, list[Mapping[str, Any]]] = {}
    for record in records:
        paths.setdefault(record["id"], []).append(record)
    traces = []
    for node, path in paths.items():
        swatch = swatches[path[0]["group"]]
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers+text",
                "x": list(range(len(models))),
                "y": [step["rank"] for step in path],
                "line": {"color": swatch.colour, "width": 4 if node == followed else 1.5},
                "marker": {"size": 12, "color": swatch.colour},
                "text": swatch.letter,
                "textfont": {"size": 8, "color": swatch.ink},
                "opacity": 0.3 if followed in paths and node != followed else swatch.opacity,
                "customdata": [{"node": node, "set": {"node": node}}] * len(path),
                "hovertext": [
                    f"<b>{text(node, 50)}</b>, {text(swatch.label, 50)}<br>{text(s['model'], 60)}: rank"
                    f" {s['rank']}"
                    for s in path
                ],
                "hoverinfo": "text",
            }
        )
    ranks = [record["rank"] for record in records if record["rank"]]
    ends = [math.log10(max(ranks)) + 0.08, math.log10(min(ranks)) - 0.08]
    few = list(range(min(ranks), max(ranks) + 1)) if max(ranks) - min(ranks) < 15 else None
    ticks = TICKS if ends[0] - ends[1] > 0.9 else few
    names = [str(number) for number in range(1, len(models) + 1)]
    if len(models) <= 8:  # more would leave no room for their labels
        names = [f"{number}  {text(model, 96 // len(models))}" for number, model in enumerate(models, 1)]
    return figure(
        traces,
        420,
        margin={"r": 110},
        annotations=_names(paths, len(models) - 1, ends[0] - ends[1]),
        xaxis=axis(
            "Model",
            tickvals=list(range(len(models))),
            ticktext=names,
            tickangle=0,
            range=[-0.4, len(models) - 0.9],
        ),
        yaxis=axis(
            "Rank",
            type="log",
            range=ends,
            tickformat=",",
            **({"tickvals": ticks} if ticks else {}),
        ),
    )


def _names(paths: Mapping[str, Sequence[Mapping[str, Any]]], x: int, span: float) -> list[dict[str, Any]]:
    """At the lines' ends, where there is room."""
    names, last = [], -math.inf
    for rank, node in sorted((path[-1]["rank"], node) for node, path in paths.items() if path[-1]["rank"]):
        if math.log10(rank) - last > span / 32:
            last = math.log10(rank)
            names.append(caption(text(node, 16), x, last, xanchor="left", xshift=9))
    return names
