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
        novelty: Each item's, in bits.
        categories: A sparse array of items × categories, if the items have any.
    """

    history: History
    popularity: Floats
    novelty: Floats
    categories: Any | None

    @classmethod
    def of(cls, history: History) -> Self:
        categories = None
        if history.catalogue.categories is not None:
            categories = _category_matrix(history.catalogue.categories)
        return cls(
            history,
            popularity=np.append(history.popularity, 0),
            novelty=_self_information(np.append(history.counts, 0), int((history.lengths > 0).sum())),
            categories=categories,
        )

    def measure(self, contenders: Contenders) -> dict[str, Floats]:
        """Gives each user's measures, averaged over every order of their ties (McSherry and Najork, 2008)."""
        hits_in_tie = contenders.tie_totals(self._hits(contenders))
        left_in_tie = contenders.tie_sizes - (contenders.places - contenders.tie_places)
        # Chances for each place: of a hit there if none came before, of any so far, and of the first.
        hit_after_misses = contenders.by_place(np.minimum(hits_in_tie / left_in_tie, 1))
        hit_so_far = 1 - np.cumprod(1 - hit_after_misses, axis=1)
        first_hit = np.diff(hit_so_far, axis=1, prepend=0)
        reciprocal_ranks = 1 / np.arange(1, contenders.k + 1)
        popularity = _mean_over_the_list(contenders, self.popularity)
        gains = hits_in_tie / contenders.tie_sizes
        hits = contenders.by_place(gains).sum(axis=1)
        held_out = self.history.held_out_lengths[contenders.users]
        return {
            "ndcg": self._ndcg(contenders, gains),
            "mrr": first_hit @ reciprocal_ranks,
            "hit_rate": hit_so_far[:, -1],
            "diversity": self._diversity(contenders),
            "popularity": popularity,
            "popularity_lift": popularity - self.history.taste_for_popular[contenders.users],
            # Rounding could take these past 1.
            "recall": np.minimum(divide(hits, held_out), 1),
            "precision": np.minimum(hits / contenders.k, 1),
            "map": np.minimum(divide(_sum_of_precisions(contenders, hits_in_tie), held_out), 1),
            "novelty": _mean_over_the_list(contenders, self.novelty),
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

    def _diversity(self, contenders: Contenders) -> Floats:
        if self.categories is None:
            return np.full(len(contenders.users), np.nan)
        return expected_diversity(contenders, self.categories)


def _mean_over_the_list(contenders: Contenders, of_each_item: Floats) -> Floats:
    values = of_items(of_each_item, contenders.items)
    mean_of_tie = contenders.tie_totals(values) / contenders.tie_sizes
    list_lengths = contenders.by_place(np.ones(len(values))).sum(axis=1)
    return divide(contenders.by_place(mean_of_tie).sum(axis=1), list_lengths)


def _sum_of_precisions(contenders: Contenders, hits_in_tie: Floats) -> Floats:
    """Each user's sum, over the places with a hit, of the precision down to that place."""
    chance_of_a_hit = hits_in_tie / contenders.tie_sizes
    by_place = contenders.by_place(chance_of_a_hit)
    hits_above_place = np.cumsum(by_place, axis=1) - by_place
    hits_above_tie = hits_above_place[contenders.rows, contenders.tie_places]
    # Given a hit in one place, the tie's other hits fall evenly on its other places.
    chance_of_another = (hits_in_tie - 1) / np.maximum(contenders.tie_sizes - 1, 1)
    hits_above_in_tie = (contenders.places - contenders.tie_places) * chance_of_another
    precision_given_a_hit = (hits_above_tie + hits_above_in_tie + 1) / (contenders.places + 1)
    return np.asarray(contenders.by_place(chance_of_a_hit * precision_given_a_hit).sum(axis=1))


def _self_information(counts: Floats, users: int) -> Floats:
    """−log2 of the share of users who have each item (Zhou et al., 2010). None counts as one."""
    return np.asarray(np.log2(max(users, 1) / np.maximum(counts, 1)))


def _category_matrix(categories: pa.Array) -> Any:
    """It has a spare row, for unknown items, and a spare column, so that it is never without one."""
    items = pc.list_parent_indices(categories).to_numpy()
    encoded = pc.list_flatten(categories).dictionary_encode()
    shape = (len(categories) + 1, len(encoded.dictionary) + 1)
    return sparse.csr_array((np.ones(len(items)), (items, encoded.indices.to_numpy())), shape=shape)
