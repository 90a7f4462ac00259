"""Runs AIF360's algorithms, whether a built-in model or an import path names them."""

import io
import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_pipeline.kinds.classification.experiments.models.fitting import (
    Encoder,
    draw,
    encoding_for,
    fit_scorer,
    learn_encoding,
    membership,
    predicted_by,
)
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    Needs,
    Predicted,
    Predictor,
    Sample,
    Training,
)
from evenhand_pipeline.kinds.classification.experiments.models.outputs import THRESHOLD
from evenhand_pipeline.own_code import parameters_of

GROUP = "privileged"  # the column that marks the privileged group
# What to do in place of the algorithms that cannot run here.
UNUSABLE = {
    "OptimPreproc": "Use calmon",
    "DisparateImpactRemover": "Use feld",
    "AdversarialDebiasing": "Use adversarial",
    "ARTClassifier": "Wrap it in a class of your own",
    "DeterministicReranking": "It is for rankings",
}
# The parameters that the plan settles, and so no user may give.
SUPPLIED = (
    "privileged_groups",
    "unprivileged_groups",
    "sensitive_attr",
    "sensitive_attribute",
    "estimator",
)

Protected = Callable[[Sample], dict[str, Any]]  # gives people's protected columns of 0 and 1, by name


@contextmanager
def quietly() -> Iterator[None]:
    """Silences AIF360, which prints as it goes, and on import logs a warning for each of its extras."""
    root = logging.getLogger()
    level = root.level
    spare = logging.NullHandler()
    root.addHandler(spare)  # or its first message would configure the program's logging
    root.setLevel(logging.ERROR)
    try:
        with redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\s*(A column-vector y|This use of ``\*``)")  # its own habits
            yield
    finally:
        root.setLevel(level)
        root.removeHandler(spare)


@dataclass(frozen=True)
class Aif360Model:
    """A class of `aif360.algorithms`, and the parameters that the user gave it."""

    algorithm_class: type
    parameters: dict[str, Any]

    @property
    def family(self) -> str:
        """preprocessing, inprocessing or postprocessing."""
        return self.algorithm_class.__module__.split(".")[2]

    @property
    def settable(self) -> list[str]:
        """The parameters that a user may give."""
        return [name for name in parameters_of(self.algorithm_class) if name not in SUPPLIED]

    @property
    def takes_estimator(self) -> bool:
        return "estimator" in parameters_of(self.algorithm_class)

    @property
    def needs(self) -> Needs:
        is_before = self.family == "preprocessing"
        return Needs(
            groups="two",
            weights=is_before or self.takes_estimator,
            numbers=is_before and self.algorithm_class.__name__ != "Reweighing",
            scores=self.family == "postprocessing",
            extra="aif360",
        )

    def fit(self, training: Training) -> Predictor:
        protected = _marking_the_privileged(training)
        estimator = training.estimator()
        encode = None
        if self.takes_estimator and not training.base.encoded:
            estimator, encode = _by_row_number(estimator)
        with quietly():
            algorithm = self._make(estimator, training.seed)
            if self.family == "preprocessing":
                return _fit_before(algorithm, training, protected)
            if self.family == "postprocessing":
                return _fit_after(algorithm, training, protected)
            return fit_during(algorithm, training, protected, encode=encode)

    def _make(self, estimator: Any, seed: int) -> Any:
        offered = {
            "privileged_groups": [{GROUP: 1}],
            "unprivileged_groups": [{GROUP: 0}],
            "sensitive_attr": GROUP,
            "sensitive_attribute": GROUP,
            "estimator": estimator,
            "constraints": "DemographicParity",
            "seed": seed,
        }
        accepted = parameters_of(self.algorithm_class)
        arguments = {name: value for name, value in offered.items() if name in accepted}
        return self.algorithm_class(**(arguments | self.parameters))


def _marking_the_privileged(training: Training) -> Protected:
    """The privileged group is the one whose label is more often positive."""
    groups = training.people.groups
    privileged = max(np.unique(groups), key=lambda name: training.labels[groups == name].mean())
    return lambda people: {GROUP: membership(people.groups, [privileged])[:, 0]}


def _dataset(inputs: Any, protected: dict[str, Any], labels: Any = 0.0) -> Any:
    """Returns AIF360's form of a matrix. Its features are x0, x1 and so on, and then the protected ones."""
    import pandas as pd
    from aif360.datasets import BinaryLabelDataset

    frame = pd.DataFrame(inputs).add_prefix("x").assign(**protected, label=labels)
    return BinaryLabelDataset(df=frame, label_names=["label"], protected_attribute_names=list(protected))


