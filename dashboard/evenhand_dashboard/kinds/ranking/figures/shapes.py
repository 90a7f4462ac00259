"""Outlines drawn as one trace, which is far quicker than a Plotly shape for each."""

from collections.abc import Iterable

from evenhand_dashboard.figures.theme import Trace

Outline = list[tuple[float, float]]

STEPS = [step / 10 for step in range(11)]


def curve(x0: float, y0: float, x1: float, y1: float) -> Outline:
    """Returns a curve that is level at both ends, by the smoothstep function 3t² − 2t³."""
    return [(x0 + (x1 - x0) * t, y0 + (y1 - y0) * t * t * (3 - 2 * t)) for t in STEPS]


def outlines(
    shapes: Iterable[Outline], *, fill: str | None = None, line: str | None = None, width: float = 1
) -> Trace:
    """Returns shapes as one trace. `fill` and `line` are colours, and `width` is the line's."""
    xs: list[float | None] = []
    ys: list[float | None] = []
    for shape in shapes:
        xs += [round(x, 1) for x, _ in shape]
        ys += [round(y, 1) for _, y in shape]
        # A gap ends each shape.
        xs.append(None)
        ys.append(None)
    if not line:
        width = 0
    fill_mode = "none"
    if fill:
        fill_mode = "toself"
    return {
        "type": "scatter",
        "mode": "lines",
        "x": xs,
        "y": ys,
        "fill": fill_mode,
        "fillcolor": fill,
        "line": {"color": line, "width": width, "simplify": False},
        "hoverinfo": "skip",
    }
