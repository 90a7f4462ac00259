"""Each group's value across an audit's runs. A triangle is a change that exceeds chance."""

from collections.abc import Mapping
from typing import Any

from evenhand_dashboard.figures.group_intervals import error_bars, value_and_limits, value_axis
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.theme import INK, UNCLICKABLE_LEGEND, Figure, Trace, axis, figure, key, text
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.history import EVERYONE, History, change_in_words

SPREAD = 0.4  # of the way between two runs, so that intervals do not hide each other


def run_history(history: History, swatches: Mapping[Group, Swatch]) -> Figure:
    """Returns a line for everyone, and one for each group that has a colour."""
    drawn = {EVERYONE: Swatch("everyone", INK)}
    for group, swatch in swatches.items():
        if swatch.letter:
            drawn[group] = swatch
    traces = []
    for place, (group, swatch) in enumerate(drawn.items()):
        offset = SPREAD * (place / max(len(drawn) - 1, 1) - 0.5)
        traces.append(_line(history, group, swatch, offset=offset))
    values = []
    for group, fields in history.alone().points():
        if group in drawn:
            values += value_and_limits(fields, "value")
    runs = [f"run {snapshot.entry.number}" for snapshot in history.snapshots]
    return figure(
        [*traces, key("more than chance", symbol="triangle-up", color=INK, size=12), key("small", color=INK)],
        360,
        showlegend=True,
        legend=UNCLICKABLE_LEGEND,
        xaxis=axis("Run", tickvals=list(range(len(runs))), ticktext=runs, range=[-0.4, len(runs) - 0.6]),
        yaxis=value_axis(history.measure, values),
    )


def _line(history: History, group: Group, swatch: Swatch, *, offset: float) -> Trace:
    measure = history.measure
    places = []
    points = []
    for place, snapshot in enumerate(history.snapshots):
        fields = snapshot.fields.get(group, {})
        if fields.get("value") is not None:
            places.append(place + offset)
            points.append(fields)
    dash = "dot" if group == EVERYONE else "solid"
    return {
        "type": "scatter",
        "mode": "lines+markers+text",
        "name": f"{swatch.letter} {text(swatch.label, 36)}".strip(),
        "x": places,
        "y": [fields["value"] for fields in points],
        "text": swatch.letter,
        "textfont": {"size": 8, "color": swatch.ink},
        "meta": swatch.meta,
        "line": {"color": swatch.colour, "width": 1.5, "dash": dash},
        "error_y": {**error_bars(points, "value"), "thickness": 1, "width": 2},
        "marker": {
            "symbol": [_symbol(fields) for fields in points],
            "size": [_size(fields) for fields in points],
        },
        "hovertext": [
            f"<b>{text(swatch.label, 90)}</b><br>{measure.show_with_limits(fields, 'value')}"
            f"<br>{change_in_words(measure, fields)}"
            for fields in points
        ],
        "hoverinfo": "text",
    }


def _symbol(fields: Mapping[str, Any]) -> str:
    if fields["significant"] and fields["change"] > 0:
        return "triangle-up"
    if fields["significant"]:
        return "triangle-down"
    if fields["small"]:
        return "square"
    return "circle"


def _size(fields: Mapping[str, Any]) -> int:
    return 19 if fields["significant"] else 12
