"""Each single query's figures, as arrays that are indexed by `pool`. They are remembered."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from evenhand_warehouse.groups.cells import Cells, distinct_rows
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.kinds.queries import skew
from evenhand_warehouse.kinds.queries.places import Places
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.top import places_sql

DECIMALS = 12  # the rest is rounding, which must not set two like lists apart
NOISE = 1e-9


@dataclass(frozen=True)
class Skews:
    """How unlike its pool the top of each list is. Ties go by `rank`, which breaks them at random.

    Where a filter cuts pools, the candidates whom it keeps are taken for the pool, and those of them who are
    in the top for the list.

    Attributes:
        size: How many candidates the question keeps.
        places: How many of them are in the top.
        groups: How many groups they are in.
        ndkl: NaN where none is in the top, as are the next two.
        ndkl_by_chance: Its mean over every order of the pool.
        min_skew: The lowest skew of a group without a missing value.
        short: The row in the cells of the one such group that is most places below its share, or -1.
        short_members: That group's candidates in the pool.
        short_places: Its places.
        mean_min_skew_by_chance: One figure, for all the queries.
    """

    size: Integers
    places: Integers
    groups: Integers
    ndkl: Floats
    ndkl_by_chance: Floats
    min_skew: Floats
    short: Integers
    short_members: Integers
    short_places: Integers
    mean_min_skew_by_chance: float

    @property
    def short_by_chance(self) -> Floats:
        """The places that its share of the pool would give the group that is short."""
        return divide(self.places * self.short_members, self.size)

    @property
    def has_rivals(self) -> bool:
        """Whether any list has a top, and more than one group in its pool."""
        return bool(((self.groups > 1) & (self.places > 0)).any())

    @property
    def ndkl_is_fixed(self) -> bool:
        """Whether every list has just its level by chance, as when groups are of one size in a top of 1."""
        return not (np.abs(self.ndkl - self.ndkl_by_chance) > NOISE).any()

    @property
    def min_skew_is_fixed(self) -> bool:
        """Whether the lists have just the mean of random ones, as when each must leave some group out."""
        measured = self.min_skew[~np.isnan(self.min_skew)]
        return not len(measured) or abs(measured.mean() - self.mean_min_skew_by_chance) < NOISE


def skews(results: Places, cells: Cells) -> Skews:
    """Returns each query's figures for the groups of some cells."""
    return skews_by(results, cells.partitions)


def skews_by(results: Places, partitions: tuple[Partition, ...]) -> Skews:
    """Returns the same for the groups that some attributes make, without counting their cells."""
    return results.run.remember(("skews", results.identity, partitions), lambda: _skews(results, partitions))


def ndcg(results: Places) -> Floats:
    """Returns each whole list's NDCG, with linear gains. Candidates who tie share their places.

    It is NaN outside `counts_whole`, and where nobody is relevant, since no order is then better.
    """

    def work_out() -> Floats:
        gained = _sums_by_pool(results, "relevance * top_exposure", f"({results.everyone})")
        return np.where(counts_whole(results), divide(gained, _ideal_gain(results)).round(DECIMALS), np.nan)

    if not results.facts.has_relevance:
        return np.full(results.facts.queries, np.nan)
    return results.run.remember(("ndcg", results.identity), work_out)


def top_kept(results: Places, first: Places) -> Floats:
    """Returns the share of another model's top that each whole list keeps. Both are under one question."""

    def work_out() -> Floats:
        theirs = f"SELECT selected AS their_place, places AS their_places FROM ({first.everyone})"
        both = f"({results.everyone}) POSITIONAL JOIN ({theirs})"
        shares = np.ones(results.facts.queries)
        if results.model != first.model:
            shares = _sums_by_pool(results, "least(selected, their_place) / nullif(their_places, 0)", both)
        has_a_top = _sums_by_pool(first, "selected", f"({first.everyone})") > 0
        return np.where(counts_whole(results) & has_a_top, shares.round(DECIMALS), np.nan)

    return results.run.remember(("top kept", results.identity, first.identity), work_out)


def counts_whole(results: Places) -> Flags:
    """Returns the lists that count toward a figure of whole lists.

    They are those of which the question keeps any candidate, and a report hides none.
    """

    def has_any(condition: str) -> Flags:
        rows = f"{results.run.scan('subjects')} POSITIONAL JOIN {results.run.scan('pools')}"
        pools = results.run.query(f"SELECT DISTINCT pool FROM {rows} WHERE {condition}")["pool"].to_numpy()
        return np.bincount(pools, minlength=results.facts.queries) > 0

    def work_out() -> Flags:
        if results.size == results.run.manifest.subjects:
            return np.ones(results.facts.queries, bool)
        return has_any(results.condition) & ~has_any(results.question.withheld or "false")

    return results.run.remember(("whole lists", results.condition), work_out)


