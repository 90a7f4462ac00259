"""Reduces subjects to one cell of totals for each group. All that follows works on cells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.values import MISSING, MOST_GROUPS
from evenhand_warehouse.measures.declaration import Measure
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
        """A value that says nothing by itself, such as a number, follows its attribute's name."""
        words = [
            f"{name} {value or MISSING}" if re.fullmatch(BARE, value or MISSING, re.I) else str(value)
            for name, value in self.as_dict().items()
        ]
        return " · ".join(words) or "everyone"

    @property
    def description(self) -> str:
        return " and ".join(f"{name} “{value or MISSING}”" for name, value in self.as_dict().items())


@dataclass(frozen=True)
class Cells:
    partitions: tuple[Partition, ...]
    codes: Integers  # a row for each group that has members, in order; a column for each partition
    sizes: Floats
    tallies: dict[str, Tally]  # by the SQL of the value tallied

    def __getitem__(self, measure: Measure) -> Tally:
        return self.tallies[measure.value]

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

    def margin(self, position: int) -> Self:
        """The cells of one of the attributes alone."""
        return self._added_up((self.partitions[position],), self.codes[:, [position]])

    def locate(self, keys: pa.Table) -> Integers:
        """The group of each row of a query that selected `key_columns`."""
        _, groups = _distinct_rows(np.vstack([self.codes, _codes(self.partitions, keys)]))
        return groups[len(self.codes) :]

    def _added_up(self, partitions: tuple[Partition, ...], codes: Integers) -> Self:
        distinct, groups = _distinct_rows(codes)

        def add(values: Floats) -> Floats:
            return np.bincount(groups, values).astype(float)

        tallies = {
            value: Tally(add(tally.count), add(tally.total), add(tally.squares))
            for value, tally in self.tallies.items()
        }
        return type(self)(partitions, distinct, add(self.sizes), tallies)


def key_columns(partitions: Sequence[Partition]) -> str:
    keys = (f"{partition.key_sql} AS key{index}" for index, partition in enumerate(partitions))
    return ", ".join(keys) or "NULL AS everyone"


def count_cells(outcomes: Outcomes, partitions: Sequence[Partition], measures: Iterable[Measure]) -> Cells:
    values = list(dict.fromkeys(measure.value for measure in measures))
    columns = [key_columns(partitions), "count(*) AS size"]
    for index, value in enumerate(values):
        x = f"({value})::DOUBLE"
        columns.append(f"count({x}) AS n{index}, sum({x}) AS sum{index}, sum({x} * {x}) AS squares{index}")
    rows = outcomes.select(", ".join(columns), "GROUP BY ALL")

    def column(name: str) -> Floats:
        values: Floats = np.nan_to_num(np.asarray(rows[name], float))
        return values

    tallies = {
        value: Tally(column(f"n{index}"), column(f"sum{index}"), column(f"squares{index}"))
        for index, value in enumerate(values)
    }
    stored = Cells(tuple(partitions), _codes(partitions, rows), column("size"), tallies)
    cells = stored._added_up(stored.partitions, stored.codes)  # merged values meet here
    if len(cells.sizes) > MOST_GROUPS:
        raise TooLargeError(
            f"--by {','.join(cells.attributes)} makes {len(cells.sizes):,} groups, and the limit is"
            f" {MOST_GROUPS:,}. Choose fewer attributes, or use --bin or --merge."
        )
    return cells


def _codes(partitions: Sequence[Partition], keys: pa.Table) -> Integers:
    columns = [partition.codes(keys[f"key{index}"]) for index, partition in enumerate(partitions)]
    return np.array(columns, np.int64).reshape(len(partitions), keys.num_rows).T


def _distinct_rows(codes: Integers) -> tuple[Integers, Integers]:
    """The distinct rows in order, and which each row is. np.unique(axis=0) is ten times slower."""
    groups = np.zeros(len(codes), np.int64)
    first = groups[:1]
    for column in codes.T:
        combined = groups * (column.max() + 1) + column
        _, first, groups = np.unique(combined, return_index=True, return_inverse=True)
    return codes[first], groups
