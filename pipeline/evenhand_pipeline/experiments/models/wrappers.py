"""Estimators in scikit-learn's manner, round things that are not. Importing this takes a second or two."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin

from evenhand_pipeline.experiments.models.outputs import read_predictions


class ReadyScores(BaseEstimator):  # type: ignore[misc]
    """Its one input is already the score."""

    def fit(self, X: Any, y: Any) -> Self:
        return self

    def predict(self, X: Any) -> Any:
        return np.asarray(X)[:, 0]

    def __sklearn_is_fitted__(self) -> bool:
        return True


class OwnBase(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The user's own class, which can then be cloned and cross-validated."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self.make = make

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        weights = {} if sample_weight is None else {"sample_weight": np.asarray(sample_weight)}
        self.model_, self.classes_ = self.make(), np.array([0, 1])
        self.model_.fit(_frame(X), pd.Series(np.asarray(y)), **weights)
        return self

    def predict(self, X: Any) -> Any:
        return read_predictions(self.model_.predict(_frame(X)), len(X), "classification").astype(int)

    @property
    def predict_proba(self) -> Callable[[Any], Any]:
        model = self.model_ if hasattr(self, "model_") else self.make()
        score = model.predict_proba  # without one, neither has this
        return lambda X: np.asarray(score(_frame(X)))


def _frame(inputs: Any) -> Any:
    return pd.DataFrame(inputs).reset_index(drop=True).copy()
