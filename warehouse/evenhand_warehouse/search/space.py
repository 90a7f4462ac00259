"""Every conjunction of attribute values that is large enough, found depth-first over cells."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.messages import option
from evenhand_warehouse.search import progress
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally, divide

MAX_VISITS = 3_000_000_000  # of a cell, over all the sets of attributes
MIN_VISITS_PER_SET = 10_000  # what a set of attributes costs, however few the cells
MAX_SEARCHED = 5_000_000
MAX_MEMBERSHIPS = 6_000_000  # past this there are too many to shuffle, so they are not kept


@dataclass(frozen=True)
class Space:
    """The groups that are searched. Each is known by its number, and is a union of cells.

    Attributes:
        cells: The combinations of values of all the attributes that someone has.
        subsets: Each set of attributes that some group names, as positions among the cells' attributes.
        subset: For each group, the number of its set.
        example: For each group, one of its cells, which gives its values.
        tally: Each group's totals.
        incomplete: The groups that have a missing value.
        membership: A sparse matrix of groups × cells, unless it would be too large.
    """

    cells: Cells
    subsets: list[tuple[int, ...]]
    subset: Integers
    example: Integers
    tally: Tally
    incomplete: Flags
    membership: Any | None

    def positions(self, index: int) -> tuple[int, ...]:
        """Returns the positions of the attributes that a group names."""
        positions: tuple[int, ...] = self.subsets[self.subset[index]]
        return positions

    def group(self, index: int) -> Group:
        """Returns a group's attributes and values."""
        cell = self.cells.group(int(self.example[index]))
        positions = self.positions(index)
        attributes = tuple(cell.attributes[position] for position in positions)
        values = tuple(cell.values[position] for position in positions)
        return Group(attributes, values)

    def only(self, kept: Flags) -> "Space":
        """Returns a space of some of the groups, numbered afresh."""
        return Space(
            cells=self.cells,
            subsets=self.subsets,
            subset=self.subset[kept],
            example=self.example[kept],
            tally=self.tally[kept],
            incomplete=self.incomplete[kept],
            membership=None if self.membership is None else self.membership[kept],
        )

    def add_up(self, by_cell: Floats) -> Floats:
        """Returns a row of sums for each group, given a row for each cell. It needs the membership."""
        assert self.membership is not None
        return np.asarray(self.membership @ by_cell)

    def members(self, index: int) -> Integers:
        """Returns the cells of a group."""
        return self.cells_like(self.example[index], self.positions(index))

    def cells_like(self, cell: int, positions: tuple[int, ...]) -> Integers:
        """Returns the cells that agree with this one on some attributes."""
        alike = np.ones(len(self.cells.sizes), bool)
        for position in positions:
            column = self._columns[position]
            alike &= column == column[cell]
        return np.flatnonzero(alike)

    @cached_property
    def groups_of(self) -> dict[tuple[int, ...], Integers]:
        """The groups of each set of attributes that has any."""
        ends = np.cumsum(np.bincount(self.subset, minlength=len(self.subsets)))
        of_subsets = zip(self.subsets, np.split(np.arange(len(self.subset)), ends)[:-1], strict=True)
        return {subset: groups for subset, groups in of_subsets if len(groups)}

    @cached_property
    def depths(self) -> Integers:
        """How many attributes each group names."""
        depth_of_subset = np.array([len(subset) for subset in self.subsets])
        return depth_of_subset.take(self.subset)

    @cached_property
    def _columns(self) -> list[Integers]:
        # Narrow and contiguous, which is many times as quick to compare.
        return [column.astype(np.min_scalar_type(column.max())) for column in self.cells.codes.T]


def distinct_parts(tally: Tally) -> tuple[list[Floats], list[int]]:
    """Returns the parts of a tally that differ, the count first, and which of them each of its five is.

    Without weights, and for a rate, most are the same, and need adding up only once.
    """
    distinct: list[Floats] = []
    places = []
    for part in tally.parts:
        matches = [np.array_equal(part, other) for other in distinct]
        if any(matches):
            places.append(matches.index(True))
        else:
            places.append(len(distinct))
            distinct.append(part)
    return distinct, places


def z_scores(groups: Tally, everyone: Tally) -> Floats:
    """Returns how far each group's mean is from everyone's, in standard errors.

    The larger of the two variances is used, so that a small group that happens to vary little is no outlier.
    """
    # The gap is a weighted sum of everyone's values. Without weights these two add up to 1/n − 1/N.
    from_members = groups.weight_squares * (divide(1, groups.weight) - 1 / everyone.weight) ** 2
    from_outsiders = (everyone.weight_squares - groups.weight_squares) / everyone.weight**2
    has_outsiders = groups.count < everyone.count
    variance = np.fmax(groups.variance, everyone.variance) * (from_members + from_outsiders) * has_outsiders
    standard_error = np.sqrt(np.maximum(variance, 0))
    return np.asarray(np.nan_to_num(divide(groups.mean - everyone.mean, standard_error)))


