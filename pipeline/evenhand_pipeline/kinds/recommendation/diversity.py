"""How unlike the items of a list are, on average over the ways to settle a tie at its end.

An item is *sure* if it is in the list under every order, and in the *pool* if the cut goes through its tie.
The list takes a random subset of the pool, so the number of those with categories is hypergeometric.
"""

from typing import Any

import numpy as np
from scipy import sparse, special

from evenhand_pipeline.kinds.recommendation.scored import BATCH_ENTRIES, of_items
from evenhand_pipeline.kinds.recommendation.ties import Contenders
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

# Pairs grow as the square of a tie. Those drawn first are a random sample of it, and so give the same mean.
MAX_PAST_THE_CUT = 100


def expected_diversity(contenders: Contenders, categories: Any) -> Floats:
    """Gives each user 1 − the mean Jaccard similarity of two listed items that have categories.

    Args:
        contenders: The items that could be in each list.
        categories: A sparse array of items × categories, whose last row stands for any unknown item.
    """
    k = contenders.k
    user_count = len(contenders.users)
    contenders = contenders.keeping(contenders.places < k + MAX_PAST_THE_CUT)
    memberships = of_items(categories, contenders.items)
    has_categories = np.diff(memberships.indptr) > 0
    in_pool = contenders.tie_places + contenders.tie_sizes > k

    def count_for_each_user(entries: Flags) -> Integers:
        return np.bincount(contenders.rows[entries], minlength=user_count)[:, None]

    pool = count_for_each_user(in_pool)
    pool_with_categories = count_for_each_user(in_pool & has_categories)
    room = count_for_each_user(in_pool & (contenders.places < k))

    # From here, a column for each number of the pool's items with categories that the list might take.
    taken = np.arange(k + 1)
    log_ways = _log_choose(pool_with_categories, taken) + _log_choose(
        pool - pool_with_categories, room - taken
    )
    chances = np.exp(log_ways - _log_choose(pool, room))
    one_is_taken = taken / np.maximum(pool_with_categories, 1)
    both_are_taken = one_is_taken * (taken - 1) / np.maximum(pool_with_categories - 1, 1)

    sums = _similarity_sums(contenders.rows, memberships, in_pool=in_pool, user_count=user_count)
    both_sure, one_in_pool, both_in_pool = np.hsplit(sums, 3)
    total_similarity = both_sure + one_is_taken * one_in_pool + both_are_taken * both_in_pool
    listed = count_for_each_user(~in_pool & has_categories) + taken
    pairs = listed * (listed - 1) / 2
    chances = np.where(pairs > 0, chances, 0)  # a list with no pair has no diversity to average
    weighted_similarity = chances * total_similarity / np.maximum(pairs, 1)
    return 1 - divide(weighted_similarity.sum(axis=1), chances.sum(axis=1))


def _log_choose(total: Integers, chosen: Integers) -> Any:
    """The log of a binomial coefficient, and -inf where there is no such choice."""
    return special.gammaln(total + 1) - special.gammaln(chosen + 1) - special.gammaln(total - chosen + 1)


def _similarity_sums(rows: Integers, memberships: Any, *, in_pool: Flags, user_count: int) -> Floats:
    """Each user's sums of similarity, over the pairs with no item in the pool, with one, and with two."""
    sums = np.zeros(3 * user_count)
    most_entries = np.bincount(rows, minlength=1).max(initial=1)
    users_per_step = max(BATCH_ENTRIES // most_entries**2, 1)
    for first_user in range(0, user_count, users_per_step):
        part = slice(*np.searchsorted(rows, [first_user, first_user + users_per_step]))
        first, second, jaccard = _similar_pairs(rows[part], memberships[part])
        items_in_pool = in_pool[part][first].astype(int) + in_pool[part][second]
        sums += np.bincount(3 * rows[part][first] + items_in_pool, jaccard, len(sums))
    return sums.reshape(user_count, 3)


def _similar_pairs(rows: Integers, memberships: Any) -> tuple[Integers, Integers, Floats]:
    """The pairs of one user's entries that share a category, and their Jaccard similarity."""
    entries, categories = memberships.nonzero()
    # Each user gets categories of their own, so that one product pairs only the items within a list.
    _, private_categories = np.unique(rows[entries] * memberships.shape[1] + categories, return_inverse=True)
    private_memberships = sparse.csr_array(
        (np.ones(len(entries)), (entries, private_categories)), shape=(len(rows), len(entries) + 1)
    )
    shared = sparse.triu(private_memberships @ private_memberships.T, 1)
    category_counts = np.diff(memberships.indptr)
    union = category_counts[shared.row] + category_counts[shared.col] - shared.data
    return shared.row, shared.col, shared.data / union
