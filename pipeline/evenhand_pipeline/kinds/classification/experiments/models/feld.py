"""Feldman and others, 2015: a value at quantile q of its group becomes the groups' median at q."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.classification.experiments.models.fitting import (
    encoding_for,
    numeric_columns,
    predicted_by,
)
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    Mitigation,
    People,
    Predictor,
    Training,
)


def learn_repair(training: People, amount: float) -> Callable[[People], Any]:
    known = {
        name: {
            group: np.sort(values.to_numpy(float))
            for group, values in training.features[name].groupby(training.groups)
            for values in [values.dropna()]
            if len(values)
        }
        for name in numeric_columns(training.features)
    }

    def repair(people: People) -> Any:
        repaired = people.features.copy()
        for name, by_group in known.items():
            values = people.features[name].to_numpy(float, copy=True)
            for group, own in by_group.items():
                members = (people.groups == group) & ~np.isnan(values)
                # Tied values take their middle rank, so that equals stay equal.
                ranks = sum(np.searchsorted(own, values[members], side) for side in ("left", "right"))
                places = (np.minimum(ranks * len(o) // (2 * len(own)), len(o) - 1) for o in by_group.values())
                target = np.median([o[at] for o, at in zip(by_group.values(), places, strict=True)], axis=0)
                values[members] = (1 - amount) * values[members] + amount * target
            repaired[name] = values
        return repaired

    return repair


class Feld(Mitigation):
    """Before training: gives each numeric feature one distribution in every group."""

    repair: float = Field(1.0, ge=0, le=1, description="How far values are moved, from 0 to 1")

    def fit(self, training: Training) -> Predictor:
        if not numeric_columns(training.people.features):
            warnings.warn("No feature is numeric, so there is nothing to repair.", stacklevel=1)
        repair = learn_repair(training.people, self.repair)
        repaired = repair(training.people)
        encode = encoding_for(training.base, repaired)
        fitted = training.estimator().fit(encode(repaired), training.labels)
        return lambda people: predicted_by(fitted, encode(repair(people)), needs_sensitive=True)
