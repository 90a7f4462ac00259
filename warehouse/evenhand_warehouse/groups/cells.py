"""Reduces subjects to one cell of totals for each group. All that follows works on cells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.sums import Summand, add_up
from evenhand_warehouse.groups.values import MAX_GROUPS, MISSING
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.readable import shortened, shown_for
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally

# A value that says nothing by itself: a number, a bin, one letter, or a word such as "yes".
BARE_VALUE = re.compile(r"([-+0-9.e ]|to|under|and over)+|.|yes|no|true|false|all|\(missing\)", re.I)
MAX_KEY = 2**40  # one more column could make a larger key overflow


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
    if not pairs:
        return "everyone"
    words = []
    for name, value in pairs:
        if BARE_VALUE.fullmatch(value):
            words.append(f"{name} {value}")
        else:
            words.append(value)
    return " · ".join(words)


def _description(pairs: list[tuple[str, str]]) -> str:
    return " and ".join(f"{name} “{value}”" for name, value in pairs)


@dataclass(frozen=True)
class Cells:
    """The totals of each group that has members, in the order of the groups. `cells[measure]` is a tally.

    Attributes:
        partitions: How each attribute is divided.
        codes: A row for each group, which has the code of its level in each partition.
        sizes: The number of each group's rows.
        tallies: The totals, by what was added up.
        weight: The column of weights that they were added up with, if any.
        clustered: The rows, unless they are independent. Totals are then not all that an interval needs.
        measures: Those that were added up.
        looks: How many tables share one level of 5% with this one, itself among them.
        rows: Those that were counted, for the figures that totals cannot give.
    """

    partitions: tuple[Partition, ...]
    codes: Integers
    sizes: Floats
    tallies: dict[Summand, Tally]
    weight: str | None
    clustered: Observations | None = None
    measures: tuple[Measure, ...] = ()
    looks: int = 1
    rows: Observations | None = None

    def __getitem__(self, measure: Measure) -> Tally:
        measure.refuse_a_median("used here")  # the totals of its values would be taken for its own
        if not measure.value:  # this audit cannot have it
            return Tally(*np.zeros((5, len(self.sizes))))
        tally = self.tallies[Summand.of(measure, self.weight)]
        if measure.design_effect == 1:
            return tally
        # The first subject counts in full: the methods for strata need an effective size of 1 or more.
        effective = 1 + np.maximum(tally.effective - 1, 0) / measure.design_effect
        return replace(tally, weight_squares=tally.weight**2 / effective)

    def counts(self, measure: Measure) -> Floats:
        """Returns how many of each group's rows count toward a measure, which may be a median."""
        if not measure.value:
            return np.zeros(len(self.sizes))
        return self.tallies[Summand.of(measure, self.weight)].count

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(partition.attribute.name for partition in self.partitions)

    @property
    def people_recur(self) -> bool:
        """Whether a tally's precision must come from `estimator_of(cells, measure).tally`."""
        return self.clustered is not None and self.clustered.people_recur

    @property
    def members(self) -> Floats:
        """How many members each group has. That is its size, unless one can have several rows."""
        rows = self.clustered
        if rows is None or rows.member is None:
            return self.sizes

        def count() -> Floats:
            columns = f"{key_columns(self.partitions)}, count(DISTINCT {rows.member}) AS members"
            table = rows.select(columns, "GROUP BY ALL")
            return np.bincount(self.locate(table), np.asarray(table["members"]), len(self.sizes)).astype(
                float
            )

        return rows.run.remember(("members", rows.identity, self.partitions), count)

    @property
    def incomplete(self) -> Flags:
        """The groups that have a missing value."""
        missing_codes = [len(partition.levels) - 1 for partition in self.partitions]
        return np.asarray((self.codes == missing_codes).any(axis=1))

    @property
    def precedence(self) -> Integers:
        """Of groups that tie, the lowest in this goes first. The order of showing does not change it."""
        codes = self.codes.copy()
        for position, partition in enumerate(self.partitions):
            if partition.first_codes:
                codes[:, position] = np.array(partition.first_codes)[codes[:, position]]
        _, places = distinct_rows(codes)
        return places

    def by_precedence(self, chosen: Flags) -> Integers:
        """Returns the rows of some groups, in the order that settles ties among them."""
        rows = np.argsort(self.precedence)
        return rows[chosen[rows]]

    def group(self, index: int) -> Group:
        """Returns the group in one row."""
        pairs = zip(self.partitions, self.codes[index], strict=True)
        return Group(self.attributes, tuple(partition.levels[code].label for partition, code in pairs))

    def eligible(self, min_size: int) -> Flags:
        """Returns the groups that may be the reference, or set a headline gap."""
        return (self.members >= min_size) & ~self.incomplete

    def margin(self, *positions: int) -> Self:
        """Returns the cells of the attributes at these positions. With none, everyone is one cell."""
        codes, groups = distinct_rows(self.codes[:, list(positions)])
        return replace(
            self,
            partitions=tuple(self.partitions[position] for position in positions),
            codes=codes,
            sizes=np.bincount(groups, self.sizes).astype(float),
            tallies={summand: tally.added_up(groups) for summand, tally in self.tallies.items()},
        )

    def locate(self, keys: pa.Table) -> Integers:
        """Returns the group of each row of a query that selected `key_columns`."""
        _, groups = distinct_rows(np.vstack([self.codes, _codes(self.partitions, keys)]))
        return groups[len(self.codes) :]


