"""InFoRM's three ways to make similar nodes score alike (Kang, He, Maciejewski and Tong, 2020).

W is the normalised adjacency, S the similarity, L its Laplacian and c the damping.
"""

import numpy as np

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.ranking.graph import Sparse, normalised
from evenhand_pipeline.kinds.ranking.products import passing_along
from evenhand_pipeline.kinds.ranking.similarity import Similarity
from evenhand_pipeline.kinds.ranking.solver import solve
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Floats

DESCENT_STEPS = 100
STEP_SIZE = 5e-4


def of_the_result(scores: Floats, similarity: Similarity, *, alpha: float) -> Floats:
    """Smooths finished scores, by solving (I + αL)x = scores."""
    total = np.abs(scores).sum() or 1.0

    def system(x: Floats) -> Floats:
        return x + alpha * similarity.laplacian_times(x)

    def error_bound(_: Floats, residual: Floats) -> float:
        # The inverse is doubly stochastic, so the residual bounds the error.
        return float(np.abs(residual).sum() / total)

    smooth = solve(system, scores, error_bound, symmetric=True)
    return np.asarray(np.clip(smooth, scores.min(), scores.max()))


def of_the_model(adjacency: Sparse, similarity: Similarity, *, alpha: float, damping: float) -> Floats:
    """Smooths inside the walk, by solving x = (cWx + αSx + (1 − c)/n)/(1 + α)."""
    size = adjacency.shape[0]
    along_edges = passing_along(normalised(adjacency))

    def system(x: Floats) -> Floats:
        return (1 + alpha) * x - damping * along_edges(x) - alpha * similarity.times(x)

    def error_bound(x: Floats, residual: Floats) -> float:
        # W and S have L2 norm 1 at most, and rescaling can double the error.
        return float(2 * size**0.5 * np.linalg.norm(residual) / (1 - damping) / np.abs(x).sum())

    restart = np.full(size, (1 - damping) / size)
    scores = solve(system, restart, error_bound, symmetric=True)
    return np.asarray(scores / scores.sum())


def of_the_graph(adjacency: Sparse, similarity: Similarity, *, alpha: float, damping: float) -> Floats:
    """Reweighs the existing edges by gradient descent on ‖W̃ − W‖² + α·bias, and ranks by the result."""
    size = adjacency.shape[0]
    reweighed = normalised(adjacency)
    original_weights = reweighed.data.copy()
    sources, targets = reweighed.tocoo().coords
    step_sizes = STEP_SIZE * np.where(sources == targets, 0.5, 1)  # a loop is one entry, and an edge two
    restart = np.full(size, (1 - damping) / size)

    def system(x: Floats) -> Floats:
        return np.asarray(x - damping * (reweighed @ x))

    def error_bound(x: Floats, residual: Floats, scores: Floats) -> float:
        # While the scores are positive, the inverse is too, and they are its row sums times the restart.
        return float(2 * np.abs(scores).max() / restart[0] * np.abs(residual).sum() / (np.abs(x).sum() or 1))

    def find_scores(start: Floats) -> Floats:
        scores = solve(
            system, restart, lambda x, residual: error_bound(x, residual, x), symmetric=True, start=start
        )
        if scores.min() <= 0:
            raise EvenhandError(
                f"alpha={alpha:g} changes this graph's edges so much that its scores diverge. Try a tenth of"
                " it."
            )
        return scores

    def find_adjoint(scores: Floats, start: Floats) -> Floats:
        """Returns (1 − c)(I − cW̃)⁻¹L·scores, through which the bias depends on each weight."""
        if not similarity.bias(scores):
            return np.zeros(size)
        pull = (1 - damping) * similarity.laplacian_times(scores)
        return solve(
            system, pull, lambda x, residual: error_bound(x, residual, scores), symmetric=True, start=start
        )

    scores = find_scores(restart)
    adjoint = np.zeros(size)
    for step in range(DESCENT_STEPS):
        progress.report("Reweighing the edges", step / DESCENT_STEPS)
        adjoint = find_adjoint(scores, adjoint)
        bias_slope = adjoint[sources] * scores[targets] + adjoint[targets] * scores[sources]
        gradient = 4 * (reweighed.data - original_weights) + 2 * alpha * damping * bias_slope
        moved = reweighed.data - step_sizes * gradient
        reweighed.data = np.where(moved < 0, reweighed.data, moved)  # no weight may turn negative
        scores = find_scores(scores)
    return np.asarray(scores / scores.sum())
