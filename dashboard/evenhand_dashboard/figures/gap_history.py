"""Each group's gap from the reference across an audit's runs, before and after any controls."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from evenhand_dashboard.figures.group_intervals import error_bars, value_and_limits, value_axis
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.run_history import SPREAD
from evenhand_dashboard.figures.theme import (
    MUTED,
    UNCLICKABLE_LEGEND,
    Figure,
    Trace,
    axis,
    caption,
    figure,
    text,
)
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.reference_gaps import parity_of
from evenhand_warehouse.history_gaps import GapHistory
from evenhand_warehouse.measures.declaration import Form, Measure


def gap_history(gaps: GapHistory, swatches: Mapping[Group, Swatch]) -> Figure:
    """Returns a line for each group that has a colour. With controls, its unadjusted gap has a dashed one."""
    drawn = [group for group in gaps.groups if group in swatches and swatches[group].letter]
    parity = parity_of(gaps.measures[0])
    traces = []
    values: list[float | None] = [parity]
    for place, group in enumerate(drawn):
        offset = SPREAD * ((place + 0.5) / len(drawn) - 0.5)
        for gap in gaps.measures:
            points = {offset + at: gaps.fields(run, group) for at, run in enumerate(gaps.by_run)}
            points = {x: fields for x, fields in points.items() if fields[gap.name] is not None}
            name = text(swatches[group].label, 36)
            if len(gaps.measures) > 1:
                name += f", {gap.words}"
            traces.append(
                _line(points, gap, swatches[group], is_main=gap is gaps.measures[-1]) | {"name": name}
            )
            for fields in points.values():
                values += value_and_limits(fields, gap.name)

    title = "Ratio to" if gaps.measures[0].form is Form.RATIO else "Difference from"
    runs = [f"run {number}" for number in gaps.by_run]
    line = {"color": MUTED, "dash": "dot", "width": 1}
    return figure(
        traces,
        320,
        showlegend=True,
        legend=UNCLICKABLE_LEGEND,
        xaxis=axis("Run", tickvals=list(range(len(runs))), ticktext=runs, range=[-0.4, len(runs) - 0.6]),
        yaxis=value_axis(replace(gaps.measures[0], title=f"{title} the reference group"), values),
        shapes=[
            {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": parity, "y1": parity, "line": line}
        ],
        annotations=[caption("parity", 1, parity, xref="paper", xanchor="right", yanchor="bottom")],
    )


def _line(points: dict[float, dict[str, Any]], gap: Measure, swatch: Swatch, *, is_main: bool) -> Trace:
    records = list(points.values())
    return {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": list(points),
        "y": [fields[gap.name] for fields in records],
        "text": swatch.letter,
        "textfont": {"size": 8, "color": swatch.ink if is_main else swatch.colour},
        "meta": swatch.meta,
        "line": {"color": swatch.colour, "width": 1.5, "dash": "solid" if is_main else "dash"},
        "error_y": {**error_bars(records, gap.name), "color": swatch.colour, "thickness": 1, "width": 2},
        "marker": {
            "size": 13,
            "color": swatch.colour if is_main else "white",
            "line": {"color": swatch.colour, "width": 1},
        },
        "hovertext": [
            f"<b>{text(swatch.label, 90)}</b><br>{gap.title}: {gap.show_with_limits(fields)}"
            for fields in records
        ],
        "hoverinfo": "text",
    }
