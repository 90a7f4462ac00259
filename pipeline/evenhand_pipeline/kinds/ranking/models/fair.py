"""FA*IR."""

import numpy as np

from evenhand_pipeline.kinds.ranking import membership
from evenhand_pipeline.kinds.ranking.ranker import Context
from evenhand_pipeline.kinds.ranking.reranker import Reranker
from evenhand_pipeline.reranking.fair import USUAL_ALPHA, Alpha, Minimums, fair
from evenhand_pipeline.reranking.groups import Attribute, Group
from evenhand_pipeline.reranking.lists import Lists
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Integers


class FaIR(Reranker):
    """Lifts members of a group only where a prefix would hold fewer of them than chance allows.

    FA*IR: Zehlike, Bonchi, Castillo, Hajian, Megahed and Baeza-Yates, 2017.
    """

    attribute: Attribute
    group: Group
    share: membership.Share = None
    alpha: Alpha = USUAL_ALPHA

    def choose(self, context: Context, order: Integers, k: int) -> Integers:
        is_member = membership.members(context, self.attribute, self.group)
        share = self.share or float(is_member.mean())
        ranking = Lists.of_one(is_member[order].astype(np.int64), k)
        needed = Minimums(self.alpha).of(ranking.wanted, np.array([share]))
        available = ranking.groups.sum()
        if needed[-1] > available:
            raise EvenhandError(
                f"the first {k:,} need {needed[-1]:,} of the group, which has {available:,} with a score."
                " Lower share= or k=."
            )
        return fair(ranking, needed)
