"""How unlike its pool the top of each list is, by Geyik, Ambler and Kenthapadi's (2019) NDKL and MinSkew.

An *entry* is one group in one pool. Results are arrays by pool, and are NaN for a pool that fills no place.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

MIN_EXPANDED_MEAN = 20  # from here on, a count's moments give E[c·log c] to within 0.0003
DEVIATIONS_SUMMED = 7
BATCH_PREFIXES = 250_000
MIN_DRAWN_LISTS = 40_000  # which gives the mean MinSkew by chance to about 0.002


@dataclass(frozen=True)
class Tops:
    """The groups in each pool, and at the top of its list.

    Attributes:
        pools: How many pools there are. Some may have no entry.
        pool: Each entry's pool, in rising order.
        members: Each entry's number of candidates.
        is_known: Whether an entry's group has no missing value. Only then can it be the one that is short.
        listed: The entry of each candidate in the top, pool by pool, and from the first position down.
    """

    pools: int
    pool: Integers
    members: Integers
    is_known: Flags
    listed: Integers

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.pool, self.members, self.pools).astype(np.int64)

    @cached_property
    def places(self) -> Integers:
        """How many candidates each pool has in the top."""
        return np.bincount(self.pool, self.won, self.pools).astype(np.int64)

    @cached_property
    def won(self) -> Integers:
        """Each entry's places."""
        return np.bincount(self.listed, minlength=len(self.pool))

    @cached_property
    def shares(self) -> Floats:
        """Each entry's share of its pool."""
        return self.members / self.sizes[self.pool]

    @cached_property
    def due(self) -> Floats:
        """The places that each entry's share would give it."""
        return self.places[self.pool] * self.shares


class _Discounts:
    """Running totals of the weights 1/log₂(1 + i) of a list's prefixes. Index 0 is that of no prefix."""

    def __init__(self, longest: int) -> None:
        length = np.arange(1, longest + 1)
        weight = 1 / np.log2(1 + length)
        self.total = _running(weight)
        self.over_length = _running(weight / length)
        self.times_log_length = _running(weight * np.log(length))


def ndkl(tops: Tops) -> Floats:
    """Returns the KL divergence of each prefix from its pool, averaged with weights 1/log₂(1 + length)."""
    places = tops.places
    discounts = _Discounts(int(places.max()))
    pool = tops.pool[tops.listed]
    places_above = _places_so_far(places)

    # With counts c and shares p, a prefix of length i has KL = Σ c·log(c/p) / i − log i. Each candidate
    # changes one term of that sum, in all the prefixes that hold them.
    seen = np.empty(len(pool))
    seen[np.argsort(tops.listed, kind="stable")] = _places_so_far(tops.won) + 1
    change = special.xlogy(seen, seen) - special.xlogy(seen - 1, seen - 1) - np.log(tops.shares)[tops.listed]
    change *= discounts.over_length[places][pool] - discounts.over_length[places_above]
    total = np.bincount(pool, change, tops.pools) - discounts.times_log_length[places]
    return np.maximum(divide(total, discounts.total[places]), 0)


def ndkl_by_chance(tops: Tops) -> Floats:
    """Returns the mean NDKL over every order of each pool. A prefix's counts are then hypergeometric."""
    places = tops.places
    discounts = _Discounts(int(places.max()))
    of_entries = np.column_stack([tops.sizes[tops.pool], tops.members, places[tops.pool]])
    distinct, alike = distinct_rows(of_entries)
    terms = _discounted_count_log_count(*distinct.T)[alike]

    total = np.bincount(tops.pool, terms, tops.pools) - discounts.times_log_length[places]
    entropy = np.bincount(tops.pool, special.entr(tops.shares), tops.pools)
    return np.maximum(divide(total, discounts.total[places]) + entropy, 0)


def min_skew(tops: Tops) -> Floats:
    """Returns the lowest of the groups' skews in each pool."""
    lowest = np.full(tops.pools, np.nan)
    np.fmin.at(lowest, tops.pool[tops.is_known], _skews(tops.won, tops.due)[tops.is_known])
    return lowest


