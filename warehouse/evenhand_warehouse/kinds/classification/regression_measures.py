"""Measures of a model that predicts a number. Their SQL reads `label` and `prediction`."""

from dataclasses import replace

import numpy as np

from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.intervals import Estimate, student
from evenhand_warehouse.statistics.tally import Tally

NO_LABELS = "no member's true outcome is known"


def _root_mean(squares: Tally) -> Estimate:
    """The root of the mean square, and of its limits."""
    return Estimate(*(np.sqrt(np.maximum(mean, 0)) for mean in student(squares)))


MEAN_PREDICTION = Measure(
    "mean_prediction",
    "Mean prediction",
    "The mean of the predictions.",
    form=Form.MEAN,
    value="prediction",
    harm="low",
)
MEAN_ERROR = Measure(
    "mean_error",
    "Mean error",
    "The mean of prediction minus truth. Above 0, the model predicts too much.",
    form=Form.MEAN,
    value="prediction - label",
    harm="low",
    undefined=NO_LABELS,
    signed=True,
)
MAE = Measure(
    "mae",
    "MAE",
    "The mean size of an error.",
    form=Form.MEAN,
    value="abs(prediction - label)",
    harm="high",
    undefined=NO_LABELS,
)
RMSE = Measure(
    "rmse",
    "RMSE",
    "The root of the mean squared error, in which large errors count most.",
    form=Form.DERIVED,
    harm="high",
    undefined=NO_LABELS,
    parts=(replace(MAE, value="(prediction - label) ** 2"),),
    formula=_root_mean,
)

LABELLED = (MEAN_ERROR, MAE, RMSE)
GROUP_MEASURES = (MEAN_PREDICTION, *LABELLED)
FOLLOW_THE_PREDICTION = (MEAN_PREDICTION, MEAN_ERROR)
OVERALL = GROUP_MEASURES
SUMMARY_MEASURES = (GAP, *OVERALL)
