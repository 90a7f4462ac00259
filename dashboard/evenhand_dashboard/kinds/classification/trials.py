"""What Compare adds for an experiment: its trials, over every data set of the plan."""

from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.classification.figures import trial_charts
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import warning_notes
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tables import plain_table
from evenhand_warehouse.groups.comparison import flags_in
from evenhand_warehouse.kinds.classification.experiments.measures import FIT_SECONDS, FRACTION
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
    return _summary(analysis).distinct("model")


def _usual_axes(analysis: Analysis) -> tuple[Measure, Measure]:
    summary, view = _summary(analysis), analysis.view
    return summary.dimension(view.text("quality"), summary.quality), summary.dimension(
        view.text("fairness"), summary.fairness
    )


def _free_axes(analysis: Analysis) -> tuple[Measure, Measure]:
    """It opens on a hyperparameter, if one was varied: the other charts show the rest."""
    summary, view = _summary(analysis), analysis.view
    last = list(summary.dimensions.values())[-1]
    return summary.dimension(view.text("x"), FIT_SECONDS if last == FRACTION else last), summary.dimension(
        view.text("y"), summary.fairness
    )


def _followed(analysis: Analysis) -> str | None:
    chosen = analysis.view.text("validate")
    return None if chosen == EVERY_MODEL else chosen


def _draw_selection(analysis: Analysis) -> Drawn:
    summary = _summary(analysis)
    largest = f" Trained on {FRACTION.show(max(summary.distinct('fraction')))} of the training rows."
    return Drawn(trial_charts.selection(summary, *_usual_axes(analysis)), f"{summary.about}{largest} {FIXED}")


def _draw_validation(analysis: Analysis) -> Drawn:
    summary = _summary(analysis)
    if len(summary.distinct("fraction")) == 1:
        return Drawn(
            None,
            f"This plan has one training fraction. Run it with {option('fractions', 0.1)},0.3,1 to see how each model"
            " learns.",
        )
    return Drawn(trial_charts.validation(summary, *_usual_axes(analysis), _followed(analysis)))


def _draw_table(analysis: Analysis) -> Drawn:
    summary = _summary(analysis)
    shown = summary.of_model(model, "Model") if (model := _followed(analysis)) else summary
    measures = [m for m in _usual_axes(analysis) if m in summary.measures]
    pairs = list(zip(shown.rows[::2], shown.rows[1::2], strict=True))
    rows = [
        [
            test["model"],
            *(test["dataset"], FRACTION.show(test["fraction"]), summary.counted(test)),
            *(measure.show_with_spread(row) for measure in measures for row in (train, test)),
            FIT_SECONDS.show(test["fit_seconds"]),
            ", ".join(flags_in(test)),
        ]
        for train, test in pairs
    ]
    titles = [f"{measure.title}, {split}" for measure in measures for split in ("train", "test")]
    header = ["Model", "Data set", "Fraction", "Trials", *titles, FIT_SECONDS.title, "Flags"]
    return Drawn(plain_table(header, rows), warning_notes(shown.warnings))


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
    _draw_selection,
    _numbers,
    role="trials",
)
VALIDATION = Panel(
    "trial-validation",
    "Validating: by training fraction",
    [MARKS, "Where a line has levelled off, more training rows would change little.", FIXED],
    _draw_validation,
    _numbers,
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
    lambda analysis: Drawn(trial_charts.any_two(_summary(analysis), *_free_axes(analysis))),
    _numbers,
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
    _draw_table,
    _numbers,
    "content",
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
    summary = _summary(analysis)
    data = [{"value": name, "label": measure.title} for name, measure in summary.dimensions.items()]
    return {
        "validate": {
            "value": _followed(analysis) or EVERY_MODEL,
            "data": [EVERY_MODEL, *summary.distinct("model")],
        },
        **{
            side: {"value": measure.name, "data": data}
            for side, measure in zip("xy", _free_axes(analysis), strict=True)
        },
    }
