"""The findings, with a stage's ratio and the bottom line beside them."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.funnel import answers
from evenhand_dashboard.pages import group_panels
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.stage_findings import what_it_costs
from evenhand_warehouse.groups.table import GroupRow
from evenhand_warehouse.kinds.funnel.measures import SELECTION_RATE
from evenhand_warehouse.measures.comparison import RATIO
from evenhand_warehouse.readable import shortened

LONGEST_NAME = 40
MAX_COSTS = 2


def _remarks(analysis: Analysis) -> list[Any]:
    """With a stage selected, says what it costs the groups that lose most there. That takes every stage."""
    stage = analysis.outcomes.stage
    if stage is None:
        return []
    thinning = answers.thinning(analysis)
    losses = [loss for loss in thinning.losses if loss.stage == stage]
    remarks: list[Any] = [
        html.Li([html.B(f"{loss.row.group.label}: "), what_it_costs(loss)]) for loss in losses[:MAX_COSTS]
    ]
    every_stage = html.A("See those of every stage", href=analysis.view.changed({"stage": None}).link)
    return [*remarks, html.Li(["These are the findings of one stage. ", every_stage])]


def _figures(analysis: Analysis) -> list[Any]:
    """Returns the first finding's ratio if it is of a stage, over the same group's for the whole."""
    lead = analysis.findings[0]
    if lead.stage is None or lead.reference is None:
        return []
    stage = across_stages.label(lead.stage, analysis.outcomes.came_from)
    for course in answers.thinning(analysis).courses:
        [step] = [step for step in course.steps if step.stage == lead.stage]
        if course.group == lead.group and step.decided and course.whole:
            return [
                _ratio(f"Ratio at “{shortened(stage, LONGEST_NAME)}”", step.decided.row),
                _ratio("Whole process", course.whole),
            ]
    return []


def _ratio(title: str, row: GroupRow) -> Any:
    heading = html.Span(f"{title} ")
    if row.compared_with is None:
        return html.Span([heading, html.B("Not compared")])
    if row.is_reference:
        rate = html.Small(f" {SELECTION_RATE.show(row.fields[SELECTION_RATE.name])} were selected")
        return html.Span([heading, html.B("The reference"), rate])
    against = html.Small(f" against {shortened(row.compared_with.label, LONGEST_NAME)}")
    figure = html.B(RATIO.show(row.fields[RATIO.name]))
    return html.Span([heading, figure, against], title=RATIO.show_with_limits(row.fields))


PANEL = group_panels.findings_panel(
    "funnel-findings",
    [
        "Every stage is tested, and so is the whole. Each interval and test allows for all of them, whether"
        " or not a stage is selected. An even whole does not undo a gap at one stage.",
    ],
    remarks=_remarks,
    figures=_figures,
)
