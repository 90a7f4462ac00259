"""The groups at both ends of a search, against everyone."""

from typing import Any, NamedTuple

from evenhand_dashboard.figures.group_intervals import ROW, interval_dots, upright, value_axis
from evenhand_dashboard.figures.palette import COLOURS, Swatch, key_of
from evenhand_dashboard.figures.theme import Figure, caption, figure, row_axis, row_height, text, wrapped
from evenhand_warehouse.search.listing import Found
from evenhand_warehouse.search.scan import SIDES, Scan

WORST, BEST = 6, 3
MAX_LEADING = 4  # of the worst, which leaves room for the strongest of all
LONGEST_NAME = 7  # that fits in the margin
HARMED, FAVOURED = COLOURS[5], COLOURS[0]


class _Section(NamedTuple):
    title: str
    colour: str
    groups: list[Found]


def search_results(scan: Scan) -> Figure:
    rows, listed, titles, dividers = [], list[Found](), [], []
    for section in _sections(scan):
        edge = len(listed) - 0.55
        if listed:
            dividers.append(_divider(edge))
        place = {"xref": "paper", "xanchor": "left", "yanchor": "top", "align": "left"}
        titles.append(caption(section.title, 1, edge, **place, font={"color": section.colour}))
        listed += section.groups
        rows += [(Swatch(found.group.conditions, section.colour), _drawn(found)) for found in section.groups]

    dots = interval_dots(scan.measure, "value", rows)
    dots["customdata"] = [
        {"open": {"by": found.group.attributes, "group": key_of(found.group)}} for found in listed
    ]
    overall = scan.summary["overall"]
    ends = [overall, *(found.fields[f"value{end}"] for found in listed for end in ("", "_low", "_high"))]
    others = {}
    for row, found in enumerate(listed):
        if found.alike and found.alike.significant:
            others[row] = found.alike.value
    ends += others.values()
    ticks = [wrapped(swatch.label, 36) for swatch, _ in rows]
    everyone = f"everyone: {text(scan.measure.show(overall))}"
    return figure(
        [dots],
        row_height(ticks, ROW) * len(listed) + 84,
        margin={"t": 22, "r": 96},
        xaxis=value_axis(scan.measure, ends) | {"nticks": 8},
        yaxis=row_axis(ticks) | {"range": [len(listed) - 0.6, -0.9]},
        shapes=[upright(overall), *dividers],
        annotations=[
            caption(everyone, overall, 1, yref="paper", yanchor="bottom"),
            *titles,
            *_diamonds(others),
        ],
    )


def _drawn(found: Found) -> dict[str, Any]:
    """A dot is filled for a gap from the others alike too, flagged or not."""
    if found.alike and found.alike.significant:
        return found.fields | {"significant": True}
    return found.fields


def _diamonds(others: dict[int, float]) -> list[dict[str, Any]]:
    """Marks, in each of these rows, the value for the others alike."""
    if not others:
        return []
    key = caption("◆ others alike", 1, 1, xref="paper", yref="paper", xanchor="left", yanchor="bottom")
    return [
        key,
        *(caption("◆", value, row, xanchor="center", yanchor="middle") for row, value in others.items()),
    ]


def _sections(scan: Scan) -> list[_Section]:
    leading = [found for found in scan.harmed if found.leads][:MAX_LEADING]
    others = [found for found in scan.harmed if found not in leading]
    first_title = "sensitive<br>attributes"
    if len(scan.sensitive) == 1 and len(scan.sensitive[0]) <= LONGEST_NAME:
        first_title = f"gaps by {text(scan.sensitive[0])}"
    second_title = "worst treated" if scan.measure.harm else "furthest<br>from everyone"
    if leading:
        # The strongest of all is next, even if it leads the table from too far down to be drawn there.
        others.sort(key=lambda found: -_evidence(scan, found))
        second_title = "strongest<br>of the rest"
    sections = [
        _Section(first_title, HARMED, leading),
        _Section(second_title, HARMED, others[: WORST - len(leading)]),
        _Section("best treated", FAVOURED, scan.best[:BEST][::-1]),
    ]
    return [section for section in sections if section.groups]


def _evidence(scan: Scan, found: Found) -> float:
    """Of harm, against everyone."""
    side = SIDES[scan.measure.harm]
    return float(found.fields["z"] * side if side else abs(found.fields["z"]))


def _divider(y: float) -> dict[str, Any]:
    line = {"width": 1, "color": "#b9c1cb"}
    return {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y, "line": line}
