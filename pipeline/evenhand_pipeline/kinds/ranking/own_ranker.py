"""The user's own ranker: `f(adjacency, nodes, **parameters)`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from evenhand_pipeline import own_code
from evenhand_pipeline.kinds.ranking.ranker import Context, Scores
from evenhand_warehouse.categories import without_categories
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Floats

REMEDY = "Return one finite number for each node, in the order of `nodes`."


@dataclass(frozen=True)
class OwnRanker:
    function: Callable[..., Any]
    parameters: dict[str, Any]

    def score(self, context: Context) -> Scores:
        network = context.network
        # The function gets copies, so that it cannot change what the next model sees.
        adjacency = None
        if network.graph:
            adjacency = network.graph.adjacency.copy()
        attributes = {name: without_categories(values) for name, values in network.attributes.items()}
        nodes = pa.table({"id": network.ids, **attributes}).to_pandas().copy()
        with own_code.running("a ranker is called as f(adjacency, nodes, **parameters)"):
            returned = self.function(adjacency, nodes, **self.parameters)
        return Scores(_as_scores(returned, network.ids))


def _as_scores(returned: Any, ids: pa.Array) -> Floats:
    """Returns what the function returned as a finite number for each node, or refuses it."""
    try:
        if isinstance(returned, Mapping) or hasattr(returned, "to_dict"):
            returned = _in_node_order(returned, ids)
        scores = np.asarray(returned, dtype=float)
    except (TypeError, ValueError, KeyError) as error:
        raise EvenhandError(f"what it returned cannot be read as scores ({error}). {REMEDY}") from error
    if scores.size != len(ids) or scores.squeeze().ndim > 1:
        raise EvenhandError(f"it returned shape {scores.shape} for {len(ids):,} nodes. {REMEDY}")
    scores = scores.ravel()
    if not np.isfinite(scores).all():
        row = int(np.argmin(np.isfinite(scores)))
        raise EvenhandError(f'it returned {scores[row]} for the node "{ids[row]}". {REMEDY}')
    return scores


def _in_node_order(keyed: Any, ids: pa.Array) -> list[Any]:
    """Returns the values of a dictionary or a series, whose keys are ids or positions in any order."""
    scores = {str(key): score for key, score in keyed.items()}
    id_keys = ids.to_pylist()
    position_keys = [str(row) for row in range(len(ids))]
    keys_are_text = isinstance(next(iter(keyed.keys()), ""), str)
    if keys_are_text or set(scores) != set(position_keys):
        return [scores[key] for key in id_keys]
    if id_keys != position_keys and set(id_keys) == set(position_keys):
        raise ValueError("its keys could be ids or positions: return an array, or key it by ids as text")
    return [scores[key] for key in position_keys]
