"""The dashboard's form of `search_results`: it fits any width, and each of its rows is a link."""

import math
from collections.abc import Callable

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.group_intervals import value_and_limits
from evenhand_dashboard.figures.search_results import (
    EVERYONE_THERE,
    NO_GAP,
    diamond_of,
    dot_fields,
    drawn_measure,
    level_of,
    name_of,
    sections_of,
)
from evenhand_dashboard.figures.theme import padded_range
from evenhand_dashboard.figures.ticks import tick_text, title_of
from evenhand_warehouse.readable import LONGEST_CELL, shortened
from evenhand_warehouse.search.listing import Found
from evenhand_warehouse.search.scan import Scan
from evenhand_warehouse.search.sentences import basis


def search_dots(scan: Scan, link_to: Callable[[Found], str]) -> Element:
    """Returns the groups at both ends, against everyone. `link_to` gives the address that each one opens."""
    measure = drawn_measure(scan)
    sections = sections_of(scan)
    values: list[float | None] = []
    for section in sections:
        for found in section.groups:
            values += value_and_limits(dot_fields(scan, found), "value")
            values += [diamond_of(scan, found), level_of(scan, found)]
    scale = rows.Scale(
        *padded_range([each for each in values if each is not None and math.isfinite(each)], 0.1)
    )

    drawn = []
    for section in sections:
        drawn.append(tag("div", section.title[0].upper() + section.title[1:], classes="chart-heading"))
        for found in section.groups:
            name = tag("span", shortened(name_of(scan, found), LONGEST_CELL), classes="row-name")
            style = {"--colour": section.colour}
            pane = _pane(scan, found, scale)
            drawn.append(tag("a", name, pane, classes="chart-row", style=style, href=link_to(found)))
    everyone = EVERYONE_THERE if scan.parts else f"everyone {measure.show(scan.summary['overall'])}"
    if scan.controls:
        everyone = NO_GAP
    title = [tag("b", title_of(measure)), tag("span", everyone, classes="benchmark-key")]
    if any(diamond_of(scan, found) is not None for section in sections for found in section.groups):
        title.append(tag("span", "◆ others alike"))
    axis = rows.axis(title, scale, lambda value: tick_text(measure, value))
    return rows.chart([axis], drawn, classes="dots searched")


def _pane(scan: Scan, found: Found, scale: rows.Scale) -> Element:
    measure = drawn_measure(scan)
    fields = dot_fields(scan, found)
    _, low, high = value_and_limits(fields, "value")
    at = scale.at(fields["value"])
    tip = [
        name_of(scan, found),
        f"{measure.title}: {measure.show_with_limits(fields, 'value')}",
        f"Size: {fields['members']:,}",
    ]
    if scan.outcomes.member:
        tip[-1] = f"Size: {basis(scan, found)}"
    if scan.controls:
        tip.append(f"Unadjusted {scan.measure.words}: {scan.measure.show(found.fields['value'])}")
    elif scan.parts:
        tip.append(f"Everyone there: {measure.show(level_of(scan, found))}")
    marks = [tag("i", classes="benchmark", style=scale.at(level_of(scan, found)))]
    if low is not None and high is not None:
        marks.append(tag("i", classes="interval", style=scale.between(low, high)))
    if (others := diamond_of(scan, found)) is not None:
        marks.append(tag("i", classes="mean", style=scale.at(others)))
        tip.append(f"Others alike: {measure.show(others)}")
    marks.append(tag("i", classes="dot" if fields["significant"] else "dot hollow", style=at))
    marks.append(tag("span", measure.show(fields["value"]), classes="value", style=at))
    return rows.pane(marks, tip=[*tip, "Click to open it in Explore."])
