"""Chooses the cells that each of several tables leaves out, at each stage of a decision.

A *view* is one stage, or the whole, which comes last. Whoever is left out of a table in one view is left out
of it in the later ones, since a later size tells who passed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from evenhand_warehouse.disclosure.subtraction import TOLERANCE, Counts, Leak, all_alike, few_people
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers


@dataclass
class Withholding:
    """Tables of the same cells, and what they leave out so far.

    Attributes:
        views: The cells in each view.
        groups: For each table, the number of each cell's group.
        withheld: By view, table and cell. `settle` adds to it.
        known: For each view, the counts that tell of it whatever these tables leave out.
        min_people: The fewest people whose outcomes may be told.
    """

    views: Sequence[Counts]
    groups: Integers
    withheld: Flags
    known: Sequence[sparse.csr_array]
    min_people: int

    def settle(self) -> None:
        """Leaves out more, until no sum or difference of the counts tells of a few people."""
        before = None
        while before is None or (before != self.withheld).any():
            before = self.withheld.copy()
            for view in range(len(self.views)):
                self._withhold_small_groups(view)
            for view in range(len(self.views)):
                self._stop_leaks(view)

    def printed(self, view: int) -> sparse.csr_array:
        """Returns the cells of each count in these tables that tells of a view's outcomes."""
        counts = []
        for table in range(len(self.groups)):
            for withheld in np.unique(self.withheld[self._first_to_tell(view) :, table], axis=0):
                counts.append(self._rows(table, ~withheld))
        return sparse.vstack(counts, format="csr")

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
        return self.views[view].people_in(rows)[self.groups[table]]

    def _withhold_small_groups(self, view: int) -> None:
        for table in range(len(self.groups)):
            people = self._people_by_group(view, table)
            self.withheld[self._first_to_tell(view) :, table] |= (people > 0) & (people < self.min_people)

    def _stop_leaks(self, view: int) -> None:
        present = np.flatnonzero(self.views[view].sizes)
        counts = self.views[view].only(present)
        known = self.known[view][:, present]
        beyond_help = np.zeros(len(present), bool)
        while True:
            printed = sparse.vstack([known, _distinct(self.printed(view)[:, present])], format="csr")
            if leak := few_people(printed, counts, self.min_people):
                would_help = np.abs(_part_of(known, leak)) > TOLERANCE
                if not self._stop(view, present[leak.cells], cover=present[would_help]):
                    return  # all are withheld, and are too few even together
                continue

            is_hidden = self.withheld[view][:, present].any(axis=0)
            protected = is_hidden & ~beyond_help & ~_in_a_count_of_all_or_none(printed, counts)
            leak = all_alike(printed, counts, protected)
            if leak is None:
                return
            part = _part_of(known, leak)
            has_a_yes = counts.selected > TOLERANCE
            has_a_no = counts.selected < counts.sizes - TOLERANCE
            would_help = ((part > TOLERANCE) & has_a_yes) | ((part < -TOLERANCE) & has_a_no)
            if not self._stop(view, present[leak.cells], cover=present[would_help]):
                beyond_help |= leak.cells

    def _stop(self, view: int, leaked: Integers, *, cover: Integers) -> bool:
        """Leaves the leaked cells out of every table. If they are out already, a group goes with them.

        Args:
            view: Where they leak.
            leaked: The cells.
            cover: The cells that would hide them, by being left over from the same known count.

        Returns:
            Whether there was anything more to leave out.
        """
        later = self.withheld[self._first_to_tell(view) :]
        is_counted = ~later.all(axis=(0, 1))
        if is_counted[leaked].any():
            later[:, :, self._with_the_rest_of_their_groups(view, leaked)] = True
            return True
        cover = cover[is_counted[cover]]
        if not len(cover):
            return False
        tables = range(len(self.groups))
        people = np.array([self._people_by_group(view, table)[cover] for table in tables])
        table, place = np.unravel_index(people.argmin(), people.shape)
        later[:, :, self.groups[table] == self.groups[table, cover[place]]] = True
        return True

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


def _part_of(known: sparse.csr_array, leak: Leak) -> Floats:
    """Returns how much of each cell the known counts bring to a leak. They are the first that are printed."""
    return np.asarray(leak.multiples[: known.shape[0]] @ known, float)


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
