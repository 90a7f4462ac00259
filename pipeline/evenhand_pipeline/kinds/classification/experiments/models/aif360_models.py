"""AIF360's methods."""

from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.classification.experiments.models import aif360_adapter as adapter
from evenhand_pipeline.kinds.classification.experiments.models.aif360_adapter import Aif360Model, quietly
from evenhand_pipeline.kinds.classification.experiments.models.fitting import membership
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    BuiltIn,
    Constrained,
    Mitigation,
    Needs,
    People,
    Predictor,
    Training,
)

AFTER_TRAINING = Needs("two", scores=True, extra="aif360")


class Pleiss(Mitigation):
    """After training: evens a cost of errors, and keeps the scores calibrated (Pleiss and others, 2017)."""

    needs: ClassVar[Needs] = AFTER_TRAINING

    cost: Literal["weighted", "fpr", "fnr"] = Field("weighted", description="weighted, fpr or fnr")

    def fit(self, training: Training) -> Predictor:
        with quietly():
            from aif360.algorithms.postprocessing import CalibratedEqOddsPostprocessing

        return Aif360Model(CalibratedEqOddsPostprocessing, {"cost_constraint": self.cost}).fit(training)


class RejectOption(Constrained):
    """After training: decides the doubtful cases for the group that is behind (Kamiran and others, 2012)."""

    needs: ClassVar[Needs] = AFTER_TRAINING

    eps: float = Field(0.05, gt=0, description="The largest gap allowed; for eo, the mean of its two gaps")

    def fit(self, training: Training) -> Predictor:
        with quietly():
            from aif360.algorithms.postprocessing import RejectOptionClassification

        gap = "Statistical parity difference" if self.constraint == "dp" else "Average odds difference"
        limits = {"metric_name": gap, "metric_lb": -self.eps, "metric_ub": self.eps}
        # Its own grid has 5,000 points, and takes minutes.
        grid = {
            "low_class_thresh": 0.05,
            "high_class_thresh": 0.95,
            "num_class_thresh": 19,
            "num_ROC_margin": 40,
        }
        return Aif360Model(RejectOptionClassification, limits | grid).fit(training)


class Kearns(BuiltIn):
    """In training: evens an error rate over every union of groups (Kearns and others, 2018)."""

    needs: ClassVar[Needs] = Needs(extra="aif360")

    rate: Literal["fpr", "fnr"] = Field("fpr", description="fpr or fnr")
    eps: float = Field(
        0.001, gt=0, description="The largest gap from everyone's rate, times the union's share"
    )
    c: float = Field(1.0, gt=0, description="The weight of a violation")
    rounds: int = Field(30, ge=2, description="The most rounds")

    def fit(self, training: Training) -> Predictor:
        with quietly():
            from aif360.algorithms.inprocessing import GerryFairClassifier, gerryfair_classifier

        names = np.unique(training.people.groups)

        def protected(people: People) -> dict[str, Any]:
            return {f"group{n}": column for n, column in enumerate(membership(people.groups, names).T)}

        game = GerryFairClassifier(
            C=self.c, max_iters=self.rounds, gamma=self.eps, fairness_def=self.rate[:2].upper()
        )
        original = gerryfair_classifier.Auditor
        gerryfair_classifier.Auditor = type("Auditor", (original,), {"update_costs": _update_costs})
        try:
            return adapter.fit_during(game, training, protected)
        finally:
            gerryfair_classifier.Auditor = original


def _update_costs(auditor: Any, of_0: Any, of_1: Any, group: Any, c: float, turn: int, eps: float) -> Any:
    """AIF360 0.6 charges everyone as if they were its first row, which evens nothing. This charges each."""
    size, at_risk = len(auditor.y), np.asarray(auditor.y) == 0
    members = np.ravel(group.func.predict(auditor.X_prime_0))
    pull = group.disparity_direction * c * (members.mean() - members) * (abs(group.weighted_disparity) >= eps)
    costs = np.array(of_1 if auditor.fairness_def == "FP" else of_0)
    costs[at_risk] += (pull / size - (costs[at_risk] - 1 / size)) / turn
    return (of_0, tuple(costs)) if auditor.fairness_def == "FP" else (tuple(costs), of_1)
