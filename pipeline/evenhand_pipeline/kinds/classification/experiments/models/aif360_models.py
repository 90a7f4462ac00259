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
    Predictor,
    Sample,
    Training,
)

AFTER_TRAINING = Needs(groups="two", scores=True, extra="aif360")
METRICS = {"dp": "Statistical parity difference", "eo": "Average odds difference"}
FAIRNESS_DEFINITIONS = {"fpr": "FP", "fnr": "FN"}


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

        limits = {"metric_name": METRICS[self.constraint], "metric_lb": -self.eps, "metric_ub": self.eps}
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

        def protected(people: Sample) -> dict[str, Any]:
            indicators = membership(people.groups, names).T
            return {f"group{number}": indicator for number, indicator in enumerate(indicators)}

        game = GerryFairClassifier(
            C=self.c, max_iters=self.rounds, gamma=self.eps, fairness_def=FAIRNESS_DEFINITIONS[self.rate]
        )
        # It makes its auditor inside fit, from the class of that name in its module.
        original = gerryfair_classifier.Auditor
        gerryfair_classifier.Auditor = type("Auditor", (original,), {"update_costs": _update_costs})
        try:
            return adapter.fit_during(game, training, protected)
        finally:
            gerryfair_classifier.Auditor = original


def _update_costs(
    auditor: Any, costs_of_0: Any, costs_of_1: Any, group: Any, c: float, round_number: int, eps: float
) -> tuple[Any, Any]:
    """Returns each row's costs of a 0 and of a 1, once the auditor has found the worst-treated `group`.

    It stands in for a method of AIF360 0.6, which charges every row as if it were the first, and so evens
    nothing. The costs are averages over the rounds, as in fictitious play.
    """
    size = len(auditor.y)
    at_risk = np.asarray(auditor.y) == 0  # for false negatives, the auditor has flipped the labels
    is_member = np.ravel(group.func.predict(auditor.X_prime_0))
    penalty = np.zeros(len(is_member))
    if abs(group.weighted_disparity) >= eps:
        penalty = group.disparity_direction * c * (is_member.mean() - is_member)

    def averaged_in(costs: Any) -> tuple[float, ...]:
        costs = np.array(costs)
        mean_penalty = costs[at_risk] - 1 / size
        costs[at_risk] += (penalty / size - mean_penalty) / round_number
        return tuple(costs)

    if auditor.fairness_def == "FP":
        return costs_of_0, averaged_in(costs_of_1)
    return averaged_in(costs_of_0), costs_of_1
