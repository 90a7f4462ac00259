"""The steps that models share. Whatever is learned here is learned from the training rows alone."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evenhand_pipeline.kinds.classification.experiments.models.learner import Base, Predicted, Training

MAX_CATEGORIES = 100

Encoder = Callable[[Any], Any]


def numeric_columns(features: Any) -> list[str]:
    return list(features.select_dtypes("number").columns)


def learn_encoding(features: Any) -> Encoder:
    """Numbers are standardised, with a column to mark those missing. Categories are one-hot."""
    import pandas as pd
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    numbers = numeric_columns(features)
    known = {
        name: pd.Index(features[name].unique()).sort_values()
        for name in features.columns.difference(numbers, sort=False)
    }

    def coded(frame: Any) -> Any:
        """scikit-learn is much quicker on codes than on text. An unseen value is -1."""
        codes = {name: values.get_indexer(frame[name]) for name, values in known.items()}
        return pd.DataFrame({name: frame[name].to_numpy() for name in numbers} | codes)

    filled = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    one_hot = OneHotEncoder(handle_unknown="ignore", max_categories=MAX_CATEGORIES, sparse_output=False)
    steps = make_column_transformer(
        (make_pipeline(filled, StandardScaler()), numbers), (one_hot, list(known))
    )
    steps.fit(coded(features))
    return lambda frame: steps.transform(coded(frame))


def encoding_for(base: Base, features: Any) -> Encoder:
    return learn_encoding(features) if base.encoded else lambda frame: frame


def predicted_by(estimator: Any, inputs: Any, *, needs_sensitive: bool = False) -> Predicted:
    scores = estimator.predict_proba(inputs) if hasattr(estimator, "predict_proba") else None
    return Predicted(estimator.predict(inputs), scores, needs_sensitive)


def fit_scorer(training: Training) -> tuple[Any, Encoder]:
    """For a rule that follows training: the scores to learn it from, and how to score new people."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    encode = encoding_for(training.base, training.people.features)
    inputs = encode(training.people.features)
    fitted = training.estimator().fit(inputs, training.labels)
    if isinstance(fitted, LogisticRegression):
        scores = fitted.predict_proba(inputs)
    else:  # a flexible model's scores on its own training rows are too good to set thresholds by
        folds = StratifiedKFold(3, shuffle=True, random_state=training.seed)
        scores = cross_val_predict(
            training.estimator(), inputs, training.labels, cv=folds, method="predict_proba"
        )
    return scores[:, 1], lambda features: np.asarray(fitted.predict_proba(encode(features)))[:, 1]


def membership(groups: Any, names: Any) -> Any:
    """A column of 0 and 1 for each name."""
    return (np.asarray(groups)[:, None] == np.asarray(names)).astype(float)
