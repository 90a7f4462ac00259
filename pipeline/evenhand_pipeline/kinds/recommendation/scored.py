"""A batch of users' candidates and their scores, and the ways to read it."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

BATCH_ENTRIES = 2_000_000  # about how many numbers one array of a batch holds
EMPTY = -1  # a place in a list with no item
ITEM_BITS = 32  # of a key for a user and an item


class Top(NamedTuple):
    """Each user's best candidates in order, padded with EMPTY and -inf."""

    items: Any
    scores: Floats
    columns: Any  # where each stood among all the candidates, which breaks a tie


@dataclass(frozen=True)
class Scored:
    """A row of candidates for each user.

    Attributes:
        users: Their numbers in the history.
        items: The item in each column of each row.
        scores: Its score. Of equal scores the earlier column comes first, and -inf is no candidate.
    """

    users: Integers
    items: Any
    scores: Floats

    def among(self, kept: Flags) -> Self:
        """Returns the same rows with only these candidates."""
        return type(self)(self.users, self.items, np.where(kept, self.scores, -np.inf))

    def narrowed_to(self, kept: Flags) -> Self:
        """Like `among`. If few are kept, the rows are closed up, which makes all that follows quicker."""
        counts = np.count_nonzero(kept, axis=1)
        if 2 * counts.max() > kept.shape[1]:
            return self.among(kept)
        is_filled = np.arange(max(counts.max(), 1)) < counts[:, None]
        items = np.full(is_filled.shape, EMPTY)
        scores = np.full(is_filled.shape, -np.inf)
        items[is_filled] = self.items[kept]
        scores[is_filled] = self.scores[kept]
        return type(self)(self.users, items, scores)

    def of_users(self, kept: Flags) -> Self:
        """Returns only these rows."""
        return type(self)(self.users[kept], self.items[kept], self.scores[kept])

    def reordered(self, columns: Integers) -> Self:
        """Returns each row with its candidates in the order of its own row of `columns`."""
        return type(self)(self.users, in_each_row(self.items, columns), in_each_row(self.scores, columns))

    def top(self, k: int) -> Top:
        """Returns each user's best k."""
        columns = self._columns_of_the_best(k)
        best_first = np.argsort(-in_each_row(self.scores, columns), axis=1, kind="stable")
        columns = in_each_row(columns, best_first)
        scores = in_each_row(self.scores, columns)
        items = np.where(scores > -np.inf, in_each_row(self.items, columns), EMPTY)
        padding = ((0, 0), (0, k - columns.shape[1]))
        return Top(
            items=np.pad(items, padding, constant_values=EMPTY),
            scores=np.pad(scores, padding, constant_values=-np.inf),
            columns=np.pad(columns, padding),
        )

    def _columns_of_the_best(self, k: int) -> Any:
        """Finds each row's k highest scores without sorting it, or all if it has no more."""
        size, width = self.scores.shape
        if width <= k:
            return np.broadcast_to(np.arange(width), (size, width))
        kth_best = np.partition(self.scores, width - k, axis=1)[:, width - k, None]
        above = self.scores > kth_best
        tied = self.scores == kth_best
        room = k - above.sum(axis=1, keepdims=True)
        first_of_the_tied = tied & (tied.cumsum(axis=1, dtype=np.int32) <= room)
        _, columns = np.nonzero(above | first_of_the_tied)
        return columns.reshape(size, k)

    def auc(self, held_out: Flags, unscored: Integers) -> Floats:
        """Returns each user's chance that a held-out item beats another candidate. A tie counts a half.

        Args:
            held_out: Flags the held-out items among the candidates.
            unscored: How many of each user's held-out items have no score, and so lose to every candidate.
        """
        is_candidate = self.scores > -np.inf
        rows, columns = np.nonzero(held_out & is_candidate)
        losses_of_item = np.empty(len(rows))
        step = max(BATCH_ENTRIES // self.scores.shape[1], 1)
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            rivals = self.scores[rows[part]]
            score = self.scores[rows[part], columns[part], None]
            losses_of_item[part] = (rivals > score).sum(axis=1) + (rivals == score).sum(axis=1) / 2
        positives = np.bincount(rows, minlength=len(self.users))
        negatives = is_candidate.sum(axis=1) - positives
        # Among themselves the held-out items lose half of all their pairs, and those do not count.
        losses = np.bincount(rows, losses_of_item, len(self.users)) - positives**2 / 2
        wins = positives * negatives - losses
        auc = divide(wins, (positives + unscored) * negatives)
        return np.where((positives == 0) & (unscored > 0), 0, auc)


def in_each_row(values: Any, columns: Any) -> Any:
    """Returns, from each row of `values`, the entries at that row's `columns`."""
    return np.take_along_axis(values, columns, axis=1)


def of_items(values: Any, items: Any) -> Any:
    """Looks items up in an array whose last entry stands for any that is not in the catalogue."""
    return values[np.minimum(items, values.shape[0] - 1)]


def pair_keys(users: Any, items: Any) -> Integers:
    """Returns one number for each pair of a user and an item. They sort by user, and then by item."""
    return np.asarray(users.astype(np.int64, copy=False) << ITEM_BITS | items)


def holds(matrix: Any, users: Integers, items: Any) -> Flags:
    """Flags the items that are in their user's row of a sparse matrix.

    Args:
        matrix: Users × items.
        users: A user for each row of `items`. One may come many times.
        items: A row of items for each, which may be EMPTY or beyond the matrix.
    """
    distinct_users, user_rows = np.unique(users, return_inverse=True)
    rows, columns = matrix[distinct_users].nonzero()
    # The last key is above all others, so that every search ends on one.
    known = np.append(np.sort(pair_keys(rows, columns)), np.iinfo(np.int64).max)
    asked = pair_keys(user_rows[:, None], np.maximum(items, 0))
    return np.asarray((known[np.searchsorted(known, asked)] == asked) & (items != EMPTY))


def repeats(items: Any) -> Flags:
    """Flags the places whose item has come before in its row."""
    order = np.argsort(items, axis=1, kind="stable")
    ordered = in_each_row(items, order)
    is_repeat = np.zeros(items.shape, bool)
    np.put_along_axis(is_repeat, order[:, 1:], ordered[:, 1:] == ordered[:, :-1], axis=1)
    return np.asarray(is_repeat & (items != EMPTY))


def discounts(k: int) -> Floats:
    """Returns what each place in a list is worth, in NDCG and in exposure: 1 / log2(1 + rank)."""
    ranks = np.arange(1, k + 1)
    return np.asarray(1 / np.log2(1 + ranks))
