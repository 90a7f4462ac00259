"""The panel of each group's gap before and after controls, with what that rests on."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.before_and_after import before_and_after
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.pages.few_people import fewest_to_draw
from evenhand_dashboard.pages.panels import Drawn, Panel, data
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.controls.controlled import Controlled
from evenhand_warehouse.groups.table import COMPARED_WITH, flatten
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.wording import counted

MAX_REASONS = 3
ROWS_IN_SIGHT = 6
UNADJUSTED_FIELDS = (
    *("size", COMPARED_WITH, "ratio", "ratio_low", "ratio_high"),
    *("difference", "difference_low", "difference_high", "comparison_p_adjusted"),
)


def _draw(analysis: Analysis) -> Drawn:
    table = analysis.table
    controlled = table.controlled
    if controlled is None:
        return Drawn(None, _invitation(analysis))
    in_charts = set(analysis.palette.rows())
    places = [place for place, group in enumerate(table.compared.groups) if group in in_charts]
    places = [place for place in places if _may_draw(table.compared, place)]
    if not places:
        return Drawn(None, "No two groups are large enough to be compared.")

    notes = _without_a_figure(controlled)
    if not_drawn := len(table.rows) - 1 - len(table.compared.groups):
        notes.append(f"Not compared, as too small or not known: {counted(not_drawn, 'group')}.")
    if len(places) > ROWS_IN_SIGHT:
        notes.append(f"Scroll the chart to see all {len(places)} groups.")
    if analysis.palette.partial:
        notes.append("The coloured groups are drawn, and those that are worst off. The CSV has all.")
    if stage := analysis.outcomes.stage_words:
        notes.insert(0, f"{stage}.")
    chart = before_and_after(table.compared, controlled, places, analysis.palette)
    below = [*(html.P(note) for note in notes), _basis(analysis, controlled)]
    return Drawn(chart, below, partial=analysis.palette.partial)


def _basis(analysis: Analysis, controlled: Controlled) -> Element:
    facts = {
        "Rests on": f"{controlled.rests_on[0].upper()}{controlled.rests_on[1:]}.",
        "Fit": controlled.fit.sentence if controlled.fit else "",
        "Overlap": _overlap(analysis, controlled),
    }
    entries = [[tag("dt", name), tag("dd", fact)] for name, fact in facts.items() if fact]
    return tag("dl", entries, classes="basis")


def _may_draw(compared: Compared, place: int) -> bool:
    """Returns False where a gap in amounts would tell a viewer of a few people's own."""
    if compared.measure.form is Form.RATE or compared.reference is None:
        return True
    return min(compared.members(place), compared.members_in(compared.reference)) >= fewest_to_draw()


def _invitation(analysis: Analysis) -> Any:
    if not analysis.table.compared.tested.any():
        return None
    choose = html.Button("Choose controls", className="plain", type="button", **data(chooses=""))
    return html.P([choose, " to see how much of each gap is left between people who are alike."])


def _overlap(analysis: Analysis, controlled: Controlled) -> str:
    outside = int(controlled.outside.sum())
    size = int(controlled.sizes[controlled.compared.groups].sum())
    if not size:
        return ""
    compared = f"Of the {analysis.outcomes.rows_in_words(size)} compared with the reference group"
    ways = []
    if any(control.partition for control in controlled.controls):
        ways.append("a category that it lacks")
    if not all(control.partition for control in controlled.controls):
        ways.append("a number beyond its range")
    unlike = ", or ".join(ways)
    if not outside:
        return f"{compared}, none has {unlike}."
    return f"{compared}, {counted(outside, 'has', 'have')} {unlike}."


def _without_a_figure(controlled: Controlled) -> list[str]:
    reasons = [
        f"{controlled.compared.group(place).label} has no figure after controls, since {reason}."
        for place, reason in controlled.no_figure.items()
    ]
    if len(reasons) <= MAX_REASONS:
        return reasons
    return [f"{len(reasons):,} groups have no figure after controls. Point at one for the reason."]


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    table = analysis.table
    names = [*UNADJUSTED_FIELDS, *(table.controlled.columns() if table.controlled else ())]
    return [
        flatten(row.group.as_dict(), {name: row.flat_fields[name] for name in names}) for row in table.rows
    ]


PANEL = Panel(
    name="after-controls",
    title="Before and after controls",
    help=[
        "The grey dot is a group's gap from the reference group as it stands. The coloured dot is the gap"
        " that is left between people who are alike in the controls. The dashed line is no gap. A dot's"
        " line is its 95% interval, and a hollow dot is a gap that could be chance. Click a row to follow"
        " its group.",
        "What is left is not proof of discrimination: something that the file lacks may account for it. Nor"
        " is the rest thereby fair, since a control may itself be shaped by bias. The tab Why says how much"
        " each control accounts for.",
    ],
    draw=_draw,
    numbers=_numbers,
    form="content",
)
