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
    """F1 is 2J / (1 + J), where J, the share of hits among hits and errors, is a rate with its own limits."""
    return Estimate(*(2 * jaccard / (1 + jaccard) for jaccard in wilson(hits)))


def _balanced_accuracy(positives: Tally, negatives: Tally) -> Estimate:
    """The mean of two rates, with limits by the method of variance estimates recovery (MOVER)."""
    tpr = clopper_pearson(positives)
    tnr = clopper_pearson(negatives)
    total = tpr.value + tnr.value
    below = np.hypot(tpr.value - tpr.low, tnr.value - tnr.low)
    above = np.hypot(tpr.high - tpr.value, tnr.high - tnr.value)
    return Estimate(total / 2, (total - below) / 2, (total + above) / 2)


SELECTED = Measure(
    "selected", "Selected", "Members whose decision is a yes.", form=Form.COUNT, value="prediction"
)
SELECTION_RATE = Measure(
    "selection_rate",
    "Selection rate",
    "The share whose decision is a yes.",
    form=Form.RATE,
    value="prediction",
    harm="low",
)
IMPACT_RATIO = Measure(
    "impact_ratio",
    "Impact ratio",
    "The group's rate of the favourable decision over the reference group's, or else the highest. 1 is"
    " parity.",
    form=Form.RATIO,
    value="prediction",
    harm="low",
    undefined="no group that can be the reference has anyone with the favourable decision",
)
BASE_RATE = Measure(
    "base_rate",
    "Base rate",
    "The share whose true outcome is positive.",
    form=Form.RATE,
    value="label",
    undefined=NO_LABELS,
)
TPR = Measure(
    "tpr",
    "True positive rate",
    "Of those whose true outcome is positive, the share whose decision is a yes.",
    form=Form.RATE,
    value="CASE WHEN label THEN prediction END",
    harm="low",
    undefined=NO_POSITIVES,
)
FPR = Measure(
    "fpr",
    "False positive rate",
    "Of those whose true outcome is negative, the share whose decision is a yes.",
    form=Form.RATE,
    value="CASE WHEN NOT label THEN prediction END",
    harm="low",
    undefined=NO_NEGATIVES,
)
FNR = Measure(
    "fnr",
    "False negative rate",
    "Of those whose true outcome is positive, the share whose decision is a no.",
    form=Form.RATE,
    value="CASE WHEN label THEN NOT prediction END",
    harm="high",
    undefined=NO_POSITIVES,
)
TNR = Measure(
    "tnr",
    "True negative rate",
    "Of those whose true outcome is negative, the share whose decision is a no.",
    form=Form.RATE,
    value="CASE WHEN NOT label THEN NOT prediction END",
    harm="high",
    undefined=NO_NEGATIVES,
)
PRECISION = Measure(
    "precision",
    "Precision",
    "Of those whose decision is a yes, the share whose true outcome is positive.",
    form=Form.RATE,
    value="CASE WHEN prediction THEN label END",
    harm="low",
    undefined="no member with a known outcome has a yes",
)
ACCURACY = Measure(
    "accuracy",
    "Accuracy",
    "The share whose decision matches the true outcome.",
    form=Form.RATE,
    value="label = prediction",
    harm="low",
    undefined=NO_LABELS,
)
BALANCED_ACCURACY = Measure(
    "balanced_accuracy",
    "Balanced accuracy",
    "The mean of the true positive and true negative rates.",
    form=Form.DERIVED,
    harm="low",
    undefined="it needs both a positive and a negative true outcome",
    proportion=True,
    parts=(TPR, TNR),
    formula=_balanced_accuracy,
)
F1 = Measure(
    "f1",
    "F1",
    "The harmonic mean of precision and the true positive rate.",
    form=Form.DERIVED,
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
    form=Form.WHOLE,
    harm="low",
    undefined="it needs scores, and both a positive and a negative true outcome",
    proportion=True,
)
CALIBRATION = Measure(
    "calibration",
    "Calibration",
    "The mean score minus the base rate. Above 0, the scores overstate how often the outcome is positive.",
    form=Form.MEAN,
    value="score - label::INT",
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
FOLLOW_THE_PREDICTION = (SELECTION_RATE, TPR, FPR, FNR, TNR)  # a harmful yes reverses their harm
OVERALL = (SELECTION_RATE, ACCURACY, BALANCED_ACCURACY, PRECISION, RECALL, F1, AUC)


def _gap(name: str, title: str, meaning: str) -> Measure:
    return Measure(name, title, meaning, form=Form.SUMMARY, harm="high", points=True)


PARITY_GAP = _gap(
    "demographic_parity_difference", "Parity gap", "The highest selection rate minus the lowest."
)
PARITY = (
    PARITY_GAP,
    Measure(
        "demographic_parity_ratio",
        "Parity ratio",
        "The lowest selection rate over the highest.",
        form=Form.RATIO,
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
