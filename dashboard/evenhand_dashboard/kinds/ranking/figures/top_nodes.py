"""The top nodes, followed across every model."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand_dashboard.figures import model_marks
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.theme import GREY, Figure, Trace, axis, caption, figure, text
from evenhand_warehouse.groups.cells import Group

Record = Mapping[str, Any]

MAX_NAMED_MODELS = 8  # more would leave no room for their labels
MAX_NAMED_NODES = 32  # so many names fit down the chart
MAX_RANKS_TICKED = 15
HEADROOM = 0.06  # of the chart's height, for the models' marks


def top_nodes(records: Sequence[Record], swatches: Mapping[Group, Swatch]) -> Figure:
    """Returns a line for each node, through its rank under each model.

    Args:
        records: One for each node and model, with the node's id, group and rank.
        swatches: How each group is drawn.
    """
    models = list(dict.fromkeys(record["model"] for record in records))
    paths: dict[str, list[Record]] = {}
    for record in records:
        paths.setdefault(record["id"], []).append(record)
    traces = [_line(node, path, swatches[path[0]["group"]]) for node, path in paths.items()]

    ranks = [record["rank"] for record in records if record["rank"]]
    rank_axis = _rank_axis(best=min(ranks), worst=max(ranks))
    bottom, top = rank_axis["range"]
    marks_at = top - HEADROOM * (bottom - top) / 2
    rank_axis["range"] = [bottom, top - HEADROOM * (bottom - top)]
    return figure(
        [*(_column(model, models, top=10**marks_at, bottom=10**bottom) for model in models), *traces],
        420,
        margin={"r": 110},
        annotations=_names(paths, x=len(models) - 1, min_gap=(bottom - top) / MAX_NAMED_NODES),
        xaxis=_model_axis(models),
        yaxis=rank_axis,
    )


def _column(model: str, models: Sequence[str], *, top: float, bottom: float) -> Trace:
    """Returns a line down a model's column, under the model's mark, so that it can be followed here too."""
    place = models.index(model)
    trace = model_marks.mark(model, place, top, order=models, unbeaten=False, one_class=False)
    trace["marker"] |= {"size": [trace["marker"]["size"], 0], "opacity": 1}
    return trace | {
        "mode": "lines+markers+text",
        "x": [place, place],
        "y": [top, bottom],
        "text": [*trace["text"], ""],
        "line": {"color": GREY, "width": 1},
        "hovertext": text(model, 60),
    }


def _line(node: str, path: Sequence[Record], swatch: Swatch) -> Trace:
    heading = f"<b>{text(node, 50)}</b>, {text(swatch.label, 50)}"
    return {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": list(range(len(path))),
        "y": [step["rank"] for step in path],
        "line": {"color": swatch.colour, "width": 1.5},
        "marker": {"size": 12, "color": swatch.colour},
        "text": swatch.letter,
        "textfont": {"size": 8, "color": swatch.ink},
        "meta": swatch.meta | {"node": node},
        "hovertext": [f"{heading}<br>{text(step['model'], 60)}: rank {step['rank']}" for step in path],
        "hoverinfo": "text",
    }


def _model_axis(models: Sequence[str]) -> dict[str, Any]:
    names = []
    for number, model in enumerate(models, 1):
        if len(models) <= MAX_NAMED_MODELS:
            names.append(f"{number}  {text(model, 96 // len(models))}")
        else:
            names.append(str(number))
    places = list(range(len(models)))
    return axis("Model", tickvals=places, ticktext=names, tickangle=0, range=[-0.4, len(models) - 0.9])


def _rank_axis(*, best: int, worst: int) -> dict[str, Any]:
    bottom = math.log10(worst) + 0.08
    top = math.log10(best) - 0.08
    settings = axis("Rank", type="log", range=[bottom, top], tickformat=",")
    if bottom - top > 0.9:  # about a power of ten
        settings["tickvals"] = []
        for power in range(8):
            settings["tickvals"] += [digit * 10**power for digit in (1, 2, 5)]
    elif worst - best < MAX_RANKS_TICKED:
        settings["tickvals"] = list(range(best, worst + 1))
    return settings


def _names(paths: Mapping[str, Sequence[Record]], *, x: int, min_gap: float) -> list[dict[str, Any]]:
    """Returns the nodes' ids at the ends of their lines, where there is room."""
    ends = [(path[-1]["rank"], node) for node, path in paths.items() if path[-1]["rank"]]
    names = []
    previous = -math.inf
    for rank, node in sorted(ends):
        y = math.log10(rank)
        if y - previous > min_gap:
            names.append(caption(text(node, 16), x, y, xanchor="left", xshift=9))
            previous = y
    return names
