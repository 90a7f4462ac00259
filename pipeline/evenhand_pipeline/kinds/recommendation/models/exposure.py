"""A guaranteed share of exposure. A list follows its scores for as long as the share can still be met."""

from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.recommendation.item_table import items_matching
from evenhand_pipeline.kinds.recommendation.models.recommender import Rerank, Reranker
from evenhand_pipeline.kinds.recommendation.scored import EMPTY, Scored
from evenhand_pipeline.kinds.recommendation.user_measures import discounts
from evenhand_warehouse.wording import counted

if TYPE_CHECKING:
    from evenhand_pipeline.kinds.recommendation.history import History

ROUNDING = 1e-9


class Exposure(Reranker):
    """Re-ranks so that a group of items gets at least a share of each list's exposure."""

    items: str = Field("popularity=tail", description="The group, such as provider=a+b or category=books")
    share: float = Field(0.2, ge=0, le=1, description="Its least share")

    def prepare(self, history: "History", k: int, place: str) -> Rerank:
        group, weights = np.append(items_matching(history, self.items, place), False), discounts(k)
        before = np.append(0, np.cumsum(weights))  # the exposure of the places before each

        def rerank(scored: Scored) -> Any:
            inside = group[np.minimum(scored.items, len(group) - 1)]
            ours, theirs = scored.among(inside).top(k), scored.among(~inside).top(k)
            rows, available = np.arange(len(scored.users)), (ours.items != EMPTY).sum(axis=1)
            length = np.minimum(available + (theirs.items != EMPTY).sum(axis=1), k)
            owed, taken = self.share * before[length], np.zeros(len(rows), int)
            lists = np.empty((len(rows), k), int)
            for at in range(k):
                (item, score, column), (other, rival, its_column) = (
                    [part[rows, next_one] for part in (side.items, side.scores, side.columns)]
                    for side, next_one in ((ours, taken), (theirs, at - taken))
                )
                later = (
                    before[np.clip(at + 1 + available - taken, at + 1, np.maximum(length, at + 1))]
                    - before[at + 1]
                )
                better = (score > rival) | ((score == rival) & (column < its_column))
                take = (item != EMPTY) & (better | (later < owed - ROUNDING))
                lists[:, at] = np.where(take, item, other)
                owed, taken = owed - take * weights[at], taken + take
            return lists

        return rerank

    def caveats(self, history: "History", lists: Any) -> list[str]:
        group = np.append(items_matching(history, self.items, ""), False)
        exposure = (lists != EMPTY) * discounts(lists.shape[1])
        own = (exposure * group[np.minimum(lists, len(group) - 1)]).sum(axis=1)
        said = []
        if short := int((own < self.share * exposure.sum(axis=1) - ROUNDING).sum()):
            said.append(
                f"{counted(short, 'list falls', 'lists fall')} short of the share, for want of candidates"
                f" with {self.items}."
            )
        if (
            self.items.lower().startswith("category")
            and (history.catalogue.categories_each()[group[:-1]] > 1).any()
        ):
            said.append(
                "An item counts in full toward the share. `items` shares it among its categories, and so"
                " shows less."
            )
        return said
