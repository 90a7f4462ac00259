"""InFoRM's three ways to make similar nodes score alike."""

import numpy as np

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.ranking.graph import Sparse, normalised
from evenhand_pipeline.kinds.ranking.products import passing_along
from evenhand_pipeline.kinds.ranking.similarity import Similarity
from evenhand_pipeline.kinds.ranking.solver import solve
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Floats

GRAPH_STEPS, STEP_SIZE = 100, 5e-4


def of_the_result(scores: Floats, alike: Similarity, alpha: float) -> Floats:
    """Solves (I + αL)x = scores. The inverse is doubly stochastic, so the residual bounds the error."""
    total = np.abs(scores).sum() or 1.0
    smooth = solve(
        lambda x: x + alpha * alike.laplacian_times(x),
        scores,
        lambda _, residual: float(np.abs(residual).sum() / total),
        symmetric=True,
    )
    return np.asarray(np.clip(smooth, scores.min(), scores.max()))


def of_the_model(adjacency: Sparse, alike: Similarity, alpha: float, damping: float) -> Floats:
    """Solves x = (cWx + αSx + (1 − c)/n)/(1 + α)."""
    along, size = passing_along(normalised(adjacency)), adjacency.shape[0]
    x = solve(
        lambda x: (1 + alpha) * x - damping * along(x) - alpha * alike.times(x),
        np.full(size, (1 - damping) / size),
        # W and S have L2 norm 1 at most, and rescaling can double the error.
        lambda x, residual: float(2 * size**0.5 * np.linalg.norm(residual) / (1 - damping) / np.abs(x).sum()),
        symmetric=True,
    )
    return np.asarray(x / x.sum())


def of_the_graph(adjacency: Sparse, alike: Similarity, alpha: float, damping: float) -> Floats:
    """Descends ‖W̃ − W‖² + α·bias over the weights of the existing edges."""
    steps, size = normalised(adjacency), adjacency.shape[0]
    original, (rows, columns) = steps.data.copy(), steps.tocoo().coords
    restart, rate = np.full(size, (1 - damping) / size), STEP_SIZE * np.where(rows == columns, 0.5, 1)

    def system(x: Floats) -> Floats:
        return np.asarray(x - damping * (steps @ x))

    def error(x: Floats, residual: Floats, scores: Floats) -> float:
        # While the scores are positive, the inverse is too, and they are its row sums times the restart.
        return float(2 * np.abs(scores).max() / restart[0] * np.abs(residual).sum() / (np.abs(x).sum() or 1))

    def rank(start: Floats) -> Floats:
        scores = solve(
            system, restart, lambda x, residual: error(x, residual, x), symmetric=True, start=start
        )
        if scores.min() <= 0:
            raise EvenhandError(
                f"alpha={alpha:g} changes this graph's edges so much that its scores diverge. Try a tenth of"
                " it."
            )
        return scores

    def slope(scores: Floats, start: Floats) -> Floats:
        pull = (1 - damping) * alike.laplacian_times(scores)
        if not alike.bias(scores):
            return 0 * pull
        return solve(
            system, pull, lambda x, residual: error(x, residual, scores), symmetric=True, start=start
        )

    r, y = rank(restart), np.zeros(size)
    for step in range(GRAPH_STEPS):
        progress.report("Reweighing the edges", step / GRAPH_STEPS)
        y = slope(r, y)
        both = y[rows] * r[columns] + y[columns] * r[rows]
        moved = steps.data - rate * (4 * (steps.data - original) + 2 * alpha * damping * both)
        steps.data = np.where(moved < 0, steps.data, moved)
        r = rank(r)
    return np.asarray(r / r.sum())
