"""How a model is drawn when it is compared: a numbered mark, the same in every chart."""

import colorsys
import re
from collections.abc import Collection, Sequence
from typing import Any

from evenhand_dashboard.figures.palette import COLOURS, ink_on
from evenhand_dashboard.figures.theme import ACCENT, INK, UNCLICKABLE_LEGEND, Trace, key, text

# What an axis's title adds, by which end of its measure is the harmful one.
BETTER = {"low": " (higher is better)", "high": " (lower is better)", None: ""}
SYMBOL_MEANINGS = {"diamond": "on the frontier", "x": "predicts one class"}
LEGEND = {"x": 1.02, "y": 1, "yanchor": "top", **UNCLICKABLE_LEGEND}
LEGEND_WIDTH = 28  # characters
AROUND = ("top center", "middle right", "bottom center", "middle left", "top right", "bottom left")
MARKS_ALONG_AXIS = 50  # so many fit side by side; marks that are any closer hide each other
FRONTIER = {"color": ACCENT, "dash": "dot", "width": 1}
GOLDEN_TURN = (5**0.5 - 1) / 2  # of the colour wheel: steps of this size never come back to a hue


def colour_of(number: int) -> str:
    """Returns a model's colour. Past the palette they are pale, so that black numbers can be read on them."""
    if number < len(COLOURS):
        return COLOURS[number]
    lightness = 0.7 + 0.06 * (number % 3)
    channels = colorsys.hls_to_rgb(number * GOLDEN_TURN % 1, lightness, 0.7)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def mark(
    model: str, x: float | None, y: float | None, *, order: Sequence[str], unbeaten: bool, one_class: bool
) -> Trace:
    """Returns a model's mark. In the dashboard, a click on it follows the model.

    Args:
        model: Its label.
        x: Its value along the chart.
        y: Its value up the chart.
        order: All the models, which are numbered in this order.
        unbeaten: Whether it is on the frontier.
        one_class: Whether it predicts the same for everyone.
    """
    if one_class:
        symbol = "x"
    elif unbeaten:
        symbol = "diamond"
    else:
        symbol = "circle"
    size = 15 if symbol == "circle" else 17
    number = order.index(model)
    colour = colour_of(number)
    return {
        "type": "scatter",
        "mode": "markers+text",
        "name": "models",
        "x": [x],
        "y": [y],
        "meta": {"chosen": model},
        "marker": {"size": size, "color": colour, "symbol": symbol},
        "text": [str(number + 1)],
        "textfont": {"size": 9, "color": ink_on(colour)},
        "hoverinfo": "text",
        "showlegend": False,
        "cliponaxis": False,
    }


def fan_out(marks: Sequence[Trace]) -> None:
    """Moves the number of each mark that later ones hide to a place beside it."""
    if not marks:
        return
    xs = [trace["x"][0] for trace in marks]
    ys = [trace["y"][0] for trace in marks]
    near_x = (max(xs) - min(xs)) / MARKS_ALONG_AXIS
    near_y = (max(ys) - min(ys)) / MARKS_ALONG_AXIS
    for place, trace in enumerate(marks):
        hidden_by = 0
        for later in range(place + 1, len(marks)):
            if abs(xs[place] - xs[later]) <= near_x and abs(ys[place] - ys[later]) <= near_y:
                hidden_by += 1
        if hidden_by:
            trace["textposition"] = AROUND[(hidden_by - 1) % len(AROUND)]
            trace["textfont"] = {"size": 10, "color": INK}


def line(points: Collection[tuple[Any, Any]], style: dict[str, Any]) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": [x for x, _ in points],
        "y": [y for _, y in points],
        "line": style,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _wrapped_name(model: str) -> str:
    """Breaks a name between its parameters. It is not cut, since a grid's models differ anywhere in them."""
    lines = [""]
    for part in re.split(r"(?<=[:,])", model):
        if lines[-1] and len(lines[-1] + part) > LEGEND_WIDTH:
            lines.append(part)
        else:
            lines[-1] += part
    return "<br>".join(text(words, LEGEND_WIDTH) for words in lines)


def legend_height(models: Sequence[str]) -> int:
    """Returns room for the whole legend, which would otherwise scroll."""
    height = 90
    for model in models:
        extra_lines = len(model) // 24
        height += 20 + 13 * extra_lines
    return height


def keys(models: Sequence[str], traces: Sequence[Trace]) -> list[Trace]:
    """Returns the legend of the marks among some traces: their models, and then their symbols."""
    marks = [trace for trace in traces if trace.get("name") == "models"]
    entries = []
    for number in sorted({models.index(trace["meta"]["chosen"]) for trace in marks}):
        name = f"{number + 1}  {_wrapped_name(models[number])}"
        entries.append(key(name, symbol="circle", size=11, color=colour_of(number)))
    symbols = {trace["marker"]["symbol"] for trace in marks}
    for symbol, meaning in SYMBOL_MEANINGS.items():
        if symbol in symbols:
            entries.append(key(meaning, symbol=f"{symbol}-open", size=10, color=INK))
    return entries
