"""A gap between two groups, as two bars from zero, or from 1 where that is in proportion."""

from dataclasses import dataclass

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.rows import Scale
from evenhand_dashboard.figures.ticks import round_values, tick_text, title_of
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.readable import LONGEST_CELL, shortened

MAX_INNER_TICKS = 5  # with fewer, there might be only one
LEAST_RELATIVE_RANGE = (0.5, 1.5)
WHICH_IS_WORSE = {"low": " (lower is worse)", "high": " (higher is worse)", None: ""}


@dataclass(frozen=True)
class Gap:
    """A group's value and the reference's. The two are given by their labels, and any one `stage` by name."""

    measure: Measure
    group: str
    value: float
    reference: str
    reference_value: float
    stage: str | None = None


def gap_bars(gap: Gap) -> Element:
    """Returns a bar for each side, under its name and its value as a sentence writes it."""
    measure = gap.measure
    marked = _round_values_that_cover(gap)
    scale = Scale(marked[0], marked[-1])
    ticks = [tag("span", tick_text(measure, value), style=scale.at(value)) for value in marked]
    how_to_read = WHICH_IS_WORSE[measure.harm]
    if measure.form is Form.RELATIVE:
        how_to_read = " (1 is in proportion)"
    title = title_of(measure)
    if gap.stage is not None:
        title += f" at “{shortened(gap.stage, LONGEST_CELL)}”"
    return tag(
        "div",
        _side(gap.group, gap.value, measure=measure, scale=scale, sample=""),
        _side(gap.reference, gap.reference_value, measure=measure, scale=scale, sample="pale"),
        tag("div", ticks, classes="gap-ticks"),
        tag("div", title, how_to_read, classes="gap-title"),
        classes="gap-bars",
    )


def _round_values_that_cover(gap: Gap) -> list[float]:
    """Returns the axis's marks. They include zero, or a good way round 1, so that a small gap looks small."""
    always = LEAST_RELATIVE_RANGE if gap.measure.form is Form.RELATIVE else (0,)
    low = min(*always, gap.value, gap.reference_value)
    high = max(*always, gap.value, gap.reference_value)
    marks = round_values(low, high, MAX_INNER_TICKS)
    step = marks[1] - marks[0]
    if low < marks[0]:
        marks.insert(0, marks[0] - step)
    if high > marks[-1]:
        marks.append(marks[-1] + step)
    return marks


def _side(label: str, value: float, *, measure: Measure, scale: Scale, sample: str) -> Element:
    name = tag("span", shortened(label, LONGEST_CELL))
    start = 1 if measure.form is Form.RELATIVE else 0
    bar = [tag("i", classes=f"sample {sample}", style=scale.between(start, value))]
    if start:
        bar.append(tag("span", classes="gap-start", style=scale.at(start)))
    return tag(
        "div",
        tag("div", name, tag("b", measure.show(value)), classes="split"),
        tag("div", bar, classes="gap-track"),
        classes="gap-side",
    )
