"""A guaranteed share of exposure. A list follows its scores for as long as the share can still be met."""

from typing import Any

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.item_facets import items_matching
from evenhand_pipeline.kinds.recommendation.models.recommender import Rerank, Reranker
from evenhand_pipeline.kinds.recommendation.scored import EMPTY, Scored, Top, discounts, of_items
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.wording import counted

TOLERANCE = 1e-9


class Exposure(Reranker):
    """Re-ranks so that a group of items gets at least a share of each list's exposure."""

    items: str = Field("popularity=tail", description="The group, such as provider=a+b or category=books")
    share: float = Field(0.2, ge=0, le=1, description="Its least share")

    def prepare(self, history: History, k: int, place: str) -> Rerank:
        _, matches = items_matching(history, self.items, place)
        in_group = np.append(matches, False)  # an unknown item is not

        def rerank(scored: Scored) -> Any:
            is_member = of_items(in_group, scored.items)
            return _merge(scored.among(is_member).top(k), scored.among(~is_member).top(k), self.share)

        return rerank

    def caveats(self, history: History, lists: Any) -> list[str]:
        facet, matches = items_matching(history, self.items, place="")  # `prepare` has checked it
        exposure = (lists != EMPTY) * discounts(lists.shape[1])
        is_member = of_items(np.append(matches, False), lists)
        given = (exposure * is_member).sum(axis=1)
        owed = self.share * exposure.sum(axis=1)
        caveats = []
        if short := int((given < owed - TOLERANCE).sum()):
            caveats.append(
                f"{counted(short, 'list falls', 'lists fall')} short of the share, for want of candidates"
                f" with {self.items}."
            )
        if facet == "category" and (history.catalogue.category_counts()[matches] > 1).any():
            caveats.append(
                "An item counts in full toward the share. `items` shares it among its categories, and so"
                " shows less."
            )
        return caveats


def _merge(members: Top, others: Top, share: float) -> Any:
    """Fills each place with the better of the next member and the next other, unless a member is owed it."""
    user_count, k = members.items.shape
    weights = discounts(k)
    exposure_before = np.append(0, np.cumsum(weights))  # that of all the places before each
    member_count = (members.items != EMPTY).sum(axis=1)
    length = np.minimum(member_count + (others.items != EMPTY).sum(axis=1), k)

    owed = share * exposure_before[length]
    members_taken = np.zeros(user_count, int)
    lists = np.empty((user_count, k), int)
    for place in range(k):
        member = _next_in_line(members, members_taken)
        other = _next_in_line(others, place - members_taken)
        wins_tie = (member.scores == other.scores) & (member.columns < other.columns)
        is_better = (member.scores > other.scores) | wins_tie

        # The most that the members left could get if they all came right after this place.
        next_place = place + 1
        end = np.clip(next_place + member_count - members_taken, next_place, np.maximum(length, next_place))
        possible_later = exposure_before[end] - exposure_before[next_place]
        cannot_wait = possible_later < owed - TOLERANCE

        takes_member = (member.items != EMPTY) & (is_better | cannot_wait)
        lists[:, place] = np.where(takes_member, member.items, other.items)
        owed = owed - takes_member * weights[place]
        members_taken += takes_member
    return lists


def _next_in_line(top: Top, taken: Integers) -> Top:
    """Returns each user's best candidate after the `taken` first."""
    rows = np.arange(len(taken))
    return Top(top.items[rows, taken], top.scores[rows, taken], top.columns[rows, taken])
