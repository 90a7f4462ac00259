"""Runs AIF360's algorithms, whether a built-in model or an import path names them."""

import io
import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from evenhand_pipeline.kinds.classification.experiments.models.fitting import (
    Encoder,
    encoding_for,
    fit_scorer,
    learn_encoding,
    membership,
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

GROUP = "privileged"
UNUSABLE = {
    "OptimPreproc": "Use calmon",
    "DisparateImpactRemover": "Use feld",
    "AdversarialDebiasing": "Use adversarial",
    "ARTClassifier": "Wrap it in a class of your own",
    "DeterministicReranking": "It is for rankings",
}
SUPPLIED: tuple[str, ...] = (
    "privileged_groups",
    "unprivileged_groups",
    "sensitive_attr",
    "sensitive_attribute",
    "estimator",
)

Protected = Callable[[People], dict[str, Any]]


@contextmanager
def quietly() -> Iterator[None]:
    """AIF360 prints as it goes, and on import logs a warning for each of its extras."""
    root, spare = logging.getLogger(), logging.NullHandler()
    level = root.level
    root.addHandler(spare)  # or its first message would configure the program's logging
    root.setLevel(logging.ERROR)
    try:
        with redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\s*(A column-vector y|This use of ``\*``)")  # its own habits
            yield
    finally:
        root.setLevel(level)
        root.removeHandler(spare)


def dataset(features: Any, protected: dict[str, Any], labels: Any = None, scores: Any = None) -> Any:
    import pandas as pd
    from aif360.datasets import BinaryLabelDataset

    frame = (
        pd.DataFrame(features).add_prefix("x").assign(**protected, label=0.0 if labels is None else labels)
    )
    data = BinaryLabelDataset(df=frame, label_names=["label"], protected_attribute_names=list(protected))
    if scores is not None:
        data.scores = np.array(scores, float)[:, None]
    return data


@dataclass(frozen=True)
class Aif360Model:
    kind: type
    parameters: dict[str, Any]

    @property
    def family(self) -> str:
        return self.kind.__module__.split(".")[2]

    @property
    def needs(self) -> Needs:
        taken = parameters_of(self.kind)
        weights = self.family == "preprocessing" or "estimator" in taken
        numbers = self.family == "preprocessing" and self.kind.__name__ != "Reweighing"
        return Needs(
            "two", weights=weights, numbers=numbers, scores=self.family == "postprocessing", extra="aif360"
        )

    def fit(self, training: Training) -> Predictor:
        groups = training.people.groups
        # The privileged group is the one whose label is more often positive.
        privileged = max(np.unique(groups), key=lambda name: training.labels[groups == name].mean())

        def protected(people: People) -> dict[str, Any]:
            return {GROUP: membership(people.groups, [privileged])[:, 0]}

        supplied = {
            "privileged_groups": [{GROUP: 1}],
            "unprivileged_groups": [{GROUP: 0}],
            "sensitive_attr": GROUP,
            "sensitive_attribute": GROUP,
            "estimator": training.estimator(),
            "constraints": "DemographicParity",
            "seed": training.seed,
        }
        taken = parameters_of(self.kind)
        fit = {"preprocessing": _fit_before, "postprocessing": _fit_after}.get(self.family, fit_during)
        if "estimator" in taken and not training.base.encoded:
            supplied["estimator"], encode = _by_row_number(training.estimator())
            fit = partial(fit_during, encode=encode)
        with quietly():
            algorithm = self.kind(**{n: v for n, v in supplied.items() if n in taken} | self.parameters)
            return fit(algorithm, training, protected)


def _by_row_number(estimator: Any) -> tuple[Any, Encoder]:
    """AIF360 holds only numbers, so it is given each row's number, by which the estimator finds the row."""
    from evenhand_pipeline.kinds.classification.experiments.models.wrappers import ByRowNumber

    current = {}

    def encode(features: Any) -> Any:
        current["features"] = features
        return np.arange(len(features))[:, None]

    def look_up(numbered: Any) -> Any:
        rows = current["features"].iloc[numbered["x0"].astype(int)]
        return rows.assign(**{GROUP: numbered[GROUP].to_numpy()}) if GROUP in numbered else rows

    return ByRowNumber(estimator, look_up), encode


def _fit_before(algorithm: Any, training: Training, protected: Protected) -> Predictor:
    encode, features = encoding_for(training.base, training.people.features), training.people.features
    # A base that takes the frame comes here only with a method that reads no feature.
    numbers = encode(features) if training.base.encoded else np.empty((len(features), 0))
    original = dataset(numbers, protected(training.people), training.labels)
    changed = algorithm.fit(original).transform(original)
    only_weights = np.array_equal(changed.features, original.features)
    fitted = training.estimator().fit(
        encode(features) if only_weights else changed.features[:, :-1],
        training.labels,
        sample_weight=changed.instance_weights,
    )
    if only_weights:
        return lambda people: predicted_by(fitted, encode(people.features))

    def predict(people: People) -> Predicted:
        inputs = algorithm.transform(dataset(encode(people.features), protected(people))).features[:, :-1]
        return predicted_by(fitted, inputs, needs_sensitive=True)

    return predict


def fit_during(
    algorithm: Any, training: Training, protected: Protected, encode: Encoder | None = None
) -> Predictor:
    encode = encode or learn_encoding(training.people.features)
    algorithm.fit(dataset(encode(training.people.features), protected(training.people), training.labels))
    mixture = {"threshold": False} if "threshold" in parameters_of(algorithm.predict) else {}

    def predict(people: People) -> Predicted:
        chances = algorithm.predict(
            dataset(encode(people.features), protected(people)), **mixture
        ).labels.ravel()
        drawn = np.random.default_rng(training.seed).random(len(chances)) < chances if mixture else chances
        return Predicted(drawn, needs_sensitive=True)  # AIF360 counts the group among the features

    return predict


def _fit_after(algorithm: Any, training: Training, protected: Protected) -> Predictor:
    def scored(people: People, scores: Any, labels: Any = None) -> Any:
        labels = scores > 0.5 if labels is None else labels
        return dataset(np.empty((len(scores), 0)), protected(people), labels, scores)

    scores, score = fit_scorer(training)
    algorithm.fit(scored(training.people, scores, training.labels), scored(training.people, scores))
    if not all(0 <= getattr(algorithm, f"{side}_mix_rate", 0) <= 1 for side in ("priv", "unpriv")):
        warnings.warn("The groups' costs cannot be evened while the scores stay calibrated.", stacklevel=1)

    def predict(people: People) -> Predicted:
        before = scored(people, score(people.features))
        after = algorithm.predict(before)
        changed = None if np.array_equal(after.scores, before.scores) else after.scores.ravel()
        return Predicted(after.labels.ravel(), changed, needs_sensitive=True)

    return predict
