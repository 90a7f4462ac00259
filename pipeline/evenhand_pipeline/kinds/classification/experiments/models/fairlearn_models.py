"""Fairlearn's methods."""

import warnings
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.classification.experiments.models import fairlearn_adapter as adapter
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    BuiltIn,
    Constrained,
    Constraint,
    Mitigation,
    Needs,
    Predictor,
    Training,
)

CONSTRAINT_NAMES = {"dp": "demographic_parity", "eo": "equalized_odds"}


class Correlation(Mitigation):
    """Before training: takes from each feature its linear correlation with the groups."""

    alpha: float = Field(1.0, ge=0, le=1, description="How much of it is taken, from 0 to 1")

    def fit(self, training: Training) -> Predictor:
        from fairlearn.preprocessing import CorrelationRemover

        return adapter.fit_remover(CorrelationRemover(alpha=self.alpha), training)


class Reduction(Constrained):
    """A remedy that fits its base again and again, on reweighted rows."""

    needs: ClassVar[Needs] = Needs(weights=True)

    eps: float = Field(0.01, gt=0, lt=1, description="How far a group's rate may be from everyone's")

    def moment(self) -> Any:
        """Returns the constraint as Fairlearn takes it."""
        from fairlearn.reductions import DemographicParity, EqualizedOdds

        if self.constraint == "dp":
            return DemographicParity(difference_bound=self.eps)
        return EqualizedOdds(difference_bound=self.eps)


class ExpGrad(Reduction):
    """In training: a random mixture of models that meets the constraint (Agarwal and others, 2018)."""

    rounds: int = Field(50, ge=1, description="The most rounds")
    solver: Literal["fairlearn", "columns"] = Field(
        "fairlearn", description="fairlearn, or columns, which is quicker"
    )

    def fit(self, training: Training) -> Predictor:
        if self.solver == "columns":
            from evenhand_pipeline.kinds.classification.experiments.models.column_generation import (
                fit_mixture,
            )

            return fit_mixture(training, by_label=self.constraint == "eo", eps=self.eps, rounds=self.rounds)
        from fairlearn.reductions import ExponentiatedGradient

        reduction = ExponentiatedGradient(
            training.estimator(), self.moment(), eps=self.eps, max_iter=self.rounds
        )
        return adapter.fit_estimator(reduction, training)


class GridSearch(Reduction):
    """In training: the most accurate of a grid of reweighted models that meets the constraint."""

    points: int = Field(41, ge=2, description="The size of the grid")

    def fit(self, training: Training) -> Predictor:
        from fairlearn import reductions

        search = reductions.GridSearch(training.estimator(), self.moment(), grid_size=self.points)
        predict = adapter.fit_estimator(search, training)
        # Fairlearn would choose by a blend of error and violation, whatever eps is.
        violations = search.gammas_.max().to_numpy()
        excess = np.maximum(violations, self.eps)  # all that are within eps tie, and their errors decide
        search.best_idx_ = int(np.lexsort((search.objectives_, excess))[0])
        if violations.min() > self.eps:
            warnings.warn(
                "No point of the grid is within eps, so the nearest was taken. Raise points.", stacklevel=1
            )
        return predict


class Hardt(Constrained):
    """After training: randomised thresholds for each group (Hardt, Price and Srebro, 2016)."""

    needs: ClassVar[Needs] = Needs(scores=True)

    def fit(self, training: Training) -> Predictor:
        from fairlearn.postprocessing import ThresholdOptimizer

        return adapter.fit_thresholds(
            ThresholdOptimizer(constraints=CONSTRAINT_NAMES[self.constraint]), training
        )


class Adversarial(BuiltIn):
    """In training: a network that an adversary cannot read the group from (Zhang and others, 2018)."""

    needs: ClassVar[Needs] = Needs(extra="adversarial")

    constraint: Constraint = "dp"
    alpha: float = Field(1.0, ge=0, description="The adversary's weight")
    hidden: int = Field(50, ge=1, description="The units in the hidden layer")
    epochs: int = Field(5, ge=1, description="Passes over the training rows")
    learning_rate: float = Field(0.001, gt=0, description="The size of a step")

    def fit(self, training: Training) -> Predictor:
        from fairlearn.adversarial import AdversarialFairnessClassifier

        network = AdversarialFairnessClassifier(
            backend="torch",
            predictor_model=[self.hidden, "leaky_relu"],
            adversary_model=[6, "leaky_relu"],
            constraints=CONSTRAINT_NAMES[self.constraint],
            alpha=self.alpha,
            epochs=self.epochs,
            learning_rate=self.learning_rate,
            batch_size=64,
            shuffle=True,
            random_state=training.seed,
        )
        return adapter.fit_estimator(network, training)
