"""Runs Fairlearn's estimators, whether a built-in model or an import path names them."""

import inspect
import warnings
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_pipeline.kinds.classification.experiments.models.fitting import (
    encoding_for,
    fit_scorer,
    learn_encoding,
    membership,
    numeric_columns,
    predicted_by,
)
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    Needs,
    People,
    Predicted,
    Predictor,
    Training,
)
from evenhand_pipeline.own_code import parameters_of
from evenhand_warehouse.errors import EvenhandError, choose, listing
from evenhand_warehouse.messages import option

SUPPLIED = ("estimator", "sensitive_feature_ids", "prefit", "predict_method")
BOUNDS = ("difference_bound", "ratio_bound", "ratio_bound_slack")  # of a reduction's constraint


def fit_estimator(estimator: Any, training: Training) -> Predictor:
    encode = encoding_for(training.base, training.people.features)
    estimator.fit(
        encode(training.people.features), training.labels, sensitive_features=training.people.groups
    )
    if "random_state" not in inspect.signature(estimator.predict).parameters:
        return lambda people: Predicted(estimator.predict(encode(people.features)))
    # A mixture is sampled: cut at 0.5, it would break its constraint.
    return lambda people: Predicted(estimator.predict(encode(people.features), random_state=training.seed))


def fit_thresholds(optimiser: Any, training: Training) -> Predictor:
    from evenhand_pipeline.kinds.classification.experiments.models.wrappers import ReadyScores

    groups = training.people.groups
    if alike := [name for name in np.unique(groups) if np.ptp(training.labels[groups == name]) == 0]:
        raise EvenhandError(
            f"The training rows of {listing(alike)} all have one label, so no threshold can be set. Join"
            f" groups with {option('merge')} or {option('binary')}, or raise {option('min_size')}."
        )
    scores, score = fit_scorer(training)
    optimiser.set_params(estimator=ReadyScores(), prefit=True, predict_method="predict")
    optimiser.fit(scores[:, None], training.labels, sensitive_features=groups)

    def predict(people: People) -> Predicted:
        drawn = optimiser.predict(
            score(people.features)[:, None], sensitive_features=people.groups, random_state=training.seed
        )
        return Predicted(drawn, needs_sensitive=True)

    return predict


def learn_removal(remover: Any, training: People) -> Any:
    encode, names = learn_encoding(training.features), np.unique(training.groups)[1:]

    def inputs(people: People) -> Any:
        return np.hstack([membership(people.groups, names), encode(people.features)])

    remover.set_params(sensitive_feature_ids=list(range(len(names)))).fit(inputs(training))
    return lambda people: remover.transform(inputs(people))


def learn_removal_in_place(remover: Any, training: People) -> Any:
    """For a base that takes the frame: each numeric column is cleaned where it stands, and blanks stay."""
    names, numbers = np.unique(training.groups)[1:], numeric_columns(training.features)
    if others := [name for name in training.features.columns if name not in numbers]:
        warnings.warn(
            "Its base encodes the columns itself, so only the numbers lost their correlation with the"
            f" groups, and not: {listing(others)}.",
            stacklevel=1,
        )

    def inputs(people: People, column: str) -> Any:
        return np.c_[membership(people.groups, names), people.features[column].to_numpy(float)]

    remover.set_params(sensitive_feature_ids=list(range(len(names))))
    removers = {}
    for column in numbers:
        if (known := training.features[column].notna().to_numpy()).any():
            removers[column] = deepcopy(remover).fit(inputs(training, column)[known])

    def remove(people: People) -> Any:
        cleaned = people.features.copy()
        for column, fitted in removers.items():
            values = fitted.transform(np.nan_to_num(inputs(people, column)))[:, 0]
            cleaned[column] = np.where(cleaned[column].isna(), np.nan, values)
        return cleaned

    return remove


def fit_remover(remover: Any, training: Training) -> Predictor:
    learn = learn_removal if training.base.encoded else learn_removal_in_place
    remove = learn(remover, training.people)
    fitted = training.estimator().fit(remove(training.people), training.labels)
    return lambda people: predicted_by(fitted, remove(people), needs_sensitive=True)


def moment_named(parameters: dict[str, Any], place: str) -> Any:
    """A reduction's `constraints` is the name of one of Fairlearn's."""
    from fairlearn import reductions

    known = [
        name for name in dir(reductions) if name.endswith(("Parity", "Odds")) and name != "UtilityParity"
    ]
    return getattr(
        reductions,
        choose(
            str(parameters.get("constraints", "DemographicParity")), known, what="constraint", place=place
        ),
    )


@dataclass(frozen=True)
class FairlearnModel:
    kind: type
    parameters: dict[str, Any]

    @property
    def family(self) -> str:
        return self.kind.__module__.split(".")[1]

    @property
    def needs(self) -> Needs:
        return Needs(
            weights=self.family == "reductions",
            scores=self.family == "postprocessing",
            numbers=self.family == "preprocessing"
            and "sensitive_feature_ids" not in parameters_of(self.kind),
            extra="adversarial" if self.family == "adversarial" else None,
        )

    def fit(self, training: Training) -> Predictor:
        taken, given = inspect.signature(self.kind).parameters, dict(self.parameters)
        if "random_state" in taken:
            given.setdefault("random_state", training.seed)
        if self.family == "reductions":
            moment = moment_named(given, self.kind.__name__)
            bounds = {name: given.pop(name) for name in BOUNDS if name in given}
            given |= {"estimator": training.estimator(), "constraints": moment(**bounds)}
            given.pop("sample_weight_name", None)  # the base takes them to its last step itself
        if self.family == "adversarial":  # its layers must be lists
            given |= {n: np.ravel(given.get(n, [])).tolist() for n in ("predictor_model", "adversary_model")}
        if self.family == "postprocessing":
            return fit_thresholds(self.kind(**given), training)
        return (fit_remover if "sensitive_feature_ids" in taken else fit_estimator)(
            self.kind(**given), training
        )
