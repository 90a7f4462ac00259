"""Chooses the cells that each of several tables leaves out, at each stage of a decision.

A *view* is one stage, or the whole, which comes last. Whoever is left out of a table in one view is left out
of it in the later ones, since a later size tells who passed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from evenhand_warehouse.disclosure.subtraction import TOLERANCE, Counts, all_alike, few_people
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers


@dataclass
class Withholding:
    """Tables of the same cells, and what they leave out so far.

    Attributes:
        views: The cells in each view.
        groups: For each table, the number of each cell's group.
        identified: The cells with no missing value. Nobody can tell who is in the others, so those are
            protected only where they are in a small group.
        withheld: By view, table and cell. `settle` adds to it.
        known: For each view, the counts that tell of it whatever these tables leave out.
        min_people: The fewest people whose outcomes may be told.
    """

    views: Sequence[Counts]
    groups: Integers
    identified: Flags
    withheld: Flags
    known: Sequence[sparse.csr_array]
    min_people: int

    def settle(self) -> None:
        """Leaves out more, until no sum or difference of the counts tells of a few people."""
        checked: dict[int, bytes] = {}  # what was withheld when each view was last found safe
        while unchecked := [view for view in self._views if checked.get(view) != self._state(view)]:
            for view in unchecked:
                self._withhold_small_groups(view)
            view = unchecked[-1]  # what a later view leaves out bears on the earlier ones
            self._stop_leaks(view)
            checked[view] = self._state(view)

    def printed(self, view: int) -> sparse.csr_array:
        """Returns the cells of each count in these tables that tells of a view's outcomes."""
        return _distinct(
            sparse.vstack([self._printed_in(table, view) for table in self._tables], format="csr")
        )

    @property
    def _views(self) -> range:
        return range(len(self.views))

    @property
    def _tables(self) -> Integers:
        return np.arange(len(self.groups))

    def _state(self, view: int) -> bytes:
        return self.withheld[self._first_to_tell(view) :].tobytes()

    def _printed_in(self, table: int, view: int) -> sparse.csr_array:
        distinct = {
            withheld.tobytes(): withheld for withheld in self.withheld[self._first_to_tell(view) :, table]
        }
        return sparse.vstack([self._rows(table, ~withheld) for withheld in distinct.values()], format="csr")

    def _first_to_tell(self, view: int) -> int:
        """Those who were selected in the whole are those who passed the last stage."""
        return max(min(view, len(self.views) - 2), 0)

    def _rows(self, table: int, shown: Flags) -> sparse.csr_array:
        cells = np.flatnonzero(shown)
        groups = self.groups[table]
        shape = (groups.max() + 1, len(groups))
        return sparse.csr_array((np.ones(len(cells)), (groups[cells], cells)), shape=shape)

    def _people_by_group(self, view: int, table: int) -> Floats:
        """Returns for each cell how many people its group shows."""
        rows = self._rows(table, ~self.withheld[view, table])
        return np.asarray(self.views[view].people_in(rows)[self.groups[table]])

    def _withhold_small_groups(self, view: int) -> None:
        for table in self._tables:
            people = self._people_by_group(view, table)
            self.withheld[self._first_to_tell(view) :, table] |= (people > 0) & (people < self.min_people)

    def _stop_leaks(self, view: int) -> None:
        present = np.flatnonzero(self.views[view].sizes)
        counts = self.views[view].only(present)
        known = self.known[view][:, present]
        has_a_yes = counts.selected > TOLERANCE
        has_a_no = counts.selected < counts.sizes - TOLERANCE
        beyond_help = np.zeros(len(present), bool)
        while len(present):
            self._withhold_small_groups(view)
            by_table = [_distinct(self._printed_in(table, view)[:, present]) for table in self._tables]
            printed = sparse.vstack([known, *by_table], format="csr")
            can_be_told = (self.identified | self._in_a_small_group(view))[present] & ~beyond_help
            few = few_people(printed, counts, can_be_told, self.min_people)
            is_hidden = self.withheld[view][:, present].any(axis=0)
            is_open = _in_a_count_of_all_or_none(printed, counts)
            leak = few or all_alike(printed, counts, can_be_told & is_hidden & ~is_open)
            if leak is None:
                return

            ends = np.cumsum([part.shape[0] for part in (known, *by_table)])
            of_the_known, *of_each_table = np.split(leak.multiples, ends[:-1])
            used = np.array([(np.abs(multiples) > TOLERANCE).any() for multiples in of_each_table])
            is_added = of_the_known @ known > TOLERANCE
            is_subtracted = of_the_known @ known < -TOLERANCE
            would_help = is_added | is_subtracted
            if not few:
                would_help = (is_added & has_a_yes) | (is_subtracted & has_a_no)
            if not self._stop(view, present[leak.cells], tables=used, cover=present[would_help]):
                beyond_help |= leak.cells

    def _stop(self, view: int, leaked: Integers, *, tables: Flags, cover: Integers) -> bool:
        """Leaves the leaked cells out of some tables. If they are out already, a group goes with them.

        Args:
            view: Where they leak.
            leaked: The cells.
            tables: Those whose counts give them away.
            cover: The cells that would hide them, by being left over from the same known count.

        Returns:
            Whether there was anything more to leave out.
        """
        later = self.withheld[self._first_to_tell(view) :]
        is_counted = ~later[0, tables].min(axis=0, initial=True)
        if is_counted[leaked].any():
            later |= np.outer(tables, self._with_the_rest_of_their_groups(view, leaked))
            return True
        cover = cover[is_counted[cover]]
        if not len(cover):
            return False
        people = np.array([self._people_by_group(view, table)[cover] for table in self._tables])
        table, place = np.unravel_index(people.argmin(), people.shape)
        is_in_the_group = self.groups[table] == self.groups[table, cover[place]]
        later |= np.outer(tables | (self._tables == table), is_in_the_group)
        return True

    def _in_a_small_group(self, view: int) -> Flags:
        is_in_one = np.zeros(self.groups.shape[1], bool)
        for table, groups in enumerate(self.groups):
            people = self.views[view].people_in(self._rows(table, np.ones(len(groups), bool)))
            is_in_one |= people[groups] < self.min_people
        return is_in_one

    def _with_the_rest_of_their_groups(self, view: int, leaked: Integers) -> Flags:
        """Adds the cells of the same hidden groups that nobody is left in.

        Otherwise the whole would count just those members of a hidden group who were rejected early.
        """
        cells = np.zeros(self.groups.shape[1], bool)
        cells[leaked] = True
        is_empty = self.views[view].sizes == 0
        for groups, withheld in zip(self.groups, self.withheld[view], strict=True):
            cells |= is_empty & withheld & np.isin(groups, groups[leaked])
        return cells


def _distinct(counts: sparse.csr_array) -> sparse.csr_array:
    """Drops the counts that are empty or repeated, which only slow the solver."""
    rows_by_cells = {}
    for row, cells in enumerate(np.split(counts.indices, counts.indptr[1:-1])):
        if len(cells):
            rows_by_cells[frozenset(cells.tolist())] = row
    return counts[np.array(list(rows_by_cells.values()), np.int64)]


def _in_a_count_of_all_or_none(printed: sparse.csr_array, counts: Counts) -> Flags:
    """A large group at 0% or 100% tells of each member, and is shown all the same: it may be the finding."""
    selected = printed @ counts.selected
    is_all_or_none = np.isclose(selected, 0) | np.isclose(selected, printed @ counts.sizes, rtol=1e-9)
    return np.asarray(is_all_or_none.astype(float) @ printed > 0)
