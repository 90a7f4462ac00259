"""Estimators in scikit-learn's manner, round things that are not. Importing this takes a second or two."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if

from evenhand_pipeline.kinds.classification.experiments.models.outputs import read_predictions
from evenhand_pipeline.kinds.classification.experiments.models.weights import fit_with_weights


class ReadyScores(BaseEstimator):  # type: ignore[misc]
    """An estimator whose one input is already the score."""

    def fit(self, X: Any, y: Any) -> Self:
        return self

    def predict(self, X: Any) -> Any:
        return np.asarray(X)[:, 0]

    def __sklearn_is_fitted__(self) -> bool:
        return True


class OwnBase(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The user's own model, which can then be cloned, cross-validated and given weights."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self.make = make

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.model_ = self.make()
        self.classes_ = np.array([0, 1])
        inputs = _frame(X)
        labels = pd.Series(np.asarray(y))
        if sample_weight is None:
            self.model_.fit(inputs, labels)
        else:
            fit_with_weights(self.model_, inputs, labels, np.asarray(sample_weight))
        return self

    def predict(self, X: Any) -> Any:
        return read_predictions(self.model_.predict(_frame(X)), len(X), "classification").astype(int)

    @property
    def predict_proba(self) -> Callable[[Any], Any]:
        model = self.model_ if hasattr(self, "model_") else self.make()
        score = model.predict_proba  # if it has none, the AttributeError says that this has none
        return lambda X: np.asarray(score(_frame(X)))


class ByRowNumber(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Lets a library that holds only numbers train an estimator on a frame, which `look_up` gives."""

    def __init__(self, estimator: Any, look_up: Callable[[Any], Any]) -> None:
        self.estimator = estimator
        self.look_up = look_up

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.estimator_ = clone(self.estimator).fit(self.look_up(X), y, sample_weight=sample_weight)
        self.classes_ = self.estimator_.classes_
        return self

    def predict(self, X: Any) -> Any:
        return self.estimator_.predict(self.look_up(X))

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        return self.estimator_.predict_proba(self.look_up(X))


def _frame(inputs: Any) -> Any:
    """Returns a copy as a frame, with its rows numbered from 0."""
    return pd.DataFrame(inputs).reset_index(drop=True).copy()
