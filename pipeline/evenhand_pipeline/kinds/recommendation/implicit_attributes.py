"""What a user's history says of them, though no profile does. Held-out items take no part."""

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_warehouse.errors import find
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.statistics.tally import Floats, divide


def taste_for_popular(history: History) -> Floats:
    return divide(history.training @ history.popularity, np.diff(history.training.indptr))


def with_implicit_attributes(history: History, notes: Notes) -> dict[str, pa.Array]:
    implicit = {
        "activity": np.diff(history.training.indptr).astype(np.int64),
        "popular_taste": taste_for_popular(history).round(9),
    }
    implicit |= {} if history.spending is None else {"spending": history.spending}
    attributes = dict(history.attributes)
    for usual, values in implicit.items():
        name = usual
        while find(name, attributes):
            name += "_measured"
        if name != usual:
            notes.add(f"The users have their own {usual}, so the one from their history is called {name}.")
        attributes[name] = pa.array(values, from_pandas=True)
    return attributes
