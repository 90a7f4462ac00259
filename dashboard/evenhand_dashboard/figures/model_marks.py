"""How a model is drawn when it is compared: a numbered mark, the same in every chart."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from evenhand_dashboard.figures.palette import COLOURS, DARK
from evenhand_dashboard.figures.theme import ACCENT, INK, Trace, key, text

BETTER = {"low": " (higher is better)", "high": " (lower is better)", None: ""}
SHAPES = {"diamond": "on the frontier", "x": "predicts one class"}
LEGEND = {"x": 1.02, "y": 1, "yanchor": "top", "itemclick": False, "itemdoubleclick": False}
AROUND = ("top center", "middle right", "bottom center", "middle left", "top right", "bottom left")
FRONTIER = {"color": ACCENT, "dash": "dot", "width": 1}


def colour_of(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def mark(number: int, x: float | None, y: float | None, *, unbeaten: bool, one_class: bool) -> Trace:
    symbol, colour = "x" if one_class else "diamond" if unbeaten else "circle", colour_of(number)
    return {
        "type": "scatter",
        "mode": "markers+text",
        "name": "models",
        "x": [x],
        "y": [y],
        "meta": number,
        "marker": {"size": 15 if symbol == "circle" else 17, "color": colour, "symbol": symbol},
        "text": [str(number + 1)],
        "textfont": {"size": 9, "color": "white" if colour in DARK else "black"},
        "hoverinfo": "text",
        "showlegend": False,
        "cliponaxis": False,
    }


def fan_out(marks: Sequence[Trace]) -> None:
    """A mark that another hides has its number beside it."""
    reach = (
        [max(m[side][0] for m in marks) - min(m[side][0] for m in marks) for side in "xy"] if marks else []
    )
    for place, own in enumerate(marks):
        over = sum(
            all(
                abs(own[side][0] - other[side][0]) <= span / 50
                for side, span in zip("xy", reach, strict=True)
            )
            for other in marks[place + 1 :]
        )
        if over:
            own |= {"textposition": AROUND[(over - 1) % len(AROUND)], "textfont": {"size": 10, "color": INK}}


def line(points: Collection[tuple[Any, Any]], style: dict[str, Any]) -> Trace:
    x, y = ([point[side] for point in points] for side in (0, 1))
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style} | {
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _on_lines(label: str) -> str:
    """A grid's models differ anywhere in their parameters, so a long name is wrapped and not cut."""
    lines = [""]
    for part in re.split(r"(?<=[:,])", label):
        lines[-1:] = [lines[-1] + part] if len(lines[-1] + part) <= 28 or not lines[-1] else [lines[-1], part]
    return "<br>".join(text(line, 28) for line in lines)


def legend_height(models: Sequence[str]) -> int:
    """Room for the whole legend, which would otherwise scroll."""
    return 90 + sum(20 + 13 * (len(model) // 24) for model in models)


def keys(models: Sequence[str], traces: Sequence[Trace]) -> list[Trace]:
    """The legend of the marks among some traces."""
    marks = [trace for trace in traces if "meta" in trace]
    symbols = {trace["marker"]["symbol"] for trace in marks}
    return [
        *(
            key(
                f"{number + 1}  {_on_lines(models[number])}",
                symbol="circle",
                size=11,
                color=colour_of(number),
            )
            for number in sorted({trace["meta"] for trace in marks})
        ),
        *(
            key(words, symbol=f"{symbol}-open", size=10, color=INK)
            for symbol, words in SHAPES.items()
            if symbol in symbols
        ),
    ]
