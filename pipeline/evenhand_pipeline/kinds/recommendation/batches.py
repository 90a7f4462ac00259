"""The candidates that a source of scores gives a batch of users, with their AUC."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.models.imported import Imported
from evenhand_pipeline.kinds.recommendation.models.recommender import Score
from evenhand_pipeline.kinds.recommendation.scored import Scored, holds
from evenhand_pipeline.kinds.recommendation.ties import Contenders, Lots
from evenhand_warehouse.statistics.tally import Flags, Floats

NEVER_DRAWN = 2  # above every random draw


@dataclass(frozen=True)
class Batch:
    """What a source gives some of the users with held-out items.

    Attributes:
        contenders: The items that could be in each user's list.
        auc: Each user's, or NaN.
        candidates: Makes all the candidates, with their ties in the order that was drawn, for a re-ranker.
    """

    contenders: Contenders
    auc: Floats
    candidates: Callable[[], Scored]


@dataclass(frozen=True, kw_only=True)
class _Batches:
    """Makes the batch for a slice of `history.evaluated`.

    It is sent to a cluster's workers, so it holds these few options and not the request with its tables.
    """

    history: History
    k: int
    seed: int

    def _lots(self, block: slice) -> Lots:
        return Lots(self.seed, np.arange(len(self.history.evaluated))[block])


@dataclass(frozen=True, kw_only=True)
class ImportedBatches(_Batches):
    """Batches of another system's lists."""

    model: Imported

    @property
    def width(self) -> int:
        """The most candidates that a user has."""
        return self.model.longest_list

    def batch(self, block: slice) -> Batch:
        history = self.history
        users = history.evaluated[block]
        lots = self._lots(block)
        auc = np.full(len(users), np.nan)
        if self.model.has_auc:
            scored = self.model.distinct(users)
            held_out = holds(history.held_out, users, scored.items) & (scored.scores > -np.inf)
            auc = scored.auc(held_out, unscored=history.held_out_lengths[users] - held_out.sum(axis=1))
        ranked = self.model.ranked(users)

        def candidates() -> Scored:
            drawn_order = np.lexsort((lots.draw_for(ranked), -ranked.scores))
            return self.model.distinct(users).reordered(drawn_order)

        return Batch(Contenders.of(ranked, self.k, lots), auc, candidates)


@dataclass(frozen=True, kw_only=True)
class FittedBatches(_Batches):
    """Batches of a trained model's scores, for the items outside each user's history."""

    score: Score
    sampled_items: int | None
    suggests_zeros: bool = True

    @property
    def width(self) -> int:
        """The most candidates that a user has."""
        return self.history.item_count

    def batch(self, block: slice) -> Batch:
        history = self.history
        users = history.evaluated[block]
        lots = self._lots(block)
        scores = self.score(users)
        seen = history.barred[users].nonzero()
        held_out = history.held_out[users].astype(bool).toarray()
        scores[seen] = -np.inf
        held_out[seen] = False
        if self.sampled_items and self.sampled_items < self.width:
            draws = self._draws(block, len(users))
            draws[seen] = NEVER_DRAWN
            draws[held_out] = NEVER_DRAWN
            scores[_beyond_the_lowest(draws, self.sampled_items) & ~held_out] = -np.inf
        scored = Scored(users, np.broadcast_to(np.arange(self.width), scores.shape), scores)
        barred = (held_out & (scores == -np.inf)).sum(axis=1)
        auc = scored.auc(held_out, unscored=barred)
        if not self.suggests_zeros:  # in the AUC they still tie for last place
            scored = scored.narrowed_to(scores > 0)

        def candidates() -> Scored:
            return scored.reordered(np.argsort(lots.draw_for(scored)))

        return Batch(Contenders.of(scored, self.k, lots), auc, candidates)

    def _draws(self, block: slice, users: int) -> Floats:
        """Draws from this block's place in one stream, so that every model meets the same sample."""
        stream = np.random.PCG64(self.seed).advance(block.start * self.width)
        return np.random.Generator(stream).random((users, self.width))


def _beyond_the_lowest(draws: Floats, count: int) -> Flags:
    highest_kept = np.partition(draws, count - 1, axis=1)[:, count - 1, None]
    return np.asarray(draws > highest_kept)
