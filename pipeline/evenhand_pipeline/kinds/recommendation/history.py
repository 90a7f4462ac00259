"""Users, items and what passed between them, split into history and held-out items."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.recommendation.catalogue import Catalogue
from evenhand_pipeline.kinds.recommendation.splits import TEST_FILE
from evenhand_warehouse.kinds.recommendation.facets import tiers_of
from evenhand_warehouse.statistics.tally import Floats, Integers, divide
from evenhand_warehouse.store.manifest import Input

MIN_FOREIGN_ITEMS = 10  # fewer held-out items may all be new by chance


class Words(NamedTuple):
    """What notes call those who get lists, and what is in them."""

    user: str
    users: str
    item: str
    items: str


@dataclass(frozen=True, kw_only=True)
class History:
    """What models learn from, and are judged by. Users and items go by their rows here.

    Attributes:
        users: Their ids.
        attributes: Those from the table of users.
        profiled: So many of the users, from the first, are in that table.
        catalogue: The items.
        training: A sparse array of users × items, with a 1 for each positive in a user's history.
        held_out: The same for the positives that were held out.
        spending: What each user's history cost, if there are prices.
        split: How the held-out items were chosen.
        inputs: The tables that it was read from.
        looks_like_links: Whether its users and items seem to be the same people, though nobody said so.
    """

    words: ClassVar[Words] = Words("user", "users", item="item", items="items")

    users: pa.Array
    attributes: dict[str, pa.Array]
    profiled: int
    catalogue: Catalogue
    training: Any
    held_out: Any
    spending: Floats | None
    split: str
    inputs: list[Input]
    looks_like_links: bool = False

    @property
    def item_count(self) -> int:
        return len(self.catalogue.ids)

    @cached_property
    def barred(self) -> Any:
        """A sparse array like `training`, of what no model here may list for each user."""
        return self.training

    @cached_property
    def lengths(self) -> Integers:
        """The number of items in each user's history."""
        return np.asarray(np.diff(self.training.indptr))

    @cached_property
    def held_out_lengths(self) -> Integers:
        """The number of each user's held-out items."""
        return np.asarray(np.diff(self.held_out.indptr))

    @cached_property
    def held_out_items(self) -> Integers:
        """The items that are held out for anyone."""
        return np.unique(self.held_out.indices)

    @cached_property
    def evaluated(self) -> Integers:
        """The users with held-out items, by id, so that the order of a file changes no random draw."""
        by_id = pc.sort_indices(self.users).to_numpy().astype(np.int64)
        return np.asarray(by_id[self.held_out_lengths[by_id] > 0])

    @cached_property
    def counts(self) -> Floats:
        """The number of histories that each item is in."""
        return np.bincount(self.training.indices, minlength=self.item_count).astype(float)

    @cached_property
    def popularity(self) -> Floats:
        """Each item's percentage of all interactions in the histories."""
        return divide(100 * self.counts, self.counts.sum())

    @cached_property
    def taste_for_popular(self) -> Floats:
        """The mean popularity of each user's history."""
        return divide(self.training @ self.popularity, self.lengths)

    @cached_property
    def tiers(self) -> Integers:
        """Whether each item is in the head, the middle or the tail, as 0, 1 or 2."""
        return tiers_of(self.counts)

    @cached_property
    def test_ids_look_foreign(self) -> bool:
        """Whether a test file seems to spell its items another way."""
        if self.split != TEST_FILE or len(self.held_out_items) < MIN_FOREIGN_ITEMS:
            return False
        return not self.counts[self.held_out_items].any()
