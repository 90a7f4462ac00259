"""Which measures an audit has, by its task."""

from dataclasses import dataclass

from evenhand_warehouse.kinds.classification import measures as classification
from evenhand_warehouse.kinds.classification import regression_measures as regression
from evenhand_warehouse.kinds.classification.facts import Task
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Measure


@dataclass(frozen=True)
class MeasureSet:
    """The measures of one task, as declared. An audit fits them to what it has.

    Attributes:
        of_groups: The columns of the group table.
        summary: The figures of a model as a whole: its gaps, and `overall`.
        overall: Those that are also taken over everyone.
        need_labels: Those that need true outcomes.
        follow_the_prediction: Those that say who is favoured, and not whether a model is good.
        findings_about: Those that findings are about, beside the one that is tested.
        quality: The usual measure of how good a model is.
        fairness: The usual measure of how fair it is.
    """

    of_groups: tuple[Measure, ...]
    summary: tuple[Measure, ...]
    overall: tuple[Measure, ...]
    need_labels: tuple[Measure, ...]
    follow_the_prediction: tuple[Measure, ...]
    findings_about: tuple[Measure, ...]
    quality: Measure
    fairness: Measure


MEASURE_SETS: dict[Task, MeasureSet] = {
    "classification": MeasureSet(
        of_groups=classification.GROUP_MEASURES,
        summary=classification.SUMMARY_MEASURES,
        overall=classification.OVERALL,
        need_labels=classification.LABELLED,
        follow_the_prediction=classification.FOLLOW_THE_PREDICTION,
        findings_about=(classification.SELECTION_RATE, classification.FPR, classification.FNR),
        quality=classification.ACCURACY,
        fairness=classification.PARITY_GAP,
    ),
    "regression": MeasureSet(
        of_groups=regression.GROUP_MEASURES,
        summary=regression.SUMMARY_MEASURES,
        overall=regression.OVERALL,
        need_labels=regression.LABELLED,
        follow_the_prediction=regression.FOLLOW_THE_PREDICTION,
        findings_about=(regression.MEAN_PREDICTION, regression.MEAN_ERROR, regression.MAE),
        quality=regression.RMSE,
        fairness=GAP,
    ),
}
