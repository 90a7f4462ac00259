"""A dot and an interval for each group, against the overall value. Several measures stand side by side."""

from collections.abc import Sequence
from typing import Any

from evenhand_dashboard.figures.palette import MAX_ROWS, Palette, Swatch
from evenhand_dashboard.figures.theme import (
    INK,
    MUTED,
    Figure,
    Trace,
    axis,
    caption,
    figure,
    row_axis,
    row_height,
    text,
)
from evenhand_dashboard.figures.ticks import ticks_of, title_of
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.declaration import Form, Measure

ROW = 36
TALL = 500  # beyond this the foot of a chart may be out of sight, so its head names the measures too

KEY = "A line is the 95% interval and a hollow dot a small group. Colours and letters only tell groups apart."


def group_intervals(
    table: GroupTable, measures: Sequence[Measure], palette: Palette, most: int = MAX_ROWS
) -> Figure:
    shown = palette.rows(most)
    ticks = [palette.swatches[index].tick for index in shown]
    height = row_height(ticks, ROW) * len(shown) + 80
    traces, axes, lines, captions = [], {}, [], []
    for column, measure in enumerate(measures):
        name = "x" if column == 0 else f"x{column + 1}"
        rows = [table.rows[index].fields for index in shown]
        # Here a dot is hollow only for being small: it shows a value, and not a comparison.
        dots = [
            (palette.swatches[index], table.rows[index].fields | {"significant": None}) for index in shown
        ]
        traces.append(interval_dots(measure, measure.name, dots) | {"xaxis": name})
        marks = _marks(table, measure)
        values = [fields.get(measure.name + end) for fields in rows for end in ("", "_low", "_high")]
        domain = [column / len(measures) + 0.02, (column + 1) / len(measures) - 0.02]
        own_axis = value_axis(measure, [*values, *marks.values()])
        axes[name.replace("x", "xaxis")] = own_axis | {"domain": domain, "anchor": "y"}
        if height > TALL:
            above = {"xref": "paper", "yref": "paper", "yanchor": "bottom", "yshift": 16}
            captions.append(caption(f"<b>{measure.title}</b>", sum(domain) / 2, 1, xanchor="center", **above))
        for words, value in marks.items():
            lines.append(upright(value, name))
            above_the_line = {"xref": name, "yref": "paper", "yanchor": "bottom"}
            inwards = _inwards(value, own_axis["range"])
            captions.append(
                caption(f"{words}: {measure.show(value)}", value, 1, xanchor=inwards, **above_the_line)
            )
        captions += [
            caption("undefined", sum(domain) / 2, place, xref="paper", font={"size": 11, "color": MUTED})
            for place, fields in enumerate(rows)
            if fields[measure.name] is None
        ]
    return figure(
        traces,
        height,
        margin={"t": 38 if height > TALL else 22, "r": 20},
        yaxis=row_axis(ticks) | {"range": [len(shown) - 0.6, -0.8]},
        shapes=lines,
        annotations=captions,
        **axes,
    )


def _inwards(value: float, ends: Sequence[float]) -> str:
    """The anchor that keeps a caption near an axis's end from running into the next chart's."""
    place = (value - ends[0]) / (ends[1] - ends[0])
    if place < 0.25:
        return "left"
    return "right" if place > 0.75 else "center"


def _marks(table: GroupTable, measure: Measure) -> dict[str, float]:
    """What the dots are set against."""
    if measure.form is Form.RATIO:
        return {"parity": 1.0}
    is_compared = table.reference is not None or measure.name == table.tested.name
    if is_compared and table.compared.reference is not None:
        value = table.rows[table.compared.reference].fields[measure.name]
        return {} if value is None else {"reference": value}
    everyone = table.cells[measure].pooled()
    return {"everyone": float(everyone.mean)} if measure.testable and everyone.weight else {}


def interval_dots(measure: Measure, field: str, rows: Sequence[tuple[Swatch, dict[str, Any]]]) -> Trace:
    """A hollow dot is weak evidence: a small group, or one that chance could have made."""
    values, lows, highs = ([fields[field + end] for _, fields in rows] for end in ("", "_low", "_high"))
    weak = [fields.get("small") or fields.get("significant") is False for _, fields in rows]

    def reach(limits: list[float | None]) -> list[float]:
        return [
            0 if limit is None or v is None else abs(limit - v)
            for v, limit in zip(values, limits, strict=True)
        ]

    return {
        "type": "scatter",
        "mode": "markers+text",
        "name": measure.name,
        "x": values,
        "y": list(range(len(rows))),
        "error_x": {
            "array": reach(highs),
            "arrayminus": reach(lows),
            "color": MUTED,
            "thickness": 1.2,
            "width": 3,
        },
        "marker": {
            "size": 10,
            "color": [
                "white" if hollow else swatch.colour for (swatch, _), hollow in zip(rows, weak, strict=True)
            ],
            "opacity": [swatch.opacity for swatch, _ in rows],
            "line": {"color": [swatch.colour for swatch, _ in rows], "width": 2},
        },
        "text": [measure.show(value) for value in values],
        "textposition": "top center",
        "textfont": {"size": 11, "color": INK},
        "cliponaxis": False,
        "hovertext": [
            f"<b>{text(s.label, 90)}</b><br>{measure.show_with_limits(fields, field)}" for s, fields in rows
        ],
        "hoverinfo": "text",
    }


def value_axis(measure: Measure, values: Sequence[float | None]) -> dict[str, Any]:
    known = [value for value in values if value is not None] or [0, 1]
    room = (max(known) - min(known)) * 0.1 or 0.05
    ends = [min(known) - room, max(known) + room]
    return axis(title_of(measure), range=ends, nticks=5, tickangle=0, **ticks_of(measure, *ends))


def upright(value: float, xaxis: str = "x") -> dict[str, Any]:
    line = {"color": MUTED, "dash": "dot", "width": 1}
    return {
        "type": "line",
        "xref": xaxis,
        "x0": value,
        "x1": value,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": line,
        "layer": "below",
    }
