"""The page of an audit of decisions, and the sidebar that its other tabs share."""

from collections.abc import Sequence
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.classification import confusion, scores, trials
from evenhand_dashboard.pages import adverse_impact, after_controls, group_panels, outcome_panels, why
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.kind_page import Page
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tab import Cards
from evenhand_warehouse.kinds.classification.facts import RunFacts, any_model_has_scores
from evenhand_warehouse.kinds.classification.measure_sets import MEASURE_SETS
from evenhand_warehouse.store.run import Run


def _draw_model(analysis: Analysis) -> Drawn:
    lines = [outcome_panels.showing(analysis)]
    if analysis.question.what_if()["threshold"] is not None:
        link = analysis.view.changed({"threshold": None}).link
        lines.append(html.P(html.A("Back to the audit's own threshold", href=link)))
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
    holds_controls=True,
)


def _is_experiment(run: Run) -> bool:
    return RunFacts.of(run.manifest).is_experiment


class ClassificationPage(Page):
    made_by_hand = ("threshold",)
    panels = (
        MODEL,
        *outcome_panels.PANELS,
        *why.PANELS,
        confusion.PANEL,
        scores.DISTRIBUTIONS,
        scores.ROC,
        scores.CALIBRATION,
        *trials.PANELS,
    )

    def sidebar(self, run: Run) -> list[Any]:
        threshold = scores.threshold_controls() if any_model_has_scores(run.manifest) else None
        return outcome_panels.sidebar(run, MODEL, threshold)

    def explore(self, run: Run) -> Cards:
        facts = RunFacts.of(run.manifest)
        beside = [*outcome_panels.leading_cards(), after_controls.PANEL.card()]
        if any_model_has_scores(run.manifest):
            curves = [scores.DISTRIBUTIONS]
            if facts.labelled:
                curves += [scores.ROC, scores.CALIBRATION]
            beside.append(html.Div([panel.card() for panel in curves], className="pair curves"))
        below = [group_panels.groups_card(MEASURE_SETS[facts.task].of_groups)]
        if not facts.is_regression:
            below += adverse_impact.cards()
        if facts.labelled and not facts.is_regression:
            below.append(confusion.PANEL.card())
        return beside, below

    def settings(self, analysis: Analysis) -> Settings:
        return outcome_panels.settings(analysis) | scores.settings(analysis)

    def compare(self, run: Run, chart: Any, table: Any) -> Cards:
        below = [table]
        if _is_experiment(run):
            below += trials.cards(run)
        return [chart], below

    def compare_settings(self, analysis: Analysis) -> Settings:
        if _is_experiment(analysis.run):
            return trials.settings(analysis)
        return {}

    def model_order(self, analysis: Analysis) -> Sequence[str]:
        if _is_experiment(analysis.run):
            return trials.models(analysis)
        return ()


PAGE = ClassificationPage()
