"""Measures of a classifier. Their SQL reads `label`, `prediction` and `score`."""

from dataclasses import replace

import numpy as np

from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.intervals import Estimate, clopper_pearson, wilson
from evenhand_warehouse.statistics.tally import Tally

NO_POSITIVES = "no member's true outcome is positive"
NO_NEGATIVES = "no member's true outcome is negative"
NO_LABELS = "no member's true outcome is known"


def _f1(hits: Tally) -> Estimate:
    # F1 is 2J/(1 + J), where J, the share of hits among hits and errors, is a rate with limits of its own.
    return Estimate(*(2 * rate / (1 + rate) for rate in wilson(hits)))


def _balanced(positives: Tally, negatives: Tally) -> Estimate:
    a, b = clopper_pearson(positives), clopper_pearson(negatives)
    total = a.value + b.value
    below, above = np.hypot(a.value - a.low, b.value - b.low), np.hypot(a.high - a.value, b.high - b.value)
    return Estimate(total / 2, (total - below) / 2, (total + above) / 2)


SELECTED = Measure("selected", "Selected", "Members whose decision is a yes.", Form.COUNT, "prediction")
SELECTION_RATE = Measure(
    "selection_rate",
    "Selection rate",
    "The share whose decision is a yes.",
    Form.RATE,
    "prediction",
    "low",
)
IMPACT_RATIO = Measure(
    "impact_ratio",
    "Impact ratio",
    "The group's rate of the favourable decision over the reference group's, or else the highest. 1 is"
    " parity.",
    Form.RATIO,
    "prediction",
    "low",
    "no group that can be the reference has anyone with the favourable decision",
)
BASE_RATE = Measure(
    "base_rate", "Base rate", "The share whose true outcome is positive.", Form.RATE, "label", None, NO_LABELS
)
TPR = Measure(
    "tpr",
    "True positive rate",
    "Of those whose true outcome is positive, the share whose decision is a yes.",
    Form.RATE,
    "CASE WHEN label THEN prediction END",
    "low",
    NO_POSITIVES,
)
FPR = Measure(
    "fpr",
    "False positive rate",
    "Of those whose true outcome is negative, the share whose decision is a yes.",
    Form.RATE,
    "CASE WHEN NOT label THEN prediction END",
    "low",
    NO_NEGATIVES,
)
FNR = Measure(
    "fnr",
    "False negative rate",
    "Of those whose true outcome is positive, the share whose decision is a no.",
    Form.RATE,
    "CASE WHEN label THEN NOT prediction END",
    "high",
    NO_POSITIVES,
)
TNR = Measure(
    "tnr",
    "True negative rate",
    "Of those whose true outcome is negative, the share whose decision is a no.",
    Form.RATE,
    "CASE WHEN NOT label THEN NOT prediction END",
    "high",
    NO_NEGATIVES,
)
PRECISION = Measure(
    "precision",
    "Precision",
    "Of those whose decision is a yes, the share whose true outcome is positive.",
    Form.RATE,
    "CASE WHEN prediction THEN label END",
    "low",
    "no member with a known outcome has a yes",
)
ACCURACY = Measure(
    "accuracy",
    "Accuracy",
    "The share whose decision matches the true outcome.",
    Form.RATE,
    "label = prediction",
    "low",
    NO_LABELS,
)
BALANCED_ACCURACY = Measure(
    "balanced_accuracy",
    "Balanced accuracy",
    "The mean of the true positive and true negative rates.",
    Form.DERIVED,
    harm="low",
    undefined="it needs both a positive and a negative true outcome",
    proportion=True,
    parts=(TPR, TNR),
    formula=_balanced,
)
F1 = Measure(
    "f1",
    "F1",
    "The harmonic mean of precision and the true positive rate.",
    Form.DERIVED,
    harm="low",
    undefined="no member has a yes, or a positive true outcome",
    proportion=True,
    parts=(replace(ACCURACY, value="CASE WHEN label OR prediction THEN label = prediction END"),),
    formula=_f1,
)
AUC = Measure(
    "auc",
    "AUC",
    "The chance that a positive member scores above a negative one. 50% is a coin's.",
    Form.WHOLE,
    harm="low",
    undefined="it needs scores, and both a positive and a negative true outcome",
    proportion=True,
)
CALIBRATION = Measure(
    "calibration",
    "Calibration",
    "The mean score minus the base rate. Above 0, the scores overstate how often the outcome is positive.",
    Form.MEAN,
    "score - label::INT",
    undefined="it needs true outcomes, and scores that are probabilities",
    signed=True,
    points=True,
)

# The titles and meanings of two measures where a yes is a score above the median.
AT_THE_MEDIAN = {
    SELECTED.name: ("Above the median", "Members whose score is above the median."),
    SELECTION_RATE.name: ("Scoring rate", "The share whose score is above the median."),
}

RECALL = replace(TPR, name="recall", title="Recall")  # everyone's true positive rate, by its usual name

_OF_GROUPS = (BASE_RATE, TPR, FPR, FNR, TNR, PRECISION, ACCURACY, BALANCED_ACCURACY, F1, AUC, CALIBRATION)
LABELLED = (*_OF_GROUPS, RECALL)
GROUP_MEASURES = (SELECTED, SELECTION_RATE, IMPACT_RATIO, *_OF_GROUPS)
FOLLOW_THE_PREDICTION = (SELECTION_RATE, TPR, FPR, FNR, TNR)  # --adverse reverses their harm
OVERALL = (SELECTION_RATE, ACCURACY, BALANCED_ACCURACY, PRECISION, RECALL, F1, AUC)


def _gap(name: str, title: str, meaning: str) -> Measure:
    return Measure(name, title, meaning, Form.SUMMARY, harm="high", points=True)


PARITY = (
    _gap("demographic_parity_difference", "Parity gap", "The highest selection rate minus the lowest."),
    Measure(
        "demographic_parity_ratio",
        "Parity ratio",
        "The lowest selection rate over the highest.",
        Form.RATIO,
        harm="low",
    ),
)
ERROR_GAPS = (
    _gap(
        "equal_opportunity_difference", "Opportunity gap", "The highest true positive rate minus the lowest."
    ),
    _gap(
        "equalized_odds_difference", "Odds gap", "The larger of the gaps in true and in false positive rates."
    ),
)
DISTANCES = (
    _gap(
        "demographic_parity_distance",
        "Parity distance",
        "The furthest that a selection rate is from everyone's.",
    ),
    _gap("equal_opportunity_distance", "Opportunity distance", "The same for the true positive rate."),
    _gap(
        "equalized_odds_distance", "Odds distance", "The larger of those for true and false positive rates."
    ),
)
SUMMARY_MEASURES = (*PARITY, *ERROR_GAPS, *DISTANCES, *OVERALL)
