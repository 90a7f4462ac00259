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

REMEDY = "Return one finite number for each node, in the order of `nodes`."


@dataclass(frozen=True)
class OwnRanker:
    function: Callable[..., Any]
    parameters: dict[str, Any]

    def score(self, context: Context) -> Scores:
        network = context.network
        # Copies, so that one model cannot change what the next one sees.
        adjacency = network.graph.adjacency.copy() if network.graph else None
        attributes = {name: without_categories(values) for name, values in network.attributes.items()}
        nodes = pa.table({"id": network.ids, **attributes}).to_pandas().copy()
        with own_code.running("a ranker is called as f(adjacency, nodes, **parameters)"):
            returned = self.function(adjacency, nodes, **self.parameters)
        try:
            scores = np.asarray(_in_node_order(returned, network.ids), dtype=float)
        except (TypeError, ValueError, KeyError) as error:
            raise EvenhandError(f"what it returned cannot be read as scores ({error}). {REMEDY}") from error
        if scores.size != len(network.ids) or scores.squeeze().ndim > 1:
            raise EvenhandError(f"it returned shape {scores.shape} for {len(network.ids):,} nodes. {REMEDY}")
        scores = scores.ravel()
        if not np.isfinite(scores).all():
            row = int(np.argmin(np.isfinite(scores)))
            raise EvenhandError(f'it returned {scores[row]} for the node "{network.ids[row]}". {REMEDY}')
        return Scores(scores)


def _in_node_order(returned: Any, ids: pa.Array) -> Any:
    """A dictionary or a series says whose each score is, by id or by position, and may be in any order."""
    if not isinstance(returned, Mapping) and not hasattr(returned, "to_dict"):
        return returned
    scores = {str(key): score for key, score in returned.items()}
    by_id, by_position = ids.to_pylist(), [str(row) for row in range(len(ids))]
    numbered = not isinstance(next(iter(returned.keys()), ""), str) and set(scores) == set(by_position)
    if numbered and by_id != by_position and set(by_id) == set(by_position):
        raise ValueError("its keys could be ids or positions: return an array, or key it by ids as text")
    return [scores[key] for key in (by_position if numbered else by_id)]
