"""The waterfall as a page draws it, with each figure and its share of the gap beside its bar."""

from collections.abc import Callable
from typing import Any

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.ticks import tick_text
from evenhand_dashboard.figures.waterfall import Step, extent_of, steps_of
from evenhand_warehouse.tables.decomposition import Line, Role
from evenhand_warehouse.why.decomposition import Split
from evenhand_warehouse.why.decomposition_words import share_in_words


def waterfall_rows(split: Split, swatch: Swatch, name_of: Callable[[Line], Any]) -> Element:
    """Returns a key and the chart. `name_of` gives what stands at the start of a row."""
    units = split.units
    steps = steps_of(split)
    scale = rows.Scale(*extent_of(steps))
    drawn = []
    for step in steps:
        value, low, high = step.line.figure
        marks = [
            tag("i", classes="zero", style=scale.at(0)),
            tag("i", classes=f"sample step {_fill(step)}", style=scale.between(step.start, step.end)),
            tag("i", classes="whisker", style=scale.between(step.low, step.high)),
        ]
        if step is not steps[-1]:
            marks.insert(1, tag("i", classes="joint", style=scale.at(step.end)))
        cells = [
            tag("div", name_of(step.line), classes="row-name"),
            rows.pane(marks, tip=[step.line.title, units.estimate(value, low, high)]),
            tag("div", tag("b", units.bare(value)), tag("small", units.limits(low, high)), classes="effect"),
            tag("div", share_in_words(split, step.line.figure) or "–", classes="effect"),
        ]
        classes = "chart-row" if step.line.role is Role.PART else "chart-row whole"
        drawn.append(tag("div", cells, classes=classes))

    axes = [
        rows.axis(tag("b", units.axis_title), scale, lambda at: tick_text(units.difference, at)),
        tag("div", tag("b", units.name.capitalize() or "Amount"), classes="axis-title effect"),
        tag("div", tag("b", "Share of the gap"), classes="axis-title effect"),
    ]
    key = rows.legend_of(
        ("", "The gap, before and after controls"),
        ("pale", "A control's part"),
        ("hatched", "A part that could be chance"),
        ("whisker", "95% interval"),
    )
    return tag("div", key, rows.chart(axes, drawn), classes="waterfall", style=swatch.style)


def _fill(step: Step) -> str:
    if step.line.role is not Role.PART:
        return ""
    return "pale" if step.line.figure.is_clear else "hatched"
