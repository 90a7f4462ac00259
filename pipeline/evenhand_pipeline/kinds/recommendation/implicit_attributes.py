"""What a user's history says of them, though no profile does. Held-out items take no part."""

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.links.friendships import Friendships
from evenhand_warehouse.errors import find
from evenhand_warehouse.messages import Notes


def with_implicit_attributes(history: History, notes: Notes) -> dict[str, pa.Array]:
    """Returns the users' own attributes, then activity, popular_taste and any spending; or friend_count."""
    implicit = {
        "activity": history.lengths.astype(np.int64),
        "popular_taste": history.taste_for_popular.round(9),
    }
    if isinstance(history, Friendships):
        implicit = {"friend_count": implicit["activity"]}
    if history.spending is not None:
        implicit["spending"] = history.spending
    attributes = dict(history.attributes)
    for usual_name, values in implicit.items():
        name = usual_name
        while find(name, attributes):
            name += "_measured"
        if name != usual_name:
            notes.add(
                f"The {history.words.users} have their own {usual_name}, so the one from their history is"
                f" called {name}."
            )
        attributes[name] = pa.array(values, from_pandas=True)
    return attributes
