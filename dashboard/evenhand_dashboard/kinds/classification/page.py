"""The page, and the sidebar that its other tabs share."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.classification import confusion, scores
from evenhand_dashboard.pages import group_panels, outcome_panels
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.kinds.classification import measures as classification
from evenhand_warehouse.kinds.classification import regression_measures as regression
from evenhand_warehouse.store.run import Run


def _draw_model(analysis: Analysis) -> Drawn:
    lines = [outcome_panels.showing(analysis)]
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
        "Choose among the columns of decisions or scores that the audit was given.",
        "Moving the threshold asks what would happen if scores of that much or more were positive. Every view"
        " follows, and is labelled a what-if. Nothing stored changes.",
    ],
    _draw_model,
    lambda analysis: [analysis.summary],
    "content",
)


PANELS = (
    MODEL,
    *outcome_panels.PANELS,
    confusion.PANEL,
    scores.DISTRIBUTIONS,
    scores.ROC,
    scores.CALIBRATION,
)


def _has_scores(run: Run) -> bool:
    return any(model.facts["threshold"] is not None for model in run.manifest.models)


def sidebar(run: Run) -> list[Any]:
    return outcome_panels.sidebar(run, MODEL, scores.threshold_controls() if _has_scores(run) else None)


def explore(run: Run) -> tuple[list[Any], list[Any]]:
    facts = run.manifest.facts
    numbers = facts["task"] == "regression"
    below = [group_panels.groups_card((regression if numbers else classification).GROUP_MEASURES)]
    if _has_scores(run):
        curves = [scores.DISTRIBUTIONS, *([scores.ROC, scores.CALIBRATION] if facts["labelled"] else [])]
        below.append(html.Div([panel.card() for panel in curves], className="pair"))
    if facts["labelled"] and not numbers:
        below.append(confusion.PANEL.card())
    return outcome_panels.leading_cards(), below


def settings(analysis: Analysis) -> Settings:
    return outcome_panels.settings(analysis) | scores.settings(analysis)
