"""A batch of users' candidates and their scores, and the ways to read it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

BATCH_ENTRIES = 2_000_000
EMPTY = -1  # a place in a list with no item


@dataclass(frozen=True)
class Scored:
    """A row for each user. Of equal scores the earlier column comes first, and -inf is no candidate."""

    users: Integers
    items: Any
    scores: Floats
    columns: Any = None  # after `top`, where each stood before: what breaks a tie

    def among(self, kept: Flags) -> Self:
        return type(self)(self.users, self.items, np.where(kept, self.scores, -np.inf))

    def of_users(self, kept: Flags) -> Self:
        return type(self)(self.users[kept], self.items[kept], self.scores[kept])

    def reordered(self, columns: Integers) -> Self:
        items, scores = (np.take_along_axis(each, columns, 1) for each in (self.items, self.scores))
        return type(self)(self.users, items, scores)

    def top(self, k: int) -> Self:
        """The best k in order, padded with EMPTY."""
        size, width = self.scores.shape
        columns = np.broadcast_to(np.arange(width), (size, width))
        if width > k:
            last = np.partition(self.scores, width - k, axis=1)[:, width - k, None]
            above, tied = self.scores > last, self.scores == last
            room = k - above.sum(axis=1, keepdims=True)
            columns = np.nonzero(above | (tied & (tied.cumsum(axis=1, dtype=np.int32) <= room)))[1].reshape(
                size, k
            )
        order = np.argsort(-np.take_along_axis(self.scores, columns, 1), axis=1, kind="stable")
        columns = np.take_along_axis(columns, order, 1)
        scores, items = (np.take_along_axis(each, columns, 1) for each in (self.scores, self.items))
        padding = ((0, 0), (0, max(k - width, 0)))
        items = np.pad(np.where(scores > -np.inf, items, EMPTY), padding, constant_values=EMPTY)
        return type(self)(
            self.users, items, np.pad(scores, padding, constant_values=-np.inf), np.pad(columns, padding)
        )

    def auc(self, held: Flags, unscored: Any = 0) -> Floats:
        """Ties count a half. `unscored` counts each user's held-out items that lose to every candidate."""
        candidate = self.scores > -np.inf
        rows, columns = np.nonzero(held & candidate)
        ranks = np.empty(len(rows))
        step = max(BATCH_ENTRIES // self.scores.shape[1], 1)
        for part in (slice(start, start + step) for start in range(0, len(rows), step)):
            others, own = self.scores[rows[part]], self.scores[rows[part], columns[part], None]
            ranks[part] = (others > own).sum(axis=1) + (others == own).sum(axis=1) / 2
        positives = np.bincount(rows, minlength=len(self.users))
        negatives = candidate.sum(axis=1) - positives
        # Among themselves the held-out items lose half of all their pairs.
        losses = np.bincount(rows, ranks, len(self.users)) - positives**2 / 2
        auc = divide(positives * negatives - losses, (positives + unscored) * negatives)
        return np.where((positives == 0) & (unscored > 0), 0, auc)


def holds(matrix: Any, users: Integers, items: Any) -> Flags:
    """For each user's row of items, which are in their row of a sparse matrix. A user may come many times."""
    distinct, place = np.unique(users, return_inverse=True)
    rows, columns = matrix[distinct].nonzero()
    known = np.append(np.sort(rows.astype(np.int64) << 32 | columns), np.iinfo(np.int64).max)
    asked = place[:, None] << 32 | np.maximum(items, 0)
    return np.asarray((known[np.searchsorted(known, asked)] == asked) & (items != EMPTY))


def repeats(items: Any) -> Flags:
    """The places whose item has come before in its row."""
    order = np.argsort(items, axis=1, kind="stable")
    ordered, again = np.take_along_axis(items, order, 1), np.zeros(items.shape, bool)
    np.put_along_axis(again, order[:, 1:], ordered[:, 1:] == ordered[:, :-1], 1)
    return np.asarray(again & (items != EMPTY))
