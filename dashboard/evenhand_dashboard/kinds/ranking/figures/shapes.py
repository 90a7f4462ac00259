"""Outlines drawn as one trace, which is far quicker than a Plotly shape for each."""

from collections.abc import Iterable

from evenhand_dashboard.figures.theme import Trace

Outline = list[tuple[float, float]]

STEPS = [step / 10 for step in range(11)]


def rectangle(left: float, top: float, right: float, bottom: float) -> Outline:
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def curve(x0: float, y0: float, x1: float, y1: float) -> Outline:
    """Level at both ends."""
    return [(x0 + (x1 - x0) * t, y0 + (y1 - y0) * t * t * (3 - 2 * t)) for t in STEPS]


def ribbon(x0: float, span0: tuple[float, float], x1: float, span1: tuple[float, float]) -> Outline:
    return curve(x0, span0[0], x1, span1[0]) + curve(x1, span1[1], x0, span0[1])


def outlines(
    shapes: Iterable[Outline], *, fill: str | None = None, line: str | None = None, width: float = 1
) -> Trace:
    points = [point for shape in shapes for point in (*shape, None)]
    return {
        "type": "scatter",
        "mode": "lines",
        "x": [point and round(point[0], 1) for point in points],
        "y": [point and round(point[1], 1) for point in points],
        "fill": "toself" if fill else "none",
        "fillcolor": fill,
        "line": {"color": line, "width": width if line else 0, "simplify": False},
        "hoverinfo": "skip",
    }
