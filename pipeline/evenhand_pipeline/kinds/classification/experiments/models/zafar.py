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
    People,
    Predicted,
    Predictor,
    Training,
)
from evenhand_warehouse.errors import EvenhandError

SLACK = 1e-4


class Zafar(Constrained):
    """In training: logistic regression whose margin hardly varies with the group."""

    eps: float = Field(0.01, ge=0, description="The largest covariance allowed")

    def fit(self, training: Training) -> Predictor:
        from scipy.special import expit

        encode = learn_encoding(training.people.features)
        theta = self._solve(encode(training.people.features), training)

        def predict(people: People) -> Predicted:
            scores = expit(encode(people.features) @ theta[:-1] + theta[-1])
            return Predicted(scores > 0.5, scores)

        return predict

    def _solve(self, inputs: Any, training: Training) -> Any:
        from scipy import linalg, optimize
        from scipy.special import expit

        free = training.estimator().fit(inputs, training.labels)
        size, start = len(inputs), np.append(free.coef_, free.intercept_)
        x, sign = np.c_[inputs, np.ones(size)], 2.0 * training.labels - 1
        penalty = np.append(np.full(inputs.shape[1], 1 / free.C / size), 0)
        # Steps are taken where the loss is round, which needs tens of them instead of hundreds.
        chance = expit(x @ start)
        curvature = x.T @ (x * (chance * (1 - chance))[:, None]) / size + np.diag(penalty + 1e-9)
        basis = linalg.inv(linalg.cholesky(curvature))

        def loss(step: Any) -> tuple[float, Any]:
            theta = start + basis @ step
            right = sign * (x @ theta)
            slope = penalty * theta - x.T @ (sign * expit(-right)) / size
            return np.logaddexp(0, -right).mean() + penalty @ theta**2 / 2, basis.T @ slope

        z = membership(training.people.groups, np.unique(training.people.groups))
        z = z[:, :1] if z.shape[1] == 2 else z  # of two groups, one says it all
        among = [np.ones(size, bool)] if self.constraint == "dp" else [sign < 0, sign > 0]
        centred = np.hstack([(z - z[rows].mean(axis=0)) * rows[:, None] / rows.sum() for rows in among])

        def slopes(step: Any) -> Any:
            """Each covariance is its row here times θ."""
            wrong = sign * (sign * (x @ (start + basis @ step)) < 0)
            rows = (centred if self.constraint == "dp" else centred * wrong[:, None]).T @ x
            return np.vstack([rows, -rows])

        def room(step: Any) -> Any:
            return self.eps - slopes(step) @ (start + basis @ step)

        limits = {"type": "ineq", "fun": room, "jac": lambda step: -slopes(step) @ basis}
        options = {"maxiter": 500, "ftol": 1e-9}
        found = optimize.minimize(
            loss, 0 * start, jac=True, method="SLSQP", constraints=limits, options=options
        )
        if room(found.x).min() < -SLACK or not (found.success or self.constraint == "eo"):
            raise EvenhandError(f"Its solver did not meet the constraint ({found.message}). Raise eps.")
        return start + basis @ found.x
