"""Each group's change from the base, with its interval and the people that it rests on."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.theme import padded_range
from evenhand_dashboard.figures.ticks import tick_text
from evenhand_warehouse.gate.gains import Effect, Gains, GroupChange
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.wording import counted

TONES = {Effect.GAINS: "good", Effect.LOSES: "failure"}
WHICH_WAY = {"low": "right is better", "high": "left is better", None: ""}


def group_changes(gains: Gains, shown: Sequence[GroupChange], swatches: Mapping[Group, Swatch]) -> Element:
    """Returns a row for each of some groups."""
    difference = gains.measure.as_difference()
    scale = _scale(shown)
    title = f"Change in {gains.measure.words}"
    if difference.points:
        title += ", in points"
    heading = [tag("b", title), tag("span", WHICH_WAY[gains.measure.harm])]
    axis = rows.axis(heading, scale, lambda value: tick_text(difference, value))
    figures = tag("div", tag("b", "From the base to this model"), classes="axis-title figures-title")
    drawn = []
    for row in shown:
        swatch = swatches[row.group]
        drawn.append(
            rows.group_row(swatch, _dot(gains, row, scale, label=swatch.label), _figures(gains, row))
        )
    return rows.chart([axis, figures], drawn, classes="changes")


def _scale(shown: Sequence[GroupChange]) -> rows.Scale:
    """Leaves no room for the interval of a group that is not judged, which could squeeze all the others."""
    values: list[float | None] = [0]
    for row in shown:
        if row.change:
            values += [row.change.value] if row.obstacle else row.change
    return rows.Scale(
        *padded_range([each for each in values if each is not None and math.isfinite(each)], 0.1)
    )


def _dot(gains: Gains, row: GroupChange, scale: rows.Scale, *, label: str) -> Element:
    marks = [tag("i", classes="benchmark", style=scale.at(0))]
    if row.change is None:
        return rows.pane(marks, tag("span", "undefined", classes="nothing"))
    difference = gains.measure.as_difference()
    value, low, high = row.change
    if low is not None and high is not None:
        marks.append(tag("i", classes="interval mark", style=scale.between(low, high)))
    marks.append(
        tag("i", classes="dot mark" if row.effect.is_clear else "dot mark hollow", style=scale.at(value))
    )
    marks.append(tag("span", difference.show_bare(value), classes="value", style=scale.at(value)))
    tip = [label, f"Change: {difference.show_estimate(value, low, high)}"]
    if row.obstacle:
        tip.append(f"Not judged, since {row.obstacle}.")
    return rows.pane(marks, tip=tip)


def _figures(gains: Gains, row: GroupChange) -> Element:
    measure = gains.measure
    verdict = tag("span", row.effect.value.capitalize(), classes=f"tag {TONES.get(row.effect, '')}")
    values: list[Any] = [verdict, f" {measure.show(row.before)} → {measure.show(row.after)}"]
    if row.change and (limits := measure.as_difference().show_limits(row.change.low, row.change.high)):
        values += [" ", tag("small", f"(change: {limits})")]
    people = counted(row.members, gains.outcomes.noun, gains.outcomes.nouns)
    if row.rose is not None and row.fell is not None:
        risen, fallen = gains.directions
        if gains.outcomes.member:  # one of them may rise in one row and fall in another
            people += f". Of their {counted(row.size, 'row')}"
        people += f": {_count(row.rose)} {risen}, {_count(row.fell)} {fallen}"
    return tag("div", tag("div", values), tag("small", people), classes="figures-of-row")


def _count(number: float) -> str:
    return f"{number:,.1f}".removesuffix(".0")
