"""Calmon and others, 2017: a random map of features and labels, found by AIF360's optimiser.

The map has a row for every combination of values, so it takes a few features with a few levels each.
AIF360's own sampling fails on pandas 3, so the map is sampled here.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.classification.experiments.models import levels
from evenhand_pipeline.kinds.classification.experiments.models.aif360_adapter import quietly
from evenhand_pipeline.kinds.classification.experiments.models.fitting import predicted_by
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    Mitigation,
    Needs,
    Predicted,
    Predictor,
    Sample,
    Training,
)
from evenhand_pipeline.specs import Names
from evenhand_warehouse.errors import EvenhandError


class Calmon(Mitigation):
    """Before training: changes a few coarse features, and labels, as little as evens the labels' rates."""

    needs: ClassVar[Needs] = Needs(extra="aif360")

    features: Names | None = Field(None, max_length=4, description="Up to four; else the three that say most")
    eps: float = Field(0.05, gt=0, description="The largest gap between groups' rates of the label")
    change: float = Field(0.15, gt=0, le=1, description="The largest chance that a row is changed")

    def fit(self, training: Training) -> Predictor:
        import pandas as pd

        cuts = levels.learn_cuts(training.people.features, training.labels, self.features)
        columns = [f"x{number}" for number in range(len(cuts))]

        def coarsen(people: Sample) -> Any:
            frame = pd.DataFrame({"group": people.groups})
            for column, (name, cut) in zip(columns, cuts.items(), strict=True):
                frame[column] = cut(people.features[name])
            return frame

        rows = coarsen(training.people).assign(label=training.labels)
        chances = self.learn_map(rows)
        random = np.random.default_rng(training.seed)
        changed = _draw_from(chances, rows, random)
        if training.base.encoded:
            encode = levels.learn_one_hot(changed[columns])
        else:
            encode = levels.learn_stand_ins(training.people.features, list(cuts), rows[columns])
        fitted = training.estimator().fit(encode(changed[columns]), changed["label"])
        chances_without_label = _averaged_over_labels(chances, rows, columns)

        def predict(people: Sample) -> Predicted:
            coarse = coarsen(people)
            # A combination that no training row had stays as it is.
            seen = pd.MultiIndex.from_frame(coarse).isin(chances_without_label.index)
            coarse.loc[seen, columns] = _draw_from(chances_without_label, coarse[seen], random).to_numpy()
            return predicted_by(fitted, encode(coarse[columns]), needs_sensitive=True)

        return predict

    def learn_map(self, rows: Any) -> Any:
        """Returns the chance of each new features and label, for each group, features and label.

        Args:
            rows: A frame of `group`, then each feature's level, then `label`.
        """
        with quietly():
            from aif360.algorithms.preprocessing.optim_preproc_helpers.opt_tools import OptTools

            tools = OptTools(rows, list(rows.columns))
            tools.set_features(["group"], list(rows.columns[1:-1]), ["label"])
            # A distortion of 1 or more has at most the chance `change`, of 2 half that, and of 3 none.
            tools.set_distortion(_distortion, [0.99, 1.99, 2.99])
            try:
                tools.optimize(self.eps, [self.change, self.change / 2, 0], verbose=False)
            except RuntimeError as error:
                raise EvenhandError("No map is within both limits. Raise eps or change.") from error
        return tools.dfP.clip(lower=0)


def _distortion(old: Mapping[str, int], new: Mapping[str, int]) -> int:
    """A step of one level, or a new label, costs 1."""
    return sum((old[name] - new[name]) ** 2 for name in old)


def _averaged_over_labels(chances: Any, rows: Any, columns: list[str]) -> Any:
    """Returns the map for people whose label is not known. Its rows are counts, and need not sum to 1."""
    counts = rows.value_counts().reindex(chances.index, fill_value=0)
    to_features = chances.T.groupby(columns).sum().T
    expected = to_features.mul(counts, axis=0).groupby(["group", *columns]).sum()
    return expected[expected.sum(axis=1) > 0]


def _draw_from(chances: Any, rows: Any, random: np.random.Generator) -> Any:
    """Returns a frame of what each row becomes, drawn in proportion to its row of the map."""
    import pandas as pd

    keys = pd.MultiIndex.from_frame(rows[list(chances.index.names)])
    map_rows = chances.index.get_indexer(keys)
    cumulative = chances.to_numpy().cumsum(axis=1)
    drawn = np.empty(len(rows), int)
    for map_row in np.unique(map_rows):
        members = map_rows == map_row
        points = random.random(members.sum()) * cumulative[map_row, -1]
        drawn[members] = np.searchsorted(cumulative[map_row], points)
    return chances.columns[drawn].to_frame(index=False)
