"""The totals of rows that hang together: those of one unit, such as a person, or of one pool."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.passes import side_by_side
from evenhand_warehouse.groups.sums import Summand
from evenhand_warehouse.statistics.covariances import Entries
from evenhand_warehouse.statistics.shuffles import Units
from evenhand_warehouse.statistics.tally import Floats, Integers, divide


@dataclass(frozen=True)
class Clusters:
    """One measure's totals in each cell.

    Attributes:
        pools: By pool. Where there are no pools, all rows are taken for one.
        units: By unit, or None if every row is a unit of its own.
    """

    pools: Entries
    units: Entries | None


def clusters_of(cells: Cells, summands: Sequence[Summand]) -> dict[Summand, Clusters]:
    """Adds several measures up, in one pass over the rows for pools and one for units."""
    rows = _observations(cells)
    terms = {summand: _terms(summand) for summand in summands}
    terms_by_cluster: dict[str, list[str]] = {}
    if rows.unit:
        names = ("observed", "expected")
        terms_by_cluster[rows.unit] = [of_one[name] for of_one in terms.values() for name in names]
    for summand, of_one in terms.items():
        terms_by_cluster.setdefault(_pool_of(rows, summand), []).extend(of_one.values())
    passes = [partial(_Totals, cells, cluster, its_terms) for cluster, its_terms in terms_by_cluster.items()]
    totals = dict(zip(terms_by_cluster, side_by_side(passes), strict=True))

    clusters = {}
    for summand, of_one in terms.items():
        by_pool = totals[_pool_of(rows, summand)]
        pools = Entries(
            by_pool.cluster, by_pool.cell, **{name: by_pool[term] for name, term in of_one.items()}
        )
        units = None
        if rows.unit:
            by_unit = totals[rows.unit]
            units = Entries.taken_whole(
                by_unit.cluster,
                by_unit.cell,
                observed=by_unit[of_one["observed"]],
                expected=by_unit[of_one["expected"]],
            )
        clusters[summand] = Clusters(pools, units)
    return clusters


def units_to_shuffle(cells: Cells, summand: Summand, *, block_of_cell: Integers, inside_pools: bool) -> Units:
    """Returns each unit's value less what it is expected to have.

    Args:
        cells: The groups.
        summand: The measure.
        block_of_cell: A unit may change places only with one whose cell has the same block.
        inside_pools: Whether rows that are units of their own may change places only inside their pools.
    """
    rows = _observations(cells)
    terms = _terms(summand)
    keys = key_columns(cells.partitions)
    if rows.unit:
        columns = f"{rows.unit}, sum({terms['observed']}) AS x, sum({terms['expected']}) AS e, 1 AS units"
    else:
        pool = _pool_of(rows, summand) if inside_pools else "0"
        columns = f"{pool} AS its_pool, {terms['observed']} AS x, {terms['expected']} AS e, count(*) AS units"
    table = rows.run.query(f"FROM ({rows.sql(f'{keys}, {columns}', 'GROUP BY ALL')}) WHERE x IS NOT NULL")

    cell = cells.locate(table)
    block = block_of_cell[cell]
    if inside_pools and not rows.unit:
        block = np.asarray(table["its_pool"], np.int64)
    observed = _floats(table["x"])
    expected = _floats(table["e"])
    count = np.asarray(table["units"], np.int64)
    level = np.nan_to_num(divide(np.bincount(block, count * observed), np.bincount(block, count * expected)))
    value = observed - level[block] * expected
    return Units.sorted(
        block=block, group=cells.precedence[cell], value=value, count=count, expected=expected
    )


class _Totals:
    """Sums for each cluster in each cell. `totals[term]` is that of one term."""

    def __init__(self, cells: Cells, cluster_sql: str, terms: Sequence[str]) -> None:
        self._names = {term: f"sum{number}" for number, term in enumerate(dict.fromkeys(terms))}
        sums = ", ".join(f"sum({term}) AS {name}" for term, name in self._names.items())
        columns = f"{key_columns(cells.partitions)}, {cluster_sql} AS its_cluster, {sums}"
        table = _observations(cells).select(columns, "GROUP BY ALL")
        self.cluster: Integers = np.asarray(table["its_cluster"], np.int64)
        self.cell = cells.locate(table)
        self._sums = {name: _floats(table[name]) for name in self._names.values()}

    def __getitem__(self, term: str) -> Floats:
        return self._sums[self._names[term]]


def _terms(summand: Summand) -> dict[str, str]:
    """Returns SQL for a row's part in each of the sums of `Entries`."""
    value = f"({summand.value})::DOUBLE"
    counts = f"(1 + 0 * {value})"  # null wherever the value is
    x = value
    e = counts
    if summand.expected:
        e = f"(({summand.expected}) * {counts})"
    if summand.weight:
        x = f"({summand.weight} * {x})"
        e = f"({summand.weight} * {e})"
    return {
        "count": counts,
        "observed": x,
        "expected": e,
        "observed_squares": f"{x} * {x}",
        "products": x if e == counts else f"{x} * {e}",
        "expected_squares": e if e == counts else f"{e} * {e}",
    }


def _pool_of(rows: Observations, summand: Summand) -> str:
    """Returns SQL for the number of the rows that share out one total of a measure."""
    return summand.among or rows.pool or "0"


def _observations(cells: Cells) -> Observations:
    assert cells.clustered is not None
    return cells.clustered


def _floats(column: pa.ChunkedArray) -> Floats:
    floats: Floats = column.fill_null(0).to_numpy()
    return floats
