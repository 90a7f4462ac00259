"""FA*IR: Zehlike, Bonchi, Castillo, Hajian, Megahed and Baeza-Yates, 2017."""

from typing import Annotated

import numpy as np
from pydantic import Field

from evenhand_pipeline.reranking.lists import Lists
from evenhand_warehouse.statistics.tally import Floats, Integers

Alpha = Annotated[float, Field(gt=0, lt=1, description="how often a fair ranking may fail its test")]
USUAL_ALPHA = 0.1

BISECTIONS = 30
NEGLIGIBLE_CHANCE = 1e-20


def fair(lists: Lists, needed: Integers) -> Integers:
    """Lifts members of the group only where a prefix would hold too few, and as far as the list has any.

    The paper takes the best candidate left unless a member is needed. A prefix then holds as many members as
    it needs or as it had, whichever is more, which says who fills each place with no loop.

    Args:
        lists: In which group 1 is the one to lift, and group 0 everyone else.
        needed: For each place that is to be filled, how many members its list must hold down to there.
    """
    is_member = lists.is_ranked & (lists.groups == 1)
    members = np.flatnonzero(is_member)
    others = np.flatnonzero(lists.groups == 0)
    places = np.flatnonzero(lists.is_wanted)
    start = lists.starts[lists.list_of[places]]
    earlier_members = np.searchsorted(members, start)
    had = np.searchsorted(members, places, side="right") - earlier_members
    available = np.bincount(lists.list_of[members], minlength=len(lists))[lists.list_of[places]]
    held = np.maximum(had, np.minimum(needed, available))

    rank = lists.rank[places]
    takes_a_member = held > np.where(rank == 1, 0, np.roll(held, 1))
    nth_member = earlier_members + held - 1
    nth_other = np.searchsorted(others, start) + rank - held - 1
    chosen = np.empty(len(places), np.int64)
    chosen[takes_a_member] = members[nth_member[takes_a_member]]
    chosen[~takes_a_member] = others[nth_other[~takes_a_member]]
    return chosen


class Minimums:
    """How many members each prefix needs. Lists of one length and share have a table in common."""

    def __init__(self, alpha: float) -> None:
        self._alpha = alpha
        self._tables: dict[tuple[int, float], Integers] = {}

    def of(self, lengths: Integers, shares: Floats) -> Integers:
        """Returns the tables of lists with these lengths, and these shares as their target, end to end."""
        keys = list(zip(lengths.tolist(), shares.tolist(), strict=True))
        new_shares: dict[int, list[float]] = {}
        for length, share in set(keys) - self._tables.keys():
            new_shares.setdefault(length, []).append(share)
        for length, listed in new_shares.items():
            of_length = np.array(listed)
            tables = minimum_counts(length, of_length, adjusted_levels(length, of_length, self._alpha))
            for share, table in zip(listed, tables.T, strict=True):
                self._tables[length, share] = table
        return np.concatenate([self._tables[key] for key in keys])


def minimum_counts(k: int, shares: Floats, levels: Floats) -> Integers:
    """Returns how many members pass a binomial test: a row for each prefix, and a column for each share."""
    from scipy.special import bdtr  # the binomial distribution function, which is slow to import

    counts = np.zeros((k + 1, len(shares)), np.int64)
    for length in range(1, k + 1):
        # One more place never asks for more than one more member.
        before = counts[length - 1]
        counts[length] = before + (bdtr(before, length, shares) < levels)
    return counts[1:]


def adjusted_levels(k: int, shares: Floats, alpha: float) -> Floats:
    """Returns the largest level for each prefix at which a fair ranking fails any with chance ≤ `alpha`."""
    low = np.full(len(shares), alpha / max(k, 1))  # Bonferroni's, which is always safe
    high = np.ones(len(shares))
    for _ in range(BISECTIONS):
        middle = np.sqrt(low * high)
        is_safe = _chances_of_failing(minimum_counts(k, shares, middle), shares) <= alpha
        low = np.where(is_safe, middle, low)
        high = np.where(is_safe, high, middle)
    return low


def _chances_of_failing(needed: Integers, shares: Floats) -> Floats:
    """Returns the chance that some prefix has too few members, if each place gets one by its share."""
    chances = np.ones((1, len(shares)))  # of passing so far, with each count of members from `lowest` up
    lowest = 0
    for minimums, least in zip(needed, needed.min(axis=1).tolist(), strict=True):
        longer = np.zeros((len(chances) + 1, len(shares)))
        longer[:-1] = chances * (1 - shares)
        longer[1:] += chances * shares
        longer *= np.arange(lowest, lowest + len(longer))[:, np.newaxis] >= minimums
        chances = longer[least - lowest :]
        lowest = least
        if len(chances) > 1 and chances[-1].max() < NEGLIGIBLE_CHANCE:
            chances = chances[:-1]
    return np.asarray(1 - chances.sum(axis=0))
