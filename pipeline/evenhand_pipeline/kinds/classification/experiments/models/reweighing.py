"""Kamiran and Calders, 2012: a row of group g and label y weighs P(g)·P(y) / P(g, y)."""

from typing import Any, ClassVar

import numpy as np

from evenhand_pipeline.kinds.classification.experiments.models.fitting import encoding_for, predicted_by
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    Mitigation,
    Needs,
    Predictor,
    Training,
)


def independence_weights(groups: Any, labels: Any) -> Any:
    """Returns each row's weight."""
    _, group_codes = np.unique(groups, return_inverse=True)
    label_codes = np.asarray(labels, int)
    cell_codes = 2 * group_codes + label_codes
    return _share_alike(group_codes) * _share_alike(label_codes) / _share_alike(cell_codes)


def _share_alike(codes: Any) -> Any:
    """Returns, for each row, the share of all rows that have its code."""
    return np.bincount(codes)[codes] / len(codes)


class Reweighing(Mitigation):
    """Before training: weighs the rows so that the label is independent of the group."""

    needs: ClassVar[Needs] = Needs(weights=True)

    def fit(self, training: Training) -> Predictor:
        features = training.people.features
        weights = independence_weights(training.people.groups, training.labels)
        encode = encoding_for(training.base, features)
        fitted = training.estimator().fit(encode(features), training.labels, sample_weight=weights)
        return lambda people: predicted_by(fitted, encode(people.features))
