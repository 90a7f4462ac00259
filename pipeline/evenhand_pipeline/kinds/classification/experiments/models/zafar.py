"""Zafar and others, 2017: logistic regression, with |cov(z, g)| ≤ eps for each group's indicator z.

For parity, g is the margin θᵀx (AISTATS). For equal odds it is min(0, y·θᵀx), how far wrong a row is, taken
among each label's rows (WWW). That problem is not convex, so its answer is a local optimum.
"""

from typing import Any

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.classification.experiments.models.fitting import learn_encoding, membership
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    Constrained,
    Predicted,
    Predictor,
    Sample,
    Training,
)
from evenhand_pipeline.kinds.classification.experiments.models.outputs import THRESHOLD
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Floats

MAX_VIOLATION = 1e-4
RIDGE = 1e-9  # keeps the Hessian positive definite where one-hot columns sum to the intercept's


class Zafar(Constrained):
    """In training: logistic regression whose margin hardly varies with the group."""

    eps: float = Field(0.01, ge=0, description="The largest covariance allowed")

    def fit(self, training: Training) -> Predictor:
        from scipy.special import expit

        encode = learn_encoding(training.people.features)
        problem = _Problem(
            encode(training.people.features), training, by_label=self.constraint == "eo", eps=self.eps
        )
        theta = problem.solve()
        coefficients = theta[:-1]
        intercept = theta[-1]

        def predict(people: Sample) -> Predicted:
            scores = expit(encode(people.features) @ coefficients + intercept)
            return Predicted(scores > THRESHOLD, scores)

        return predict


class _Problem:
    """The constrained fit, in the paper's terms: x has a column of ones, y is ±1, and θ is sought.

    The solver moves a `step` from the unconstrained θ, in a basis where the loss curves alike in every
    direction. That takes tens of iterations instead of hundreds.
    """

    def __init__(self, inputs: Any, training: Training, *, by_label: bool, eps: float) -> None:
        unconstrained = training.estimator().fit(inputs, training.labels)
        self.by_label = by_label
        self.eps = eps
        self.size = len(inputs)
        self.x = np.c_[inputs, np.ones(self.size)]
        self.y = 2.0 * training.labels - 1
        self.start = np.append(unconstrained.coef_, unconstrained.intercept_)
        # scikit-learn's L2 penalty, which spares the intercept.
        self.penalty = np.append(np.full(inputs.shape[1], 1 / unconstrained.C / self.size), 0)
        self.basis = self._whitening_basis()
        self.centred_z = self._centred_indicators(training.people.groups)

    def solve(self) -> Floats:
        from scipy import optimize

        solution = optimize.minimize(
            self._loss_and_gradient,
            np.zeros_like(self.start),
            jac=True,
            method="SLSQP",
            constraints={"type": "ineq", "fun": self._slack, "jac": self._slack_gradient},
            options={"maxiter": 500, "ftol": 1e-9},
        )
        is_feasible = self._slack(solution.x).min() >= -MAX_VIOLATION
        # The constraints of equal odds have kinks, at which the solver may stop without success.
        if not is_feasible or not (solution.success or self.by_label):
            raise EvenhandError(f"Its solver did not meet the constraint ({solution.message}). Raise eps.")
        return self._theta(solution.x)

    def _whitening_basis(self) -> Floats:
        from scipy import linalg
        from scipy.special import expit

        chances = expit(self.x @ self.start)
        variances = chances * (1 - chances)
        hessian = self.x.T @ (self.x * variances[:, None]) / self.size + np.diag(self.penalty + RIDGE)
        return np.asarray(linalg.inv(linalg.cholesky(hessian)))

    def _centred_indicators(self, groups: Any) -> Floats:
        """Returns a column for each constraint, whose product with g is the covariance."""
        z = membership(groups, np.unique(groups))
        if z.shape[1] == 2:  # of two groups, one says it all
            z = z[:, :1]
        strata = [np.ones(self.size, bool)]
        if self.by_label:
            strata = [self.y < 0, self.y > 0]
        return np.hstack([(z - z[rows].mean(axis=0)) * rows[:, None] / rows.sum() for rows in strata])

    def _theta(self, step: Floats) -> Floats:
        return np.asarray(self.start + self.basis @ step)

    def _loss_and_gradient(self, step: Floats) -> tuple[float, Floats]:
        from scipy.special import expit

        theta = self._theta(step)
        signed_margins = self.y * (self.x @ theta)
        loss = np.logaddexp(0, -signed_margins).mean() + self.penalty @ theta**2 / 2
        gradient = self.penalty * theta - self.x.T @ (self.y * expit(-signed_margins)) / self.size
        return loss, self.basis.T @ gradient

    def _covariance_rows(self, step: Floats) -> Floats:
        """Returns the rows whose products with θ are each covariance, and then its negative."""
        weights = self.centred_z
        if self.by_label:
            is_wrong = self.y * (self.x @ self._theta(step)) < 0
            weights = weights * (self.y * is_wrong)[:, None]
        rows = weights.T @ self.x
        return np.vstack([rows, -rows])

    def _slack(self, step: Floats) -> Floats:
        return self.eps - self._covariance_rows(step) @ self._theta(step)

    def _slack_gradient(self, step: Floats) -> Floats:
        return -self._covariance_rows(step) @ self.basis
