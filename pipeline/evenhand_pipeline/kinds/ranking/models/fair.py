"""FA*IR."""

from collections import deque

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.ranking import membership
from evenhand_pipeline.kinds.ranking.ranker import Context
from evenhand_pipeline.kinds.ranking.reranker import Reranker
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Integers

BISECTIONS = 30
NEGLIGIBLE_CHANCE = 1e-20


class FaIR(Reranker):
    """Lifts members of a group only where a prefix would hold fewer of them than chance allows.

    FA*IR: Zehlike, Bonchi, Castillo, Hajian, Megahed and Baeza-Yates, 2017.
    """

    attribute: membership.Attribute
    group: membership.Group
    share: membership.Share = None
    alpha: float = Field(0.1, gt=0, lt=1, description="how often a fair ranking may fail its test")

    def choose(self, context: Context, order: Integers, k: int) -> list[int]:
        is_member = membership.members(context, self.attribute, self.group)
        share = self.share or float(is_member.mean())
        member_at = is_member[order]
        needed = minimum_counts(k, share, adjusted_level(k, share, self.alpha))
        if needed[-1] > member_at.sum():
            raise EvenhandError(
                f"the first {k:,} need {needed[-1]:,} of the group, which has {member_at.sum():,} with a"
                " score. Lower share= or k=."
            )
        members = deque(np.flatnonzero(member_at)[:k].tolist())
        others = deque(np.flatnonzero(~member_at)[:k].tolist())
        chosen = []
        members_chosen = 0
        for minimum in needed:
            member_is_best = not others or (len(members) > 0 and members[0] < others[0])
            if members_chosen < minimum or member_is_best:
                chosen.append(members.popleft())
                members_chosen += 1
            else:
                chosen.append(others.popleft())
        return chosen


def minimum_counts(k: int, share: float, level: float) -> Integers:
    """Returns how many members each of the first k prefixes needs, to pass a binomial test at `level`."""
    from scipy.stats import binom  # slow to import

    return np.asarray(binom.ppf(level, np.arange(1, k + 1), share), np.int64)


def adjusted_level(k: int, share: float, alpha: float) -> float:
    """Returns the largest level for each prefix at which a fair ranking fails any with chance ≤ `alpha`."""
    low = alpha / k  # Bonferroni's, which is always safe
    high = 1.0
    for _ in range(BISECTIONS):
        middle = (low * high) ** 0.5
        if _chance_of_failing(minimum_counts(k, share, middle), share) <= alpha:
            low = middle
        else:
            high = middle
    return low


def _chance_of_failing(needed: Integers, share: float) -> float:
    """Returns the chance that some prefix has too few members, if each place gets one with chance `share`."""
    chances = np.ones(1)  # of passing so far, with each count of members from `lowest_count` up
    lowest_count = 0
    for minimum in needed:
        chances = np.convolve(chances, [1 - share, share])[minimum - lowest_count :]
        lowest_count = minimum
        if chances[-1] < NEGLIGIBLE_CHANCE and len(chances) > 1:
            chances = chances[:-1]
    return float(1 - chances.sum())
