"""The user's own recommender: `fit(interactions)` and `score(users)`."""

import inspect
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_pipeline import own_code
from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.models.recommender import Score
from evenhand_pipeline.own_code import parameters_of
from evenhand_warehouse.errors import EvenhandError

CONTRACT = "a recommender has fit(interactions) and score(users)"
REMEDY = "Return a row for each user, with a number for each item, or -inf for one that may not be shown."


@dataclass(frozen=True)
class OwnRecommender:
    maker: Any  # a class, or an object to copy
    parameters: dict[str, Any]

    def fit(self, history: History, seed: int) -> Score:
        ids = {"user_ids": history.users, "item_ids": history.catalogue.ids}
        model: Any
        with own_code.running(CONTRACT):
            if inspect.isclass(self.maker):
                seeds = {name: seed for name in own_code.SEEDS if name in parameters_of(self.maker)}
                model = self.maker(**seeds | self.parameters)
            else:
                model = deepcopy(self.maker)
            asked = {
                name: values.to_pylist() for name, values in ids.items() if name in parameters_of(model.fit)
            }
            model.fit(history.training.copy(), **asked)

        def score(users: Any) -> Any:
            with own_code.running(CONTRACT):
                returned = model.score(users.copy())
            try:
                scores = np.array(
                    returned.toarray() if hasattr(returned, "toarray") else returned, dtype=float
                )
            except (TypeError, ValueError) as error:
                raise EvenhandError(f"its scores are not numbers ({error}). {REMEDY}") from error
            if scores.shape != (wanted := (len(users), len(history.counts))):
                raise EvenhandError(f"its scores have shape {scores.shape}, and not {wanted}. {REMEDY}")
            if len(wrong := np.argwhere(~(scores < np.inf))):
                row, item = wrong[0]
                raise EvenhandError(
                    f'it scored {scores[row, item]} for the user "{history.users[users[row]]}" and the item'
                    f' "{history.catalogue.ids[item]}". {REMEDY}'
                )
            return scores

        return score
