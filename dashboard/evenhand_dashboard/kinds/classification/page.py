"""The page, and the sidebar that its other tabs share."""

from collections.abc import Sequence
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.classification import confusion, scores, trials
from evenhand_dashboard.pages import group_panels, outcome_panels
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.kind_page import Cards, Page
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.kinds.classification import measures as classification
from evenhand_warehouse.kinds.classification import regression_measures as regression
from evenhand_warehouse.store.run import Run


def _draw_model(analysis: Analysis) -> Drawn:
    lines = [outcome_panels.showing(analysis)]
    if analysis.question.what_if()["threshold"] is not None:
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


def _has_scores(run: Run) -> bool:
    return any(model.facts["threshold"] is not None for model in run.manifest.models)


class ClassificationPage(Page):
    panels = (
        MODEL,
        *outcome_panels.PANELS,
        confusion.PANEL,
        scores.DISTRIBUTIONS,
        scores.ROC,
        scores.CALIBRATION,
        *trials.PANELS,
    )

    def sidebar(self, run: Run) -> list[Any]:
        return outcome_panels.sidebar(run, MODEL, scores.threshold_controls() if _has_scores(run) else None)

    def explore(self, run: Run) -> Cards:
        facts = run.manifest.facts
        numbers = facts["task"] == "regression"
        below = [group_panels.groups_card((regression if numbers else classification).GROUP_MEASURES)]
        if _has_scores(run):
            curves = [scores.DISTRIBUTIONS, *([scores.ROC, scores.CALIBRATION] if facts["labelled"] else [])]
            below.append(html.Div([panel.card() for panel in curves], className="pair"))
        if facts["labelled"] and not numbers:
            below.append(confusion.PANEL.card())
        return outcome_panels.leading_cards(), below

    def settings(self, analysis: Analysis) -> Settings:
        return outcome_panels.settings(analysis) | scores.settings(analysis)

    def compare(self, run: Run, chart: Any, table: Any) -> Cards:
        return [chart], [table, *(trials.cards() if run.manifest.is_experiment else ())]

    def compare_settings(self, analysis: Analysis) -> Settings:
        return trials.settings(analysis) if analysis.run.manifest.is_experiment else {}

    def model_order(self, analysis: Analysis) -> Sequence[str]:
        return trials.models(analysis) if analysis.run.manifest.is_experiment else ()


PAGE = ClassificationPage()
