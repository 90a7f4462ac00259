"""Reduces subjects to one cell of totals for each group. All that follows works on cells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.values import MAX_GROUPS, MISSING
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.readable import shortened, shown_for
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally

BARE = r"([-+0-9.e ]|to|under|and over)+|.|yes|no|true|false|all|\(missing\)"


@dataclass(frozen=True)
class Group:
    """One combination of attributes' values. None is missing."""

    attributes: tuple[str, ...]
    values: tuple[str | None, ...]

    def as_dict(self) -> dict[str, str | None]:
        return dict(zip(self.attributes, self.values, strict=True))

    @property
    def label(self) -> str:
        """The group's name for people. CSV and JSON write it with its values whole."""
        return shown_for(_label(self._pairs), _label(self._shortened_pairs))

    @property
    def conditions(self) -> str:
        """The group's exact values, which make a key. Whatever shows them to people shortens them."""
        return ", ".join(f"{name}={value}" for name, value in self._pairs)

    @property
    def description(self) -> str:
        """The group within a sentence. CSV and JSON write it with its values whole."""
        return shown_for(_description(self._pairs), _description(self._shortened_pairs))

    @property
    def _pairs(self) -> list[tuple[str, str]]:
        return [(name, value or MISSING) for name, value in self.as_dict().items()]

    @property
    def _shortened_pairs(self) -> list[tuple[str, str]]:
        return [(shortened(name), shortened(value)) for name, value in self._pairs]


def _label(pairs: list[tuple[str, str]]) -> str:
    """A value that says nothing by itself, such as a number, follows its attribute's name."""
    words = [f"{name} {value}" if re.fullmatch(BARE, value, re.I) else value for name, value in pairs]
    return " · ".join(words) or "everyone"


def _description(pairs: list[tuple[str, str]]) -> str:
    return " and ".join(f"{name} “{value}”" for name, value in pairs)


@dataclass(frozen=True)
class Cells:
    partitions: tuple[Partition, ...]
    codes: Integers  # a row for each group that has members, in order; a column for each partition
    sizes: Floats
    tallies: dict[tuple[str, str | None], Tally]  # by the SQL of the value, and of its weight
    weight: str | None

    def __getitem__(self, measure: Measure) -> Tally:
        if not measure.value:  # this audit cannot have it
            return Tally(*np.zeros((5, len(self.sizes))))
        return self.tallies[_summed(measure, self.weight)]

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(partition.attribute.name for partition in self.partitions)

    @property
    def incomplete(self) -> Flags:
        """The groups that have a missing value."""
        missing = [len(partition.levels) - 1 for partition in self.partitions]
        return np.asarray((self.codes == missing).any(axis=1))

    def group(self, index: int) -> Group:
        pairs = zip(self.partitions, self.codes[index], strict=True)
        return Group(self.attributes, tuple(partition.levels[code].label for partition, code in pairs))

    def eligible(self, min_size: int) -> Flags:
        """The groups that may be the reference, or set a headline gap."""
        return (self.sizes >= min_size) & ~self.incomplete

    def margin(self, *positions: int) -> Self:
        """The cells of some of the attributes. With none, everyone is one cell."""
        codes = self.codes[:, list(positions)]
        distinct, groups = distinct_rows(codes)
        tallies = {key: tally.added_up(groups) for key, tally in self.tallies.items()}
        partitions = tuple(self.partitions[position] for position in positions)
        return type(self)(
            partitions, distinct, np.bincount(groups, self.sizes).astype(float), tallies, self.weight
        )

    def locate(self, keys: pa.Table) -> Integers:
        """The group of each row of a query that selected `key_columns`."""
        _, groups = distinct_rows(np.vstack([self.codes, _codes(self.partitions, keys)]))
        return groups[len(self.codes) :]


def key_columns(partitions: Sequence[Partition]) -> str:
    keys = (f"{partition.key_sql} AS key{index}" for index, partition in enumerate(partitions))
    return ", ".join(keys) or "NULL AS everyone"


