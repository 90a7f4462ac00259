"""What a re-ranking algorithm is given.

Each returns the places of every list's new first k, best first, and one list after another.
"""

from typing import Self

import numpy as np

from evenhand_warehouse.statistics.tally import Integers

MAX_K = 10_000


class Lists:
    """Ranked lists, laid end to end, each from its best. A place is an index into them all.

    A list holds its whole pool. Any candidates with no rank are last: they count in their group's share of
    the pool, and are never chosen.

    Attributes:
        groups: The number of the group at each place.
        sizes: How many places each list has.
        ranked: How many of those have a rank.
        wanted: How many are to be chosen from each list.
        starts: Each list's first place.
        list_of: The list that each place is in.
        rank: Each place's rank in its list, from 1.
        is_ranked: Whether each place holds a candidate with a rank.
        is_wanted: Whether it is among those to be filled anew.
    """

    def __init__(self, groups: Integers, *, sizes: Integers, ranked: Integers, k: int) -> None:
        self.groups = groups
        self.sizes = sizes
        self.ranked = ranked
        self.wanted = np.minimum(ranked, k)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.list_of = np.repeat(np.arange(len(sizes)), sizes)
        self.rank = np.arange(1, len(groups) + 1) - self.starts[self.list_of]
        self.is_ranked = self.rank <= ranked[self.list_of]
        self.is_wanted = self.rank <= self.wanted[self.list_of]

    @classmethod
    def of_one(cls, groups: Integers, k: int) -> Self:
        """Returns a single list, in which everyone has a rank."""
        size = np.array([len(groups)])
        return cls(groups, sizes=size, ranked=size, k=k)

    def __len__(self) -> int:
        return len(self.sizes)

    def starting_with(self, chosen: Integers) -> Integers:
        """Returns every place in its new order: each list's chosen ones, and then its rest as they were."""
        order = np.empty(len(self.groups), np.int64)
        order[self.is_wanted] = chosen
        order[~self.is_wanted] = np.delete(np.arange(len(order)), chosen)
        return order


class Queues:
    """Each group of each list, as a queue from its best member. Those of one list are numbered in a run.

    Attributes:
        places: The members of each queue in turn.
        starts: Where each queue starts among those.
        sizes: How many members each has.
        list_of: The list that each belongs to.
        of_place: The queue that each place is in.
    """

    def __init__(self, lists: Lists) -> None:
        keys = lists.list_of * (lists.groups.max() + 1) + lists.groups
        self.places = np.argsort(keys, kind="stable")
        self.starts = np.flatnonzero(np.diff(keys[self.places], prepend=-1))
        self.sizes = np.diff(self.starts, append=len(keys))
        self.list_of = lists.list_of[self.places[self.starts]]
        self.of_place = np.empty(len(keys), np.int64)
        self.of_place[self.places] = np.repeat(np.arange(len(self.sizes)), self.sizes)

    def __len__(self) -> int:
        return len(self.sizes)