def count_cells(
    outcomes: Observations,
    partitions: Sequence[Partition],
    measures: Iterable[Measure],
    max_groups: int | None = MAX_GROUPS,
) -> Cells:
    """Counts the subjects whom a question keeps into cells.

    Args:
        outcomes: The subjects' rows.
        partitions: The attributes that make a group. With none, everyone is one group.
        measures: Those that the cells must have totals for.
        max_groups: How many groups there may be, or None for no limit.

    Raises:
        TooLargeError: If there are more.
    """
    measures = tuple(measures)
    sums = add_up(outcomes, measures, _keys(partitions, joined=False))
    by_key = Cells(
        partitions=tuple(partitions),
        codes=_codes(partitions, sums.rows),
        sizes=sums.sizes,
        tallies=sums.tallies,
        weight=outcomes.weight,
        clustered=None if outcomes.are_independent else outcomes,
        measures=measures,
        looks=outcomes.looks,
        rows=outcomes,
    )
    cells = by_key.margin(*range(len(partitions)))  # this sorts them, and joins the keys of a merged level
    if max_groups and len(cells.sizes) > max_groups:
        raise TooLargeError(
            f"Grouping by {','.join(cells.attributes)} makes {len(cells.sizes):,} groups, and the limit is"
            f" {max_groups:,}. Choose fewer attributes, or use {option('bin')} or {option('merge')}."
        )
    return cells


def key_columns(partitions: Sequence[Partition]) -> str:
    """Returns the columns that a query must select, or group by, for `Cells.locate` to place its rows."""
    return ", ".join(f"{sql} AS {name}" for name, sql in _keys(partitions, joined=True).items())


def distinct_rows(codes: Integers) -> tuple[Integers, Integers]:
    """Returns the distinct rows in order, and which each row is. np.unique(axis=0) is ten times slower."""
    keys = np.zeros(len(codes), np.int64)
    for column in codes.T:
        if keys.max() > MAX_KEY:
            _, keys = np.unique(keys, return_inverse=True)
        keys = keys * (column.max() + 1) + column
    _, first_rows, groups = np.unique(keys, return_index=True, return_inverse=True)
    return codes[first_rows], groups


def _keys(partitions: Sequence[Partition], *, joined: bool) -> dict[str, str]:
    """Returns SQL for each partition's key, by the name of its column. If `joined`, a level has only one."""
    if not partitions:
        return {"everyone": "NULL"}
    keys = [partition.level_sql if joined else partition.key_sql for partition in partitions]
    return {f"key{index}": sql for index, sql in enumerate(keys)}


def _codes(partitions: Sequence[Partition], keys: pa.Table) -> Integers:
    columns = [partition.codes(keys[f"key{index}"]) for index, partition in enumerate(partitions)]
    return np.array(columns, np.int64).reshape(len(partitions), keys.num_rows).T
