"""What Compare adds for an experiment: its trials, over every data set of the plan."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.model_badges import model_entry
from evenhand_dashboard.kinds.classification.figures import trial_charts
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import warning_notes
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.remedy import following_models, form_link, scope_of
from evenhand_dashboard.pages.tables import plain_table, result_table
from evenhand_dashboard.state import View
from evenhand_warehouse.errors import listing
from evenhand_warehouse.kinds.classification.experiments.design import design_of
from evenhand_warehouse.kinds.classification.experiments.measures import FIT_SECONDS, FRACTION
from evenhand_warehouse.kinds.classification.experiments.trial_table import format_splits_side_by_side
from evenhand_warehouse.kinds.classification.experiments.trials import TrialSummary, summarise_trials
from evenhand_warehouse.kinds.classification.facts import RunFacts
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.store.run import Run

EVERY_MODEL = "(every model)"
MARKS = (
    "A mark is a model's mean over folds and seeds, and its bars are one standard deviation. Folds share"
    " training rows, so the bars show how much trials differ, and are no confidence interval. Click a mark"
    " to follow that model in every view, and again to let it go."
)
FIXED = (
    "Trials were measured on the plan's own groups. Attributes, filters and thresholds do not change them."
)


def _summary(analysis: Analysis) -> TrialSummary:
    return _summary_of(analysis.run)


def _summary_of(run: Run) -> TrialSummary:
    return run.remember("trials", lambda: summarise_trials(run))


def _about(analysis: Analysis) -> str:
    """Says what the trials' figures are of."""
    summary = _summary(analysis)
    if len(summary.groups) > 1:
        return summary.about
    return _about_own_data(analysis)


def _about_own_data(analysis: Analysis) -> str:
    groups = listing(_summary(analysis).groups[_dataset(analysis)])
    return f"{design_of(analysis.run).of_the_trials} Gaps are between groups by {groups}, with no filter."


def _dataset(analysis: Analysis) -> str:
    experiment = RunFacts.of(analysis.run.manifest).experiment
    assert experiment is not None
    return experiment.dataset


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


def _both_gaps(analysis: Analysis) -> tuple[Measure, list[dict[str, Any]]]:
    """Returns the measure of fairness, and each stored model's figure for it beside that of its trials."""
    summary = _summary(analysis)
    summaries = analysis.comparison.summaries
    _, measure = _quality_and_fairness(analysis)
    if measure.name not in [stored.name for stored in analysis.comparison.measures]:
        measure = summary.fairness
    wanted = (_dataset(analysis), "test", max(summary.distinct("fraction")))
    records = []
    for row in summary.rows:
        if (row["dataset"], row["split"], row["fraction"]) == wanted and row["model"] in summaries:
            records.append(
                {
                    "model": row["model"],
                    "measure": measure.name,
                    "stored": summaries[row["model"]][measure.name],
                    "trials": row[measure.name],
                    "trials_sd": row[f"{measure.name}_sd"],
                }
            )
    return measure, records


def _draw_both_gaps(analysis: Analysis) -> Drawn:
    measure, records = _both_gaps(analysis)
    rows = []
    for record in records:
        in_trials = {measure.name: record["trials"], f"{measure.name}_sd": record["trials_sd"]}
        entry = model_entry(record["model"], models(analysis))
        rows.append([entry, measure.show(record["stored"]), measure.show_with_spread(in_trials)])
    table = plain_table(["Model", f"{measure.title}, above", f"{measure.title}, in the trials"], rows)
    sentences = [
        html.P([html.B("Above. "), scope_of(analysis)]),
        html.P([html.B("In the trials, below. "), _about_own_data(analysis)]),
    ]
    if design_of(analysis.run).folds > 1:
        sentences.append(html.P("A fold has fewer people, so chance alone tends to widen its gap."))
    followed = following_models(table, [record["model"] for record in records])
    return Drawn(html.Div([html.Div(sentences, className="stack"), followed], className="two-columns"))


def _draw_selection(analysis: Analysis) -> Drawn:
    summary = _summary(analysis)
    figure = trial_charts.selection(summary, *_quality_and_fairness(analysis))
    largest = FRACTION.show(max(summary.distinct("fraction")))
    return Drawn(figure, f"{_about(analysis)} Trained on {largest} of the training rows. {FIXED}")


def _draw_validation(analysis: Analysis) -> Drawn:
    summary = _summary(analysis)
    if len(summary.distinct("fraction")) == 1:
        words = "This plan has one training fraction. Several would show how each model learns."
        return Drawn(None, html.P([words, " ", form_link(analysis.run, "Run it with more")]))
    quality, fairness = _quality_and_fairness(analysis)
    figure = trial_charts.validation(summary, quality, fairness, _validated_model(analysis))
    return Drawn(figure, _about(analysis))


def _draw_any_two(analysis: Analysis) -> Drawn:
    return Drawn(trial_charts.any_two(_summary(analysis), *_free_axes(analysis)), _about(analysis))


def _draw_table(analysis: Analysis) -> Drawn:
    summary = _summary(analysis)
    if model := _validated_model(analysis):
        summary = summary.of_model(model, "Model")
    measures = [measure for measure in _quality_and_fairness(analysis) if measure in summary.measures]
    table = format_splits_side_by_side(summary, measures)
    tests = [row for row in summary.rows if row["split"] == "test"]
    drawn: dict[str, list[Any]] = {"model": [model_entry(row["model"], models(analysis)) for row in tests]}
    if len(summary.groups) > 1:
        drawn["dataset"] = [_data_set_link(analysis, row) for row in tests]
    followed = following_models(result_table(table, drawn), [row["model"] for row in tests])
    return Drawn(followed, [html.P(_about(analysis)), *warning_notes(summary.warnings)])


def _data_set_link(analysis: Analysis, row: dict[str, Any]) -> Any:
    """Returns a link that explores a row's model in the audit of its own data set."""
    if row["failed"]:  # it may have no predictions
        return row["dataset"]
    if row["dataset"] == _dataset(analysis):
        view = analysis.view.changed({"model": row["model"], "tab": None})
    else:  # another audit has other attributes, so none of this view carries over
        view = View((("audit", row["audit"]), ("model", row["model"])))
    return html.A(row["dataset"], href=view.link, title=f"Explore {row['model']} on {row['dataset']}")


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return _summary(analysis).rows


BOTH_GAPS = Panel(
    "trial-gaps",
    "Why the trials show other figures",
    [
        "An experiment keeps one prediction for each tested person, which every other view measures on the"
        " groups that you tick. It also measured each trial on its own, as it ran.",
        FIXED,
    ],
    draw=_draw_both_gaps,
    numbers=lambda analysis: _both_gaps(analysis)[1],
    form="content",
)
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
PANELS = (BOTH_GAPS, SELECTION, VALIDATION, ANY_TWO, TABLE)


def cards(run: Run) -> list[Any]:
    def choice(name: str, label: str) -> Any:
        return controls.select(name, label, [], className="inline")

    laid_out = []
    if run.manifest.models:
        laid_out.append(BOTH_GAPS.card())
    validation = VALIDATION.card(tools=[choice("validate", "Show")])
    if len(_summary_of(run).distinct("model")) < 2:  # the other charts would have one mark
        return [*laid_out, validation, TABLE.card()]
    any_two = ANY_TWO.card(tools=[choice("y", "Y axis"), choice("x", "X axis")])
    return [*laid_out, SELECTION.card(), validation, any_two, TABLE.card()]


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
