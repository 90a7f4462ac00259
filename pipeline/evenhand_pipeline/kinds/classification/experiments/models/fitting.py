"""The steps that models share. Whatever is learned here is learned from the training rows alone."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evenhand_pipeline.kinds.classification.experiments.models.learner import Base, Predicted, Training

MAX_CATEGORIES = 100
SCORING_FOLDS = 3

Encoder = Callable[[Any], Any]  # from a frame of features to what an estimator takes
Scorer = Callable[[Any], Any]  # from a frame of features to each row's chance of a 1


def numeric_columns(features: Any) -> list[str]:
    return list(features.select_dtypes("number").columns)


def learn_encoding(features: Any) -> Encoder:
    """Returns what turns such a frame into a matrix.

    Numbers are standardised, with a column to mark those that are missing. Categories are one-hot.
    """
    import pandas as pd
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    numbers = numeric_columns(features)
    categories = {
        name: pd.Index(features[name].unique()).sort_values()
        for name in features.columns.difference(numbers, sort=False)
    }

    def with_codes(frame: Any) -> Any:
        """scikit-learn is much quicker on codes than on text. An unseen value is -1."""
        columns = {name: frame[name].to_numpy() for name in numbers}
        for name, values in categories.items():
            columns[name] = values.get_indexer(frame[name])
        return pd.DataFrame(columns)

    imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    one_hot = OneHotEncoder(handle_unknown="ignore", max_categories=MAX_CATEGORIES, sparse_output=False)
    transformer = make_column_transformer(
        (make_pipeline(imputer, StandardScaler()), numbers), (one_hot, list(categories))
    )
    transformer.fit(with_codes(features))
    return lambda frame: transformer.transform(with_codes(frame))


def encoding_for(base: Base, features: Any) -> Encoder:
    """Like `learn_encoding`, but leaves the frame as it is for a base that takes one."""
    if base.encoded:
        return learn_encoding(features)
    return lambda frame: frame


def predicted_by(estimator: Any, inputs: Any, *, needs_sensitive: bool = False) -> Predicted:
    """Returns a fitted estimator's predictions, and its scores if it has any."""
    scores = estimator.predict_proba(inputs) if hasattr(estimator, "predict_proba") else None
    return Predicted(estimator.predict(inputs), scores, needs_sensitive)


def fit_scorer(training: Training) -> tuple[Any, Scorer]:
    """Fits the base for a rule that follows training.

    Returns:
        The training rows' scores, to learn the rule from, and what scores new people.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, cross_val_predict

    encode = encoding_for(training.base, training.people.features)
    inputs = encode(training.people.features)
    fitted = training.estimator().fit(inputs, training.labels)
    if isinstance(fitted, LogisticRegression):
        chances = fitted.predict_proba(inputs)
    else:  # a flexible model's scores on its own training rows are too good to set thresholds by
        splitter = StratifiedKFold if training.persons is None else StratifiedGroupKFold
        folds = splitter(SCORING_FOLDS, shuffle=True, random_state=training.seed)
        chances = cross_val_predict(
            training.estimator(),
            inputs,
            training.labels,
            groups=training.persons,
            cv=folds,
            method="predict_proba",
        )

    def score(features: Any) -> Any:
        return np.asarray(fitted.predict_proba(encode(features)))[:, 1]

    return chances[:, 1], score


def membership(groups: Any, names: Any) -> Any:
    """Returns a matrix of 0 and 1, with a row for each person and a column for each of these groups."""
    return (np.asarray(groups)[:, None] == np.asarray(names)).astype(float)


def draw(chances: Any, seed: int) -> Any:
    """Returns a yes or no for each chance. Cut at 0.5 instead, a mixture would break its constraint."""
    return np.random.default_rng(seed).random(len(chances)) < chances
