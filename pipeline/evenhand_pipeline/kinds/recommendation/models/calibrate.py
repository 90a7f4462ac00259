"""Calibrated popularity, after Steck (2018) and Abdollahpouri and others (2021).

It maximises (1 − weight) × the list's mean score − weight × the total variation between the list's and the
history's shares of head, middle and tail. Within a tier each further item gains less than the one before, so
the k largest gains are the exact answer.
"""

from typing import Any

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.models.recommender import Rerank, Reranker
from evenhand_pipeline.kinds.recommendation.scored import Scored, in_each_row, of_items
from evenhand_warehouse.kinds.recommendation.facets import TIERS
from evenhand_warehouse.statistics.tally import Floats, divide

DECIMALS = 14  # rounding noise must not order two equal gains


class Calibrate(Reranker):
    """Re-ranks so that a list has the user's own mix of popular and niche items."""

    weight: float = Field(0.9, ge=0, lt=1, description="How much the mix counts against the scores")

    def prepare(self, history: History, k: int, place: str) -> Rerank:
        tiers = np.append(history.tiers, TIERS.index("tail"))  # where an unknown item is
        counts_by_tier = history.training @ np.eye(len(TIERS))[history.tiers]
        mixes = divide(counts_by_tier, counts_by_tier.sum(axis=1, keepdims=True))

        def rerank(scored: Scored) -> Any:
            # Only the best k of each tier can be in the list. They stand side by side, tier after tier.
            tier_of_candidate = of_items(tiers, scored.items)
            tops = [scored.among(tier_of_candidate == tier).top(k) for tier in range(len(TIERS))]
            items = np.hstack([top.items for top in tops])
            scores = np.hstack([top.scores for top in tops])
            columns = np.hstack([top.columns for top in tops])

            relevance = _scaled_from_0_to_1(scores, scored.scores)
            added_distance = _added_distance(mixes[scored.users], k)
            gains = (1 - self.weight) * relevance / k - self.weight * added_distance
            gains = np.where(scores > -np.inf, gains.round(DECIMALS), -np.inf)
            chosen = np.lexsort((columns, -scores, -gains))[:, :k]
            best_first = np.lexsort((in_each_row(columns, chosen), -in_each_row(scores, chosen)))
            return in_each_row(in_each_row(items, chosen), best_first)

        return rerank


def _scaled_from_0_to_1(best_scores: Floats, all_scores: Floats) -> Floats:
    """Scales each user's best scores so that their worst candidate has 0, and their best 1."""
    lowest = np.min(all_scores, axis=1, keepdims=True, where=all_scores > -np.inf, initial=np.inf)
    highest = best_scores.max(axis=1, keepdims=True)
    with np.errstate(invalid="ignore"):
        scaled: Floats = np.nan_to_num(divide(best_scores - lowest, highest - lowest), neginf=0)
    return scaled


def _added_distance(mixes: Floats, k: int) -> Floats:
    """What the 1st to the kth item of each tier adds to a list's total variation from its user's mix."""
    possible_shares = np.arange(k + 1) / k
    # Users × tiers × items taken. A user with no history has no mix to meet.
    distance = np.nan_to_num(np.abs(possible_shares - mixes[:, :, None])) / 2
    return np.asarray(np.diff(distance)).reshape(len(mixes), -1)
