"""Which categories' gaps in an amount a report may show, without telling the amounts of a few people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.groups.measured import are_few
from evenhand_warehouse.statistics.tally import Flags, Integers


@dataclass(frozen=True)
class GapsByCategory:
    """A table of each group's gap in each category, beside each group's mean over all categories.

    The table has no amounts, only their ratios. Those still let a reader take the listed categories from a
    group's total, once the reference's own total has told what it is paid in them.

    Attributes:
        reference: The reference's column in the arrays, which have a row for each category and a column for
            each group.
        min_people: The fewest people whose amounts may be told.
        people_recur: Whether one person can be in several categories.
    """

    reference: int
    min_people: int
    people_recur: bool

    def large_enough(self, headcounts: Sequence[Integers]) -> Flags:
        """Returns the gaps that rest on enough people on both sides, by each of these counts."""
        is_small = np.any([are_few(people, self.min_people) for people in headcounts], axis=0)
        return np.asarray(~is_small & ~is_small[:, [self.reference]])

    def safe_from_subtraction(self, listed: Flags, headcounts: Sequence[Integers]) -> Flags:
        """Drops categories, the smallest first, until no total less the listed ones is of a few people.

        Args:
            listed: The gaps that would be shown. The reference's own column is ignored.
            headcounts: Those whom the figures rest on, in each way that they can be counted.
        """
        listed = listed.copy()
        listed[:, self.reference] = False
        while (category := self._next_to_drop(listed, headcounts)) is not None:
            listed[category] = False
        return listed

    def _next_to_drop(self, listed: Flags, headcounts: Sequence[Integers]) -> int | None:
        groups: list[int] = np.flatnonzero(listed.any(axis=0)).tolist()
        for people in headcounts:
            for group in groups:
                pair = people[:, [group, self.reference]]
                unlisted = pair[~listed[:, group]]
                # One who recurs may be in all of the categories, so only the largest of those is sure.
                left = unlisted.max(axis=0, initial=0) if self.people_recur else unlisted.sum(axis=0)
                # Of two groups, the many who are left of one blur what is left of the other.
                is_blurred = len(groups) == 1 and left.max() >= self.min_people
                cover = np.flatnonzero(listed[:, group] & pair.any(axis=1))
                if are_few(left, self.min_people).any() and not is_blurred and len(cover):
                    return int(cover[pair[cover].sum(axis=1).argmin()])
        return None
