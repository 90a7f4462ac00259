"""Calibrated popularity, after Steck (2018) and Abdollahpouri and others (2021).

It maximises (1 − weight) × the list's mean score − weight × the total variation between the list's and the
history's shares of head, middle and tail. Within a tier each further item gains less than the one before, so
the k largest gains are the exact answer.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.recommendation.models.recommender import Rerank, Reranker
from evenhand_pipeline.kinds.recommendation.scored import Scored
from evenhand_warehouse.kinds.recommendation.facets import TIERS
from evenhand_warehouse.statistics.tally import divide

if TYPE_CHECKING:
    from evenhand_pipeline.kinds.recommendation.history import History


class Calibrate(Reranker):
    """Re-ranks so that a list has the user's own mix of popular and niche items."""

    weight: float = Field(0.9, ge=0, lt=1, description="How much the mix counts against the scores")

    def prepare(self, history: "History", k: int, place: str) -> Rerank:
        tiers = np.append(history.tiers, len(TIERS) - 1)  # an unknown item is in the tail
        chosen = history.training @ np.eye(len(TIERS))[history.tiers]
        mixes = divide(chosen, chosen.sum(axis=1, keepdims=True))

        def rerank(scored: Scored) -> Any:
            own = tiers[np.minimum(scored.items, len(tiers) - 1)]
            best = [scored.among(own == tier).top(k) for tier in range(len(TIERS))]
            items, scores, columns = (
                np.hstack([getattr(each, part) for each in best]) for part in ("items", "scores", "columns")
            )
            lowest = np.min(
                scored.scores, axis=1, keepdims=True, where=scored.scores > -np.inf, initial=np.inf
            )
            with np.errstate(invalid="ignore"):
                relevance = np.nan_to_num(
                    divide(scores - lowest, scores.max(axis=1, keepdims=True) - lowest), neginf=0
                )
            # A user with no history has no mix to meet.
            distance = np.nan_to_num(np.abs(np.arange(k + 1) / k - mixes[scored.users][:, :, None])) / 2
            gains = (1 - self.weight) * relevance / k - self.weight * np.diff(distance).reshape(
                len(items), -1
            )
            gains = np.where(scores > -np.inf, gains.round(14), -np.inf)
            kept = np.lexsort((columns, -scores, -gains))[:, :k]
            items, scores, columns = (np.take_along_axis(each, kept, 1) for each in (items, scores, columns))
            return np.take_along_axis(items, np.lexsort((columns, -scores)), 1)

        return rerank
