from collections import deque

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.ranking import membership
from evenhand_pipeline.kinds.ranking.ranker import Context
from evenhand_pipeline.kinds.ranking.reranker import Reranker
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Integers


class FaIR(Reranker):
    """Lifts members of a group only where a prefix would hold fewer of them than chance allows.

    FA*IR: Zehlike, Bonchi, Castillo, Hajian, Megahed and Baeza-Yates, 2017.
    """

    attribute: membership.Attribute
    group: membership.Group
    share: membership.Share = None
    alpha: float = Field(0.1, gt=0, lt=1, description="how often a fair ranking may fail its test")

    def choose(self, context: Context, order: Integers, k: int) -> list[int]:
        everyone = membership.members(context, self.attribute, self.group)
        share, inside = self.share or float(everyone.mean()), everyone[order]
        needed = least_counts(k, share, adjusted_level(k, share, self.alpha))
        if needed[-1] > inside.sum():
            raise EvenhandError(
                f"the first {k:,} need {needed[-1]:,} of the group, which has {inside.sum():,} with a score."
                " Lower share= or k=."
            )
        group, rest = (deque(np.flatnonzero(side)[:k].tolist()) for side in (inside, ~inside))
        chosen, held = [], 0
        for least in needed:
            lifts = held < least or not rest or bool(group and group[0] < rest[0])
            chosen.append((group if lifts else rest).popleft())
            held += lifts
        return chosen


def least_counts(k: int, share: float, level: float) -> Integers:
    from scipy.stats import binom  # slow to import

    return np.asarray(binom.ppf(level, np.arange(1, k + 1), share), np.int64)


def adjusted_level(k: int, share: float, alpha: float) -> float:
    """The largest level for each prefix at which a fair ranking fails any with chance `alpha` at most."""
    low, high = alpha / k, 1.0
    for _ in range(30):
        middle = (low * high) ** 0.5
        low, high = (
            (middle, high) if _fails(least_counts(k, share, middle), share) <= alpha else (low, middle)
        )
    return low


def _fails(needed: Integers, share: float) -> float:
    chances, fewest = np.ones(1), 0  # of each count from `fewest` up, among the rankings that pass so far
    for least in needed:
        chances, fewest = np.convolve(chances, [1 - share, share])[least - fewest :], least
        chances = chances[:-1] if chances[-1] < 1e-20 and len(chances) > 1 else chances
    return float(1 - chances.sum())
