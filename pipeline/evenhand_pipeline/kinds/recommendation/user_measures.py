"""What each user gets from their list. The measures are declared in the warehouse, and worked out here."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from evenhand_pipeline.kinds.recommendation.diversity import expected_diversity
from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.scored import discounts, holds, of_items
from evenhand_pipeline.kinds.recommendation.ties import Contenders
from evenhand_warehouse.statistics.tally import Flags, Floats, divide


@dataclass(frozen=True)
class Judge:
    """Measures lists. Its arrays have one more item than the catalogue, for any that is not in it.

    Attributes:
        history: The users and their held-out items.
        popularity: Each item's.
        categories: A sparse array of items × categories, if the items have any.
    """

    history: History
    popularity: Floats
    categories: Any | None

    @classmethod
    def of(cls, history: History) -> Self:
        categories = None
        if history.catalogue.categories is not None:
            categories = _category_matrix(history.catalogue.categories)
        return cls(history, np.append(history.popularity, 0), categories)

    def measure(self, contenders: Contenders) -> dict[str, Floats]:
        """Gives each user's measures, averaged over every order of their ties (McSherry and Najork, 2008)."""
        hits_in_tie = contenders.tie_totals(self._hits(contenders))
        left_in_tie = contenders.tie_sizes - (contenders.places - contenders.tie_places)
        # Chances for each place: of a hit there if none came before, of any so far, and of the first.
        hit_after_misses = contenders.by_place(np.minimum(hits_in_tie / left_in_tie, 1))
        hit_so_far = 1 - np.cumprod(1 - hit_after_misses, axis=1)
        first_hit = np.diff(hit_so_far, axis=1, prepend=0)
        reciprocal_ranks = 1 / np.arange(1, contenders.k + 1)
        popularity = self._popularity(contenders)
        return {
            "ndcg": self._ndcg(contenders, gains=hits_in_tie / contenders.tie_sizes),
            "mrr": first_hit @ reciprocal_ranks,
            "hit_rate": hit_so_far[:, -1],
            "diversity": self._diversity(contenders),
            "popularity": popularity,
            "popularity_lift": popularity - self.history.taste_for_popular[contenders.users],
        }

    def _hits(self, contenders: Contenders) -> Flags:
        users = contenders.users[contenders.rows]
        return holds(self.history.held_out, users, contenders.items[:, None])[:, 0]

    def _ndcg(self, contenders: Contenders, gains: Any) -> Floats:
        weights = discounts(contenders.k)
        dcg = (contenders.by_place(gains) * weights).sum(axis=1)
        possible_hits = np.minimum(self.history.held_out_lengths[contenders.users], contenders.k)
        ideal_dcg = np.cumsum(weights)[possible_hits - 1]
        return np.asarray(np.minimum(dcg / ideal_dcg, 1))  # rounding could take it past 1

    def _popularity(self, contenders: Contenders) -> Floats:
        popularity = of_items(self.popularity, contenders.items)
        mean_of_tie = contenders.tie_totals(popularity) / contenders.tie_sizes
        list_lengths = contenders.by_place(np.ones(len(popularity))).sum(axis=1)
        return divide(contenders.by_place(mean_of_tie).sum(axis=1), list_lengths)

    def _diversity(self, contenders: Contenders) -> Floats:
        if self.categories is None:
            return np.full(len(contenders.users), np.nan)
        return expected_diversity(contenders, self.categories)


def _category_matrix(categories: pa.Array) -> Any:
    """It has a spare row, for unknown items, and a spare column, so that it is never without one."""
    items = pc.list_parent_indices(categories).to_numpy()
    encoded = pc.list_flatten(categories).dictionary_encode()
    shape = (len(categories) + 1, len(encoded.dictionary) + 1)
    return sparse.csr_array((np.ones(len(items)), (items, encoded.indices.to_numpy())), shape=shape)
