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
INK = "#1d2733"
MUTED = "#5a6675"
RULE = "#e3e7ec"
GREY = "#b9c1cb"
ACCENT = "#22508f"

LABEL_LENGTH = 26
MAX_LINES = 4
LINE_HEIGHT = 14

# Plotly's toolbar has a button that would send the chart, and the people in it, to another host.
CONFIG = {"showSendToCloud": False, "displayModeBar": False, "displaylogo": False, "showTips": False}
UNCLICKABLE_LEGEND = {"itemclick": False, "itemdoubleclick": False}


def text(value: str, most: int | None = None) -> str:
    """Returns users' text as a label of at most `most` characters, with any markup or `%{…}` disarmed."""
    value = shortened(value, LONGEST_CELL)
    if most:
        value = _without_middle(value, most)
    return html.escape(value, quote=False).replace("%{", "%&#123;")


def _without_middle(label: str, length: int) -> str:
    """Shortens a label. The middle goes, since labels often differ only at their ends."""
    if len(label) <= length:
        return label
    start_length = length // 2
    end_length = (length - 1) // 2
    return f"{label[:start_length].rstrip()}…{label[-end_length:].lstrip()}"


def wrapped(label: str, width: int = LABEL_LENGTH, *, may_widen: bool = True) -> str:
    """Returns users' text as a label of several lines.

    It takes more lines, and wider ones, before any word is lost: without its "Not", a label is another's.
    """
    label = shortened(label, LONGEST_CELL)
    lines = _broken_between_words(label, width)
    if len(lines) > 2 and may_widen:
        width = width * 3 // 2
        lines = _broken_between_words(label, width)
    if len(lines) > MAX_LINES:
        lines = textwrap.wrap(label, width)  # fuller lines, though a long word is broken
    if len(lines) > MAX_LINES:
        lines = _each_part_shortened(label, width)
    return "<br>".join(text(line) for line in lines)


def _broken_between_words(label: str, width: int) -> list[str]:
    """Returns lines that break after a space, "=", "_" or "-"."""
    word = rf"-?[^ =_-]{{1,{width}}}-?[ =_]*"
    separators = r"[ =_-]+"
    lines = [""]
    for piece in re.findall(f"{word}|{separators}", label):
        if lines[-1] and len((lines[-1] + piece).rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def _each_part_shortened(label: str, width: int) -> list[str]:
    """Shares the lines among the values in a group's label, so that some of each is shown."""
    parts = label.split(" · ")
    whole_lines = max(MAX_LINES // len(parts), 1) - 1
    lines = []
    for part in parts:
        part_lines = textwrap.wrap(part, width)
        lines += part_lines[:whole_lines]
        if rest := " ".join(part_lines[whole_lines:]):
            lines.append(_without_middle(rest, width))
    return lines


def row_height(ticks: Sequence[str], least: float) -> float:
    """Returns the height of a row that fits the tallest of these labels, and is no less than `least`."""
    height = least
    for tick in ticks:
        lines = tick.count("<br>") + 1
        height = max(height, LINE_HEIGHT * lines + 3)
    return height


def padded_range(values: Sequence[float], margin: float) -> list[float]:
    """Returns an axis's ends, with a `margin` of the values' spread beyond each."""
    if not values:
        values = [0, 1]
    room = (max(values) - min(values)) * margin
    if not room:
        room = 0.05
    return [min(values) - room, max(values) + room]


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


def axis_suffix(pane: int) -> str:
    """Returns what follows "x" or "y" in the names of a pane's axes: nothing for pane 0, and then 2, 3…"""
    if pane == 0:
        return ""
    return str(pane + 1)


def hidden_axis(start: float, end: float) -> dict[str, Any]:
    return {"visible": False, "fixedrange": True, "range": [start, end]}


def row_axis(labels: Sequence[str]) -> dict[str, Any]:
    """Returns an axis of rows, numbered from the top, since labels that are cut short need not differ."""
    return axis(
        range=[len(labels) - 0.5, -0.5],
        showgrid=False,
        tickfont={"color": INK},
        tickvals=list(range(len(labels))),
        ticktext=list(labels),
        ticklabelstandoff=6,
    )


def figure(traces: Iterable[Trace], height: float, **layout: Any) -> Figure:
    """Returns a figure as Plotly takes it. A `margin` in the layout need name only the sides that differ."""
    margin = {"l": 4, "r": 8, "t": 4, "b": 4} | layout.pop("margin", {})
    legend = {
        "orientation": "h",
        "x": 1,
        "xanchor": "right",
        "y": 1,
        "yanchor": "bottom",
        **UNCLICKABLE_LEGEND,
    }
    return {
        "data": list(traces),
        "layout": {
            "template": {},
            "height": math.ceil(height),
            "margin": margin,
            "font": {"family": FONT, "size": 11, "color": MUTED},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
            "showlegend": False,
            "legend": legend,
            "dragmode": False,
            "hovermode": "closest",
            "hoverdistance": 30,  # a click need not hit a mark exactly
            "hoverlabel": {
                "bgcolor": "white",
                "bordercolor": GREY,
                "align": "left",
                "font": {"family": FONT, "size": 12, "color": INK},
            },
            **layout,
        },
    }


def caption(words: str, x: float, y: float, **settings: Any) -> dict[str, Any]:
    """Returns an annotation with no arrow. Users' text in `words` must have passed through `text`."""
    return {"text": words, "x": x, "y": y, "showarrow": False, "font": {"size": 11, "color": INK}, **settings}


def key(name: str, **marker: Any) -> Trace:
    """Returns an entry in the legend, with nothing drawn."""
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [None],
        "y": [None],
        "name": name,
        "showlegend": True,
        "marker": {"size": 9, "symbol": "square", **marker},
    }
