from typing import Annotated, Literal

import numpy as np
import pyarrow as pa
from pydantic import Field

from evenhand_pipeline.kinds.ranking import products
from evenhand_pipeline.kinds.ranking.graph import Sparse, reciprocal, scaled
from evenhand_pipeline.kinds.ranking.products import passing_along
from evenhand_pipeline.kinds.ranking.ranker import Context, Ranker, Scores
from evenhand_pipeline.kinds.ranking.solver import solve
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Floats

Damping = Annotated[float, Field(ge=0, lt=1, description="the chance of following an edge, 0 to under 1")]


class PageRank(Ranker):
    """The share of time that a random walk along the edges spends at each node.

    Page, Brin, Motwani and Winograd, 1999.
    """

    damping: Damping = 0.85
    teleport: str | None = Field(None, description="a numeric attribute that weighs where the walk restarts")
    normalise: Literal["walk", "symmetric"] = Field("walk", description="walk, or symmetric as in InFoRM")

    def score(self, context: Context) -> Scores:
        teleport = self._teleport(context)
        return walk(context.adjacency, teleport, self.damping, symmetric=self.normalise == "symmetric")

    def _teleport(self, context: Context) -> Floats:
        if self.teleport is None:
            return np.ones(len(context.network.ids))
        name, values = context.network.attribute(self.teleport, "teleport=")
        if pa.types.is_string(values.type):
            raise EvenhandError(f"{name} holds text. Give teleport= an attribute of numbers.")
        weights: Floats = values.to_numpy(zero_copy_only=False).astype(float)
        if not (weights >= 0).all():
            node = context.network.ids[int(np.argmin(weights >= 0))]
            raise EvenhandError(f'{name} is missing or negative for the node "{node}". Give each 0 or more.')
        if not weights.any():
            raise EvenhandError(f"{name} is 0 for every node. Give teleport= another attribute.")
        return weights


def walk(adjacency: Sparse, teleport: Floats, damping: float, *, symmetric: bool = False) -> Scores:
    """Solves (I − dWᵀ)y = teleport and scales y to sum 1, which sends dangling nodes along the teleport."""
    gives, restart = reciprocal(adjacency.sum(axis=1)), teleport / teleport.sum()
    takes = np.sqrt(reciprocal(adjacency.sum(axis=0))) if symmetric else None
    gives = np.sqrt(gives) if symmetric else gives
    along, kept = passing_along(adjacency), -damping * (1 if takes is None else takes)

    def error_bound(y: Floats, residual: Floats) -> float:
        # W has norm 1 at most: in L1 for a walk, in L2 when symmetric. Rescaling can double the error.
        size = np.sqrt(len(y)) * np.linalg.norm(residual) if symmetric else np.abs(residual).sum()
        return float(2 * size / (1 - damping) / np.abs(y).sum())

    rough = None
    if adjacency.nnz > products.ROUGH_EDGES:
        steps = scaled(adjacency, -damping * gives, takes)
        steps.data = steps.data.astype(np.float32)
        quickly = passing_along(steps)
        rough = lambda y: y + quickly(y)  # noqa: E731
    y = np.maximum(solve(lambda y: y + kept * along(gives * y), restart, error_bound, rough=rough), 0)
    scores = y / y.sum()
    flow = {"teleport": restart / y.sum(), "gives": damping * scores * gives}
    return Scores(scores, flow=flow | ({} if takes is None else {"takes": takes}))
