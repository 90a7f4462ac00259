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
from evenhand_warehouse.statistics.tally import Floats, Integers

CONTRACT = "a recommender has fit(interactions) and score(users)"
REMEDY = "Return a row for each user, with a number for each item, or -inf for one that may not be shown."


@dataclass(frozen=True)
class OwnRecommender:
    """The user's class, with the parameters to make it with; or their object, which is copied."""

    class_or_object: Any
    parameters: dict[str, Any]

    def fit(self, history: History, seed: int) -> Score:
        """Trains the user's model, and returns what scores users with it and checks the result."""
        ids = {"user_ids": history.users, "item_ids": history.catalogue.ids}
        with own_code.running(CONTRACT):
            model = self._new_model(seed)
            taken = parameters_of(model.fit)
            wanted_ids = {name: values.to_pylist() for name, values in ids.items() if name in taken}
            model.fit(history.training.copy(), **wanted_ids)

        def score(users: Integers) -> Floats:
            with own_code.running(CONTRACT):
                returned = model.score(users.copy())
            return _checked_scores(returned, users, history)

        return score

    def _new_model(self, seed: int) -> Any:
        if not inspect.isclass(self.class_or_object):
            return deepcopy(self.class_or_object)
        taken = parameters_of(self.class_or_object)
        seeds = {name: seed for name in own_code.SEEDS if name in taken}
        return self.class_or_object(**(seeds | self.parameters))


def _checked_scores(returned: Any, users: Integers, history: History) -> Floats:
    """Returns a copy of the model's scores as an array, and refuses any that cannot be ranked."""
    try:
        if hasattr(returned, "toarray"):
            returned = returned.toarray()
        scores = np.array(returned, dtype=float)
    except (TypeError, ValueError) as error:
        raise EvenhandError(f"its scores are not numbers ({error}). {REMEDY}") from error
    wanted_shape = (len(users), history.item_count)
    if scores.shape != wanted_shape:
        raise EvenhandError(f"its scores have shape {scores.shape}, and not {wanted_shape}. {REMEDY}")
    is_usable = scores < np.inf  # false for NaN too
    if not is_usable.all():
        row, item = np.argwhere(~is_usable)[0]
        raise EvenhandError(
            f'it scored {scores[row, item]} for the user "{history.users[users[row]]}" and the item'
            f' "{history.catalogue.ids[item]}". {REMEDY}'
        )
    return scores
