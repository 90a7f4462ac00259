"""What Compare adds for an experiment: its trials, over every data set of the plan."""

from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.classification.figures import trial_charts
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import warning_notes
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tables import result_table
from evenhand_warehouse.kinds.classification.experiments.measures import FIT_SECONDS, FRACTION
from evenhand_warehouse.kinds.classification.experiments.trial_table import format_splits_side_by_side
from evenhand_warehouse.kinds.classification.experiments.trials import TrialSummary, summarise_trials
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option

EVERY_MODEL = "(every model)"
MARKS = (
    "A mark is a model's mean over folds and seeds, and its bars are one standard deviation. Folds share"
    " training rows, so the bars show how much trials differ, and are no confidence interval. Click a mark"
    " to explore that model's groups."
)
FIXED = (
    "Trials were measured on the plan's own groups. Attributes, filters and thresholds do not change them."
)


def _summary(analysis: Analysis) -> TrialSummary:
    return analysis.run.remember("trials", lambda: summarise_trials(analysis.run))


def models(analysis: Analysis) -> list[str]:
    """Returns the models' labels, in the order of the plan."""
    return _summary(analysis).distinct("model")


def _quality_and_fairness(analysis: Analysis) -> tuple[Measure, Measure]:
    summary = _summary(analysis)
    quality = summary.dimension(analysis.view.text("quality"), summary.quality)
    fairness = summary.dimension(analysis.view.text("fairness"), summary.fairness)
    return quality, fairness


def _free_axes(analysis: Analysis) -> tuple[Measure, Measure]:
    """Returns the X and Y of any two dimensions. X opens on a hyperparameter, if one was varied."""
    summary = _summary(analysis)
    default_x = list(summary.dimensions.values())[-1]
    if default_x == FRACTION:  # none was varied, and another chart has the fraction
        default_x = FIT_SECONDS
    x_axis = summary.dimension(analysis.view.text("x"), default_x)
    y_axis = summary.dimension(analysis.view.text("y"), summary.fairness)
    return x_axis, y_axis


def _validated_model(analysis: Analysis) -> str | None:
    chosen = analysis.view.text("validate")
    if chosen == EVERY_MODEL:
        return None
    return chosen


def _draw_selection(analysis: Analysis) -> Drawn:
    summary = _summary(analysis)
    figure = trial_charts.selection(summary, *_quality_and_fairness(analysis))
    largest = FRACTION.show(max(summary.distinct("fraction")))
    return Drawn(figure, f"{summary.about} Trained on {largest} of the training rows. {FIXED}")


def _draw_validation(analysis: Analysis) -> Drawn:
    summary = _summary(analysis)
    if len(summary.distinct("fraction")) == 1:
        advice = f"Run it with {option('fractions', '0.1,0.3,1')} to see how each model learns."
        return Drawn(None, f"This plan has one training fraction. {advice}")
    quality, fairness = _quality_and_fairness(analysis)
    return Drawn(trial_charts.validation(summary, quality, fairness, _validated_model(analysis)))


def _draw_any_two(analysis: Analysis) -> Drawn:
    return Drawn(trial_charts.any_two(_summary(analysis), *_free_axes(analysis)))


def _draw_table(analysis: Analysis) -> Drawn:
    summary = _summary(analysis)
    if model := _validated_model(analysis):
        summary = summary.of_model(model, "Model")
    measures = [measure for measure in _quality_and_fairness(analysis) if measure in summary.measures]
    table = format_splits_side_by_side(summary, measures)
    return Drawn(result_table(table), warning_notes(summary.warnings))


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return _summary(analysis).rows


SELECTION = Panel(
    "trial-selection",
    "Choosing: quality, fairness and time",
    [
        MARKS,
        "A model that does much better on its training rows than on its test rows has overfitted. A diamond"
        " is on the frontier, and a cross predicts one class.",
        FIXED,
    ],
    draw=_draw_selection,
    numbers=_numbers,
    role="trials",
)
VALIDATION = Panel(
    "trial-validation",
    "Validating: by training fraction",
    [MARKS, "Where a line has levelled off, more training rows would change little.", FIXED],
    draw=_draw_validation,
    numbers=_numbers,
    role="trials",
)
ANY_TWO = Panel(
    "trial-any",
    "Any two dimensions",
    [
        MARKS,
        "A hyperparameter is offered if the plan tried several numbers for it. Marks are for the largest"
        " fraction, unless the fraction is on an axis.",
        FIXED,
    ],
    draw=_draw_any_two,
    numbers=_numbers,
    role="trials",
)
TABLE = Panel(
    "trial-table",
    "Trials",
    [
        "Means ± standard deviations over folds and seeds, for the model being validated. The SQL view trials"
        " has each trial.",
        FIXED,
    ],
    draw=_draw_table,
    numbers=_numbers,
    form="content",
)
PANELS = (SELECTION, VALIDATION, ANY_TWO, TABLE)


def cards() -> list[Any]:
    def choice(name: str, label: str) -> Any:
        return controls.select(name, label, [], className="inline")

    return [
        SELECTION.card(),
        VALIDATION.card(tools=[choice("validate", "Model")]),
        ANY_TWO.card(tools=[choice("y", "Y axis"), choice("x", "X axis")]),
        TABLE.card(),
    ]


def settings(analysis: Analysis) -> Settings:
    """Returns the value and the choices of each of these cards' controls."""
    dimensions = _summary(analysis).dimensions
    choices = [{"value": name, "label": measure.title} for name, measure in dimensions.items()]
    x_axis, y_axis = _free_axes(analysis)
    validated = _validated_model(analysis) or EVERY_MODEL
    return {
        "validate": {"value": validated, "data": [EVERY_MODEL, *models(analysis)]},
        "x": {"value": x_axis.name, "data": choices},
        "y": {"value": y_axis.name, "data": choices},
    }