def count_cells(
    outcomes: Observations,
    partitions: Sequence[Partition],
    measures: Iterable[Measure],
    most: int | None = MAX_GROUPS,
) -> Cells:
    # A yes or no is its own square, which saves a sum.
    parts = [part for measure in measures for part in measure.parts or [measure] if part.value]
    squared = {_summed(p, outcomes.weight): p.form is Form.MEAN or outcomes.shares_ties for p in parts}
    # Rows that agree on the few-valued columns are counted first, so that most sums run over those counts.
    few = {name for value, _ in squared if _reads_only(value, outcomes.discrete) for name in _read_by(value)}
    inner: dict[str, str] = {"count(*)": "n"}

    def first(sql: str) -> str:
        return inner.setdefault(sql, f"part{len(inner)}")

    def five(value: str, weight: str | None) -> list[str]:
        if not _reads_only(value, outcomes.discrete):
            return [f"sum({first(sql)})" for sql in _sums(value, weight, squared=squared[value, weight])]
        x = f"({value})::DOUBLE"
        w, ww = (first(f"sum({weight})"), first(f"sum({weight} * {weight})")) if weight else ("n", "n")
        return [
            f"sum({sql})"
            for sql in (f"n + 0 * {x}", f"{w} * {x}", f"{w} * {x} * {x}", f"{w} + 0 * {x}", f"{ww} + 0 * {x}")
        ]

    sums = {key: five(*key) for key in squared}
    names = {
        sql: f"sum{n}" for n, sql in enumerate(dict.fromkeys(sql for each in sums.values() for sql in each))
    }
    counted = [key_columns(partitions), *sorted(few), *(f"{sql} AS {name}" for sql, name in inner.items())]
    keys = [f"key{index}" for index in range(len(partitions))]
    columns = [*keys, "sum(n)::DOUBLE AS size", *(f"{sql}::DOUBLE AS {name}" for sql, name in names.items())]
    rows = outcomes.run.query(
        f"SELECT {', '.join(columns)} FROM ({outcomes.sql(', '.join(counted), 'GROUP BY ALL')}) GROUP BY ALL"
    )

    def column(name: str) -> Floats:
        values: Floats = np.nan_to_num(np.asarray(rows[name], float))
        return values

    tallies = {key: Tally(*(column(names[sql]) for sql in each)) for key, each in sums.items()}
    stored = Cells(tuple(partitions), _codes(partitions, rows), column("size"), tallies, outcomes.weight)
    cells = stored.margin(*range(len(partitions)))  # merged values meet here
    if most and len(cells.sizes) > most:
        raise TooLargeError(
            f"Grouping by {','.join(cells.attributes)} makes {len(cells.sizes):,} groups, and the limit is"
            f" {most:,}. Choose fewer attributes, or use {option('bin')} or {option('merge')}."
        )
    return cells


def _read_by(value: str) -> list[str]:
    """SQL's own words are in capitals, and a function's name counts as a column that is not few-valued."""
    return re.findall(r"[a-z_][a-z_0-9]*", value)


def _reads_only(value: str, columns: Sequence[str]) -> bool:
    return set(_read_by(value)) <= set(columns)


def _summed(measure: Measure, weight: str | None) -> tuple[str, str | None]:
    """Counts are of rows, whatever their weights."""
    return measure.value, None if measure.form is Form.COUNT else weight


def _sums(value: str, weight: str | None, *, squared: bool) -> list[str]:
    """SQL for the five parts of a tally."""
    x = f"({value})::DOUBLE"
    count, wx = f"count({x})", f"{weight} * {x}" if weight else x
    weights = [f"sum({w} + 0 * {x})" for w in (weight, f"{weight} * {weight}")] if weight else [count, count]
    return [count, f"sum({wx})", f"sum({wx} * {x})" if squared else f"sum({wx})", *weights]


def _codes(partitions: Sequence[Partition], keys: pa.Table) -> Integers:
    columns = [partition.codes(keys[f"key{index}"]) for index, partition in enumerate(partitions)]
    return np.array(columns, np.int64).reshape(len(partitions), keys.num_rows).T


def distinct_rows(codes: Integers) -> tuple[Integers, Integers]:
    """The distinct rows in order, and which each row is. np.unique(axis=0) is ten times slower."""
    keys = np.zeros(len(codes), np.int64)
    for column in codes.T:
        if keys.max() > 2**40:  # renumbered, before the next column could overflow them
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * (column.max() + 1) + column
    _, first, groups = np.unique(keys, return_index=True, return_inverse=True)
    return codes[first], groups
