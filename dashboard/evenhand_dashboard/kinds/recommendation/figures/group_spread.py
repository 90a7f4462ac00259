"""How a measure varies among the members of each group."""

from evenhand_dashboard.figures.group_intervals import ROW, value_axis
from evenhand_dashboard.figures.palette import Palette, translucent
from evenhand_dashboard.figures.theme import INK, Figure, Trace, figure, row_axis, row_height, text
from evenhand_warehouse.groups.spread import Spread
from evenhand_warehouse.measures.declaration import Measure


def group_spread(spreads: list[Spread | None], measure: Measure, palette: Palette) -> Figure:
    traces: list[Trace] = []
    shown, reach = palette.rows(), []
    for place, index in enumerate(shown):
        if (spread := spreads[index]) is None:
            continue
        swatch, show = palette.swatches[index], measure.show
        reach += [spread.tenth, spread.ninetieth, spread.mean]
        box = {"lowerfence": spread.tenth, "q1": spread.lower_quartile, "median": spread.median}
        box |= {"q3": spread.upper_quartile, "upperfence": spread.ninetieth}
        shared: Trace = {"y": [place], "opacity": swatch.opacity}
        traces.append(
            {"type": "box", "orientation": "h", "width": 0.55, "hoverinfo": "skip", **shared}
            | {name: [value] for name, value in box.items()}
            | {"line": {"color": swatch.colour, "width": 1.5}, "fillcolor": translucent(swatch.colour, 0.3)}
        )
        hover = (
            f"<b>{text(swatch.label, 60)}</b><br>Mean {show(spread.mean)}, median"
            f" {show(spread.median)}<br>Eight in ten lie from {show(spread.tenth)} to"
            f" {show(spread.ninetieth)}"
        )
        traces.append(
            {"type": "scatter", "mode": "markers", "name": "mean", "x": [spread.mean], **shared}
            | {
                "marker": {"symbol": "diamond", "size": 8, "color": INK},
                "hovertext": [hover],
                "hoverinfo": "text",
            }
        )
    labels = [palette.swatches[index].tick for index in shown]
    return figure(
        traces,
        max(row_height(labels, 0.8 * ROW) * len(shown), 180) + 48,
        xaxis=value_axis(measure, reach),
        yaxis=row_axis(labels),
    )
