"""FA*IR, for each query."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.queries.models.reranker import Choice, Chooser, Reranker
from evenhand_pipeline.reranking import groups
from evenhand_pipeline.reranking.fair import USUAL_ALPHA, Alpha, Minimums, fair
from evenhand_pipeline.reranking.lists import Lists
from evenhand_warehouse.messages import Message, Notes
from evenhand_warehouse.statistics.tally import Integers


class FaIR(Reranker):
    """Lifts members of a group only where a prefix of a list would hold fewer of them than chance allows.

    FA*IR: Zehlike, Bonchi, Castillo, Hajian, Megahed and Baeza-Yates, 2017.
    """

    takes_missing_as: ClassVar[str] = "outside the group, unless group= names them"

    group: groups.Group
    share: float | None = Field(None, gt=0, lt=1, description="the group's due; else its share of each pool")
    alpha: Alpha = USUAL_ALPHA

    def groups_of(self, columns: groups.Columns, notes: Notes) -> Integers:
        return groups.members(columns, self.group, "candidate").astype(np.int64)

    def chooser(self) -> Chooser:
        minimums = Minimums(self.alpha)

        def choose(lists: Lists) -> Choice:
            shares = np.bincount(lists.list_of, lists.groups) / lists.sizes
            if self.share:
                shares[:] = self.share
            needed = minimums.of(lists.wanted, shares)
            available = np.bincount(lists.list_of, lists.groups * lists.is_ranked)
            list_of = lists.list_of[lists.is_wanted]
            short = np.unique(list_of[needed > available[list_of]])
            return Choice(fair(lists, needed), troubled=len(short))

        return choose

    def trouble(self, label: str, queries: str) -> Message:
        return Message(
            f"In {queries}, too few of the group have a rank for {label} to pass FA*IR's test. It puts all"
            f" that there are in the top {self.k:,}."
        )
