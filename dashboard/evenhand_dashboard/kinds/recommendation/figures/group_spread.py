"""How a measure varies among the members of each group."""

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_dashboard.figures.theme import padded_range
from evenhand_dashboard.figures.ticks import tick_text, title_of
from evenhand_warehouse.groups.spread import Spread
from evenhand_warehouse.measures.declaration import Measure


def group_spread(spreads: list[Spread | None], measure: Measure, palette: Palette) -> Element:
    """Draws a box for each group that the palette shows. `spreads` has an entry for every group."""
    values_to_fit = []
    for group in palette.rows():
        if spread := spreads[group]:
            values_to_fit += [spread.tenth, spread.ninetieth, spread.mean]
    scale = rows.Scale(*padded_range(values_to_fit, 0.05))
    drawn = []
    for group in palette.rows():
        swatch = palette.swatches[group]
        drawn.append(rows.group_row(swatch, _box(spreads[group], swatch, measure=measure, scale=scale)))
    return rows.chart([rows.axis(title_of(measure), scale, lambda value: tick_text(measure, value))], drawn)


def _box(spread: Spread | None, swatch: Swatch, *, measure: Measure, scale: rows.Scale) -> Element:
    if spread is None:
        return rows.pane(tag("span", "undefined", classes="nothing"))
    return rows.pane(
        tag("i", classes="mark whiskers", style=scale.between(spread.tenth, spread.ninetieth)),
        tag("i", classes="mark quartiles", style=scale.between(spread.lower_quartile, spread.upper_quartile)),
        tag("i", classes="mark median", style=scale.at(spread.median)),
        tag("i", classes="mark mean", style=scale.at(spread.mean)),
        tip=[
            swatch.label,
            f"Mean {measure.show(spread.mean)}, median {measure.show(spread.median)}",
            f"Eight in ten lie from {measure.show(spread.tenth)} to {measure.show(spread.ninetieth)}",
        ],
    )
