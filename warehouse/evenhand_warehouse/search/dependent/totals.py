"""One measure's totals by cell, by pool and by unit, from which every group's evidence is worked out.

A row has a value x and an expected one e. Its *residual* is x less e times everyone's level.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from evenhand_warehouse.groups.cells import key_columns
from evenhand_warehouse.groups.clustered import Design
from evenhand_warehouse.groups.clusters import Clusters, clusters_of
from evenhand_warehouse.statistics.covariances import Entries
from evenhand_warehouse.statistics.tally import Floats, Integers, divide


@dataclass(frozen=True)
class Moments:
    """Sums over some rows, or over some clusters that each count as one.

    Attributes:
        count: How many there are.
        residual: The sum of their residuals.
        expected: The sum of e.
        squares: The sum of the residuals' squares.
        products: The sum of each residual times its e.
        expected_squares: The sum of e².
    """

    count: Floats
    residual: Floats
    expected: Floats
    squares: Floats
    products: Floats
    expected_squares: Floats

    @property
    def parts(self) -> tuple[Floats, ...]:
        return self.count, self.residual, self.expected, self.squares, self.products, self.expected_squares

    @property
    def level(self) -> Floats:
        """How far their value is above everyone's."""
        return np.nan_to_num(divide(self.residual, self.expected))

    def squares_about(self, level: Floats) -> Floats:
        """Returns the sum of squares that is left once each e times the level is taken off its residual."""
        return np.maximum(self.squares - 2 * level * self.products + level**2 * self.expected_squares, 0)

    def added_up(self, groups: Integers, size: int = 0) -> Self:
        return type(self)(*(sums(groups, part, size) for part in self.parts))

    def __getitem__(self, chosen: Any) -> Self:
        return type(self)(*(part[chosen] for part in self.parts))

    def __mul__(self, factors: Any) -> Self:
        return type(self)(*(part * factors for part in self.parts))

    def __sub__(self, inner: Self) -> Self:
        anyone_left = self.count > inner.count  # or rounding would leave a little behind
        both = zip(self.parts, inner.parts, strict=True)
        return type(self)(*((whole - taken) * anyone_left for whole, taken in both))


