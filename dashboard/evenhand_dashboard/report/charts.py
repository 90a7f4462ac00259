"""Draws a Plotly figure as SVG, for a PDF or a Word file. Plotly itself would need a browser for that.

It knows what the reports' charts use: dots, lines and error bars on linear axes whose ranges are given.
"""

import math
from dataclasses import dataclass
from typing import Any

from evenhand_dashboard.figures.theme import INK, LINE_HEIGHT, RULE, Figure, Trace
from evenhand_dashboard.report.chart_labels import height_of, label, plain, ticks, title_of, width_of
from evenhand_dashboard.report.paper import MAX_CHART_HEIGHT, TEXT_WIDTH
from evenhand_dashboard.report.typesetting import TYPEFACE

WIDTH = 680  # pixels, as in HTML
GAP = 6
KEY_WIDTH = 30  # of the mark beside an entry in the legend
DASHES = {"solid": "none", "dot": "2 3", "dash": "7 5"}
# The corners of each symbol but the circle, for a radius of 1.
CROSS = [
    (0, -1),
    (1, -2),
    (2, -1),
    (1, 0),
    (2, 1),
    (1, 2),
    (0, 1),
    (-1, 2),
    (-2, 1),
    (-1, 0),
    (-2, -1),
    (-1, -2),
]
CORNERS: dict[str, list[tuple[float, float]]] = {
    "diamond": [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)],
    "x": [(x * 0.56, y * 0.56) for x, y in CROSS],
}
# For each word of a `textposition`: which way the text is moved, and which of its sides then faces the mark.
DOWN = {"top": (-1, "bottom"), "middle": (0, "middle"), "bottom": (1, "top")}
ACROSS = {"left": (-1, "right"), "center": (0, "center"), "right": (1, "left")}


@dataclass(frozen=True)
class Chart:
    """A drawing, with its size on the page in points, and what it shows for a reader who cannot see it."""

    svg: str
    width: float
    description: str


@dataclass(frozen=True)
class Frame:
    """The part of a chart that is inside its axes, in pixels from the top left."""

    layout: dict[str, Any]
    left: float
    right: float
    top: float
    bottom: float

    def x(self, value: float, axis: str = "x") -> float:
        """Returns where a value is on an X axis. On "paper", values run from 0 to 1."""
        if axis != "paper":
            settings = self.layout[axis.replace("x", "xaxis")]
            start, end = settings.get("domain", (0, 1))
            value = start + (end - start) * _share(value, settings["range"])
        return self.left + (self.right - self.left) * value

    def y(self, value: float, axis: str = "y") -> float:
        if axis != "paper":
            value = _share(value, self.layout["yaxis"]["range"])
        return self.bottom - (self.bottom - self.top) * value


def chart(figure: Figure) -> Chart:
    layout = figure["layout"]
    keys = [trace for trace in figure["data"] if layout["showlegend"] and trace.get("showlegend")]
    frame = _frame(layout, keys)
    parts = [*_x_axes(frame), *_y_axis(frame), *(_shape(frame, shape) for shape in layout.get("shapes", ()))]
    for trace in figure["data"]:
        parts += _lines(frame, trace)
    for trace in figure["data"]:
        parts += _dots(frame, trace)
    parts += [_caption(frame, caption) for caption in layout.get("annotations", ())]
    parts += _legend(frame, keys)
    height = layout["height"]
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="{TYPEFACE}">'
        f"{''.join(parts)}</svg>"
    )
    return Chart(svg, min(TEXT_WIDTH, MAX_CHART_HEIGHT * WIDTH / height), description(figure))


def description(figure: Figure) -> str:
    layout = figure["layout"]
    titles = [plain(title_of(layout[name])) for name in layout if name.startswith(("xaxis", "yaxis"))]
    return f"A chart of {' and '.join(title for title in titles if title)}. Its figures are in the table."


def _share(value: float, ends: list[float]) -> float:
    """Returns how far along an axis a value is. An endless interval stops at the axis's end."""
    return min(max((value - ends[0]) / (ends[1] - ends[0]), 0), 1)


def _frame(layout: dict[str, Any], keys: list[Trace]) -> Frame:
    margin = layout["margin"]
    left = margin["l"] + GAP + max((width_of(words) for _, words in ticks(layout["yaxis"])), default=0)
    if title_of(layout["yaxis"]):
        left += LINE_HEIGHT + GAP
    right = WIDTH - margin["r"] - max((KEY_WIDTH + width_of(key["name"]) for key in keys), default=0)
    bottom = layout["height"] - margin["b"] - 2 * LINE_HEIGHT - GAP
    return Frame(layout, left=left, right=right, top=margin["t"], bottom=bottom)


def _line(points: list[tuple[float, float]], style: dict[str, Any]) -> str:
    return (
        f'<polyline points="{_points(points)}" fill="none" stroke="{style["color"]}"'
        f' stroke-width="{style.get("width", 1)}" stroke-dasharray="{DASHES[style.get("dash", "solid")]}"/>'
    )


