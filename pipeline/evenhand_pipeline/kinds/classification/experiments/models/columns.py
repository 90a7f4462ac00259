"""Column generation: a small linear programme mixes the models so far, and its duals weight the next fit."""

from copy import deepcopy
from typing import Any

import numpy as np
from scipy import optimize, sparse

from evenhand_pipeline.kinds.classification.experiments.models.fitting import encoding_for
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    People,
    Predicted,
    Predictor,
    Training,
)
from evenhand_warehouse.statistics.tally import Floats

LEAST_GAIN = 1e-4  # in error, which a new model must offer


def fit_mixture(training: Training, *, by_label: bool, eps: float, rounds: int) -> Predictor:
    from sklearn.linear_model import LogisticRegression

    encode, labels = encoding_for(training.base, training.people.features), training.labels
    inputs, estimator = encode(training.people.features), training.estimator()
    if warm := type(estimator) is LogisticRegression:
        estimator.set_params(warm_start=True)
        inputs = sparse.csr_array(inputs) if np.count_nonzero(inputs) < inputs.size / 3 else inputs
    gaps = _gaps(training.people.groups, labels if by_label else 0 * labels)
    costs = (1 - 2 * labels) / len(labels)  # of a yes, in error
    # To accept nobody, or everybody, meets any such constraint.
    models: list[Any] = [0, 1]
    columns = [np.zeros(1 + len(gaps)), np.r_[costs.sum(), gaps.sum(axis=1)]]
    prices, mixture, idle, worth = np.zeros(len(gaps)), np.array([1.0, 0]), 0, np.inf
    tried, random, past = prices, np.random.default_rng(0), list[Floats]()
    for _ in range(rounds):
        priced = costs + tried @ gaps
        if np.ptp(np.sign(priced)):
            estimator = estimator if warm else training.estimator()
            estimator.fit(inputs, (priced < 0).astype(int), sample_weight=abs(priced) / abs(priced).mean())
            yes = np.asarray(estimator.predict(inputs), float)
            models.append(deepcopy(estimator) if warm else estimator)
            columns.append(np.r_[costs @ yes, gaps @ yes])
        idle = 0 if columns[-1] @ np.r_[1, prices] < worth - LEAST_GAIN else idle + 1
        mixture, prices, worth = _best_mixture(np.array(columns).T, eps)
        past.append(prices)
        if idle >= len(gaps):
            break
        # A fit only approximates the cheapest model, so one miss is no proof: a nearby price may still gain.
        nearby = (prices + np.mean(past[-8:], axis=0)) / 2 * random.lognormal(0, 0.3, len(prices))
        tried = nearby if idle else prices

    def predict(people: People) -> Predicted:
        rows = encode(people.features)
        chance = sum(
            share * (model if isinstance(model, int) else np.asarray(model.predict(rows), float))
            for share, model in zip(mixture, models, strict=True)
            if share > 0
        )
        return Predicted(np.random.default_rng(training.seed).random(len(people.groups)) < chance)

    return predict


def _gaps(groups: Any, events: Floats) -> Floats:
    """Times the predictions: each group's rate less everyone's, among those with one label or among all."""
    names, codes = np.unique(groups, return_inverse=True)
    rows = [
        inside / inside.sum() - among / among.sum()
        for among in (events == event for event in np.unique(events))
        for inside in (among & (codes == code) for code in range(len(names)))
        if inside.any()
    ]
    return np.array(rows)


def _best_mixture(columns: Floats, eps: float) -> tuple[Floats, Floats, float]:
    """The shares, the price of each gap, and what a model must cost less than to be of use."""
    errors, gaps = columns[0], columns[1:]
    solved = optimize.linprog(
        errors, np.vstack([gaps, -gaps]), np.full(2 * len(gaps), eps), np.ones((1, len(errors))), [1]
    )
    above, below = np.split(-solved.ineqlin.marginals, 2)
    return solved.x, above - below, float(solved.eqlin.marginals[0])
