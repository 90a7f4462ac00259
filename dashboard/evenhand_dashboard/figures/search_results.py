"""The groups at both ends of a search, against everyone."""

from typing import Any, NamedTuple

from evenhand_dashboard.figures.group_intervals import (
    ROW,
    interval_dots,
    upright,
    value_and_limits,
    value_axis,
)
from evenhand_dashboard.figures.palette import COLOURS, Swatch
from evenhand_dashboard.figures.theme import (
    GREY,
    Figure,
    caption,
    figure,
    row_axis,
    row_height,
    text,
    wrapped,
)
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.estimates import ENDS
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.search.listing import Found
from evenhand_warehouse.search.scan import SIDES, Scan

MAX_WORST = 6
MAX_BEST = 3
MAX_LEADING = 4  # of the worst, which leaves room for the strongest of all
MAX_NAME_LENGTH = 7  # that fits in the margin
TITLE_WIDTH = 15  # characters
HARMED = COLOURS[5]
FAVOURED = COLOURS[0]
EVERYONE_THERE = "everyone at that stage"
NO_GAP = "no gap"


class Section(NamedTuple):
    title: str
    colour: str
    groups: list[Found]


def search_results(scan: Scan) -> Figure:
    listed: list[Found] = []
    rows = []
    titles = []
    dividers = []
    for section in sections_of(scan):
        top = len(listed) - 0.55
        if listed:
            dividers.append(_divider(top))
        titles.append(_section_title(section, top))
        listed += section.groups
        rows += [
            (Swatch(name_of(scan, result), section.colour), dot_fields(scan, result))
            for result in section.groups
        ]

    dots = interval_dots(drawn_measure(scan), "value", rows)
    levels = [level_of(scan, result) for result in listed]
    values: list[float | None] = [*levels]
    others_alike = {}
    for row, result in enumerate(listed):
        values += value_and_limits(dot_fields(scan, result), "value")
        if (diamond := diamond_of(scan, result)) is not None:
            others_alike[row] = diamond
    values += others_alike.values()
    ticks = [wrapped(swatch.label, 36) for swatch, _ in rows]
    lines, key = _everyone(scan, levels)
    return figure(
        [dots],
        row_height(ticks, ROW) * len(listed) + 84,
        margin={"t": 22, "r": 96},
        xaxis=value_axis(drawn_measure(scan), values) | {"nticks": 8},
        yaxis=row_axis(ticks) | {"range": [len(listed) - 0.6, -0.9]},
        shapes=[*lines, *dividers],
        annotations=[key, *titles, *_diamonds(others_alike)],
    )


def name_of(scan: Scan, result: Found) -> str:
    """Returns a row's group, and its stage if the rows are of several."""
    if scan.parts:
        return f"{result.group.conditions} {across_stages.where([result.stage], scan.outcomes.came_from)}"
    return result.group.conditions


def level_of(scan: Scan, result: Found) -> float:
    """Returns everyone's value in the search that a row comes from, or after controls, parity."""
    if scan.controls:
        return scan.controls.gaps.parity
    return float(scan.part_of(result).summary["overall"])


def _everyone(scan: Scan, levels: list[float]) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Returns the line at everyone's value and its caption. Rows of several stages each have their own."""
    if scan.controls:
        parity = scan.controls.gaps.parity
        return [upright(parity)], caption(NO_GAP, parity, 1, yref="paper", yanchor="bottom")
    if not scan.parts:
        overall = scan.summary["overall"]
        words = f"everyone: {text(scan.measure.show(overall))}"
        return [upright(overall)], caption(words, overall, 1, yref="paper", yanchor="bottom")
    lines = [
        upright(level) | {"yref": "y", "y0": row - 0.4, "y1": row + 0.4} for row, level in enumerate(levels)
    ]
    return lines, caption(f"lines: {EVERYONE_THERE}", 0.5, 1, xref="paper", yref="paper", yanchor="bottom")


def _section_title(section: Section, top: float) -> dict[str, Any]:
    font = {"color": section.colour}
    return caption(
        wrapped(section.title, TITLE_WIDTH, may_widen=False),
        1,
        top,
        xref="paper",
        xanchor="left",
        yanchor="top",
        align="left",
        font=font,
    )


def drawn_measure(scan: Scan) -> Measure:
    """Returns what the dots are of: the measure searched, or the gap in it after controls."""
    return scan.controls.gaps.measure if scan.controls else scan.measure


def dot_fields(scan: Scan, result: Found) -> dict[str, Any]:
    """Returns the fields to draw. A dot is filled for a gap from the others alike too, flagged or not.

    After controls its value is its gap from those others if it has one, and else from everyone else.
    """
    fields = gaps = result.fields
    if result.alike and result.alike.significant:
        fields = fields | {"significant": True}
        gaps = result.alike.fields
    if scan.controls:
        fields = fields | {f"value{end}": gaps[scan.controls.gaps.measure.name + end] for end in ENDS}
    return fields


def diamond_of(scan: Scan, result: Found) -> float | None:
    """Returns the value of the others alike, if a row's gap is measured from that."""
    if result.alike and result.alike.significant and not scan.controls:
        return result.alike.value
    return None


def _diamonds(others: dict[int, float]) -> list[dict[str, Any]]:
    """Marks, in each of these rows, the value for the others alike."""
    if not others:
        return []
    key = caption("◆ others alike", 1, 1, xref="paper", yref="paper", xanchor="left", yanchor="bottom")
    return [
        key,
        *(caption("◆", value, row, xanchor="center", yanchor="middle") for row, value in others.items()),
    ]


def sections_of(scan: Scan) -> list[Section]:
    """Returns the groups that are drawn, under their titles."""
    leading = [result for result in scan.harmed if result.leads][:MAX_LEADING]
    others = [result for result in scan.harmed if result not in leading]
    first_title = "sensitive attributes"
    if len(scan.sensitive) == 1 and len(scan.sensitive[0]) <= MAX_NAME_LENGTH:
        first_title = f"gaps by {scan.sensitive[0]}"
    second_title = "worst treated" if scan.measure.harm else "furthest from everyone"
    if leading:
        # The strongest of all is next, even if it leads the table from too far down to be drawn there.
        others.sort(key=lambda result: -_evidence_of_harm(scan, result))
        second_title = "strongest of the rest"
    sections = [
        Section(first_title, HARMED, leading),
        Section(second_title, HARMED, others[: MAX_WORST - len(leading)]),
        Section("best treated", FAVOURED, scan.best[:MAX_BEST][::-1]),
    ]
    return [section for section in sections if section.groups]


def _evidence_of_harm(scan: Scan, result: Found) -> float:
    """Returns a group's z against everyone, signed so that more is worse. With no worse side, its size."""
    if side := SIDES[scan.measure.harm]:
        return float(result.fields["z"] * side)
    return float(abs(result.fields["z"]))


def _divider(y: float) -> dict[str, Any]:
    line = {"width": 1, "color": GREY}
    return {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y, "line": line}
