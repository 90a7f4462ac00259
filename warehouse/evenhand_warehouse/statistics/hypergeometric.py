"""How many yeses a group would have by chance, given both sides' sizes and all their yeses."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from evenhand_warehouse.statistics.tally import Floats, Tally

ROUNDING = 1e-7  # two chances that differ by less than this share are equal
NEGLIGIBLE_CHANCE = 1e-300


class Table(NamedTuple):
    """Two sides' yeses and sizes."""

    yes: int
    size: int
    other_yes: int
    other_size: int


class Counts(NamedTuple):
    """The chance of each count, from `first` up."""

    first: int
    chances: Floats

    def chance_of(self, count: int) -> float:
        place = count - self.first
        return float(self.chances[place]) if 0 <= place < len(self.chances) else 0.0

    def no_likelier_than(self, count: int) -> float:
        """The two-sided exact p-value, as Fisher's test takes it."""
        unlikely = self.chances <= self.chance_of(count) * (1 + ROUNDING)
        return min(float(self.chances[unlikely].sum()), 1.0)

    def mid_p(self, count: int) -> float:
        """Lancaster's: twice the nearer tail, with the count itself taken by half."""
        place = max(count - self.first, -1)
        below, above = self.chances[: max(place, 0)].sum(), self.chances[place + 1 :].sum()
        return min(float(2 * min(below, above) + self.chance_of(count)), 1.0)


def tables_of(own: Tally, other: Tally) -> list[Table]:
    """A table for each entry. Counts that are not whole, as with weights, are rounded."""
    counts = np.broadcast_arrays(own.successes, own.effective, other.successes, other.effective)
    return [Table(*row) for row in np.rint(counts).astype(int).reshape(4, -1).T.tolist()]


def by_chance(table: Table) -> Counts:
    # scipy.stats has this, but takes a second to import and a millisecond or more for each table.
    size, other_size = table.size, table.other_size
    everyone, all_yes = size + other_size, table.yes + table.other_yes
    expected = size * all_yes / everyone
    reach = 40 * np.sqrt(expected * other_size / everyone) + 1000  # beyond it the terms underflow
    first = max(0, all_yes - other_size, int(expected - reach))
    last = min(size, all_yes, int(expected + reach))
    k = np.arange(first, last, dtype=float)
    steps = np.log((all_yes - k) * (size - k) / ((k + 1) * (other_size - all_yes + k + 1)))
    logs = np.concatenate([[0.0], np.cumsum(steps)])
    chances = np.exp(logs - logs.max())
    return Counts(first, chances / chances.sum())


def sum_by_chance(tables: Iterable[Table]) -> Counts:
    """The distribution of the group's yeses over all the tables together."""
    total = Counts(0, np.ones(1))
    known: dict[Table, Counts] = {}  # tiny strata repeat a few tables many times
    for table in tables:
        if table not in known:
            known[table] = by_chance(table)
        chances = np.convolve(total.chances, known[table].chances)
        possible = np.flatnonzero(chances > NEGLIGIBLE_CHANCE)
        first = total.first + known[table].first + int(possible[0])
        total = Counts(first, chances[possible[0] : possible[-1] + 1])
    return total