def explore(cells: Cells, tally: Tally, options: SearchOptions, min_size: int) -> Space:
    """Returns every group that is large enough, or refuses a search that is too large.

    Args:
        cells: The combinations of values of the attributes that are searched.
        tally: Each cell's totals of the measure.
        options: Which sets of attributes a group may name.
        min_size: The fewest members that a group may have, of those who count toward the measure.
    """
    width = len(cells.partitions)
    refuse_too_many_sets(width, options, cells=len(cells.sizes))
    progress.begin(progress.Stage.LISTING, _count_sets(width, options))
    missing_codes = np.array([len(partition.levels) - 1 for partition in cells.partitions])
    parts, place_of_part = distinct_parts(tally)

    subsets = []
    groups_per_subset = []
    # Each of these starts with an empty piece, since there may be no group at all.
    examples = [np.zeros(0, np.int64)]
    incomplete = [np.zeros(0, bool)]
    totals = [np.zeros((len(parts), 0))]
    memberships = _Memberships()
    searched = 0
    for split in _walk(cells, tally.count, options, min_size):
        example = np.empty(split.group.max() + 1, np.int64)
        example[split.group] = split.cells
        is_missing = cells.codes[example][:, split.subset] == missing_codes[list(split.subset)]
        subsets.append(split.subset)
        groups_per_subset.append(len(example))
        examples.append(example)
        incomplete.append(is_missing.any(axis=1))
        totals.append(np.array([split.add_up(part) for part in parts]))
        memberships.add(split, first_group=searched)
        searched += len(example)
        if searched > MAX_SEARCHED:
            raise too_large(f"over {MAX_SEARCHED:,} groups")

    return Space(
        cells=cells,
        subsets=subsets,
        subset=np.repeat(np.arange(len(subsets)), groups_per_subset),
        example=np.concatenate(examples),
        tally=Tally(*np.hstack(totals)[place_of_part]),
        incomplete=np.concatenate(incomplete),
        membership=memberships.as_matrix(shape=(searched, len(cells.sizes))),
    )


class _Split(NamedTuple):
    """The large enough groups of one set of attributes."""

    subset: tuple[int, ...]
    cells: Integers  # those that are in one of the groups, in order
    group: Integers  # which one each of them is in, from 0

    def add_up(self, values: Floats) -> Floats:
        """Returns each group's sum, given a value for every cell."""
        if len(self.cells) < len(values):
            values = values[self.cells]
        return np.bincount(self.group, values).astype(float, copy=False)


class _Memberships:
    """Gathers which cells each group has, until there are too many to keep."""

    def __init__(self) -> None:
        self._groups: list[Integers] = []
        self._cells: list[Integers] = []
        self._count = 0

    def add(self, split: _Split, first_group: int) -> None:
        self._count += len(split.cells)
        if self._count <= MAX_MEMBERSHIPS:
            self._groups.append(split.group + first_group)
            self._cells.append(split.cells)

    def as_matrix(self, shape: tuple[int, int]) -> Any | None:
        if not 0 < self._count <= MAX_MEMBERSHIPS:
            return None
        entries = (np.concatenate(self._groups), np.concatenate(self._cells))
        return sparse.csr_array((np.ones(self._count), entries), shape=shape)


def _walk(cells: Cells, counts: Floats, options: SearchOptions, min_size: int) -> Iterator[_Split]:
    """Yields the groups of each set of attributes. A set's groups are cut from those of its parent."""
    columns = np.ascontiguousarray(cells.codes.T)
    width = len(cells.partitions)

    def sets_below(last_position: int, size: int) -> int:
        """Returns how many sets extend one of so many attributes."""
        return _count_sets(width - last_position - 1, options.but(depth=options.depth - size))

    def extend(parent: _Split, first_position: int) -> Iterator[_Split]:
        positions = range(first_position, width)
        if options.full:  # no attribute may be skipped
            positions = positions[:1]
        for position in positions:
            keys = parent.group * len(cells.partitions[position].levels) + columns[position, parent.cells]
            key_is_large = np.bincount(keys, counts[parent.cells]) >= min_size
            in_large_group = key_is_large[keys]
            if not in_large_group.any():  # nor can any narrower group be large enough
                progress.advance(1 + sets_below(position, len(parent.subset) + 1))
                continue
            progress.advance()
            kept_cells = parent.cells
            if not in_large_group.all():
                kept_cells = kept_cells[in_large_group]
                keys = keys[in_large_group]
            group_of_key = np.cumsum(key_is_large) - 1
            split = _Split((*parent.subset, position), kept_cells, group_of_key[keys])
            if not options.full or len(split.subset) == width:
                yield split
            if options.full or len(split.subset) < options.depth:
                yield from extend(split, position + 1)

    occupied = np.flatnonzero(counts)
    everyone = _Split(subset=(), cells=occupied, group=np.zeros(len(occupied), np.int64))
    return extend(everyone, 0)


def is_too_wide(width: int, options: SearchOptions, *, cells: int = 0) -> bool:
    """Returns whether so many attributes make too many sets. Without `cells`, whether they surely do."""
    return _count_sets(width, options) * max(cells, MIN_VISITS_PER_SET) > MAX_VISITS


def refuse_too_many_sets(width: int, options: SearchOptions, *, cells: int = 0) -> None:
    if is_too_wide(width, options, cells=cells):
        raise too_large(f"{_count_sets(width, options):,} sets of attributes")


def _count_sets(width: int, options: SearchOptions) -> int:
    if options.names_every_attribute:  # one on the way down for each attribute
        return width
    return sum(comb(width, size) for size in range(1, min(options.depth, width) + 1))


def too_large(size: str) -> TooLargeError:
    return TooLargeError(
        f"The search would cover {size}, which is too many. Name fewer with {option('over')}, or lower"
        f" {option('depth')}."
    )
