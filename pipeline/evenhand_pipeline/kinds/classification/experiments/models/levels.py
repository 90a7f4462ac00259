"""Cuts a few features into a few levels each, for Calmon's map, and turns levels back into inputs."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evenhand_pipeline.kinds.classification.experiments.models.fitting import (
    Encoder,
    learn_encoding,
    numeric_columns,
)

MAX_LEVELS = 4
DEFAULT_FEATURE_COUNT = 3

Cut = Callable[[Any], Any]  # from a series to each value's level


def learn_cuts(features: Any, labels: Any, names: Sequence[str] | None) -> dict[str, Cut]:
    """Returns a cut for each of the named features, or else for the few that say most of the label."""
    import pandas as pd

    labels = pd.Series(labels)
    if names:
        return {name: _learn_cut(features[name], labels) for name in names}
    cuts = {name: _learn_cut(features[name], labels) for name in features.columns}
    levels = {name: cut(features[name]) for name, cut in cuts.items()}
    return {name: cuts[name] for name in _most_telling(levels, labels)}


def _learn_cut(values: Any, labels: Any) -> Cut:
    """Returns a cut into levels of about equal size."""
    as_numbers = _learn_scale(values, labels)
    numbers = as_numbers(values)
    below_the_top = numbers[numbers < numbers.max()]
    upper_edges = np.array([])
    if len(below_the_top):
        quantiles = np.quantile(numbers, np.arange(1, MAX_LEVELS) / MAX_LEVELS, method="lower")
        # A top value that most people share must not swallow those below it.
        upper_edges = np.unique(np.minimum(quantiles, below_the_top.max()))
    return lambda column: np.searchsorted(upper_edges, as_numbers(column))


def _learn_scale(values: Any, labels: Any) -> Callable[[Any], Any]:
    """Returns what puts a column in order: a number as it is, and a category by its rate of the label."""
    if _is_numeric(values):
        median = np.nan_to_num(values.median())
        return lambda column: column.astype(float).fillna(median).to_numpy()
    rates = labels.groupby(_as_text(values)).mean()
    overall_rate = labels.mean()
    return lambda column: _as_text(column).map(rates).astype(float).fillna(overall_rate).to_numpy()


def _most_telling(levels: dict[str, Any], labels: Any) -> list[str]:
    """Chooses features one by one, each adding the most to what those before it say of the label."""
    from sklearn.metrics import mutual_info_score

    chosen: list[str] = []
    combination = np.zeros(len(labels), int)  # a code for each row's levels of the chosen features
    while len(chosen) < min(DEFAULT_FEATURE_COUNT, len(levels)):
        combinations = {
            name: combination * MAX_LEVELS + levels[name] for name in levels if name not in chosen
        }
        information = {name: mutual_info_score(codes, labels) for name, codes in combinations.items()}
        best = max(information, key=information.__getitem__)
        chosen.append(best)
        combination = combinations[best]
    return chosen


def learn_one_hot(levels: Any) -> Encoder:
    """Returns what turns a frame of levels into a matrix, with each level as a category."""
    encode = learn_encoding(levels.astype(str))
    return lambda new_levels: encode(new_levels.astype(str))


def learn_stand_ins(features: Any, names: list[str], levels: Any) -> Encoder:
    """Returns what turns a frame of levels into one like `features`, for a base that takes the frame.

    Each level becomes a value that is typical of it, and every other feature one that is typical of all.

    Args:
        features: The training rows, as they were read.
        names: The features that have levels.
        levels: The training rows' levels, with a column for each of `names`.
    """
    import pandas as pd

    column_of = dict(zip(names, levels.columns, strict=True))
    typical_of_all = {name: _typical_row(features[name]) for name in features.columns}
    typical_of_level = {
        name: features[name].groupby(levels[column]).apply(_typical_row) for name, column in column_of.items()
    }

    def stand_ins(new_levels: Any) -> Any:
        columns = {}
        for name in features.columns:
            if name in column_of:
                rows = typical_of_level[name].loc[new_levels[column_of[name]]].to_numpy()
            else:
                rows = np.full(len(new_levels), typical_of_all[name])
            columns[name] = features[name].loc[rows].reset_index(drop=True)  # by row, to keep its type
        return pd.DataFrame(columns)

    return stand_ins


def _typical_row(values: Any) -> Any:
    """Returns the row of the median number, or of the commonest category."""
    known = values.dropna()
    if known.empty:
        return values.index[0]
    if _is_numeric(known):
        return known.sort_values().index[len(known) // 2]
    commonest = known.value_counts().idxmax()
    return (known == commonest).idxmax()


def _is_numeric(values: Any) -> bool:
    return bool(numeric_columns(values.to_frame()))


def _as_text(values: Any) -> Any:
    return values.astype("string").fillna("")
