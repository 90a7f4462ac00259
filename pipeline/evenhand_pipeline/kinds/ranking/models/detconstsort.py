"""DetConstSort."""

from evenhand_pipeline.kinds.ranking import membership
from evenhand_pipeline.kinds.ranking.ranker import Context
from evenhand_pipeline.kinds.ranking.reranker import Reranker
from evenhand_pipeline.reranking.detconstsort import detconstsort, groups_shut_out
from evenhand_pipeline.reranking.groups import Attribute
from evenhand_pipeline.reranking.lists import Lists
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.wording import counted


class DetConstSort(Reranker):
    """Re-ranks so that every prefix holds each group's share of the nodes, rounded down.

    Geyik, Ambler and Kenthapadi, 2019.
    """

    attribute: Attribute

    def choose(self, context: Context, order: Integers, k: int) -> Integers:
        ranking = Lists.of_one(membership.groups(context, self.attribute)[order], k)
        chosen = detconstsort(ranking)
        if shut_out := groups_shut_out(ranking, chosen).item():
            context.notes.add(
                f"detconstsort took all of the first {k:,} places from {counted(shut_out, 'group')} too"
                " rare to be due one.",
                advice="Raise k=, or merge rare values in the node table.",
            )
        return chosen