@dataclass(frozen=True)
class Pieces:
    """The totals of each cluster in each group that it has rows in.

    Attributes:
        cluster: The number of each piece's pool or unit.
        group: The number of its group.
        count: How many of the entries that it is made of count. For a pool, those are its rows.
        residual: The sum of their residuals.
        expected: The sum of e.
    """

    cluster: Integers
    group: Integers
    count: Floats
    residual: Floats
    expected: Floats

    @classmethod
    def of(cls, entries: Entries, level: float) -> Self:
        """Returns a piece for each entry that has a value, in the order of clusters. Groups are cells."""
        kept = np.flatnonzero(entries.count)
        keys = entries.cluster[kept] * (entries.cell.max() + 1) + entries.cell[kept]
        kept = kept[np.argsort(keys)]
        expected = entries.expected[kept]
        residual = entries.observed[kept] - level * expected
        return cls(entries.cluster[kept], entries.cell[kept], entries.count[kept], residual, expected)

    def __len__(self) -> int:
        return len(self.cluster)

    def joined(self, wider_group: Integers) -> tuple[Self, Integers]:
        """Returns the pieces of wider groups, given that of each group, and which one each of these is in."""
        groups = int(wider_group.max()) + 1
        keys, wider_piece = numbered(self.cluster * groups + wider_group[self.group])
        totals = [sums(wider_piece, part) for part in (self.count, self.residual, self.expected)]
        return type(self)(keys // groups, keys % groups, *totals), wider_piece

    def moments(self, groups: int) -> Moments:
        """Returns each group's sums over its pieces."""
        residual, expected = self.residual, self.expected
        terms = (self.count > 0, residual, expected, residual**2, residual * expected, expected**2)
        return Moments(*(sums(self.group, term, groups) for term in terms))


@dataclass(frozen=True)
class Totals:
    """What a search reads of the rows.

    Attributes:
        design: The cells and the measure.
        clusters: The totals as the group table's estimator takes them.
        level: Everyone's value.
    """

    design: Design
    clusters: Clusters
    level: float

    @classmethod
    def of(cls, design: Design) -> Self:
        clusters = clusters_of(design.cells, [design.summand])[design.summand]
        return cls(design, clusters, level=float(design.cells[design.measure].pooled().mean))

    @property
    def entries(self) -> int:
        """How many totals a pass over the pools and the units reads."""
        units = self.clusters.units
        return len(self.clusters.pools.cell) + (len(units.cell) if units else 0)

    @cached_property
    def of_pools(self) -> frozenset[int]:
        """The positions of the attributes that describe a whole pool."""
        names = enumerate(self.design.cells.attributes)
        return frozenset(position for position, name in names if name in self.design.rows.of_pools)

    @cached_property
    def pools_are_even(self) -> bool:
        """Whether each pool shares out a fixed total, of which all its rows are expected to get the same."""
        if not self.design.has_fixed_totals:
            return False
        pools = self._over_rows(self.clusters.pools.cluster)
        return bool(np.allclose(pools.expected**2, pools.count * pools.expected_squares, atol=0))

    def context_of_everyone(self, subset: tuple[int, ...]) -> tuple[int, ...]:
        """Returns the attributes of a set that say whom its groups share fixed totals out with, if any do."""
        if not self.design.has_fixed_totals:
            return ()
        return tuple(position for position in subset if position in self.of_pools)

    @cached_property
    def cells(self) -> Moments:
        """Each cell's sums over its rows."""
        return self._over_rows(self.clusters.pools.cell, len(self.design.cells.sizes))

    @cached_property
    def pools(self) -> Pieces | None:
        return Pieces.of(self.clusters.pools, self.level) if self.design.rows.pool else None

    @cached_property
    def units(self) -> Pieces | None:
        return Pieces.of(self.clusters.units, self.level) if self.clusters.units else None

    @cached_property
    def members(self) -> Pieces | None:
        """Those of the members who count toward the measure, unless each row is one. Only counts are kept."""
        cells = self.design.cells
        rows = self.design.rows
        if not rows.member:
            return None
        if rows.member == rows.unit:
            return self.units
        columns = f"DISTINCT {key_columns(cells.partitions)}, {rows.member} AS its_member"
        table = rows.select(columns, f"WHERE ({self.design.summand.value}) IS NOT NULL")
        ones = np.ones(table.num_rows)
        return Pieces(np.asarray(table["its_member"], np.int64), cells.locate(table), ones, ones, ones)

    @cached_property
    def inside_pools(self) -> tuple[Floats, Floats]:
        """Each pool's number of rows, and the variance of their residuals."""
        pools = self._over_rows(self.clusters.pools.cluster)
        return pools.count, pools.squares_about(pools.level) / np.maximum(pools.count - 1, 1)

    @cached_property
    def variance_of_units(self) -> float:
        """The variance of the units' own levels, from how alike two rows of one unit fare.

        Each unit weighs about the same, however many rows it has. So a few people who are always first show
        what chance could have given those who recur the most, even if none of the few is among them.
        """
        rows = self.design.rows
        summand = self.design.summand
        weight = summand.weight or "1"
        expected = f"({summand.expected or 1})::DOUBLE"
        residuals = rows.sql(
            f"{rows.unit} AS its_unit, {weight} * {expected} AS its_e,"
            f" {weight} * (({summand.value})::DOUBLE - {self.level!r}::DOUBLE * {expected}) AS its_y"
        )
        table = rows.run.query(f"""
            SELECT coalesce(sum(alike), 0) AS alike, coalesce(sum(pairs), 0) AS pairs FROM (
                SELECT (sum(its_y) ** 2 - sum(its_y ** 2)) / count(*) ** 2 AS alike,
                    (sum(its_e) ** 2 - sum(its_e ** 2)) / count(*) ** 2 AS pairs
                FROM ({residuals}) WHERE its_y IS NOT NULL GROUP BY its_unit HAVING count(*) > 1
            )
        """)
        return float(np.fmax(divide(table["alike"][0].as_py(), table["pairs"][0].as_py()), 0))

    def _over_rows(self, groups: Integers, size: int = 0) -> Moments:
        entries = self.clusters.pools
        about_zero = Moments(
            count=entries.count,
            residual=entries.observed,
            expected=entries.expected,
            squares=entries.observed_squares,
            products=entries.products,
            expected_squares=entries.expected_squares,
        ).added_up(groups, size)
        return Moments(
            count=about_zero.count,
            residual=about_zero.residual - self.level * about_zero.expected,
            expected=about_zero.expected,
            squares=about_zero.squares_about(np.asarray(self.level)),
            products=about_zero.products - self.level * about_zero.expected_squares,
            expected_squares=about_zero.expected_squares,
        )


def sums(groups: Integers, values: Any, size: int = 0) -> Floats:
    """Returns the sum of each group's values."""
    return np.bincount(groups, values, size).astype(float, copy=False)


def numbered(keys: Integers) -> tuple[Integers, Integers]:
    """Returns the distinct keys in order, and which each key is. It is quick if they are nearly in order."""
    if keys.max(initial=0) < len(keys):  # so few are possible that they need no sorting
        is_taken = np.bincount(keys) > 0
        return np.flatnonzero(is_taken), (np.cumsum(is_taken) - 1)[keys]
    order = np.argsort(keys, kind="stable")
    in_order = keys[order]
    is_first = np.diff(in_order, prepend=-1) != 0
    numbers = np.empty(len(keys), np.int64)
    numbers[order] = np.cumsum(is_first) - 1
    return in_order[is_first], numbers
