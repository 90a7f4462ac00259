"""Calmon and others, 2017: a random map of features and labels, found by AIF360's optimiser.

The map has a row for every combination of values, so it takes a few features with a few levels each.
AIF360's own sampling fails on pandas 3, so the map is sampled here.
"""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.classification.experiments.models.aif360_adapter import quietly
from evenhand_pipeline.kinds.classification.experiments.models.fitting import (
    Encoder,
    learn_encoding,
    numeric_columns,
    predicted_by,
)
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    Mitigation,
    Needs,
    People,
    Predicted,
    Predictor,
    Training,
)
from evenhand_pipeline.specs import Names
from evenhand_warehouse.errors import EvenhandError

LEVELS, USUAL_FEATURES = 4, 3


class Calmon(Mitigation):
    """Before training: changes a few coarse features, and labels, as little as evens the labels' rates."""

    needs: ClassVar[Needs] = Needs(extra="aif360")

    features: Names | None = Field(None, max_length=4, description="Up to four; else the three that say most")
    eps: float = Field(0.05, gt=0, description="The largest gap between groups' rates of the label")
    change: float = Field(0.15, gt=0, le=1, description="The largest chance that a row is changed")

    def fit(self, training: Training) -> Predictor:
        import pandas as pd

        chosen, coarsen = self._learn_levels(training)
        rows = coarsen(training.people).assign(label=training.labels)
        names, chances = list(rows.columns[1:-1]), self.learn_map(rows)
        random = np.random.default_rng(training.seed)
        changed = sample(chances, rows, random)
        if training.base.encoded:
            encode = _learn_one_hot(changed[names])
        else:
            encode = _learn_stand_ins(training.people.features, chosen, rows[names])
        fitted = training.estimator().fit(encode(changed[names]), changed["label"])

        # A new person's label is not known, so the map is averaged over it. Unseen kinds of people stay.
        counts = rows.value_counts().reindex(chances.index, fill_value=0)
        joint = chances.T.groupby(names).sum().T.mul(counts, axis=0).groupby(["group", *names]).sum()
        joint = joint[joint.sum(axis=1) > 0]

        def predict(people: People) -> Predicted:
            levels = coarsen(people)
            seen = pd.MultiIndex.from_frame(levels).isin(joint.index)
            levels.loc[seen, names] = sample(joint, levels[seen], random).to_numpy()
            return predicted_by(fitted, encode(levels[names]), needs_sensitive=True)

        return predict

    def learn_map(self, rows: Any) -> Any:
        """From each group, features and label, the chance of each new features and label."""
        with quietly():
            from aif360.algorithms.preprocessing.optim_preproc_helpers.opt_tools import OptTools

            tools = OptTools(rows, list(rows.columns))
            tools.set_features(["group"], list(rows.columns[1:-1]), ["label"])
            # A step of one level, or a new label, costs 1. Two such are half as likely, and more are barred.
            tools.set_distortion(
                lambda old, new: sum((old[n] - new[n]) ** 2 for n in old), [0.99, 1.99, 2.99]
            )
            try:
                tools.optimize(self.eps, [self.change, self.change / 2, 0], verbose=False)
            except RuntimeError as error:
                raise EvenhandError("No map is within both limits. Raise eps or change.") from error
        return tools.dfP.clip(lower=0)

    def _learn_levels(self, training: Training) -> tuple[list[str], Callable[[People], Any]]:
        """The features that are kept, and a function from people to their group and levels."""
        import pandas as pd

        features, labels = training.people.features, pd.Series(training.labels)
        cuts = {name: _learn_cut(features[name], labels) for name in self.features or features.columns}
        chosen = self.features or _most_telling(
            {name: cut(features[name]) for name, cut in cuts.items()}, labels
        )
        return list(chosen), lambda people: pd.DataFrame(
            {"group": people.groups}
            | {f"x{n}": cuts[name](people.features[name]) for n, name in enumerate(chosen)}
        )


def _learn_one_hot(levels: Any) -> Encoder:
    encode = learn_encoding(levels.astype(str))
    return lambda new: encode(new.astype(str))


def _learn_stand_ins(features: Any, chosen: list[str], levels: Any) -> Encoder:
    """Turns levels into the columns as given: a typical value for each level, and one for the rest."""
    import pandas as pd

    everyones = {name: _typical_row(features[name]) for name in features.columns}
    by_level = {
        name: features[name].groupby(levels[column]).apply(_typical_row)
        for name, column in zip(chosen, levels.columns, strict=True)
    }

    def stand_ins(new: Any) -> Any:
        rows = {name: np.full(len(new), row) for name, row in everyones.items()}
        for name, column in zip(chosen, new.columns, strict=True):
            rows[name] = by_level[name].loc[new[column]].to_numpy()
        return pd.DataFrame({name: features[name].loc[rows[name]].reset_index(drop=True) for name in rows})

    return stand_ins


def _typical_row(values: Any) -> Any:
    """The row of the median number, or of the commonest category."""
    known = values.dropna()
    if known.empty:
        return values.index[0]
    if numeric_columns(known.to_frame()):
        return known.sort_values().index[len(known) // 2]
    return (known == known.value_counts().idxmax()).idxmax()


def _most_telling(levels: dict[str, Any], labels: Any) -> list[str]:
    """Each in turn adds the most to what those before it say of the label."""
    from sklearn.metrics import mutual_info_score

    chosen: list[str] = []
    together = np.zeros(len(labels), int)
    while len(chosen) < min(USUAL_FEATURES, len(levels)):
        gains = {
            n: mutual_info_score(together * LEVELS + levels[n], labels) for n in levels if n not in chosen
        }
        chosen.append(max(gains, key=gains.__getitem__))
        together = together * LEVELS + levels[chosen[-1]]
    return chosen


def _learn_cut(values: Any, labels: Any) -> Callable[[Any], Any]:
    """Levels of about equal size: of a number, or of categories in the order of their labels' rates."""
    numeric = bool(numeric_columns(values.to_frame()))
    rates = None if numeric else labels.groupby(_as_text(values)).mean()
    usual = np.nan_to_num(values.median()) if numeric else labels.mean()

    def scale(column: Any) -> Any:
        return (
            (column if rates is None else _as_text(column).map(rates)).astype(float).fillna(usual).to_numpy()
        )

    known = scale(values)
    tops = np.unique(np.quantile(known, np.arange(1, LEVELS) / LEVELS, method="lower"))
    # A top level that most people share must not swallow those below it.
    below = known[known < known.max()]
    tops = np.unique(np.minimum(tops, below.max())) if len(below) else tops[:0]
    return lambda column: np.searchsorted(tops, scale(column))


def _as_text(values: Any) -> Any:
    return values.astype("string").fillna("")


def sample(chances: Any, rows: Any, random: np.random.Generator) -> Any:
    import pandas as pd

    places = chances.index.get_indexer(pd.MultiIndex.from_frame(rows[list(chances.index.names)]))
    totals = chances.to_numpy().cumsum(axis=1)
    drawn = np.empty(len(rows), int)
    for place in np.unique(places):
        members = places == place
        drawn[members] = np.searchsorted(totals[place], random.random(members.sum()) * totals[place, -1])
    return chances.columns[drawn].to_frame(index=False)