def names(run: Run, pools: Sequence[int] | Integers) -> list[str]:
    """Returns the names that the log gives the queries of some pools."""
    queries = run.query(f"SELECT query FROM {run.scan('queries')}")["query"]
    return [str(name) for name in queries.take(np.asarray(pools, np.int64)).to_pylist()]


def _skews(results: Places, partitions: tuple[Partition, ...]) -> Skews:
    tops, group = _tops(results, partitions)
    shortfall = np.where(tops.is_known, tops.due - tops.won, 0).round(DECIMALS)
    worst_first = np.lexsort((-shortfall, tops.pool))
    worst = worst_first[np.diff(tops.pool, prepend=-1) != 0]
    worst = worst[shortfall[worst] > 0]

    def of_the_worst(values: Integers, otherwise: int) -> Integers:
        by_pool = np.full(tops.pools, otherwise)
        by_pool[tops.pool[worst]] = values[worst]
        return by_pool

    return Skews(
        size=tops.sizes,
        places=tops.places,
        groups=np.bincount(tops.pool, minlength=tops.pools),
        ndkl=skew.ndkl(tops).round(DECIMALS),
        ndkl_by_chance=skew.ndkl_by_chance(tops).round(DECIMALS),
        min_skew=skew.min_skew(tops).round(DECIMALS),
        short=of_the_worst(group, -1),
        short_members=of_the_worst(tops.members, 0),
        short_places=of_the_worst(tops.won, 0),
        mean_min_skew_by_chance=skew.mean_min_skew_by_chance(tops),
    )


def _tops(results: Places, partitions: tuple[Partition, ...]) -> tuple[skew.Tops, Integers]:
    """Reads each pool's counts and its top rows. Returns them, with each entry's row in the cells."""
    keys = "".join(f"{partition.level_sql} AS key{index}, " for index, partition in enumerate(partitions))
    counts = results.select(f"{keys}pool, count(*) AS members", "GROUP BY ALL")
    listed = results.select(f"{keys}pool", "WHERE rank <= places ORDER BY pool, rank")

    entries, entry = distinct_rows(np.vstack([_codes(counts, partitions), _codes(listed, partitions)]))
    members = np.empty(len(entries), np.int64)
    members[entry[: len(counts)]] = counts["members"].to_numpy()
    missing_codes = [partition.missing_code for partition in partitions]
    tops = skew.Tops(
        pools=results.facts.queries,
        pool=entries[:, 0],
        members=members,
        is_known=(entries[:, 1:] != missing_codes).all(axis=1),
        listed=entry[len(counts) :],
    )
    _, group = distinct_rows(entries[:, 1:])
    return tops, group


def _codes(rows: pa.Table, partitions: tuple[Partition, ...]) -> Integers:
    """Returns each row's pool, and its code in each partition."""
    codes = [partition.codes(rows[f"key{index}"]) for index, partition in enumerate(partitions)]
    return np.column_stack([np.asarray(rows["pool"], np.int64), *codes])


def _ideal_gain(results: Places) -> Floats:
    """Returns the discounted gain of each pool's best order. It is the same for every model."""
    scan = results.run.scan
    sql = f"""
        WITH grades AS (
            SELECT pool, relevance, count(*) AS candidates, max(pool_size) AS size
            FROM (FROM {scan("pools")} UNION ALL BY NAME FROM {scan("unreturned")})
            GROUP BY pool, relevance
        ), in_order AS (
            SELECT pool, relevance,
                {places_sql(results.top, "max(size) OVER (PARTITION BY pool)")} AS places,
                (sum(candidates) OVER (PARTITION BY pool ORDER BY relevance DESC))::BIGINT AS down_to,
                down_to - candidates AS above
            FROM grades
        )
        SELECT pool, relevance, above, least(down_to, places) AS last
        FROM in_order WHERE above < places AND relevance > 0
    """

    def work_out() -> Floats:
        pool, relevance, above, last = (column.to_numpy() for column in results.run.query(sql).columns)
        attention = np.cumsum([0, *(1 / np.log2(2 + np.arange(last.max(initial=0))))])
        gains = relevance * (attention[last] - attention[above])
        return np.bincount(pool, gains, results.facts.queries).astype(float)

    return results.run.remember(sql, work_out)


def _sums_by_pool(results: Places, term: str, rows: str) -> Floats:
    """Adds a term up over the top of each list."""
    sql = f"SELECT pool, coalesce(sum({term}), 0) AS total FROM {rows} WHERE first <= places GROUP BY pool"
    sums = results.run.query(sql)
    totals = np.zeros(results.facts.queries)
    totals[sums["pool"].to_numpy()] = sums["total"].to_numpy()
    return totals
