"""How a measure varies among the members of each group."""

from evenhand_dashboard.figures.group_intervals import ROW, value_axis
from evenhand_dashboard.figures.palette import Palette, Swatch, translucent
from evenhand_dashboard.figures.theme import INK, Figure, Trace, figure, row_axis, row_height, text
from evenhand_warehouse.groups.spread import Spread
from evenhand_warehouse.measures.declaration import Measure

MIN_PLOT_HEIGHT = 180
AXIS_HEIGHT = 48


def group_spread(spreads: list[Spread | None], measure: Measure, palette: Palette) -> Figure:
    """Draws a box for each group that the palette shows. `spreads` has an entry for every group."""
    shown = palette.rows()
    traces = []
    values_to_fit = []
    for place, index in enumerate(shown):
        spread = spreads[index]
        if spread is None:
            continue
        swatch = palette.swatches[index]
        row = {"y": [place], "opacity": swatch.opacity}
        traces.append(_box(spread, swatch) | row)
        traces.append(_mean(spread, swatch, measure) | row)
        values_to_fit += [spread.tenth, spread.ninetieth, spread.mean]
    labels = [palette.swatches[index].tick for index in shown]
    plot_height = max(row_height(labels, 0.8 * ROW) * len(shown), MIN_PLOT_HEIGHT)
    return figure(
        traces, plot_height + AXIS_HEIGHT, xaxis=value_axis(measure, values_to_fit), yaxis=row_axis(labels)
    )


def _box(spread: Spread, swatch: Swatch) -> Trace:
    return {
        "type": "box",
        "orientation": "h",
        "width": 0.55,
        "hoverinfo": "skip",
        "lowerfence": [spread.tenth],
        "q1": [spread.lower_quartile],
        "median": [spread.median],
        "q3": [spread.upper_quartile],
        "upperfence": [spread.ninetieth],
        "line": {"color": swatch.colour, "width": 1.5},
        "fillcolor": translucent(swatch.colour, 0.3),
    }


def _mean(spread: Spread, swatch: Swatch, measure: Measure) -> Trace:
    hover = [
        f"<b>{text(swatch.label, 60)}</b>",
        f"Mean {measure.show(spread.mean)}, median {measure.show(spread.median)}",
        f"Eight in ten lie from {measure.show(spread.tenth)} to {measure.show(spread.ninetieth)}",
    ]
    return {
        "type": "scatter",
        "mode": "markers",
        "name": "mean",
        "x": [spread.mean],
        "marker": {"symbol": "diamond", "size": 8, "color": INK},
        "hovertext": ["<br>".join(hover)],
        "hoverinfo": "text",
    }
