"""Runs Fairlearn's estimators, whether a built-in model or an import path names them."""

import inspect
import warnings
from collections.abc import Callable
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
    Predicted,
    Predictor,
    Sample,
    Training,
)
from evenhand_pipeline.own_code import parameters_of
from evenhand_warehouse.errors import EvenhandError, choose, listing

# The parameters that the plan settles, and so no user may give.
SUPPLIED = ("estimator", "sensitive_feature_ids", "prefit", "predict_method")
BOUNDS = ("difference_bound", "ratio_bound", "ratio_bound_slack")  # of a reduction's constraint

Removal = Callable[[Sample], Any]  # gives people's features with the correlation removed


def fit_estimator(estimator: Any, training: Training) -> Predictor:
    """Fits an estimator that takes the groups in training, and not in predicting."""
    encode = encoding_for(training.base, training.people.features)
    estimator.fit(
        encode(training.people.features), training.labels, sensitive_features=training.people.groups
    )
    if "random_state" not in inspect.signature(estimator.predict).parameters:
        return lambda people: Predicted(estimator.predict(encode(people.features)))
    # A mixture is sampled: cut at 0.5, it would break its constraint.
    return lambda people: Predicted(estimator.predict(encode(people.features), random_state=training.seed))


def fit_thresholds(optimiser: Any, training: Training) -> Predictor:
    """Fits the base, and then a `ThresholdOptimizer` on its scores."""
    from evenhand_pipeline.kinds.classification.experiments.models.wrappers import ReadyScores

    groups = training.people.groups
    with_one_label = [name for name in np.unique(groups) if np.ptp(training.labels[groups == name]) == 0]
    if with_one_label:
        raise EvenhandError(
            f"The training rows of {listing(with_one_label)} all have one label, so no threshold can be set."
            " Merge groups, or raise the minimum group size."
        )
    scores, score = fit_scorer(training)
    optimiser.set_params(estimator=ReadyScores(), prefit=True, predict_method="predict")
    optimiser.fit(scores[:, None], training.labels, sensitive_features=groups)

    def predict(people: Sample) -> Predicted:
        drawn = optimiser.predict(
            score(people.features)[:, None], sensitive_features=people.groups, random_state=training.seed
        )
        return Predicted(drawn, needs_sensitive=True)

    return predict


def fit_remover(remover: Any, training: Training) -> Predictor:
    """Fits the base on the features as a `CorrelationRemover` leaves them."""
    if training.base.encoded:
        remove = learn_removal(remover, training.people)
    else:
        remove = _learn_removal_in_place(remover, training.people)
    fitted = training.estimator().fit(remove(training.people), training.labels)
    return lambda people: predicted_by(fitted, remove(people), needs_sensitive=True)


def learn_removal(remover: Any, training: Sample) -> Removal:
    """Returns what encodes people's features, and cleans every column of the matrix."""
    encode = learn_encoding(training.features)
    group_names = np.unique(training.groups)[1:]  # the first is implied by the others

    def inputs(people: Sample) -> Any:
        return np.hstack([membership(people.groups, group_names), encode(people.features)])

    remover.set_params(sensitive_feature_ids=list(range(len(group_names))))
    remover.fit(inputs(training))
    return lambda people: remover.transform(inputs(people))


def _learn_removal_in_place(remover: Any, training: Sample) -> Removal:
    """Returns what cleans each numeric column of a frame where it stands. Blanks stay blank."""
    group_names = np.unique(training.groups)[1:]
    numbers = numeric_columns(training.features)
    others = [name for name in training.features.columns if name not in numbers]
    if others:
        warnings.warn(
            "Its base encodes the columns itself, so only the numbers lost their correlation with the"
            f" groups, and not: {listing(others)}.",
            stacklevel=1,
        )

    def inputs(people: Sample, column: str) -> Any:
        return np.c_[membership(people.groups, group_names), people.features[column].to_numpy(float)]

    remover.set_params(sensitive_feature_ids=list(range(len(group_names))))
    removers = {}
    for column in numbers:
        known = training.features[column].notna().to_numpy()
        if known.any():
            removers[column] = deepcopy(remover).fit(inputs(training, column)[known])

    def remove(people: Sample) -> Any:
        cleaned = people.features.copy()
        for column, fitted in removers.items():
            values = fitted.transform(np.nan_to_num(inputs(people, column)))[:, 0]
            cleaned[column] = np.where(cleaned[column].isna(), np.nan, values)
        return cleaned

    return remove


def moment_named(parameters: dict[str, Any], place: str) -> Any:
    """Returns the class of Fairlearn's that a reduction's parameter `constraints` names."""
    from fairlearn import reductions

    moments = [name for name in dir(reductions) if name.endswith(("Parity", "Odds"))]
    usable = [name for name in moments if name != "UtilityParity"]  # that is only their base class
    name = str(parameters.get("constraints", "DemographicParity"))
    return getattr(reductions, choose(name, usable, what="constraint", place=place))


@dataclass(frozen=True)
class FairlearnModel:
    """A class of Fairlearn's, and the parameters that the user gave it."""

    estimator_class: type
    parameters: dict[str, Any]

    @property
    def family(self) -> str:
        """preprocessing, reductions, adversarial or postprocessing."""
        return self.estimator_class.__module__.split(".")[1]

    @property
    def settable(self) -> list[str]:
        """The parameters that a user may give."""
        names = [name for name in parameters_of(self.estimator_class) if name not in SUPPLIED]
        if self.family == "reductions":
            names += BOUNDS
        return names

    @property
    def removes_correlation(self) -> bool:
        return "sensitive_feature_ids" in parameters_of(self.estimator_class)

    @property
    def needs(self) -> Needs:
        return Needs(
            weights=self.family == "reductions",
            scores=self.family == "postprocessing",
            numbers=self.family == "preprocessing" and not self.removes_correlation,
            extra="adversarial" if self.family == "adversarial" else None,
        )

    def fit(self, training: Training) -> Predictor:
        estimator = self.estimator_class(**self._arguments(training))
        if self.family == "postprocessing":
            return fit_thresholds(estimator, training)
        if self.removes_correlation:
            return fit_remover(estimator, training)
        return fit_estimator(estimator, training)

    def _arguments(self, training: Training) -> dict[str, Any]:
        arguments = dict(self.parameters)
        if "random_state" in parameters_of(self.estimator_class):
            arguments.setdefault("random_state", training.seed)
        if self.family == "reductions":
            moment = moment_named(arguments, self.estimator_class.__name__)
            bounds = {name: arguments.pop(name) for name in BOUNDS if name in arguments}
            arguments["constraints"] = moment(**bounds)
            arguments["estimator"] = training.estimator()
            arguments.pop("sample_weight_name", None)  # the base takes them to its last step itself
        if self.family == "adversarial":
            for name in ("predictor_model", "adversary_model"):  # its layers must be lists, even of one
                arguments[name] = np.ravel(arguments.get(name, [])).tolist()
        return arguments
