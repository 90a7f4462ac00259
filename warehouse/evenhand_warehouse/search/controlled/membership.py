"""Groups of a search as matrices of their cells."""

import numpy as np
from scipy import sparse

from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.search.controlled.residuals import one_in_each_row
from evenhand_warehouse.search.space import Space
from evenhand_warehouse.statistics.tally import Integers


def numbered_by(space: Space, positions: tuple[int, ...]) -> Integers:
    """Returns a number for each cell, which it shares with those that agree with it on some attributes."""
    _, numbers = distinct_rows(space.cells.codes[:, list(positions)])
    return numbers


def cells_alike(space: Space, groups: Integers, positions: tuple[int, ...]) -> sparse.csr_array:
    """Returns a line for each group, with a 1 for each cell that agrees with it on these attributes."""
    numbers = numbered_by(space, positions)
    cells_of_each = sparse.csr_array(one_in_each_row(numbers, int(numbers.max()) + 1).T)
    return sparse.csr_array(cells_of_each[numbers[space.example[groups]]])


def as_terms(sets_of_cells: list[Integers], cells: int) -> sparse.csr_array:
    """Returns a line for each set, with a 1 for each of its cells."""
    members = np.concatenate(sets_of_cells)
    starts = np.cumsum([0, *map(len, sets_of_cells)])
    return sparse.csr_array((np.ones(len(members)), members, starts), shape=(len(sets_of_cells), cells))