def mean_min_skew_by_chance(tops: Tops) -> float:
    """Returns the mean MinSkew of lists that are drawn at random, from every pool equally often."""
    counts = (np.bincount(tops.pool, tops.is_known, tops.pools) > 0) & (tops.places > 0)
    if not counts.any():
        return math.nan
    # The draws go by the groups' sizes, so that neither their names nor their order changes the answer.
    entries = np.lexsort((tops.is_known, tops.members, tops.pool))
    entries = entries[counts[tops.pool[entries]]]
    _, starts, groups = np.unique(tops.pool[entries], return_index=True, return_counts=True)

    random = np.random.default_rng(0)
    rounds = math.ceil(MIN_DRAWN_LISTS / len(starts))
    others = tops.sizes[counts]
    places_left = np.tile(tops.places[counts], (rounds, 1))
    lowest = np.full(places_left.shape, np.inf)
    for turn in range(groups.max()):
        pools = np.flatnonzero(groups > turn)
        entry = entries[starts[pools] + turn]
        others[pools] -= tops.members[entry]
        won = random.hypergeometric(tops.members[entry], others[pools], places_left[:, pools])
        places_left[:, pools] -= won
        skews = np.where(tops.is_known[entry], _skews(won, tops.due[entry]), np.inf)
        lowest[:, pools] = np.minimum(lowest[:, pools], skews)
    return float(lowest.mean())


def _skews(won: Integers, due: Floats) -> Floats:
    """Returns the logarithm of each group's places over its due.

    That is −∞ for no place, so such a group counts as having half a place, or half its due if that is less.
    Every finite skew stays as it is, and no place is always worse than one. Adding 1 to every count, as
    LinkedIn's LiFT does, would give a rare group with no place a skew above 0.
    """
    places = np.where(won > 0, won, np.minimum(due, 1) / 2)
    return np.log(divide(places, due))


def _discounted_count_log_count(size: Integers, members: Integers, places: Integers) -> Floats:
    """Returns Σ E[c·log c] / (i·log₂(1 + i)) over the prefixes, where c of the first i are members."""
    totals = np.zeros(len(size))
    ends = np.cumsum(places)
    log_factorials = special.gammaln(np.arange(size.max() + 1) + 1)
    for first in range(0, ends[-1], BATCH_PREFIXES):
        prefix = np.arange(first, min(first + BATCH_PREFIXES, ends[-1]))
        entry = np.searchsorted(ends, prefix, side="right")
        length = ends[entry] - prefix
        is_large = length * members[entry] >= MIN_EXPANDED_MEAN * size[entry]
        large, small = entry[is_large], entry[~is_large]
        means = np.empty(len(prefix))
        means[is_large] = _by_moments(size[large], members[large], length[is_large])
        means[~is_large] = _by_summing(size[small], members[small], length[~is_large], log_factorials)
        totals += np.bincount(entry, means / (length * np.log2(1 + length)), len(size))
    return totals


def _by_summing(size: Integers, members: Integers, length: Integers, log_factorials: Floats) -> Floats:
    """Returns E[c·log c], from the chance of each count."""

    def log_ways(among: Integers, chosen: Integers | int) -> Floats:
        return np.asarray(log_factorials[among] - log_factorials[chosen] - log_factorials[among - chosen])

    mean = length * members / size
    least = length - (size - members)
    most = np.minimum(np.minimum(length, members), mean + DEVIATIONS_SUMMED * (np.sqrt(mean) + 1))
    log_all_ways = log_ways(size, length)
    totals = np.zeros(len(size))
    for count in range(2, int(most.max(initial=0)) + 1):
        at = np.flatnonzero((least <= count) & (count <= most))
        log_such_ways = log_ways(members[at], count) + log_ways(size[at] - members[at], length[at] - count)
        totals[at] += count * math.log(count) * np.exp(log_such_ways - log_all_ways[at])
    return totals


def _by_moments(size: Integers, members: Integers, length: Integers) -> Floats:
    """Returns E[c·log c] by Taylor's expansion about the mean, with a normal fourth moment."""
    share = members / size
    mean = length * share
    variance = mean * (1 - share) * (size - length) / (size - 1)
    third_moment = variance * (1 - 2 * share) * (size - 2 * length) / (size - 2)
    correction = variance / (2 * mean) - third_moment / (6 * mean**2) + variance**2 / (4 * mean**3)
    return np.asarray(mean * np.log(mean) + correction)


def _places_so_far(places: Integers) -> Integers:
    """Counts from 0 up to each number in turn: 2 and 3 give 0, 1, 0, 1, 2."""
    return np.arange(places.sum()) - np.repeat(np.cumsum(places) - places, places)


def _running(terms: Floats) -> Floats:
    return np.concatenate([[0.0], np.cumsum(terms)])
