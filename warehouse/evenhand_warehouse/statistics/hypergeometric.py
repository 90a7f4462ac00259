"""How many yeses a group would have by chance, given both sides' sizes and all their yeses."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.tally import Floats, Integers, Tally

ROUNDING = 1e-7  # two chances that differ by less than this share are equal
NEGLIGIBLE_CHANCE = 1e-300
MAX_IN_A_SMALL_TABLE = 2_000  # so that four counts fit one key, and logs of factorials keep ten digits


class TwoByTwo(NamedTuple):
    """Two sides' yeses and sizes."""

    yes: int
    size: int
    other_yes: int
    other_size: int

    @property
    def has_both_sides(self) -> bool:
        return self.size > 0 and self.other_size > 0


class Counts(NamedTuple):
    """The chance of each count, from `first` up."""

    first: int
    chances: Floats

    def chance_of(self, count: int) -> float:
        place = count - self.first
        if not 0 <= place < len(self.chances):
            return 0.0
        return float(self.chances[place])

    def no_likelier_than(self, count: int) -> float:
        """Returns the two-sided exact p-value, as Fisher's test takes it."""
        unlikely = self.chances <= self.chance_of(count) * (1 + ROUNDING)
        return min(float(self.chances[unlikely].sum()), 1.0)

    def mid_p(self, count: int) -> float:
        """Returns Lancaster's (1961) mid-p: twice the nearer tail, with the count itself taken by half."""
        place = count - self.first
        below = self.chances[: max(place, 0)].sum()
        above = self.chances[max(place + 1, 0) :].sum()
        return min(float(2 * min(below, above) + self.chance_of(count)), 1.0)


def p_values(group: Tally, other: Tally, test: Callable[[Counts, int], float]) -> Floats:
    """Returns each entry's p by a method of `Counts`. It is undefined where a side has nobody."""
    results = []
    for table in tables_of(group, other):
        if table.has_both_sides:
            results.append(test(by_chance(table), table.yes))
        else:
            results.append(np.nan)
    return np.array(results)


def fisher(group: Tally, other: Tally) -> Floats:
    """Returns the two-sided p of Fisher's exact test for each entry, however many thousands there are.

    Both tallies must have someone in each entry. Counts that are not whole, as with weights, are rounded.
    """
    counts = np.rint([group.successes, group.effective, other.successes, other.effective]).astype(np.int64)
    is_small = counts[1] + counts[3] < MAX_IN_A_SMALL_TABLE
    results = np.empty(len(is_small))
    results[~is_small] = p_values(group[~is_small], other[~is_small], Counts.no_likelier_than)
    if is_small.any():  # small strata repeat a few tables many times
        shape = (MAX_IN_A_SMALL_TABLE,) * 4
        keys, table_of_entry = np.unique(
            np.ravel_multi_index(counts[:, is_small], shape), return_inverse=True
        )
        results[is_small] = _fisher_of_small_tables(np.array(np.unravel_index(keys, shape)))[table_of_entry]
    return results


def _fisher_of_small_tables(counts: Integers) -> Floats:
    """Lays every possible count of every table end to end. `counts` has a row for each part of `TwoByTwo`."""
    yes, size, other_yes, other_size = counts
    all_yes = yes + other_yes
    lowest = np.maximum(all_yes - other_size, 0)
    lengths = np.minimum(size, all_yes) - lowest + 1
    starts = np.cumsum(lengths) - lengths
    table = np.repeat(np.arange(len(yes)), lengths)
    count = np.arange(len(table)) + (lowest - starts)[table]

    # The ways to get a count go as 1 over the factorials of the four cells of its table.
    other_count = all_yes[table] - count
    cells = np.array([count, size[table] - count, other_count, other_size[table] - other_count])
    log_ways = -log_factorials(cells).sum(axis=0)
    ways = np.exp(log_ways - np.maximum.reduceat(log_ways, starts)[table])
    observed = ways[starts + yes - lowest]
    is_no_likelier = ways <= observed[table] * (1 + ROUNDING)
    return np.asarray(np.add.reduceat(ways * is_no_likelier, starts) / np.add.reduceat(ways, starts))


def log_factorials(counts: Integers) -> Floats:
    """Returns the log of each count's factorial. Where small counts repeat, each is worked out once."""
    if counts.max() < counts.size:
        return np.asarray(special.gammaln(np.arange(counts.max() + 1) + 1)[counts])
    return np.asarray(special.gammaln(counts + 1))


def tables_of(group: Tally, other: Tally) -> list[TwoByTwo]:
    """Returns a table for each entry. Counts that are not whole, as with weights, are rounded."""
    counts = np.broadcast_arrays(group.successes, group.effective, other.successes, other.effective)
    rows = np.rint(counts).astype(int).reshape(4, -1).T
    return [TwoByTwo(*row) for row in rows.tolist()]


def by_chance(table: TwoByTwo) -> Counts:
    """Returns the hypergeometric distribution of the first side's yeses.

    scipy.stats has this, but takes a second to import and a millisecond or more for each table.
    """
    size = table.size
    other_size = table.other_size
    everyone = size + other_size
    all_yes = table.yes + table.other_yes
    expected = size * all_yes / everyone
    reach = 40 * np.sqrt(expected * other_size / everyone) + 1000  # beyond it the terms underflow
    first = max(0, all_yes - other_size, int(expected - reach))
    last = min(size, all_yes, int(expected + reach))

    k = np.arange(first, last, dtype=float)
    next_over_this = (all_yes - k) * (size - k) / ((k + 1) * (other_size - all_yes + k + 1))  # P(k+1) / P(k)
    log_chances = np.concatenate([[0.0], np.cumsum(np.log(next_over_this))])
    chances = np.exp(log_chances - log_chances.max())
    return Counts(first, chances / chances.sum())


def sum_by_chance(tables: Iterable[TwoByTwo]) -> Counts:
    """Returns the distribution of the first side's yeses over all the tables together."""
    total = Counts(0, np.ones(1))
    known: dict[TwoByTwo, Counts] = {}  # tiny strata repeat a few tables many times
    for table in tables:
        if table not in known:
            known[table] = by_chance(table)
        chances = np.convolve(total.chances, known[table].chances)
        possible = np.flatnonzero(chances > NEGLIGIBLE_CHANCE)
        first = total.first + known[table].first + int(possible[0])
        total = Counts(first, chances[possible[0] : possible[-1] + 1])
    return total
