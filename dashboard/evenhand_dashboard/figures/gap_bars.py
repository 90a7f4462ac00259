"""A gap between two groups, as two bars from zero."""

from dataclasses import dataclass

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.rows import Scale
from evenhand_dashboard.figures.ticks import round_values, tick_text, title_of
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.readable import LONGEST_CELL, shortened

MAX_INNER_TICKS = 5  # with fewer, there might be only one
WHICH_IS_WORSE = {"low": " (lower is worse)", "high": " (higher is worse)", None: ""}


@dataclass(frozen=True)
class Gap:
    """A group's value and the reference's. The two are given by their labels."""

    measure: Measure
    group: str
    value: float
    reference: str
    reference_value: float


def gap_bars(gap: Gap) -> Element:
    """Returns a bar for each side, under its name and its value as a sentence writes it."""
    measure = gap.measure
    marked = _round_values_that_cover(gap)
    scale = Scale(marked[0], marked[-1])
    ticks = [tag("span", tick_text(measure, value), style=scale.at(value)) for value in marked]
    return tag(
        "div",
        _side(gap.group, gap.value, measure=measure, scale=scale, sample=""),
        _side(gap.reference, gap.reference_value, measure=measure, scale=scale, sample="pale"),
        tag("div", ticks, classes="gap-ticks"),
        tag("div", title_of(measure), WHICH_IS_WORSE[measure.harm], classes="gap-title"),
        classes="gap-bars",
    )


def _round_values_that_cover(gap: Gap) -> list[float]:
    """Returns the axis's marks. They include zero, so that a small gap looks small."""
    low = min(0, gap.value, gap.reference_value)
    high = max(0, gap.value, gap.reference_value)
    marks = round_values(low, high, MAX_INNER_TICKS)
    step = marks[1] - marks[0]
    if low < marks[0]:
        marks.insert(0, marks[0] - step)
    if high > marks[-1]:
        marks.append(marks[-1] + step)
    return marks


def _side(label: str, value: float, *, measure: Measure, scale: Scale, sample: str) -> Element:
    name = tag("span", shortened(label, LONGEST_CELL))
    bar = tag("i", classes=f"sample {sample}", style=scale.between(0, value))
    return tag(
        "div",
        tag("div", name, tag("b", measure.show(value)), classes="split"),
        tag("div", bar, classes="gap-track"),
        classes="gap-side",
    )
