"""How unlike the items of a list are, on average over the ways to settle a tie at its end."""

from typing import Any

import numpy as np
from scipy import sparse, special

from evenhand_pipeline.kinds.recommendation.scored import BATCH_ENTRIES
from evenhand_pipeline.kinds.recommendation.ties import Contenders
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

# Pairs grow as the square of a tie. Those drawn first are a random sample of it, and so give the same mean.
MAX_PAST_THE_CUT = 100


def expected_diversity(contenders: Contenders, categories: Any) -> Floats:
    """Gives each user 1 − the mean Jaccard similarity of two listed items that have categories.

    `categories` is a sparse array of items × categories, whose last row stands for any unknown item.
    """
    size, k = len(contenders.users), contenders.k
    contenders = contenders.keeping(contenders.places < k + MAX_PAST_THE_CUT)
    rows, members = contenders.rows, categories[np.minimum(contenders.items, categories.shape[0] - 1)]
    known = np.diff(members.indptr) > 0
    doubtful = contenders.tie_places + contenders.tie_sizes > k  # in a tie that the cut goes through

    def count(entries: Flags) -> Integers:
        return np.bincount(rows[entries], minlength=size)[:, None]

    # A column for each number of doubtful items with categories that the list might take.
    taken = np.arange(k + 1)
    pool, known_pool = count(doubtful), count(doubtful & known)
    room = count(doubtful & (contenders.places < k))
    log_ways = _log_choose(known_pool, taken) + _log_choose(pool - known_pool, room - taken)
    chances = np.exp(log_ways - _log_choose(pool, room))

    one_taken = taken / np.maximum(known_pool, 1)
    both_taken = one_taken * (taken - 1) / np.maximum(known_pool - 1, 1)
    sure, mixed, in_pool = np.hsplit(_likeness(rows, members, doubtful, size), 3)
    likeness = sure + one_taken * mixed + both_taken * in_pool
    listed = count(~doubtful & known) + taken
    pairs = listed * (listed - 1) / 2
    chances = np.where(pairs > 0, chances, 0)
    return 1 - divide((chances * likeness / np.maximum(pairs, 1)).sum(axis=1), chances.sum(axis=1))


def _log_choose(total: Integers, chosen: Integers) -> Any:
    """The log of a binomial coefficient, and -inf where there is no such choice."""
    return special.gammaln(total + 1) - special.gammaln(chosen + 1) - special.gammaln(total - chosen + 1)


def _likeness(rows: Integers, members: Any, doubtful: Flags, size: int) -> Floats:
    """Each user's sums of similarity, over the pairs with no doubtful item, with one, and with two."""
    sums = np.zeros(3 * size)
    step = max(BATCH_ENTRIES // np.bincount(rows, minlength=1).max(initial=1) ** 2, 1)
    for start in range(0, size, step):
        part = slice(*np.searchsorted(rows, [start, start + step]))
        first, second, jaccard = _similar_pairs(rows[part], members[part])
        cells = 3 * rows[part][first] + doubtful[part][first] + doubtful[part][second]
        sums += np.bincount(cells, jaccard, 3 * size)
    return sums.reshape(size, 3)


def _similar_pairs(rows: Integers, members: Any) -> tuple[Integers, Integers, Floats]:
    """The pairs of one user's entries that share a category, and their Jaccard similarity."""
    sizes = np.diff(members.indptr)
    entries, categories = members.nonzero()
    # Each user gets categories of their own, so that one product pairs only the items within a list.
    own = np.unique(rows[entries] * members.shape[1] + categories, return_inverse=True)[1]
    apart = sparse.csr_array((np.ones(len(own)), (entries, own)), shape=(len(rows), len(own) + 1))
    shared = sparse.triu(apart @ apart.T, 1)
    return shared.row, shared.col, shared.data / (sizes[shared.row] + sizes[shared.col] - shared.data)
