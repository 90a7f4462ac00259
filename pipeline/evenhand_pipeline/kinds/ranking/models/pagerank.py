"""PageRank, and the walk that other models share with it."""

from typing import Annotated, Literal

import numpy as np
import pyarrow as pa
from pydantic import Field

from evenhand_pipeline.kinds.ranking import products
from evenhand_pipeline.kinds.ranking.graph import Sparse, inverse_root, reciprocal, scaled
from evenhand_pipeline.kinds.ranking.products import passing_along
from evenhand_pipeline.kinds.ranking.ranker import Context, Ranker, Scores
from evenhand_pipeline.kinds.ranking.solver import Operator, solve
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
    """Returns PageRank's scores, with where each comes from.

    It solves (I − dWᵀ)y = teleport and scales y to sum 1, which sends dangling nodes along the teleport. An
    entry of W is an edge's weight, times a factor of its source and any factor of its target.

    Args:
        adjacency: Rows are sources.
        teleport: How often the walk restarts at each node, on any scale.
        damping: The chance d of following an edge.
        symmetric: Whether W is D_out^-½ A D_in^-½, and not D_out^-1 A.
    """
    restart = teleport / teleport.sum()
    target_factors = None
    if symmetric:
        source_factors = inverse_root(adjacency.sum(axis=1))
        target_factors = inverse_root(adjacency.sum(axis=0))
    else:
        source_factors = reciprocal(adjacency.sum(axis=1))
    along_edges = passing_along(adjacency)
    on_arrival = -damping if target_factors is None else -damping * target_factors

    def system(y: Floats) -> Floats:
        return y + on_arrival * along_edges(source_factors * y)

    def error_bound(y: Floats, residual: Floats) -> float:
        # W has norm 1 at most: in L1 for a walk, in L2 when symmetric. Rescaling can double the error.
        norm = np.sqrt(len(y)) * np.linalg.norm(residual) if symmetric else np.abs(residual).sum()
        return float(2 * norm / (1 - damping) / np.abs(y).sum())

    quick_system = None
    if adjacency.nnz > products.MIN_EDGES_FOR_SINGLE_PRECISION:
        quick_system = _in_single_precision(scaled(adjacency, -damping * source_factors, target_factors))
    unscaled = np.maximum(solve(system, restart, error_bound, in_single_precision=quick_system), 0)
    scores = unscaled / unscaled.sum()
    flow = {"teleport": restart / unscaled.sum(), "gives": damping * scores * source_factors}
    if target_factors is not None:
        flow["takes"] = target_factors
    return Scores(scores, flow=flow)


def _in_single_precision(matrix: Sparse) -> Operator:
    """Returns a function that multiplies by I + Mᵀ. The matrix M itself is rounded, to save a copy."""
    matrix.data = matrix.data.astype(np.float32)
    along_edges = passing_along(matrix)
    return lambda y: y + along_edges(y)