def _points(points: list[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _x_axes(frame: Frame) -> list[str]:
    parts = []
    for name, axis in frame.layout.items():
        if not name.startswith("xaxis"):
            continue
        reference = name.replace("xaxis", "x")
        for value, words in ticks(axis):
            x = frame.x(value, reference)
            parts.append(_line([(x, frame.top), (x, frame.bottom)], {"color": RULE}))
            parts.append(label(words, x, frame.bottom + 2, down="top"))
        start, end = (frame.x(value, reference) for value in axis["range"])
        parts.append(_line([(start, frame.bottom), (end, frame.bottom)], {"color": RULE}))
        parts.append(label(title_of(axis), (start + end) / 2, frame.bottom + LINE_HEIGHT + GAP, down="top"))
    return parts


def _y_axis(frame: Frame) -> list[str]:
    axis = frame.layout["yaxis"]
    parts = []
    for value, words in ticks(axis):
        y = frame.y(value)
        if axis.get("showgrid", True):
            parts.append(_line([(frame.left, y), (frame.right, y)], {"color": RULE}))
        parts.append(label(words, frame.left - GAP, y, across="right", font=axis.get("tickfont")))
    title = label(title_of(axis), -(frame.top + frame.bottom) / 2, 2, down="top")
    return [*parts, f'<g transform="rotate(-90)">{title}</g>']


def _shape(frame: Frame, shape: dict[str, Any]) -> str:
    across, up = shape.get("xref", "x"), shape.get("yref", "y")
    ends = [(frame.x(shape[f"x{end}"], across), frame.y(shape[f"y{end}"], up)) for end in (0, 1)]
    return _line(ends, shape["line"])


def _caption(frame: Frame, caption: dict[str, Any]) -> str:
    x = frame.x(caption["x"], caption.get("xref", "x"))
    y = frame.y(caption["y"], caption.get("yref", "y")) - caption.get("yshift", 0)
    across, down = caption.get("xanchor", "center"), caption.get("yanchor", "middle")
    return label(caption["text"], x, y, across=across, down=down, font=caption["font"])


def _defined(trace: Trace) -> list[tuple[int, float, float]]:
    """Returns the place in the trace, and the values, of each point that has them."""
    if trace["type"] != "scatter":
        raise NotImplementedError(f"A trace of the type {trace['type']} cannot be printed.")
    points = enumerate(zip(trace["x"], trace["y"], strict=True))
    return [(place, x, y) for place, (x, y) in points if _is_number(x) and _is_number(y)]


def _is_number(value: float | None) -> bool:
    return value is not None and math.isfinite(value)


def _lines(frame: Frame, trace: Trace) -> list[str]:
    """Returns the line that joins a trace's points, and their error bars."""
    axis = trace.get("xaxis", "x")
    points = _defined(trace)
    parts = []
    if "lines" in trace["mode"] and len(points) > 1:
        parts.append(_line([(frame.x(x, axis), frame.y(y)) for _, x, y in points], trace["line"]))
    for place, x, y in points:
        if bar := trace.get("error_x"):
            ends = [frame.x(x - bar["arrayminus"][place], axis), frame.x(x + bar["array"][place], axis)]
            style = {"color": bar["color"], "width": bar["thickness"]}
            level = frame.y(y)
            parts.append(_line([(end, level) for end in ends], style))
            parts += [
                _line([(end, level - bar["width"]), (end, level + bar["width"])], style) for end in ends
            ]
        if bar := trace.get("error_y"):
            ends = [frame.y(y - bar["arrayminus"][place]), frame.y(y + bar["array"][place])]
            style = {"color": bar["color"], "width": bar["thickness"]}
            parts.append(_line([(frame.x(x, axis), end) for end in ends], style))
    return parts


def _dots(frame: Frame, trace: Trace) -> list[str]:
    """Returns a trace's marks, with the text that goes with each."""
    if "markers" not in trace["mode"]:
        return []
    down, across = trace.get("textposition", "middle center").split()
    step_across, side = ACROSS[across]
    step_down, edge = DOWN[down]
    distance = trace["marker"]["size"] / 2 + 1
    parts = []
    for place, x_value, y_value in _defined(trace):
        x, y = frame.x(x_value, trace.get("xaxis", "x")), frame.y(y_value)
        parts.append(_mark(x, y, trace["marker"], place))
        if "text" in trace["mode"]:
            x, y = x + step_across * distance, y + step_down * distance
            parts.append(label(trace["text"][place], x, y, across=side, down=edge, font=trace["textfont"]))
    return parts


def _mark(x: float, y: float, marker: dict[str, Any], place: int = 0) -> str:
    def of_this_point(colour: str | list[str]) -> str:
        return colour if isinstance(colour, str) else colour[place]

    symbol = marker.get("symbol", "circle")
    fill = of_this_point(marker["color"])
    outline = marker.get("line", {"color": "none", "width": 0})
    if symbol.endswith("-open"):
        outline = {"color": fill, "width": 1}
        fill = "none"
    paint = f'fill="{fill}" stroke="{of_this_point(outline["color"])}" stroke-width="{outline["width"]}"'
    radius = marker["size"] / 2
    if symbol == "circle":
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" {paint}/>'
    corners = [
        (x + radius * across, y + radius * down) for across, down in CORNERS[symbol.removesuffix("-open")]
    ]
    return f'<polygon points="{_points(corners)}" {paint}/>'


def _legend(frame: Frame, keys: list[Trace]) -> list[str]:
    parts = []
    y = frame.top
    for key in keys:
        parts.append(_mark(frame.right + KEY_WIDTH - 2 * GAP, y + LINE_HEIGHT / 2, key["marker"]))
        x = frame.right + KEY_WIDTH
        parts.append(label(key["name"], x, y, across="left", down="top", font={"color": INK}))
        y += height_of(key["name"]) + GAP - 1
    return parts
