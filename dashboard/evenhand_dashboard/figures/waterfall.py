"""A gap from its whole, less each control's part in turn, to what is left. This is Plotly's, for print."""

from typing import NamedTuple

from evenhand_dashboard.figures.group_intervals import upright
from evenhand_dashboard.figures.theme import (
    ACCENT,
    GREY,
    INK,
    MUTED,
    Figure,
    Trace,
    axis,
    caption,
    figure,
    padded_range,
    row_axis,
    row_height,
    text,
    wrapped,
)
from evenhand_dashboard.figures.ticks import ticks_of
from evenhand_warehouse.tables.decomposition import Line, Role, lines_of
from evenhand_warehouse.why.decomposition import Split

KEY = (
    "Each grey bar takes one control's part away from the gap above it, and the last bar is what is left. A"
    " thin line is the 95% interval of its bar's length."
)
ROW = 42
BAR = 14


class Step(NamedTuple):
    """A bar from `start` to `end`. Its interval, from `low` to `high`, is around its end."""

    line: Line
    start: float
    end: float
    low: float
    high: float


def steps_of(split: Split) -> list[Step]:
    steps = []
    remaining = split.difference.value
    for line in lines_of(split):
        value, low, high = line.figure
        if line.role is Role.PART:
            steps.append(Step(line, remaining, remaining - value, low=remaining - high, high=remaining - low))
            remaining -= value
        elif line.role is not Role.EXPLAINED:
            steps.append(Step(line, 0, value, low=low, high=high))
    return steps


def extent_of(steps: list[Step]) -> list[float]:
    """Returns the ends of an axis that holds every bar and interval."""
    return padded_range([end for step in steps for end in (step.start, step.low, step.high)], 0.08)


def waterfall(split: Split) -> Figure:
    """Returns the chart. Its bars are thick lines, which every writer of reports can draw."""
    units = split.units
    steps = steps_of(split)
    low, high = extent_of(steps)
    ticks = [wrapped(step.line.title) for step in steps]
    traces = []
    captions = []
    for row, step in enumerate(steps):
        if row + 1 < len(steps):
            traces.append(_line([step.end, step.end], [row, row + 1], color=MUTED, width=1, dash="dot"))
        colour = GREY if step.line.role is Role.PART else ACCENT
        traces.append(_line([step.start, step.end], [row, row], color=colour, width=BAR))
        middle = (step.start + step.end) / 2
        captions.append(caption(units.bare(step.line.figure.value), middle, row, yanchor="bottom", yshift=6))
    return figure(
        [*traces, _intervals(split, steps)],
        row_height(ticks, ROW) * len(steps) + 60,
        margin={"t": 8, "r": 20},
        xaxis=axis(
            text(units.axis_title), range=[low, high], nticks=6, **ticks_of(units.difference, low, high)
        ),
        yaxis=row_axis(ticks) | {"range": [len(steps) - 0.6, -0.7]},
        shapes=[upright(0)],
        annotations=captions,
    )


def _line(x: list[float], y: list[int], **style: object) -> Trace:
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, "hoverinfo": "skip"}


def _intervals(split: Split, steps: list[Step]) -> Trace:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [step.end for step in steps],
        "y": list(range(len(steps))),
        "error_x": {
            "array": [step.high - step.end for step in steps],
            "arrayminus": [step.end - step.low for step in steps],
            "color": INK,
            "thickness": 1.2,
            "width": 3,
        },
        "marker": {"size": 6, "color": "white", "line": {"color": INK, "width": 1}},
        "hovertext": [
            f"<b>{text(step.line.title)}</b><br>{split.units.estimate(*step.line.figure)}" for step in steps
        ],
        "hoverinfo": "text",
    }
