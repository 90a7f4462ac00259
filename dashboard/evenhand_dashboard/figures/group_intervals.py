"""A dot and an interval for each group, against the overall value. Several measures stand side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from evenhand_dashboard.figures.palette import MAX_ROWS, Palette, Swatch
from evenhand_dashboard.figures.theme import (
    INK,
    MUTED,
    Figure,
    Trace,
    axis,
    axis_suffix,
    caption,
    figure,
    padded_range,
    row_axis,
    row_height,
    text,
)
from evenhand_dashboard.figures.ticks import ticks_of, title_of
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.declaration import Form, Measure

ROW = 36
TALL = 500  # beyond this the foot of a chart may be out of sight, so its head names the measures too

KEY = "A line is the 95% interval and a hollow dot a small group. Colours and letters only tell groups apart."

# How a group is drawn, and its fields.
Dot = tuple[Swatch, dict[str, Any]]


def group_intervals(
    table: GroupTable, measures: Sequence[Measure], palette: Palette, most: int = MAX_ROWS
) -> Figure:
    """Returns a pane for each measure. With over `most` groups, only the notable ones get a row."""
    # Here a dot is hollow only for being small: it shows a value, and not a comparison.
    dots = [
        (palette.swatches[row], table.rows[row].fields | {"significant": None}) for row in palette.rows(most)
    ]
    ticks = [swatch.tick for swatch, _ in dots]
    height = row_height(ticks, ROW) * len(dots) + 80
    is_tall = height > TALL
    traces = []
    axes = {}
    lines = []
    captions = []
    for pane, measure in enumerate(measures):
        suffix = axis_suffix(pane)
        xaxis = f"x{suffix}"
        domain = [pane / len(measures) + 0.02, (pane + 1) / len(measures) - 0.02]
        middle = sum(domain) / 2
        against = benchmarks(table, measure)
        values: list[float | None] = list(against.values())
        for _, fields in dots:
            values += value_and_limits(fields, measure.name)
        pane_axis = value_axis(measure, values)

        traces.append(interval_dots(measure, measure.name, dots) | {"xaxis": xaxis})
        axes[f"xaxis{suffix}"] = pane_axis | {"domain": domain, "anchor": "y"}
        if is_tall:
            captions.append(_heading(measure, middle))
        for name, value in against.items():
            lines.append(upright(value, xaxis))
            words = f"{name}: {measure.show(value)}"
            anchor = _inward_anchor(value, pane_axis["range"])
            captions.append(
                caption(words, value, 1, xanchor=anchor, xref=xaxis, yref="paper", yanchor="bottom")
            )
        for row, (_, fields) in enumerate(dots):
            if fields[measure.name] is None:
                captions.append(
                    caption("undefined", middle, row, xref="paper", font={"size": 11, "color": MUTED})
                )

    top_margin = 38 if is_tall else 22
    return figure(
        traces,
        height,
        margin={"t": top_margin, "r": 20},
        yaxis=row_axis(ticks) | {"range": [len(dots) - 0.6, -0.8]},
        shapes=lines,
        annotations=captions,
        **axes,
    )


def _heading(measure: Measure, x: float) -> dict[str, Any]:
    title = f"<b>{measure.title}</b>"
    return caption(title, x, 1, xanchor="center", xref="paper", yref="paper", yanchor="bottom", yshift=16)


def _inward_anchor(value: float, ends: Sequence[float]) -> str:
    """Returns the anchor that keeps a caption near an axis's end from running into the next pane's."""
    place = (value - ends[0]) / (ends[1] - ends[0])
    if place < 0.25:
        return "left"
    if place > 0.75:
        return "right"
    return "center"


def benchmarks(table: GroupTable, measure: Measure) -> dict[str, float]:
    """Returns the value that the dots are set against, by its name, if there is one."""
    if measure.form is Form.RATIO:
        return {"parity": 1.0}
    if measure.form is Form.WHOLE and measure.signed:
        return {"no difference": 0.0}
    if measure.form is Form.RELATIVE:
        return {"in proportion": 1.0}
    is_compared = table.reference is not None or measure.name == table.tested.name
    if is_compared and table.compared.reference is not None:
        value = table.rows[table.compared.reference].fields[measure.name]
        if value is None:
            return {}
        return {"reference": value}
    if measure.form is Form.MEDIAN:
        (median,) = plain(estimator_of(table.cells.margin(), measure).group_values)
        return {} if median is None else {"everyone": median}
    everyone = table.cells[measure].pooled()
    if measure.testable and everyone.weight:
        return {"everyone": float(everyone.mean)}
    return {}


def value_and_limits(fields: Mapping[str, Any], field: str) -> list[float | None]:
    return [fields.get(field), fields.get(f"{field}_low"), fields.get(f"{field}_high")]


def error_bars(rows: Sequence[Mapping[str, Any]], field: str) -> dict[str, Any]:
    """Returns how far each row's interval reaches above and below its value, as Plotly takes that."""
    return {
        "array": [_distance(fields[field], fields[f"{field}_high"]) for fields in rows],
        "arrayminus": [_distance(fields[field], fields[f"{field}_low"]) for fields in rows],
    }


def _distance(value: float | None, limit: float | None) -> float:
    if value is None or limit is None:
        return 0
    return abs(limit - value)


def interval_dots(measure: Measure, field: str, rows: Sequence[Dot]) -> Trace:
    """Returns a dot and its interval for each row, at the value of its `field`."""
    swatches = [swatch for swatch, _ in rows]
    groups = [fields for _, fields in rows]
    values = [fields[field] for fields in groups]
    return {
        "type": "scatter",
        "mode": "markers+text",
        "name": measure.name,
        "x": values,
        "y": list(range(len(rows))),
        "error_x": {**error_bars(groups, field), "color": MUTED, "thickness": 1.2, "width": 3},
        "marker": {
            "size": 10,
            "color": [_fill(swatch, fields) for swatch, fields in rows],
            "line": {"color": [swatch.colour for swatch in swatches], "width": 2},
        },
        "text": [measure.show(value) for value in values],
        "textposition": "top center",
        "textfont": {"size": 11, "color": INK},
        "cliponaxis": False,
        "hovertext": [
            f"<b>{text(swatch.label, 90)}</b><br>{measure.show_with_limits(fields, field)}"
            for swatch, fields in rows
        ],
        "hoverinfo": "text",
    }


def _fill(swatch: Swatch, fields: Mapping[str, Any]) -> str:
    """Returns a dot's colour. Weak evidence is hollow: a small group, or a gap that chance could make."""
    if fields.get("small") or fields.get("significant") is False:
        return "white"
    return swatch.colour


def value_axis(measure: Measure, values: Sequence[float | None]) -> dict[str, Any]:
    """Returns an axis for a measure, with room for all of these values."""
    low, high = padded_range([value for value in values if value is not None], 0.1)
    return axis(title_of(measure), range=[low, high], nticks=5, tickangle=0, **ticks_of(measure, low, high))


def upright(value: float, xaxis: str = "x") -> dict[str, Any]:
    """Returns a dotted line at a value, from the foot of the chart to its head."""
    return {
        "type": "line",
        "xref": xaxis,
        "x0": value,
        "x1": value,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": MUTED, "dash": "dot", "width": 1},
        "layer": "below",
    }
