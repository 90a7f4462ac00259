"""DetConstSort."""

import numpy as np

from evenhand_pipeline.kinds.ranking import membership
from evenhand_pipeline.kinds.ranking.ranker import Context
from evenhand_pipeline.kinds.ranking.reranker import Reranker
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.wording import counted


class DetConstSort(Reranker):
    """Re-ranks so that every prefix holds each group's share of the nodes, rounded down.

    Geyik, Ambler and Kenthapadi, 2019.
    """

    attribute: membership.Attribute

    def choose(self, context: Context, order: Integers, k: int) -> list[int]:
        groups = membership.groups(context, self.attribute)[order]
        chosen = _sort_within_deadlines(_deadlines(groups), k)
        shut_out = set(groups[:k].tolist()) - set(groups[chosen].tolist())
        if shut_out:
            context.notes.add(
                f"detconstsort took all of the first {k:,} places from {counted(len(shut_out), 'group')} too"
                " rare to be due one.",
                advice="Raise k=, or merge rare values in the node table.",
            )
        return chosen


def _deadlines(groups: Integers) -> Integers:
    """Returns, for the node at each place, the length of the shortest prefix that must hold it."""
    total = len(groups)
    sizes = np.bincount(groups)
    by_group = np.argsort(groups, kind="stable")
    in_earlier_groups = np.cumsum(sizes) - sizes
    rank_in_group = np.empty(total, np.int64)
    rank_in_group[by_group] = np.arange(1, total + 1) - in_earlier_groups[groups[by_group]]
    # The rank over the group's share, rounded up. It is in whole numbers, so that no share is rounded.
    return np.asarray((rank_in_group * total + sizes[groups] - 1) // sizes[groups])


def _sort_within_deadlines(deadlines: Integers, k: int) -> list[int]:
    """Takes nodes as they fall due, and moves each up past worse ones that can afford to drop a place."""
    by_deadline = np.argsort(deadlines, kind="stable")
    last_deadline = deadlines[by_deadline[k - 1]]
    arrivals = by_deadline[deadlines[by_deadline] <= last_deadline]
    deadline_of = deadlines.tolist()
    chosen: list[int] = []
    for place in arrivals.tolist():
        index = len(chosen)
        while index > 0 and chosen[index - 1] > place and deadline_of[chosen[index - 1]] > index:
            index -= 1
        chosen.insert(index, place)
    return chosen[:k]
