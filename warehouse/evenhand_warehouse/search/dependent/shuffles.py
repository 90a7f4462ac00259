"""Shuffles for a search whose rows are not independent: of whole units, or else of rows inside their pools.

A shuffle's z has only some of the accounts of chance that a group's own has, so the test errs on the
side of caution.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.groups.clusters import units_to_shuffle
from evenhand_warehouse.search import progress
from evenhand_warehouse.search.chance import WORK_PER_GROUP, WORK_PER_ROW_DEALT, Shuffled, blocks
from evenhand_warehouse.search.dependent.totals import Pieces, Totals, numbered
from evenhand_warehouse.search.space import Space
from evenhand_warehouse.statistics.tally import NOISE, Flags, Floats, Integers, divide

SUMS_PER_PIECE = 4
WORK_PER_PIECE_DEALT = 16
WORK_PER_SIZE_OF_POOL = 3_000


@dataclass(frozen=True)
class InsidePools:
    """Deals each pool's outcomes out to its rows.

    Attributes:
        errors: The standard error of each group's value over such shuffles.
    """

    totals: Totals
    space: Space
    errors: Floats

    @property
    def unmoved(self) -> int:
        return 0

    @property
    def work(self) -> float:
        """What one shuffle costs."""
        if self.space.membership is None:
            return np.inf
        sizes, _ = self.totals.inside_pools
        dealing = WORK_PER_ROW_DEALT * sizes.sum() + WORK_PER_SIZE_OF_POOL * len(np.unique(sizes))
        return float(dealing + self.space.membership.nnz + WORK_PER_GROUP * len(self.errors))

    def shuffles(self, random: np.random.Generator) -> Iterator[Shuffled]:
        cell, residual, decks = self._decks()
        cells = len(self.space.cells.sizes)
        for shuffles in blocks(entries_per_shuffle=max(len(self.errors), cells)):
            by_cell = np.empty((cells, shuffles))
            for number in range(shuffles):
                for deck in decks:
                    random.permuted(deck, axis=1, out=deck)
                by_cell[:, number] = np.bincount(cell, residual, cells)
                progress.advance()
            gaps = divide(self.space.add_up(by_cell), self.space.tally.weight[:, None])
            z = np.nan_to_num(divide(gaps, self.errors[:, None]))
            yield Shuffled(z, means=self.totals.level + gaps[~self.space.incomplete])

    def _decks(self) -> tuple[Integers, Floats, list[Floats]]:
        """Returns each row's cell and residual, and a view of the residuals for each size of pool."""
        design = self.totals.design
        runs = units_to_shuffle(
            design.cells, design.summand, block_of_cell=design.block_of_cell, inside_pools=True
        )
        run_of_row = np.repeat(np.arange(len(runs.count)), runs.count)
        run_of_row = run_of_row[np.argsort(runs.sizes[runs.block[run_of_row]], kind="stable")]
        cell = np.argsort(design.cells.precedence)[runs.group[run_of_row]]
        residual = runs.value[run_of_row]
        sizes, pools = np.unique(runs.sizes, return_counts=True)
        of_each_size = np.split(residual, np.cumsum(sizes * pools)[:-1])
        return (
            cell,
            residual,
            [rows.reshape(-1, size) for rows, size in zip(of_each_size, sizes, strict=True)],
        )


class _Layout(NamedTuple):
    """Where a shuffle of units adds things up: in a table of profiles × contexts.

    Attributes:
        pieces: Those of each unit in each context, with its context's level taken off.
        contexts: How many there are.
        context_of_group: That of each group that moves.
        membership: A sparse matrix of those groups × the table's entries.
    """

    pieces: Pieces
    contexts: int
    context_of_group: Integers
    membership: Any


