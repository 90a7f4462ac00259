"""A dot and an interval for each group, against the overall value."""

from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.figures.theme import INK, MUTED, Figure, axis, caption, figure, row_axis, text
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.declaration import Form, Measure


def group_intervals(table: GroupTable, measure: Measure, palette: Palette) -> Figure:
    shown = palette.rows()
    traces = []
    for place, index in enumerate(shown):
        swatch, fields = palette.swatches[index], table.rows[index].fields
        value, low, high = (fields[measure.name + end] for end in ("", "_low", "_high"))
        reach = {} if low is None else {"array": [high - value], "arrayminus": [value - low]}
        interval = f" ({measure.show(low)} to {measure.show(high)})" if reach else ""
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": [value],
                "y": [place],
                "opacity": swatch.opacity,
                "error_x": {"color": MUTED, "thickness": 1.5, "width": 3, "visible": bool(reach), **reach},
                "marker": {"color": swatch.colour, "size": 11, "line": {"color": INK, "width": 0.5}}
                | ({"symbol": "circle-open", "line": {"width": 2}} if fields["small"] else {}),
                "hovertext": f"<b>{text(swatch.label)}</b><br>{measure.show(value)}{interval}",
                "hoverinfo": "text",
            }
        )
    tally = table.cells[measure]
    overall = [tally.total.sum() / tally.count.sum()] if tally.count.any() else []
    line = {
        "type": "line",
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": MUTED, "dash": "dot", "width": 1},
    }
    return figure(
        traces,
        30 * len(shown) + 70,
        margin={"l": 4, "r": 16, "t": 22, "b": 4},
        xaxis=axis(
            f"{measure.title}, with 95% interval", tickformat=".1~%" if measure.form is Form.RATE else ""
        ),
        yaxis=row_axis([palette.swatches[index].tick for index in shown]),
        shapes=[line | {"x0": value, "x1": value} for value in overall],
        annotations=[
            caption(f"everyone: {measure.show(value)}", value, 1, yref="paper", yanchor="bottom")
            for value in overall
        ],
    )
