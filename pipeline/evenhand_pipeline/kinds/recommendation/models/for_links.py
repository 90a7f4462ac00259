"""The built-in models that suggest people to people (Liben-Nowell and Kleinberg, 2007)."""

import math
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field
from scipy import sparse

from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.links.friendships import Friendships
from evenhand_pipeline.kinds.recommendation.models.baselines import DECIMALS
from evenhand_pipeline.kinds.recommendation.models.recommender import Recommender, Score
from evenhand_warehouse.statistics.tally import Floats, Integers

PAGERANK_TOLERANCE = 1e-7
WALKS_AT_ONCE = 8  # few enough for their scores to stay in the processor's cache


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
        damping = self.damping
        steps = sparse.csr_array(history.training.multiply(1 / np.maximum(history.lengths, 1)))

        def score(users: Integers) -> Floats:
            scores = np.empty((len(users), steps.shape[0]))
            for start in range(0, len(users), WALKS_AT_ONCE):
                part = slice(start, start + WALKS_AT_ONCE)
                scores[part] = _visits(steps, users[part], damping).T
            return np.maximum(scores.round(DECIMALS), 0)

        return score


def _visits(steps: Any, starts: Integers, damping: float) -> Floats:
    """Solves x = damping × steps × x + (1 − damping) × start, with a column for each start.

    Links run both ways, so the eigenvalues of `steps` are real, and Chebyshev's iteration applies (Golub and
    Varga, 1961). It needs under a third of the rounds of the power method. The kth iterate is kept multiplied
    by Tₖ(1 / damping), which spares two passes over it, and by which the error has shrunk.
    """
    at_the_start = (starts, np.arange(len(starts)))
    restart = (1 - damping) / damping
    growth = math.acosh(1 / damping)
    rounds = math.ceil(math.acosh(1 / PAGERANK_TOLERANCE) / growth)
    doubled = 2 * steps

    previous = np.zeros((steps.shape[0], len(starts)))
    current = previous.copy()
    current[at_the_start] = restart
    for done in range(1, rounds):
        following = doubled @ current
        following -= previous
        following[at_the_start] += 2 * restart * math.cosh(done * growth)
        previous, current = current, following
    return current / math.cosh(rounds * growth)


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
