"""The ties in users' lists. A model that gives two items one score has preferred neither."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from evenhand_pipeline.kinds.recommendation.scored import EMPTY, Scored, pair_keys, repeats
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers


@dataclass(frozen=True)
class Lots:
    """A random order of the items for each user of a batch, the same under every model."""

    seed: int
    numbers: Integers  # each user's place among all the ids, so that the order of a file changes no draw

    def draw(self, rows: Integers, items: Integers) -> Any:
        """A number for each pair of a user and an item: SplitMix64 (Steele, Lea and Flood, 2014)."""
        pairs = pair_keys(self.numbers[rows], items).astype(np.uint64)
        start = np.random.SeedSequence(self.seed).generate_state(1, np.uint64)
        mixed = start + pairs * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ (mixed >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> 27)) * np.uint64(0x94D049BB133111EB)
        return mixed ^ (mixed >> 31)

    def draw_for(self, scored: Scored) -> Any:
        """A number for each of the batch's candidates."""
        return self.draw(np.arange(len(scored.users))[:, None], scored.items)


@dataclass(frozen=True)
class Contenders:
    """The items that are in each user's top k under some order of the ties.

    The last four arrays have an entry for each, user after user, in one order that was drawn by lot.

    Attributes:
        users: The users' numbers in the history.
        k: The length of a list.
        lists: Each user's top k in the order that was drawn, padded with EMPTY.
        rows: Each entry's user, as a place in `users`.
        items: Its item.
        places: Its place in the user's order, from 0.
        tie_starts: Whether it begins a tie, and so does not tie with the entry before it.
    """

    users: Integers
    k: int
    lists: Any
    rows: Integers
    items: Integers
    places: Integers
    tie_starts: Flags

    @classmethod
    def of(cls, scored: Scored, k: int, lots: Lots) -> Self:
        """Finds the contenders among scored candidates."""
        user_count, width = scored.scores.shape
        cut = max(width - k, 0)
        kth_best = np.partition(scored.scores, cut, axis=1)[:, cut, None]
        threshold = np.maximum(kth_best, np.finfo(float).min)  # -inf never contends
        rows, columns = np.nonzero(scored.scores >= threshold)
        items = scored.items[rows, columns]
        scores = scored.scores[rows, columns]
        order = np.lexsort((lots.draw(rows, items), -scores, rows))
        items = items[order]
        scores = scores[order]

        first_entries = np.searchsorted(rows, np.arange(user_count))
        places = np.arange(len(rows)) - first_entries[rows]
        shown = places < k
        lists = np.full((user_count, k), EMPTY)
        lists[rows[shown], places[shown]] = items[shown]
        tie_starts = (places == 0) | (scores != np.roll(scores, 1))
        contenders = cls(
            users=scored.users, k=k, lists=lists, rows=rows, items=items, places=places, tie_starts=tie_starts
        )
        return contenders._without_repeats()

    @classmethod
    def of_lists(cls, users: Integers, lists: Any) -> Self:
        """Takes lists whose order is settled."""
        rows, places = np.nonzero((lists != EMPTY) & ~repeats(lists))
        return cls(
            users=users,
            k=lists.shape[1],
            lists=lists,
            rows=rows,
            items=lists[rows, places],
            places=places,
            tie_starts=np.ones(len(rows), bool),
        )

    @cached_property
    def ties(self) -> Integers:
        """The number of each entry's tie. An item that ties with none is a tie of one."""
        return np.cumsum(self.tie_starts) - 1

    @cached_property
    def tie_sizes(self) -> Integers:
        """The size of each entry's tie."""
        return np.bincount(self.ties)[self.ties]

    @cached_property
    def tie_places(self) -> Integers:
        """The first place of each entry's tie."""
        return self.places[self.tie_starts][self.ties]

    @property
    def tied_users(self) -> Flags:
        """Whether items tie for a place in each user's list."""
        return np.bincount(self.rows[~self.tie_starts], minlength=len(self.users)) > 0

    def in_order_of_ids(self) -> "Contenders":
        """The lists of a tool that settles each tie by the items' ids."""
        items = self.items[np.lexsort((self.items, self.ties))]
        shown = self.places < self.k
        lists = np.full((len(self.users), self.k), EMPTY)
        lists[self.rows[shown], self.places[shown]] = items[shown]
        return Contenders.of_lists(self.users, lists)

    def tie_totals(self, values: Any) -> Floats:
        """For each entry, the sum of the values in its tie."""
        return np.bincount(self.ties, values).astype(float)[self.ties]

    def by_place(self, values: Any) -> Floats:
        """Lays the entries' values out as users × k, with 0 in an empty place."""
        shown = self.places < self.k
        laid_out = np.zeros((len(self.users), self.k))
        laid_out[self.rows[shown], self.places[shown]] = values[shown]
        return laid_out

    def keeping(self, kept: Flags) -> Self:
        """Returns only these entries."""
        return replace(
            self,
            rows=self.rows[kept],
            items=self.items[kept],
            places=self.places[kept],
            tie_starts=self.tie_starts[kept],
        )

    def _without_repeats(self) -> Self:
        """Drops an item's later entries, which keep their places and earn nothing.

        What such an item earns depends on where its other entries fall, so its list stands as drawn.
        """
        _, first_entries = np.unique(pair_keys(self.rows, self.items), return_index=True)
        is_repeat = np.ones(len(self.rows), bool)
        is_repeat[first_entries] = False
        stands_as_drawn = np.isin(self.rows, self.rows[is_repeat])
        settled = replace(self, tie_starts=self.tie_starts | stands_as_drawn)
        is_cut_off = stands_as_drawn & (self.places >= self.k)
        return settled.keeping(~is_repeat & ~is_cut_off)
