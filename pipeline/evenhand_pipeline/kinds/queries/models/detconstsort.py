"""DetConstSort, for each query."""

import numpy as np

from evenhand_pipeline.kinds.queries.models.reranker import Choice, Chooser, Reranker
from evenhand_pipeline.reranking.detconstsort import detconstsort, groups_shut_out
from evenhand_pipeline.reranking.lists import Lists
from evenhand_warehouse.messages import Message


class DetConstSort(Reranker):
    """Re-ranks so that every prefix of a list holds each group's share of its pool, rounded down.

    Geyik, Ambler and Kenthapadi, 2019.
    """

    def chooser(self) -> Chooser:
        def choose(lists: Lists) -> Choice:
            chosen = detconstsort(lists)
            return Choice(chosen, troubled=int(np.count_nonzero(groups_shut_out(lists, chosen))))

        return choose

    def trouble(self, label: str, queries: str) -> Message:
        return Message(
            f"In {queries}, {label} put a group out of the top {self.k:,}, as too small a part of that pool"
            " to be due a place.",
            advice="Raise k=, or use detgreedy, which lets such a group keep one.",
        )
