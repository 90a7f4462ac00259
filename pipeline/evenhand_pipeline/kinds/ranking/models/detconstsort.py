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
        sizes, by_group = np.bincount(groups), np.argsort(groups, kind="stable")
        nth = np.empty(len(order), np.int64)
        nth[by_group] = np.arange(1, len(order) + 1) - (np.cumsum(sizes) - sizes)[groups[by_group]]
        # The shortest prefix that must hold a group's nth member. Whole numbers, so that no share is rounded.
        due = -(-nth * len(order) // sizes[groups])
        arrivals = np.argsort(due, kind="stable")
        deadlines, chosen = due.tolist(), list[int]()
        for place in arrivals[due[arrivals] <= due[arrivals[k - 1]]].tolist():
            at = len(chosen)
            while at and chosen[at - 1] > place and deadlines[chosen[at - 1]] > at:
                at -= 1
            chosen.insert(at, place)
        if lost := len(set(groups[:k].tolist()) - set(groups[chosen[:k]].tolist())):
            context.notes.add(
                f"detconstsort took all of the first {k:,} places from {counted(lost, 'group')} too rare to"
                " be due one. Raise k=, or merge rare values in the node table."
            )
        return chosen[:k]
