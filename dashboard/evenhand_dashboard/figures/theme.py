"""What every figure has in common."""

import html
import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from evenhand_warehouse.readable import LONGEST_CELL, shortened

Figure = dict[str, Any]
Trace = dict[str, Any]

FONT = '-apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif'
INK, MUTED, RULE, PALE, GREY, ACCENT = "#1d2733", "#5a6675", "#e3e7ec", "#f4f6f8", "#b9c1cb", "#22508f"
LABEL_LENGTH, MAX_LINES = 26, 4

# Plotly's toolbar has a button that would send the chart, and the people in it, to another host.
CONFIG = {"showSendToCloud": False, "displayModeBar": False, "displaylogo": False, "showTips": False}


def text(value: str, most: int | None = None) -> str:
    """Users' text for a label. Plotly would read markup in it, and `%{…}` too."""
    value = shortened(value, LONGEST_CELL)
    if most:
        value = _without_middle(value, most)
    return html.escape(value, quote=False).replace("%{", "%&#123;")


def _without_middle(label: str, most: int) -> str:
    """The middle goes, since labels often differ only at their ends."""
    if len(label) <= most:
        return label
    return f"{label[: most // 2].rstrip()}…{label[-((most - 1) // 2) :].lstrip()}"


def wrapped(label: str, width: int = LABEL_LENGTH, *, may_widen: bool = True) -> str:
    """On more lines, and wider ones, before any word is lost: without its "Not", a label is another's."""
    label = shortened(label, LONGEST_CELL)
    lines = _lines(label, width)
    if len(lines) > 2 and may_widen:
        lines = _lines(label, width := width * 3 // 2)
    if len(lines) > MAX_LINES:
        lines = textwrap.wrap(label, width)  # fuller lines, though a long word is broken
    if len(lines) > MAX_LINES:
        parts = label.split(" · ")
        each = max(MAX_LINES // len(parts), 1)
        lines = []
        for part in parts:
            own = textwrap.wrap(part, width)
            lines += own[: each - 1]
            if rest := " ".join(own[each - 1 :]):
                lines.append(_without_middle(rest, width))
    return "<br>".join(map(text, lines))


def _lines(label: str, width: int) -> list[str]:
    """A long condition breaks after its "=", a "_" or a "-", and not inside a word."""
    lines = [""]
    for piece in re.findall(rf"-?[^ =_-]{{1,{width}}}-?[ =_]*|[ =_-]+", label):
        if lines[-1] and len((lines[-1] + piece).rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def row_height(ticks: Sequence[str], least: float) -> float:
    return max(least, *(14 * (tick.count("<br>") + 1) + 3 for tick in ticks), 0)


def axis(title: str | None = None, **settings: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 6, "font": {"size": 11}},
        "gridcolor": RULE,
        "linecolor": RULE,
        "zeroline": False,
        "fixedrange": True,
        "automargin": True,
        **settings,
    }


def hidden_axis(start: float, end: float) -> dict[str, Any]:
    return {"visible": False, "fixedrange": True, "range": [start, end]}


def row_axis(labels: Sequence[str]) -> dict[str, Any]:
    """Rows numbered from the top. Numbers, since labels that are cut short need not differ."""
    ticks: dict[str, Any] = {
        "tickvals": list(range(len(labels))),
        "ticktext": list(labels),
        "ticklabelstandoff": 6,
    }
    return axis(range=[len(labels) - 0.5, -0.5], showgrid=False, tickfont={"color": INK}, **ticks)


def figure(traces: Iterable[Trace], height: float, **layout: Any) -> Figure:
    return {
        "data": list(traces),
        "layout": {
            "template": {},
            "height": math.ceil(height),
            "margin": {"l": 4, "r": 8, "t": 4, "b": 4} | layout.pop("margin", {}),
            "font": {"family": FONT, "size": 11, "color": MUTED},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
            "showlegend": False,
            "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
            | {"itemclick": False, "itemdoubleclick": False},
            "dragmode": False,
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": "white", "bordercolor": GREY, "align": "left"}
            | {"font": {"family": FONT, "size": 12, "color": INK}},
            **layout,
        },
    }


def caption(words: str, x: float, y: float, **settings: Any) -> dict[str, Any]:
    return {"text": words, "x": x, "y": y, "showarrow": False, "font": {"size": 11, "color": INK}, **settings}


def key(name: str, **marker: Any) -> Trace:
    """An entry in the legend, with nothing drawn."""
    return {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "name": name} | {
        "showlegend": True,
        "marker": {"size": 9, "symbol": "square", **marker},
    }