@dataclass(frozen=True)
class WholeUnits:
    """Deals the units' own attributes, their *profiles*, out to the units. Each keeps all its rows.

    A row's other attributes stay, and are its *context*. A group that names only those does not move.

    Attributes:
        units: Each one's totals in each cell.
    """

    totals: Totals
    space: Space
    units: Pieces

    @property
    def unmoved(self) -> int:
        return int(np.count_nonzero(~self._moves))

    @property
    def work(self) -> float:
        """What one shuffle costs, at most."""
        codes = self.space.cells.codes
        units = len(self._profile_of_unit)
        profiles = len(self._profiles[0])
        work = float(WORK_PER_ROW_DEALT * units + WORK_PER_GROUP * len(self._moves))
        for context, subsets in self._subsets_by_context.items():
            contexts = len(distinct_rows(codes[:, list(context)])[0])
            work += WORK_PER_PIECE_DEALT * min(len(self.units), units * contexts)
            work += SUMS_PER_PIECE * profiles * contexts * (1 + len(subsets))
        return work

    def shuffles(self, random: np.random.Generator) -> Iterator[Shuffled]:
        pieces, contexts, context_of_group, membership = self._layout()
        whole = pieces.moments(contexts)[context_of_group][:, None]
        terms = (None, pieces.residual, pieces.expected, pieces.residual**2)
        entries = membership.shape[1]
        is_complete = ~self.space.incomplete[self._moves]
        for shuffles in blocks(entries_per_shuffle=SUMS_PER_PIECE * max(membership.shape)):
            tables = np.empty((len(terms), entries, shuffles))
            for number in range(shuffles):
                entry = random.permutation(self._profile_of_unit)[pieces.cluster] * contexts + pieces.group
                for table, term in zip(tables, terms, strict=True):
                    table[:, number] = np.bincount(entry, term, entries)
                progress.advance()
            count, excess, expected, squares = (membership @ table for table in tables)

            share = divide(expected, whole.expected)
            as_shown = (1 - share) ** 2 * squares + share**2 * (whole.squares - squares)
            if_alike = divide(whole.squares * count * (whole.count - count), whole.count * (whole.count - 1))
            variance = np.fmax(as_shown, if_alike)
            varies = variance > NOISE**2 * (whole.squares + self.totals.level**2 * whole.expected_squares)
            z = np.where(varies, divide(excess, np.sqrt(np.abs(variance))), 0)
            yield Shuffled(z, means=self.totals.level + divide(excess, expected)[is_complete])

    @cached_property
    def _of_units(self) -> list[int]:
        """The positions of the attributes that are the same in all of a unit's rows."""
        same_unit = np.diff(self.units.cluster) == 0
        return [
            position
            for position, column in enumerate(self.space.cells.codes.T)
            if position not in self.totals.of_pools and not np.diff(column[self.units.group])[same_unit].any()
        ]

    @cached_property
    def _moves(self) -> Flags:
        of_subsets = np.array([not set(subset).isdisjoint(self._of_units) for subset in self.space.subsets])
        return np.asarray(of_subsets[self.space.subset])

    @cached_property
    def _profiles(self) -> tuple[Integers, Integers]:
        """The codes of each profile, and the profile of each cell."""
        return distinct_rows(self.space.cells.codes[:, self._of_units])

    @cached_property
    def _profile_of_unit(self) -> Integers:
        _, profile_of_cell = self._profiles
        is_first = np.diff(self.units.cluster, prepend=-1) != 0
        return profile_of_cell.take(self.units.group.compress(is_first))

    @cached_property
    def _subsets_by_context(self) -> dict[tuple[int, ...], list[tuple[int, ...]]]:
        subsets: dict[tuple[int, ...], list[tuple[int, ...]]] = {}
        for subset in self.space.groups_of:
            context = tuple(position for position in subset if position not in self._of_units)
            if context != subset:
                subsets.setdefault(context, []).append(subset)
        return subsets

    def _layout(self) -> _Layout:
        space = self.space
        of_contexts = []
        contexts = 0
        context_of_group = np.zeros(len(space.subset), np.int64)
        groups = []
        profiles = []
        for context, subsets in self._subsets_by_context.items():
            values, context_of_cell = distinct_rows(space.cells.codes[:, list(context)])
            pieces, _ = self.units.joined(context_of_cell)
            residual = pieces.residual - pieces.moments(len(values)).level[pieces.group] * pieces.expected
            column = contexts + pieces.group
            of_contexts.append((pieces.cluster, column, pieces.count, residual, pieces.expected))
            for subset in subsets:
                of_subset = space.groups_of[subset]
                context_of_group[of_subset] = contexts + context_of_cell[space.example[of_subset]]
                group, profile = self._profiles_in(subset)
                groups.append(group)
                profiles.append(profile)
            contexts += len(values)

        cluster, *others = (np.concatenate(parts) for parts in zip(*of_contexts, strict=True))
        _, unit = numbered(cluster)
        group = np.concatenate(groups)
        entry = np.concatenate(profiles) * contexts + context_of_group[group]
        shape = (len(space.subset), len(self._profiles[0]) * contexts)
        membership = sparse.csr_array((np.ones(len(group)), (group, entry)), shape=shape)
        return _Layout(
            Pieces(unit, *others), contexts, context_of_group[self._moves], membership[self._moves]
        )

    def _profiles_in(self, subset: tuple[int, ...]) -> tuple[Integers, Integers]:
        """Returns every pair of a group of one set of attributes and a profile that meets its conditions."""
        codes, profile_of_cell = self._profiles
        named = [place for place, position in enumerate(self._of_units) if position in subset]
        _, values_of_profile = distinct_rows(codes[:, named])
        has_values = sparse.csr_array((np.ones(len(codes)), (values_of_profile, np.arange(len(codes)))))
        groups = self.space.groups_of[subset]
        pairs = has_values[values_of_profile[profile_of_cell[self.space.example[groups]]]].tocoo()
        return groups[pairs.row], pairs.col.astype(np.int64)
