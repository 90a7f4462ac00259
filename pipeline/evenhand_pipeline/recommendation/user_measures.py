"""What each user gets from their list. The measures are declared in the warehouse, and worked out here."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from evenhand_pipeline.recommendation.history import History
from evenhand_pipeline.recommendation.implicit_attributes import taste_for_popular
from evenhand_pipeline.recommendation.scored import EMPTY, holds, repeats
from evenhand_warehouse.statistics.tally import Floats, Integers, divide


def discounts(k: int) -> Floats:
    return np.asarray(1 / np.log2(np.arange(k) + 2))


@dataclass(frozen=True)
class Judge:
    """Its arrays have one more item than the catalogue, which stands for any that is not in it."""

    history: History
    popularity: Floats
    taste: Floats
    categories: Any | None  # items × categories

    @classmethod
    def of(cls, history: History) -> Self:
        lists, categories = history.catalogue.categories, None
        if lists is not None:
            codes = pc.list_flatten(lists).dictionary_encode()
            entries = (pc.list_parent_indices(lists).to_numpy(), codes.indices.to_numpy())
            categories = sparse.csr_array(
                (np.ones(len(codes)), entries), shape=(len(lists) + 1, len(codes.dictionary) + 1)
            )
        return cls(history, np.append(history.popularity, 0), taste_for_popular(history), categories)

    def measure(self, users: Integers, lists: Any) -> dict[str, Any]:
        """An item listed twice keeps both places, and counts only in the first."""
        lists = np.where(repeats(lists), EMPTY, lists)
        held, weights = self.history.held_out, discounts(lists.shape[1])
        hits, listed = holds(held, users, lists), lists != EMPTY
        ideal = np.cumsum(weights)[np.minimum(np.diff(held.indptr)[users], len(weights)) - 1]
        known = np.where(listed, np.minimum(lists, len(self.popularity) - 1), -1)
        popularity = divide(self.popularity[known].sum(axis=1), listed.sum(axis=1))
        return {
            "ndcg": np.minimum((hits * weights).sum(axis=1) / ideal, 1),
            "mrr": hits.any(axis=1) / (hits.argmax(axis=1) + 1),
            "hit_rate": hits.any(axis=1) * 1.0,
            "diversity": self._diversity(known),
            "popularity": popularity,
            "popularity_lift": popularity - self.taste[users],
        }

    def _diversity(self, lists: Any) -> Floats:
        """Pairs with an item that has no category are left out."""
        if self.categories is None:
            return np.full(len(lists), np.nan)
        sizes, (size, k) = np.diff(self.categories.indptr)[lists], lists.shape
        # Each user gets categories of their own, so that one product pairs only the items within a list.
        places, categories = self.categories[lists.ravel()].nonzero()
        own = np.unique(places // k * np.int64(self.categories.shape[1]) + categories, return_inverse=True)[1]
        members = sparse.csr_array((np.ones(len(own)), (places, own)), shape=(size * k, len(own) + 1))
        pairs = sparse.triu(members @ members.T, 1)
        jaccard = pairs.data / (sizes.ravel()[pairs.row] + sizes.ravel()[pairs.col] - pairs.data)
        likeness = np.bincount(pairs.row // k, jaccard, size)
        known = (sizes > 0).sum(axis=1)
        return 1 - divide(likeness, known * (known - 1) / 2)
