"""The built-in recommenders."""

from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy import sparse

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.models.recommender import Recommender, Score
from evenhand_pipeline.kinds.recommendation.scored import BATCH_ENTRIES
from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.statistics.tally import Floats, Integers

MAX_EASE_ITEMS = 20_000
MAX_NEIGHBOURS = 200_000_000
DECIMALS = 12  # rounding noise must not order two items that the same people chose


class Popular(Recommender):
    """The same for everyone: the items with the most interactions."""

    def fit(self, history: History, seed: int) -> Score:
        def score(users: Integers) -> Floats:
            return np.tile(history.counts, (len(users), 1))

        return score


class ItemKnn(Recommender):
    """The items most like those in the user's history, by the cosine of who chose them."""

    neighbours: int | None = Field(
        None, ge=1, description="How many of its nearest each item votes for; else all"
    )

    def fit(self, history: History, seed: int) -> Score:
        training = history.training
        item_count = history.item_count
        users_of_item = training.T.tocsr()
        inverse_norms = 1 / np.sqrt(np.maximum(history.counts, 1))
        blocks = []
        pairs_kept = 0
        for block in progress.blocks("Finding similar items", item_count, BATCH_ENTRIES // item_count):
            shared_users = (users_of_item[block] @ training).toarray()
            cosines = shared_users * np.outer(inverse_norms[block], inverse_norms)
            items = np.arange(item_count)[block]
            cosines[np.arange(len(items)), items] = 0  # an item is not its own neighbour
            if self.neighbours and self.neighbours < item_count:
                cosines *= _shares_of_the_nearest(cosines, self.neighbours)
            blocks.append(sparse.csr_array(cosines))
            pairs_kept += blocks[-1].nnz
            if pairs_kept > MAX_NEIGHBOURS:
                raise TooLargeError(
                    f"it would keep over {MAX_NEIGHBOURS:,} pairs of items. Add neighbours=100."
                )
        similarities = sparse.vstack(blocks, format="csr")

        def score(users: Integers) -> Floats:
            return np.asarray((training[users] @ similarities).toarray().round(DECIMALS))

        return score


def _shares_of_the_nearest(cosines: Floats, neighbours: int) -> Floats:
    """1 for each row's nearest items, and 0 for the rest. Those that tie for the last places share them."""
    cosines = cosines.round(DECIMALS)
    farthest_kept = np.partition(cosines, -neighbours, axis=1)[:, -neighbours, None]
    nearer = cosines > farthest_kept
    tied = cosines == farthest_kept
    room = neighbours - nearer.sum(axis=1, keepdims=True)
    return np.where(tied, room / tied.sum(axis=1, keepdims=True), nearer)


class Ease(Recommender):
    """A linear model of each item on the others (Steck, 2019)."""

    l2: float = Field(default=500, gt=0, description="The penalty on its weights")

    def fit(self, history: History, seed: int) -> Score:
        from scipy import linalg

        items = np.flatnonzero(history.counts)  # the others have no weights, and score 0
        if len(items) > MAX_EASE_ITEMS:
            raise TooLargeError(
                f"it inverts a matrix of {len(items):,} items, and the limit is {MAX_EASE_ITEMS:,}. Use"
                " itemknn or als."
            )
        training = history.training[:, items]
        # With P the inverse of the penalised Gram matrix, item i's weight for item j is −P[i, j] / P[j, j].
        # Each step works in place, since one such matrix can take gigabytes.
        gram = (training.T @ training).toarray()
        gram[np.diag_indices_from(gram)] += self.l2
        weights = np.ascontiguousarray(linalg.inv(gram, overwrite_a=True))
        weights /= -weights.diagonal().copy()
        np.fill_diagonal(weights, 0)

        def score(users: Integers) -> Floats:
            scores = np.zeros((len(users), history.item_count))
            scores[:, items] = training[users] @ weights
            return scores.round(DECIMALS)

        return score


class Als(Recommender):
    """Matrix factorisation by alternating least squares (Hu, Koren and Volinsky, 2008), from implicit."""

    extra: ClassVar[str | None] = "als"

    factors: int = Field(32, ge=1, description="The length of a user's or an item's vector")
    l2: float = Field(10, gt=0, description="The penalty on the vectors")
    confidence: float = Field(2, gt=0, description="The weight of a positive")
    rounds: int = Field(15, ge=1, description="Passes over the users and items")

    def fit(self, history: History, seed: int) -> Score:
        from implicit.cpu.als import AlternatingLeastSquares
        from threadpoolctl import threadpool_limits

        # implicit takes only scipy's older class of matrix, with 32-bit numbers.
        training = history.training
        values = training.data.astype(np.float32)
        columns = training.indices.astype(np.int32)
        row_starts = training.indptr.astype(np.int32)
        matrix = sparse.csr_matrix((values, columns, row_starts), training.shape)
        with threadpool_limits(1, "blas"):  # it has threads of its own
            model = AlternatingLeastSquares(
                factors=self.factors,
                regularization=self.l2,
                alpha=self.confidence,
                iterations=self.rounds,
                random_state=seed,
            )
            model.fit(matrix, show_progress=False)

        def score(users: Integers) -> Floats:
            return np.asarray(model.user_factors[users].astype(float) @ model.item_factors.T.astype(float))

        return score
