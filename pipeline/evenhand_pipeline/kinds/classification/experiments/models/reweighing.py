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
    def shares(keys: Any) -> Any:
        return np.bincount(keys)[keys] / len(keys)

    codes, labels = np.unique(groups, return_inverse=True)[1], np.asarray(labels, int)
    return shares(codes) * shares(labels) / shares(2 * codes + labels)


class Reweighing(Mitigation):
    """Before training: weighs the rows so that the label is independent of the group."""

    needs: ClassVar[Needs] = Needs(weights=True)

    def fit(self, training: Training) -> Predictor:
        features, weights = (
            training.people.features,
            independence_weights(training.people.groups, training.labels),
        )
        encode = encoding_for(training.base, features)
        fitted = training.estimator().fit(encode(features), training.labels, sample_weight=weights)
        return lambda people: predicted_by(fitted, encode(people.features))