def _no_columns(size: int) -> Any:
    return np.empty((size, 0))


def _by_row_number(estimator: Any) -> tuple[Any, Encoder]:
    """Returns an estimator that takes row numbers in place of a frame, and the encoder that gives them.

    AIF360 holds only numbers. The estimator finds its rows in the frame that was last encoded.
    """
    from evenhand_pipeline.kinds.classification.experiments.models.wrappers import ByRowNumber

    last_encoded: Any = None

    def encode(features: Any) -> Any:
        nonlocal last_encoded
        last_encoded = features
        return np.arange(len(features))[:, None]

    def look_up(numbered: Any) -> Any:
        rows = last_encoded.iloc[numbered["x0"].astype(int)]
        if GROUP in numbered:
            return rows.assign(**{GROUP: numbered[GROUP].to_numpy()})
        return rows

    return ByRowNumber(estimator, look_up), encode


def _fit_before(algorithm: Any, training: Training, protected: Protected) -> Predictor:
    """Fits the base on the rows as an algorithm weighs or changes them."""
    encode = encoding_for(training.base, training.people.features)
    inputs = encode(training.people.features)
    # A base that takes the frame comes here only with an algorithm that reads no feature.
    numbers = inputs if training.base.encoded else _no_columns(len(inputs))
    original = _dataset(numbers, protected(training.people), training.labels)
    changed = algorithm.fit(original).transform(original)
    if np.array_equal(changed.features, original.features):
        weighted = training.estimator().fit(inputs, training.labels, sample_weight=changed.instance_weights)
        return lambda people: predicted_by(weighted, encode(people.features))

    without_group = changed.features[:, :-1]
    fitted = training.estimator().fit(without_group, training.labels, sample_weight=changed.instance_weights)

    def predict(people: Sample) -> Predicted:
        transformed = algorithm.transform(_dataset(encode(people.features), protected(people)))
        return predicted_by(fitted, transformed.features[:, :-1], needs_sensitive=True)

    return predict


def fit_during(
    algorithm: Any, training: Training, protected: Protected, *, encode: Encoder | None = None
) -> Predictor:
    """Fits an algorithm that is itself the model.

    Args:
        algorithm: An instance of a class in `aif360.algorithms.inprocessing`.
        training: The rows to learn from.
        protected: Gives the columns that mark the groups.
        encode: What gives its inputs, if not the usual encoding.
    """
    encoder = encode or learn_encoding(training.people.features)
    algorithm.fit(_dataset(encoder(training.people.features), protected(training.people), training.labels))
    is_mixture = "threshold" in parameters_of(algorithm.predict)

    def predict(people: Sample) -> Predicted:
        rows = _dataset(encoder(people.features), protected(people))
        if is_mixture:
            chances = algorithm.predict(rows, threshold=False).labels.ravel()
            decisions = draw(chances, training.seed)
        else:
            decisions = algorithm.predict(rows).labels.ravel()
        return Predicted(decisions, needs_sensitive=True)  # AIF360 counts the group among the features

    return predict


def _fit_after(algorithm: Any, training: Training, protected: Protected) -> Predictor:
    """Fits the base, and then an algorithm that changes its decisions."""

    def scored(people: Sample, scores: Any, labels: Any) -> Any:
        rows = _dataset(_no_columns(len(scores)), protected(people), labels)
        rows.scores = np.array(scores, float)[:, None]
        return rows

    training_scores, score = fit_scorer(training)
    truth = scored(training.people, training_scores, training.labels)
    decided = scored(training.people, training_scores, training_scores > THRESHOLD)
    algorithm.fit(truth, decided)
    mix_rates = [getattr(algorithm, name, 0) for name in ("priv_mix_rate", "unpriv_mix_rate")]
    if not all(0 <= rate <= 1 for rate in mix_rates):
        warnings.warn("The groups' costs cannot be evened while the scores stay calibrated.", stacklevel=1)

    def predict(people: Sample) -> Predicted:
        scores = score(people.features)
        before = scored(people, scores, scores > THRESHOLD)
        after = algorithm.predict(before)
        if np.array_equal(after.scores, before.scores):  # they no longer say what is decided
            return Predicted(after.labels.ravel(), needs_sensitive=True)
        return Predicted(after.labels.ravel(), after.scores.ravel(), needs_sensitive=True)

    return predict
