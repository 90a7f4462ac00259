"""DetGreedy."""

from evenhand_pipeline.kinds.ranking import membership
from evenhand_pipeline.kinds.ranking.ranker import Context
from evenhand_pipeline.kinds.ranking.reranker import Reranker
from evenhand_pipeline.reranking.detgreedy import detgreedy
from evenhand_pipeline.reranking.groups import Attribute
from evenhand_pipeline.reranking.lists import Lists
from evenhand_warehouse.statistics.tally import Integers


class DetGreedy(Reranker):
    """Gives each place to the best node of the groups that are short of their share of the nodes.

    Geyik, Ambler and Kenthapadi, 2019.
    """

    attribute: Attribute

    def choose(self, context: Context, order: Integers, k: int) -> Integers:
        return detgreedy(Lists.of_one(membership.groups(context, self.attribute)[order], k))
