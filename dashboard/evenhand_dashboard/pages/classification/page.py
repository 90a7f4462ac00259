"""The page, and the sidebar that its other tabs share."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.group_intervals import group_intervals
from evenhand_dashboard.pages import attribute_choice, contrast, controls, group_panels
from evenhand_dashboard.pages.classification import confusion, scores
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.measures import classification, regression
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted


def _draw_model(analysis: Analysis) -> Drawn:
    outcomes = analysis.outcomes
    lines = [html.P(f"{counted(outcomes.size, outcomes.noun, outcomes.nouns)}. Showing {outcomes.title}.")]
    if analysis.question.threshold is not None:
        lines.append(
            html.P(
                html.A(
                    "Back to the audit's own threshold", href=analysis.view.changed({"threshold": None}).link
                )
            )
        )
    return Drawn(None, lines)


MODEL = Panel(
    "model",
    "Model",
    [
        "Each column of predictions or scores that the audit was given is a model.",
        "Moving the threshold asks what would happen if scores of that much or more were positive. Every view"
        " follows, and is labelled a what-if. Nothing stored changes.",
    ],
    _draw_model,
    lambda analysis: [analysis.summary],
    "content",
)


def _gap(analysis: Analysis, cells: Cells) -> tuple[float | None, str]:
    measure = analysis.outcomes.tested
    gap = estimates.plain(estimates.gap(cells, measure, analysis.question.min_size))[0]
    return gap, "–" if gap is None else measure.show(gap).removeprefix("+")


CHOICE = attribute_choice.panel(
    "attribute-gaps",
    [
        "Tick attributes to make groups: each combination of their values is one. The bar is the gap between"
        " an attribute's highest and lowest group on the chosen measure.",
        "The gap is not a test. An attribute with many values has a wide one by chance alone.",
    ],
    _gap,
)


def _draw_dots(analysis: Analysis) -> Drawn:
    outcomes, palette = analysis.outcomes, analysis.palette
    measures = [outcomes.tested, *(m for m in outcomes.finding_measures if m != outcomes.tested)][:3]
    note = "Only the coloured groups are drawn. Pin others in the table." * (
        len(palette.rows()) < len(palette.swatches)
    )
    return Drawn(group_intervals(analysis.table, measures, palette), note)


DOTS = Panel(
    "dots",
    "How each group fares",
    [
        "A dot is a group's value, and its line the 95% interval. The dotted line is everyone's value, or the"
        " reference group's. A hollow dot is a small group. The chosen measure comes first.",
        contrast.HELP,
    ],
    _draw_dots,
    lambda analysis: analysis.table.flat_rows(),
)
FINDINGS = group_panels.findings_panel("decision-findings", [])
PANELS = (
    MODEL,
    CHOICE,
    FINDINGS,
    DOTS,
    confusion.PANEL,
    scores.DISTRIBUTIONS,
    scores.ROC,
    scores.CALIBRATION,
)


def _has_scores(run: Run) -> bool:
    return any(model.facts["threshold"] is not None for model in run.manifest.models)


def sidebar(run: Run) -> list[Any]:
    chooser = controls.select("model", "Model", [model.label for model in run.manifest.models])
    bars = html.P("Bars: highest group minus lowest.", className="note")
    return [
        MODEL.card(above=[chooser, scores.threshold_controls() if _has_scores(run) else None]),
        attribute_choice.card(CHOICE, run, bars),
    ]


def explore(run: Run) -> tuple[list[Any], list[Any]]:
    facts = run.manifest.facts
    numbers = facts["task"] == "regression"
    below = [group_panels.groups_card((regression if numbers else classification).GROUP_MEASURES)]
    if _has_scores(run):
        curves = [scores.DISTRIBUTIONS, *([scores.ROC, scores.CALIBRATION] if facts["labelled"] else [])]
        below.append(html.Div([panel.card() for panel in curves], className="pair"))
    if facts["labelled"] and not numbers:
        below.append(confusion.PANEL.card())
    return [FINDINGS.card(), DOTS.card(above=[contrast.toolbar()])], below


def settings(analysis: Analysis) -> Settings:
    label = (
        analysis.run.model(analysis.question.model, "Model").label
        if analysis.question.model
        else analysis.run.entry.models[-1]
    )
    return {"model": {"value": label}, **scores.settings(analysis)}
