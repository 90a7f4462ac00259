"""Each group's value across an audit's runs. A triangle is a change that exceeds chance."""

from collections.abc import Mapping
from typing import Any

from evenhand_dashboard.figures.group_intervals import value_axis
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.theme import INK, Figure, Trace, axis, figure, key, text
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.history import EVERYONE, History, change_in_words

SPREAD = 0.4  # of the way between two runs, so that intervals do not hide each other


def run_history(history: History, swatches: Mapping[Group, Swatch]) -> Figure:
    drawn = {EVERYONE: Swatch("everyone", INK)} | {
        g: swatch for g, swatch in swatches.items() if swatch.letter
    }
    traces = [
        _line(history, group, swatch, SPREAD * (place / max(len(drawn) - 1, 1) - 0.5))
        for place, (group, swatch) in enumerate(drawn.items())
    ]
    limits = [
        f[end] for g, f in history.points() if g in drawn for end in ("value", "value_low", "value_high")
    ]
    runs = [f"run {each.entry.number}" for each in history.snapshots]
    return figure(
        [*traces, key("more than chance", symbol="triangle-up", color=INK, size=12), key("small", color=INK)],
        360,
        showlegend=True,
        legend={"itemclick": False, "itemdoubleclick": False},
        xaxis=axis("Run", tickvals=list(range(len(runs))), ticktext=runs, range=[-0.4, len(runs) - 0.6]),
        yaxis=value_axis(history.measure, limits),
    )


def _line(history: History, group: Group, swatch: Swatch, offset: float) -> Trace:
    measure = history.measure
    points = {
        place: each.fields[group]
        for place, each in enumerate(history.snapshots)
        if each.fields.get(group, {}).get("value") is not None
    }

    def reach(end: str) -> list[float]:
        return [0 if f[end] is None else abs(f[end] - f["value"]) for f in points.values()]

    return {
        "type": "scatter",
        "mode": "lines+markers+text",
        "name": f"{swatch.letter} {text(swatch.label, 36)}".strip(),
        "x": [place + offset for place in points],
        "y": [fields["value"] for fields in points.values()],
        "text": swatch.letter,
        "textfont": {"size": 8, "color": swatch.ink},
        "opacity": swatch.opacity,
        "line": {"color": swatch.colour, "width": 1.5, "dash": "dot" if group == EVERYONE else "solid"},
        "error_y": {
            "array": reach("value_high"),
            "arrayminus": reach("value_low"),
            "thickness": 1,
            "width": 2,
        },
        "marker": {
            "symbol": [_symbol(fields) for fields in points.values()],
            "size": [19 if fields["significant"] else 12 for fields in points.values()],
        },
        "hovertext": [
            f"<b>{text(swatch.label, 90)}</b><br>{measure.show_with_limits(fields, 'value')}"
            f"<br>{change_in_words(measure, fields)}"
            for fields in points.values()
        ],
        "hoverinfo": "text",
    }


def _symbol(fields: dict[str, Any]) -> str:
    if fields["significant"]:
        return "triangle-up" if fields["change"] > 0 else "triangle-down"
    return "square" if fields["small"] else "circle"
