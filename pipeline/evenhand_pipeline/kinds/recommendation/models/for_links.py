"""The built-in models that suggest people to people (Liben-Nowell and Kleinberg, 2007)."""

from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field
from scipy import sparse

from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.links.friendships import Friendships
from evenhand_pipeline.kinds.recommendation.links.walks import walker
from evenhand_pipeline.kinds.recommendation.models.baselines import DECIMALS
from evenhand_pipeline.kinds.recommendation.models.recommender import Recommender, Score
from evenhand_warehouse.statistics.tally import Floats, Integers


class LinkModel(Recommender):
    """A model that needs its users and its items to be the same people."""


class CommonNeighbours(LinkModel):
    """For links: the people with whom one has the most friends in common."""

    suggests_zeros: ClassVar[bool] = False

    def fit(self, history: History, seed: int) -> Score:
        return _through_friends(history.training, np.ones(history.item_count))


class AdamicAdar(LinkModel):
    """For links: like common_neighbours, but a friend who has many friends counts for less."""

    suggests_zeros: ClassVar[bool] = False

    def fit(self, history: History, seed: int) -> Score:
        # Someone with one friend is common to no two people, so their weight is never used.
        return _through_friends(history.training, 1 / np.log(np.maximum(history.lengths, 2)))


def _through_friends(links: Any, weights: Floats) -> Score:
    """Scores two people by the sum of the weights of their common friends."""
    weighted = sparse.csr_array(links.multiply(weights[:, None]))

    def score(users: Integers) -> Floats:
        sums = links[users] @ weighted
        sums.data = sums.data.round(DECIMALS)
        return np.asarray(sums.toarray())

    return score


class PersonalisedPageRank(LinkModel):
    """For links: the people whom a random walk meets most, if it keeps going back to the person served."""

    suggests_zeros: ClassVar[bool] = False

    damping: float = Field(0.85, gt=0, le=0.99, description="The chance that the walk goes on at each step")

    def fit(self, history: History, seed: int) -> Score:
        visits = walker(history.training, self.damping)

        def score(users: Integers) -> Floats:
            return np.maximum(visits(users).round(DECIMALS), 0)

        return score


class Embeddings(LinkModel):
    """For links: the people whose vectors are nearest, from a graph model that was trained elsewhere."""

    similarity: Literal["cosine", "dot"] = Field(
        "cosine", description="cosine, as for node2vec, or dot, as for a graph autoencoder"
    )

    def fit(self, history: History, seed: int) -> Score:
        assert isinstance(history, Friendships)
        assert history.vectors is not None
        vectors = np.nan_to_num(history.vectors)
        lengths = np.linalg.norm(vectors, axis=1)
        has_none = lengths == 0  # zeros say nothing of anyone, and have no cosine
        if self.similarity == "cosine":
            vectors = vectors / np.where(has_none, 1, lengths)[:, None]
        else:  # one scale for all changes no order, and lets the scores be rounded
            vectors = vectors / (lengths.max() or 1)

        def score(users: Integers) -> Floats:
            scores: Floats = (vectors[users] @ vectors.T).round(DECIMALS)
            scores[:, has_none] = -np.inf
            scores[has_none[users]] = -np.inf
            return scores

        return score
