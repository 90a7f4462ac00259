"""The built-in recommenders."""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from pydantic import Field

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.recommendation.models.recommender import Recommender, Score
from evenhand_warehouse.errors import TooLargeError

if TYPE_CHECKING:
    from evenhand_pipeline.kinds.recommendation.history import History

MAX_EASE_ITEMS = 20_000
MAX_NEIGHBOURS = 200_000_000
PLACES = 12  # rounding noise must not order two items that the same people chose


class Popular(Recommender):
    """The same for everyone: the items with the most interactions."""

    def fit(self, history: "History", seed: int) -> Score:
        return lambda users: np.tile(history.counts, (len(users), 1))


class ItemKnn(Recommender):
    """The items most like those in the user's history, by the cosine of who chose them."""

    neighbours: int | None = Field(
        None, ge=1, description="How many of its nearest each item votes for; else all"
    )

    def fit(self, history: "History", seed: int) -> Score:
        from scipy import sparse

        from evenhand_pipeline.kinds.recommendation.scored import BATCH_ENTRIES

        x, size = history.training, len(history.counts)
        columns, scale, blocks = x.T.tocsr(), 1 / np.sqrt(np.maximum(history.counts, 1)), []
        for block in progress.blocks("Finding similar items", size, BATCH_ENTRIES // size):
            items = np.arange(size)[block]
            cosines = (columns[block] @ x).toarray() * np.outer(scale[block], scale)
            cosines[np.arange(len(items)), items] = 0
            if self.neighbours and self.neighbours < size:
                cosines *= _shares_of_the_nearest(cosines, self.neighbours)
            blocks.append(sparse.csr_array(cosines))
            if sum(each.nnz for each in blocks) > MAX_NEIGHBOURS:
                raise TooLargeError(
                    f"it would keep over {MAX_NEIGHBOURS:,} pairs of items. Add neighbours=100."
                )
        similar = sparse.vstack(blocks, format="csr")
        return lambda users: (x[users] @ similar).toarray().round(PLACES)


def _shares_of_the_nearest(cosines: Any, neighbours: int) -> Any:
    """1 for each row's nearest items, and 0 for the rest. Those that tie for the last places share them."""
    cosines = cosines.round(PLACES)
    last = np.partition(cosines, -neighbours, axis=1)[:, -neighbours, None]
    above, tied = cosines > last, cosines == last
    room = neighbours - above.sum(axis=1, keepdims=True)
    return np.where(tied, room / tied.sum(axis=1, keepdims=True), above)


class Ease(Recommender):
    """A linear model of each item on the others (Steck, 2019)."""

    l2: float = Field(default=500, gt=0, description="The penalty on its weights")

    def fit(self, history: "History", seed: int) -> Score:
        from scipy import linalg

        chosen = np.flatnonzero(history.counts)  # the others have no weights, and score 0
        if len(chosen) > MAX_EASE_ITEMS:
            raise TooLargeError(
                f"it inverts a matrix of {len(chosen):,} items, and the limit is {MAX_EASE_ITEMS:,}. Use"
                f" itemknn or als."
            )
        x = history.training[:, chosen]
        gram = (x.T @ x).toarray()
        gram[np.diag_indices_from(gram)] += self.l2
        weights = np.ascontiguousarray(linalg.inv(gram, overwrite_a=True))
        weights /= -weights.diagonal().copy()
        np.fill_diagonal(weights, 0)

        def score(users: np.ndarray) -> np.ndarray:
            scores = np.zeros((len(users), len(history.counts)))
            scores[:, chosen] = x[users] @ weights
            return scores.round(PLACES)

        return score


class Als(Recommender):
    """Matrix factorisation by alternating least squares (Hu, Koren and Volinsky, 2008), from implicit."""

    extra: ClassVar[str | None] = "als"

    factors: int = Field(32, ge=1, description="The length of a user's or an item's vector")
    l2: float = Field(10, gt=0, description="The penalty on the vectors")
    confidence: float = Field(2, gt=0, description="The weight of a positive")
    rounds: int = Field(15, ge=1, description="Passes over the users and items")

    def fit(self, history: "History", seed: int) -> Score:
        from implicit.cpu.als import AlternatingLeastSquares
        from scipy import sparse
        from threadpoolctl import threadpool_limits

        x = history.training
        with threadpool_limits(1, "blas"):  # it has threads of its own
            model = AlternatingLeastSquares(
                self.factors, self.l2, self.confidence, iterations=self.rounds, random_state=seed
            )
            narrow = (x.data.astype(np.float32), x.indices.astype(np.int32), x.indptr.astype(np.int32))
            model.fit(sparse.csr_matrix(narrow, x.shape), show_progress=False)
        return lambda users: model.user_factors[users].astype(float) @ model.item_factors.T.astype(float)
