"""Feldman and others, 2015: a value at quantile q of its group becomes the groups' median at q."""

import warnings
from collections.abc import Callable, Iterable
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
    Predictor,
    Sample,
    Training,
)
from evenhand_warehouse.statistics.tally import Floats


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


def learn_repair(training: Sample, amount: float) -> Callable[[Sample], Any]:
    """Returns what gives people's features with each number moved `amount` of the way, from 0 to 1."""
    distributions = {
        name: _sorted_by_group(training.features[name], training.groups)
        for name in numeric_columns(training.features)
    }

    def repair(people: Sample) -> Any:
        repaired = people.features.copy()
        for name, by_group in distributions.items():
            values = people.features[name].to_numpy(float, copy=True)
            for group, distribution in by_group.items():
                members = (people.groups == group) & ~np.isnan(values)
                targets = _median_at_same_quantile(values[members], distribution, by_group.values())
                values[members] = (1 - amount) * values[members] + amount * targets
            repaired[name] = values
        return repaired

    return repair


def _sorted_by_group(column: Any, groups: Any) -> dict[str, Floats]:
    """Returns each group's known values in order, for the groups that have any."""
    distributions = {}
    for group, values in column.groupby(groups):
        if values.notna().any():
            distributions[group] = np.sort(values.dropna().to_numpy(float))
    return distributions


def _median_at_same_quantile(values: Floats, their_group: Floats, all_groups: Iterable[Floats]) -> Floats:
    # Tied values take their middle rank, so that equals stay equal. Doubled, it is a whole number.
    doubled_ranks = np.searchsorted(their_group, values, "left") + np.searchsorted(
        their_group, values, "right"
    )
    counterparts = []
    for group in all_groups:
        positions = doubled_ranks * len(group) // (2 * len(their_group))
        counterparts.append(group[np.minimum(positions, len(group) - 1)])
    return np.asarray(np.median(counterparts, axis=0))
