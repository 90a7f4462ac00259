"""What each user gets from their list. The measures are declared in the warehouse, and worked out here."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from evenhand_pipeline.kinds.recommendation.diversity import expected_diversity
from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.implicit_attributes import taste_for_popular
from evenhand_pipeline.kinds.recommendation.scored import holds
from evenhand_pipeline.kinds.recommendation.ties import Contenders
from evenhand_warehouse.statistics.tally import Flags, Floats, divide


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

    def measure(self, contenders: Contenders) -> dict[str, Floats]:
        """Gives each user's measures, averaged over every order of their ties (McSherry and Najork, 2008)."""
        hits_in_tie = contenders.tie_totals(self._hits(contenders))
        # The chance of a hit in a place, if there was none before it.
        left_in_tie = contenders.tie_sizes - (contenders.places - contenders.tie_places)
        hit_here = contenders.by_place(np.minimum(hits_in_tie / left_in_tie, 1))
        hit_so_far = 1 - np.cumprod(1 - hit_here, axis=1)
        first_hit = np.diff(hit_so_far, axis=1, prepend=0)
        popularity = self._popularity(contenders)
        return {
            "ndcg": self._ndcg(contenders, hits_in_tie / contenders.tie_sizes),
            "mrr": first_hit @ (1 / np.arange(1, contenders.k + 1)),
            "hit_rate": hit_so_far[:, -1],
            "diversity": self._diversity(contenders),
            "popularity": popularity,
            "popularity_lift": popularity - self.taste[contenders.users],
        }

    def _hits(self, contenders: Contenders) -> Flags:
        users = contenders.users[contenders.rows]
        return holds(self.history.held_out, users, contenders.items[:, None])[:, 0]

    def _ndcg(self, contenders: Contenders, gains: Any) -> Floats:
        weights, held = discounts(contenders.k), np.diff(self.history.held_out.indptr)[contenders.users]
        ideal = np.cumsum(weights)[np.minimum(held, contenders.k) - 1]
        return np.asarray(np.minimum((contenders.by_place(gains) * weights).sum(axis=1) / ideal, 1))

    def _popularity(self, contenders: Contenders) -> Floats:
        own = self.popularity[np.minimum(contenders.items, len(self.popularity) - 1)]
        expected = contenders.by_place(contenders.tie_totals(own) / contenders.tie_sizes)
        return divide(expected.sum(axis=1), contenders.by_place(np.ones(len(own))).sum(axis=1))

    def _diversity(self, contenders: Contenders) -> Floats:
        if self.categories is None:
            return np.full(len(contenders.users), np.nan)
        return expected_diversity(contenders, self.categories)
