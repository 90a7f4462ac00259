"""The reduction of Agarwal and others (2018), solved by column generation.

A small linear programme mixes the models so far, and its dual values weight the rows for the next fit. A
model's column in the programme is its error, and then each of its gaps.
"""

from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse

from evenhand_pipeline.kinds.classification.experiments.models.fitting import draw, encoding_for
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    Predicted,
    Predictor,
    Sample,
    Training,
)
from evenhand_warehouse.statistics.tally import Floats

MIN_GAIN = 1e-4  # in error, which a new model must offer
MAX_DENSITY = 1 / 3  # of a matrix that is quicker to fit as a sparse one
RECENT_ROUNDS = 8
JITTER = 0.3  # the standard deviation of a nearby price's logarithm


class _Mixture(NamedTuple):
    """The solution of the linear programme.

    Attributes:
        shares: Of each model.
        prices: The dual value of each gap, in error.
        cost: What a new model's error and priced gaps must come to less than, for it to be of use.
    """

    shares: Floats
    prices: Floats
    cost: float


class _Constant(NamedTuple):
    """A model that gives everyone the same answer."""

    answer: int

    def predict(self, inputs: Any) -> Floats:
        return np.full(len(inputs), float(self.answer))


class _Oracle:
    """Fits the base so as to make the total cost of its yeses least."""

    def __init__(self, training: Training, inputs: Any) -> None:
        from sklearn.linear_model import LogisticRegression

        self._training = training
        self._inputs = inputs
        self._warm = None  # a logistic regression, which starts each fit from the last
        estimator = training.estimator()
        if type(estimator) is LogisticRegression:
            self._warm = estimator.set_params(warm_start=True)
            if np.count_nonzero(inputs) < inputs.size * MAX_DENSITY:
                self._inputs = sparse.csr_array(inputs)

    def fit(self, costs: Floats) -> tuple[Any, Floats]:
        """Returns a model and its decisions on the training rows, given what a yes costs on each."""
        labels = (costs < 0).astype(int)
        weights = abs(costs) / abs(costs).mean()
        if self._warm is None:
            model = self._training.estimator()
            model.fit(self._inputs, labels, sample_weight=weights)
        else:
            model = deepcopy(self._warm.fit(self._inputs, labels, sample_weight=weights))
        return model, np.asarray(model.predict(self._inputs), float)


def fit_mixture(training: Training, *, by_label: bool, eps: float, rounds: int) -> Predictor:
    """Returns the most accurate random mixture of the base's models that was found within the constraint.

    Args:
        training: The rows to learn from.
        by_label: Whether rates are evened among those of each label, and not among everyone.
        eps: How far a group's rate may be from everyone's.
        rounds: The most models to fit.
    """
    labels = training.labels
    encode = encoding_for(training.base, training.people.features)
    oracle = _Oracle(training, encode(training.people.features))
    gaps = _gap_matrix(training.people.groups, labels if by_label else np.zeros_like(labels))
    error_of_a_yes = (1 - 2 * labels) / len(labels)  # against a no

    # To accept nobody, or everybody, meets any such constraint.
    models: list[Any] = [_Constant(0), _Constant(1)]
    columns = [np.zeros(1 + len(gaps)), np.r_[error_of_a_yes.sum(), gaps.sum(axis=1)]]
    mixture = _Mixture(shares=np.array([1.0, 0.0]), prices=np.zeros(len(gaps)), cost=np.inf)
    prices = mixture.prices
    past_prices = []
    rounds_without_gain = 0
    random = np.random.default_rng(0)
    for _ in range(rounds):
        costs = error_of_a_yes + prices @ gaps
        if np.ptp(np.sign(costs)):  # otherwise the best model is a constant one
            model, decisions = oracle.fit(costs)
            models.append(model)
            columns.append(np.r_[error_of_a_yes @ decisions, gaps @ decisions])
        newest_cost = columns[-1] @ np.r_[1, mixture.prices]
        if newest_cost < mixture.cost - MIN_GAIN:
            rounds_without_gain = 0
        else:
            rounds_without_gain += 1
        mixture = _best_mixture(np.array(columns).T, eps)
        past_prices.append(mixture.prices)
        if rounds_without_gain >= len(gaps):
            break

        # A fit only approximates the cheapest model, so one miss is no proof: a nearby price may still gain.
        smoothed = (mixture.prices + np.mean(past_prices[-RECENT_ROUNDS:], axis=0)) / 2
        nearby = smoothed * random.lognormal(0, JITTER, len(smoothed))
        prices = nearby if rounds_without_gain else mixture.prices

    def predict(people: Sample) -> Predicted:
        inputs = encode(people.features)
        chances = np.zeros(len(people.groups))
        for share, model in zip(mixture.shares, models, strict=True):
            if share > 0:
                chances += share * np.asarray(model.predict(inputs), float)
        return Predicted(draw(chances, training.seed))

    return predict


def _gap_matrix(groups: Any, strata: Floats) -> Floats:
    """Returns the matrix that turns decisions into each group's rate less everyone's, in each stratum."""
    rows = []
    for stratum in np.unique(strata):
        everyone = strata == stratum
        for group in np.unique(groups):
            members = everyone & (groups == group)
            if members.any():
                rows.append(members / members.sum() - everyone / everyone.sum())
    return np.array(rows)


def _best_mixture(columns: Floats, eps: float) -> _Mixture:
    """Returns the shares with the least error that keep every gap within `eps`."""
    errors = columns[0]
    gaps = columns[1:]
    solution = optimize.linprog(
        errors,
        A_ub=np.vstack([gaps, -gaps]),
        b_ub=np.full(2 * len(gaps), eps),
        A_eq=np.ones((1, len(errors))),
        b_eq=[1],
    )
    price_above, price_below = np.split(-solution.ineqlin.marginals, 2)
    return _Mixture(solution.x, price_above - price_below, float(solution.eqlin.marginals[0]))
