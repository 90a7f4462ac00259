"""The single queries in which a group is furthest short of its share of the top, by the strength of evidence.

By raw skew the smallest pools would always come first. So each group of each query gets the hypergeometric
chance of so few places, and a query goes by the least of its groups' chances.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Group, distinct_rows
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.skewed_pools import Skew, SkewedPool, SkewedPools
from evenhand_warehouse.kinds.queries import by_query
from evenhand_warehouse.kinds.queries.measures import SELECTED
from evenhand_warehouse.kinds.queries.places import Places
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.statistics import hypergeometric
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats, Integers
from evenhand_warehouse.wording import counted, p_is, rounded

ROUNDING = 1e-7
DECIMALS = 9
MIN_SHOWN_EXPECTED = 0.001


class _Shares(NamedTuple):
    """An entry for each group in each query. `attribute` and `code` say which group."""

    pool: Integers
    attribute: Integers
    code: Integers
    pool_size: Integers
    size: Integers
    places: Integers
    selected: Floats

    @property
    def by_chance(self) -> Floats:
        return self.places * self.size / self.pool_size


@dataclass(frozen=True)
class _Lots:
    """What drawing every query's places by lot would give.

    Attributes:
        p_values: For each entry, the chance of so few places.
        possible_p: Every p-value that any entry could have.
        frequency: How many entries are expected to have each.
    """

    p_values: Floats
    possible_p: Floats
    frequency: Floats

    def expected(self, p_value: float) -> float:
        return float(self.frequency[self.possible_p <= p_value * (1 + ROUNDING)].sum())


def most_skewed(results: Places, partitions: Sequence[Partition], limit: int) -> SkewedPools | None:
    """Returns up to `limit` queries whose p is under 0.05, or None if no pool has two groups.

    Args:
        results: The candidates of every query.
        partitions: The attributes whose values, one at a time, make the groups.
        limit: How many queries to list.
    """
    shares = _shares(results, partitions)
    if not len(shares.pool):
        return None
    lots = _draw_lots(shares)
    strongest = _strongest_of_each_query(shares, lots)
    queries = len(strongest)
    under_alpha = ALPHA * (1 - 2 * ROUNDING)
    skewed = strongest[lots.p_values[strongest] <= under_alpha * (1 + ROUNDING)]

    listed = []
    by_chance = shares.by_chance
    names = by_query.names(results.run, shares.pool[skewed[:limit]])
    for entry, name in zip(skewed[:limit], names, strict=True):
        partition = partitions[shares.attribute[entry]]
        p_value = float(lots.p_values[entry])
        skew = Skew(
            pool_size=int(shares.pool_size[entry]),
            size=int(shares.size[entry]),
            places=int(shares.places[entry]),
            selected=float(shares.selected[entry]),
            selected_by_chance=float(by_chance[entry]),
            p_value=p_value,
            as_skewed=int(np.count_nonzero(lots.p_values[skewed] <= p_value * (1 + ROUNDING))),
            as_skewed_by_chance=min(lots.expected(p_value), queries),
        )
        group = Group((partition.attribute.name,), (partition.levels[shares.code[entry]].label,))
        listed.append(SkewedPool(name, group, skew))

    attributes = listing([partition.attribute.name for partition in partitions])
    tested = f"{counted(queries, 'query', 'queries')} that could be skewed by {attributes}"
    if listed:
        expected = min(lots.expected(under_alpha), queries)
        sentences = [_the_first(listed[0], tested), _how_many(results, len(skewed), expected)]
    else:
        sentences = [_none(tested, could_be=lots.expected(under_alpha) > 0)]
    return SkewedPools("query", "queries", listed, sentences)


def by_evidence(results: Places, partitions: Sequence[Partition]) -> Integers:
    """Returns the numbers of the pools that could be skewed, in the order that `most_skewed` lists them."""
    shares = _shares(results, partitions)
    if not len(shares.pool):
        return shares.pool
    return shares.pool[_strongest_of_each_query(shares, _draw_lots(shares))]


def _strongest_of_each_query(shares: _Shares, lots: _Lots) -> Integers:
    """Returns an entry for each query, from the strongest evidence down."""
    order = np.lexsort(
        (
            shares.code,
            shares.attribute,
            shares.pool,
            (shares.selected - shares.by_chance).round(DECIMALS),
            np.log(np.maximum(lots.p_values, hypergeometric.NEGLIGIBLE_CHANCE)).round(DECIMALS),
        )
    )
    _, first_of_each_query = np.unique(shares.pool[order], return_index=True)
    return order[np.sort(first_of_each_query)]


def _shares(results: Places, partitions: Sequence[Partition]) -> _Shares:
    """Returns the groups with a known value that are only a part of a pool, of which a part is in the top."""
    fewest = max(results.question.private_under, 1)
    of_attributes = []
    for attribute, partition in enumerate(partitions):
        columns = f"pool, {partition.level_sql} AS its_key, count(*) AS n, sum({SELECTED.value})::DOUBLE AS x"
        table = results.select(columns, "GROUP BY ALL")
        pool = np.asarray(table["pool"], np.int64)
        code = partition.codes(table["its_key"])
        size = np.asarray(table["n"], np.int64)
        selected = np.asarray(table["x"], float).round(DECIMALS)
        pool_size = np.bincount(pool, size).astype(np.int64)[pool]
        places = np.rint(np.bincount(pool, selected).round(DECIMALS // 2)).astype(np.int64)[pool]
        kept = (code != partition.missing_code) & (np.minimum(size, pool_size - size) >= fewest)
        kept &= (places > 0) & (places < pool_size)
        entries = (pool, np.full(len(pool), attribute), code, pool_size, size, places, selected)
        of_attributes.append([part[kept] for part in entries])
    return _Shares(*(np.concatenate(parts) for parts in zip(*of_attributes, strict=True)))


def _draw_lots(shares: _Shares) -> _Lots:
    shapes, shape = distinct_rows(np.column_stack([shares.pool_size, shares.size, shares.places]))
    distributions = [
        hypergeometric.by_chance(hypergeometric.TwoByTwo(0, size, places, pool_size - size))
        for pool_size, size, places in shapes.tolist()
    ]
    lengths = np.array([len(counts.chances) for counts in distributions])
    fewest = np.array([counts.first for counts in distributions])
    possible_p = np.concatenate([np.cumsum(counts.chances) for counts in distributions])
    chances = np.concatenate([counts.chances for counts in distributions])
    # A part of a tied place counts as a whole one, so that no order of the tied decides the test.
    above_fewest = np.clip(np.ceil(shares.selected).astype(np.int64) - fewest[shape], 0, lengths[shape] - 1)
    starts = np.cumsum(lengths) - lengths
    return _Lots(
        p_values=possible_p[starts[shape] + above_fewest],
        possible_p=possible_p,
        frequency=chances * np.repeat(np.bincount(shape), lengths),
    )


def _the_first(query: SkewedPool, tested: str) -> str:
    skew = query.skew
    found = (
        f"Of the {tested}, the evidence is strongest for “{shortened(query.name)}”. There, candidates with"
        f" {query.group.description} are {skew.size:,} of {skew.pool_size:,}, and have"
        f" {SELECTED.show(skew.selected)} of the {counted(skew.places, 'top place')}, where their share would"
        f" give {SELECTED.show(skew.selected_by_chance)} ({p_is(skew.p_value)})."
    )
    expected = f"up to {rounded(skew.as_skewed_by_chance, 2)}"
    if skew.as_skewed_by_chance < MIN_SHOWN_EXPECTED:
        expected = f"under {MIN_SHOWN_EXPECTED}"
    verdict = "this one is unlikely to be chance" if skew.significant else "this one could be chance"
    return (
        f"{found} Among so many queries, chance alone would on average make {expected} so skewed: {verdict}."
    )


def _how_many(results: Places, skewed: int, expected: float) -> str:
    text = (
        f"In all, {counted(skewed, 'query has', 'queries have')} a p under {ALPHA}, and chance alone would on"
        f" average give up to {rounded(expected, 2)}."
    )
    if results.unit:
        text += " That is no test, since a few candidates who recur can skew many queries."
    return text


def _none(tested: str, *, could_be: bool) -> str:
    if could_be:
        return f"Of the {tested}, none has a group so short of its share that its p is under {ALPHA}."
    return f"Each of the {tested} has too few candidates or top places to tell a skew from chance by itself."
