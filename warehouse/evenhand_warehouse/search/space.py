"""Every conjunction of attribute values that is large enough, found depth-first over cells."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
from scipy import sparse

from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.messages import option
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally, divide

MAX_VISITS = 3_000_000_000  # of a cell, over all the sets of attributes
MAX_SEARCHED = 5_000_000
MAX_MEMBERSHIPS = 6_000_000  # past this there are too many to shuffle, so they are not kept


@dataclass(frozen=True)
class Space:
    cells: Cells
    subsets: list[tuple[int, ...]]  # of attributes, by position
    subset: Integers  # of each group
    example: Integers  # one of each group's cells
    tally: Tally
    incomplete: Flags
    membership: Any | None  # groups × cells

    def group(self, index: int) -> Group:
        whole, positions = self.cells.group(int(self.example[index])), self.subsets[self.subset[index]]
        return Group(tuple(whole.attributes[p] for p in positions), tuple(whole.values[p] for p in positions))

    def only(self, kept: Flags) -> "Space":
        parts = self.subset[kept], self.example[kept], self.tally[kept], self.incomplete[kept]
        return Space(self.cells, self.subsets, *parts, None)

    def members(self, index: int) -> Integers:
        """The cells of a group."""
        return self.cells_like(self.example[index], self.subsets[self.subset[index]])

    def cells_like(self, cell: int, positions: tuple[int, ...]) -> Integers:
        """The cells that agree with this one on some attributes."""
        alike = np.ones(len(self.cells.sizes), bool)
        for position in positions:
            column = self._columns[position]
            alike &= column == column[cell]
        return np.flatnonzero(alike)

    @cached_property
    def depths(self) -> Integers:
        """How many attributes each group names."""
        return np.asarray(np.array([len(subset) for subset in self.subsets])[self.subset])

    @cached_property
    def _columns(self) -> list[Integers]:
        # Narrow and contiguous, which is many times as quick to compare.
        return [column.astype(np.min_scalar_type(column.max())) for column in self.cells.codes.T]


def distinct_parts(tally: Tally) -> tuple[list[Floats], list[int]]:
    """The parts of a tally that differ, the count first, and which of them each of its five parts is.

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
    """How far each group's mean is from everyone's, in standard errors.

    The larger of the two variances is used, so that a small group that happens to vary little is no outlier.
    Without weights the factor below is 1/n − 1/N.
    """
    outside = (everyone.weight_squares - groups.weight_squares) / everyone.weight**2
    factor = groups.weight_squares * (divide(1, groups.weight) - 1 / everyone.weight) ** 2 + outside
    spread = np.fmax(groups.variance, everyone.variance) * factor * (groups.count < everyone.count)
    return np.asarray(np.nan_to_num(divide(groups.mean - everyone.mean, np.sqrt(np.maximum(spread, 0)))))


def explore(cells: Cells, tally: Tally, options: SearchOptions, min_size: int) -> Space:
    width = len(cells.partitions)
    sets = (
        width if options.full else sum(comb(width, size) for size in range(1, min(options.depth, width) + 1))
    )
    if sets * max(len(cells.sizes), 10_000) > MAX_VISITS:
        raise _too_large(f"{sets:,} sets of attributes")
    subsets, examples, tallies, incomplete = [], [], [], []
    memberships: list[tuple[Integers, Integers]] = []
    searched = kept = 0
    missing = np.array([len(partition.levels) - 1 for partition in cells.partitions])
    parts, places = distinct_parts(tally)
    for subset, rows, group in _walk(cells, tally.count, options, min_size):
        example = np.empty(group.max() + 1, np.int64)
        example[group] = rows
        subsets.append(subset)
        examples.append(example)
        sums = [np.bincount(group, part if len(rows) == len(part) else part[rows]) for part in parts]
        tallies.append(Tally(*(sums[place].astype(float) for place in places)))
        incomplete.append((cells.codes[example][:, subset] == missing[list(subset)]).any(axis=1))
        if (kept := kept + len(rows)) <= MAX_MEMBERSHIPS:
            memberships.append((group + searched, rows))
        if (searched := searched + len(example)) > MAX_SEARCHED:
            raise _too_large(f"over {MAX_SEARCHED:,} groups")
    membership = None
    if 0 < kept <= MAX_MEMBERSHIPS:
        entries = tuple(np.concatenate(part) for part in zip(*memberships, strict=True))
        membership = sparse.csr_array((np.ones(kept), entries), shape=(searched, len(cells.sizes)))
    return Space(
        cells,
        subsets,
        np.repeat(np.arange(len(subsets)), [len(example) for example in examples]),
        np.concatenate([np.zeros(0, np.int64), *examples]),
        Tally(*np.hstack([np.zeros((5, 0)), *(each.parts for each in tallies)])),
        np.concatenate([np.zeros(0, bool), *incomplete]),
        membership,
    )


def _walk(
    cells: Cells, counts: Floats, options: SearchOptions, min_size: int
) -> Iterator[tuple[tuple[int, ...], Integers, Integers]]:
    """Each set of attributes, with the cells that are in a large enough group of it, and which group."""
    columns, width = np.ascontiguousarray(cells.codes.T), len(cells.partitions)

    def extend(
        subset: tuple[int, ...], rows: Integers, parent: Integers
    ) -> Iterator[tuple[tuple[int, ...], Integers, Integers]]:
        start = subset[-1] + 1 if subset else 0
        for position in range(start, min(start + 1, width) if options.full else width):
            keys = parent * len(cells.partitions[position].levels) + columns[position, rows]
            large = np.bincount(keys, counts[rows]) >= min_size
            alive = large[keys]
            if not alive.any():  # nor can any narrower group be large enough
                continue
            kept = slice(None) if alive.all() else alive
            found = (*subset, position), rows[kept], (np.cumsum(large) - 1)[keys[kept]]
            if not options.full or position == width - 1:
                yield found
            if options.full or len(subset) + 1 < options.depth:
                yield from extend(*found)

    rows = np.flatnonzero(counts)
    return extend((), rows, np.zeros(len(rows), np.int64))


def _too_large(size: str) -> TooLargeError:
    return TooLargeError(
        f"The search would cover {size}, which is too many. Name fewer with {option('over')}, or lower {option('depth')}."
    )
