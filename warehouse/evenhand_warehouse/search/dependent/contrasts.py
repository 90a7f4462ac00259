"""Sets every group of one set of attributes against its others, on several accounts of chance.

A group's *excess* is its total, less what it would have at the level that it and its others have together.
Its z goes by the largest variance that the excess has on any account. Those that take the group's members to
be like the others hold however few people make most of the total: a group that happens to have none of them
varies little itself. Those that go by the spread that each side shows hold when the sides differ, and keep a
few large values from making a large z. So the normal's tail is safe on both sides of a skewed total.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.search.dependent.totals import Moments, Pieces, Totals, sums
from evenhand_warehouse.statistics.tally import NOISE, Flags, Floats, Integers, divide


class Evidence(NamedTuple):
    """What contrasts say of each group.

    Attributes:
        z: Its excess, in standard errors.
        least_error: The standard error of its value if its members were like the others.
        error_in_pools: The same under shuffles inside its pools. NaN unless it shares those out with them.
        members: How many of its members count toward the measure.
        other_members: The same of its others.
    """

    z: Floats
    least_error: Floats
    error_in_pools: Floats
    members: Floats
    other_members: Floats

    def of(self, chosen: Integers | Flags) -> "Evidence":
        return Evidence(*(part[chosen] for part in self))


class _Clusters(NamedTuple):
    """The pools or the units, cut by group and by context.

    Attributes:
        own: A piece for each cluster in each group.
        context: For each group, the sums over the clusters of its context.
        others: For each piece, the totals of its group's others in its cluster.
        with_context: For each piece, the totals of its cluster in its context.
    """

    own: Pieces
    context: Moments
    others: Pieces
    with_context: Pieces


@dataclass(frozen=True)
class Contrast:
    """The groups are all the combinations of values that some attributes have, however small.

    Attributes:
        totals: Those of the rows.
        subset: The positions of the attributes.
        context: Those of them on which a group's others agree with it.
        left_out: The cells that are nobody's others, if any are. A group has only such cells, or none.
    """

    totals: Totals
    subset: tuple[int, ...]
    context: tuple[int, ...]
    left_out: Flags | None = None

    @cached_property
    def group_of_cell(self) -> Integers:
        _, groups = distinct_rows(self.totals.design.cells.codes[:, list(self.subset)])
        return groups

    def evidence(self) -> Evidence:
        totals = self.totals
        members, other_members = self._own.count, self._others.count
        if_alike = []
        as_shown = []
        in_pools = np.full(self._groups, np.nan)
        if totals.pools and self._shares_out_whole_pools:
            pools, _ = totals.pools.joined(self.group_of_cell)
            in_pools = self._inside_pools(pools)
            if_alike.append(in_pools)
            if not totals.pools_are_even:
                if_alike.append(self._of_rows_if_alike())
            as_shown += [in_pools * self._rows_against_their_pools(pools), self._between_whole_pools(pools)]
        else:
            if_alike.append(self._of_rows_if_alike())
            as_shown.append(self._weighted(*self._squares_of_rows))
            if totals.pools:
                as_shown.append(self._between_pools(self._cut(totals.pools)))
        if totals.units:
            units = self._cut(totals.units)
            if_alike += [if_alike[0] + self._of_units_own_levels(units), self._of_shuffled_units(units)]
            as_shown.append(self._shown_by(units, self._level, self._level))
        if totals.members:
            are_units = totals.members is totals.units
            members, other_members = self._members(units if are_units else self._cut(totals.members))

        least = np.max(if_alike, axis=0)
        variance = np.max([least, *as_shown], axis=0)
        is_rounding = variance <= NOISE**2 * totals.level**2 * self._own.expected_squares
        excess = self._own.residual - self._level * self._own.expected
        z = np.where(is_rounding | (self._others.count == 0), 0, divide(excess, np.sqrt(variance)))
        return Evidence(
            z=z,
            least_error=divide(np.sqrt(least), self._own.expected),
            error_in_pools=divide(np.sqrt(in_pools), self._own.expected),
            members=members,
            other_members=other_members,
        )

    # The two sides.

    @cached_property
    def _groups(self) -> int:
        return int(self.group_of_cell.max()) + 1

    @cached_property
    def _example(self) -> Integers:
        """A cell of each group."""
        example = np.empty(self._groups, np.int64)
        example[self.group_of_cell] = np.arange(len(self.group_of_cell))
        return example

    @cached_property
    def _context_of_group(self) -> Integers:
        _, contexts = distinct_rows(self.totals.design.cells.codes[self._example][:, list(self.context)])
        return contexts

    @cached_property
    def _is_in_context(self) -> Flags:
        """The groups that are among the others of the rest of their context."""
        if self.left_out is None:
            return np.ones(self._groups, bool)
        return ~self.left_out[self._example]

    @cached_property
    def _own(self) -> Moments:
        return self.totals.cells.added_up(self.group_of_cell)

    @cached_property
    def _others(self) -> Moments:
        in_context = self._own * self._is_in_context
        return in_context.added_up(self._context_of_group)[self._context_of_group] - in_context

    @cached_property
    def _share(self) -> Floats:
        """Each group's share of what is expected of both sides."""
        return np.nan_to_num(divide(self._own.expected, self._own.expected + self._others.expected))

    @cached_property
    def _level(self) -> Floats:
        """How far both sides together are above everyone."""
        residual = self._own.residual + self._others.residual
        return np.nan_to_num(divide(residual, self._own.expected + self._others.expected))

    def _weighted(self, own: Floats, others: Floats) -> Floats:
        """Returns the variance of the excess, given that of each side's total."""
        return (1 - self._share) ** 2 * own + self._share**2 * others

    def _cut(self, by_cell: Pieces) -> _Clusters:
        own, _ = by_cell.joined(self.group_of_cell)
        in_context = own
        if self.left_out is not None:
            counts = self._is_in_context[own.group]
            in_context = replace(
                own, count=own.count * counts, residual=own.residual * counts, expected=own.expected * counts
            )
        contexts, place = in_context.joined(self._context_of_group)
        with_context = replace(
            own,
            count=contexts.count[place],
            residual=contexts.residual[place],
            expected=contexts.expected[place],
        )
        others = replace(
            own,
            count=with_context.count - in_context.count,
            residual=with_context.residual - in_context.residual,
            expected=with_context.expected - in_context.expected,
        )
        context = contexts.moments(int(self._context_of_group.max()) + 1)[self._context_of_group]
        return _Clusters(own, context, others, with_context)

    def _members(self, members: _Clusters) -> tuple[Floats, Floats]:
        group = members.own.group
        only_in_the_group = (members.others.count == 0) & (members.with_context.count > 0)
        own = sums(group, None, self._groups)
        return own, members.context.count - sums(group, only_in_the_group, self._groups)

    # Rows.

    @cached_property
    def _squares_of_rows(self) -> tuple[Floats, Floats]:
        return self._own.squares_about(self._level), self._others.squares_about(self._level)

    def _of_rows_if_alike(self) -> Floats:
        """A row that is expected to get e, of at most 1, varies by a multiple of e(1 − e)."""
        own, others = self._own.expected_squares, self._others.expected_squares
        if self.totals.design.measure.expected:
            own = np.maximum(self._own.expected - own, 0)
            others = np.maximum(self._others.expected - others, 0)
        multiple = np.nan_to_num(divide(np.add(*self._squares_of_rows), own + others))
        return multiple * self._weighted(own, others)

    # Pools.

    @property
    def _shares_out_whole_pools(self) -> bool:
        """Whether a group and its others are all of some pools, so that its gain is their loss."""
        is_whole = self.totals.of_pools.issuperset(self.context) and self.left_out is None
        return self.totals.design.has_fixed_totals and is_whole and not self._compares_pools

    @property
    def _compares_pools(self) -> bool:
        return not self.totals.of_pools.isdisjoint(set(self.subset) - set(self.context))

    def _inside_pools(self, pools: Pieces) -> Floats:
        """Returns the variance of sampling each pool's rows without replacement."""
        sizes, variances = self.totals.inside_pools
        drawn = pools.count * (1 - pools.count / sizes[pools.cluster])
        return sums(pools.group, drawn * variances[pools.cluster], self._groups)

    def _rows_against_their_pools(self, pools: Pieces) -> Floats:
        """Returns how many times as much the two sides' rows vary as others of the same pools would."""
        sizes, variances = self.totals.inside_pools
        mean_squares = variances * (1 - 1 / np.maximum(sizes, 1))
        own = sums(pools.group, pools.count * mean_squares[pools.cluster], self._groups)
        others = sums(self._context_of_group, own)[self._context_of_group] - own
        return np.nan_to_num(divide(self._weighted(*self._squares_of_rows), self._weighted(own, others)))

    def _between_whole_pools(self, pools: Pieces) -> Floats:
        return pools.moments(self._groups).squares_about(self._own.level)

    def _between_pools(self, pools: _Clusters) -> Floats:
        """A finding may be of these pools alone, so there being few counts only if pools are compared."""
        if self._compares_pools:
            return self._shown_by(pools, self._level, self._level)
        return self._shown_by(pools, self._own.level, self._others.level)

    # Units.

    def _of_shuffled_units(self, units: _Clusters) -> Floats:
        """Returns the variance of dealing the units to the two sides. It is 0 if some unit is on both."""
        own = units.own.moments(self._groups)
        outside_context = own * ~self._is_in_context
        count = units.context.count + outside_context.count
        squares = units.context.squares_about(self._level) + outside_context.squares_about(self._level)
        variance = np.nan_to_num(divide(squares * own.count * (count - own.count), count * (count - 1)))
        on_both_sides = sums(units.own.group, units.others.count > 0, self._groups)
        return np.where(on_both_sides > 0, 0, variance)

    def _of_units_own_levels(self, units: _Clusters) -> Floats:
        """Returns what is added to the variance of rows because all of a unit's have its own level."""
        group = units.own.group
        share = self._share[group]
        exposed = (1 - share) * units.own.expected - share * units.others.expected
        elsewhere = units.context.expected_squares - sums(group, units.with_context.expected**2, self._groups)
        of_units = sums(group, exposed**2, self._groups) + self._share**2 * elsewhere
        of_rows = self._weighted(self._own.expected_squares, self._others.expected_squares)
        return self.totals.variance_of_units * np.maximum(of_units - of_rows, 0)

    def _shown_by(self, clusters: _Clusters, own_level: Floats, other_level: Floats) -> Floats:
        """Returns the sandwich variance: the sum of the squares of each cluster's part in the excess."""
        group = clusters.own.group
        share = self._share[group]

        def residuals(pieces: Pieces, level: Floats) -> Floats:
            return pieces.residual - level[group] * pieces.expected

        pulls = (1 - share) * residuals(clusters.own, own_level) - share * residuals(
            clusters.others, other_level
        )
        with_the_group = sums(group, residuals(clusters.with_context, other_level) ** 2, self._groups)
        elsewhere = np.maximum(clusters.context.squares_about(other_level) - with_the_group, 0)
        return sums(group, pulls**2, self._groups) + self._share**2 * elsewhere
