"""Which rows to hide when several tables count the same people, so that one is subtracted from another."""

import time
from collections.abc import Sequence

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.statistics.tally import Flags, Floats

MAX_SECONDS = 30
DECIMALS = 3  # of a number of people, which is a fraction where one is in several cells


def showable(
    rows: Flags,
    *,
    sizes: Floats,
    selected: Floats,
    min_people: int,
    order: Sequence[int],
    total_known: bool,
    people: Floats | None = None,
) -> Flags:
    """Returns which rows can be shown. Each is shown in its turn, unless that would give too much away.

    Args:
        rows: For each row of the tables, which cells it adds up. No two cells share an application.
        sizes: The applications in each cell.
        selected: Those of them who were selected.
        min_people: The fewest people whose outcomes may follow from the rows that are shown.
        order: The rows to try, the most wanted first.
        total_known: Whether a reader knows how many were selected in all.
        people: Where one person can have several applications, each cell's part of the people.

    Raises:
        TooLargeError: If it cannot be worked out in time.
    """
    headcounts = sizes if people is None else people
    if headcounts.min() >= min_people:
        return np.ones(len(rows), bool)
    row_sizes = (rows @ headcounts).round(DECIMALS)
    small_rows = rows[(row_sizes > 0) & (row_sizes < min_people)]
    shown = np.zeros(len(rows), bool)
    total = np.full(len(sizes), float(total_known))  # all zeros tell nothing
    deadline = time.monotonic() + MAX_SECONDS

    def is_safe_to_add(candidates: list[int]) -> bool:
        known = np.vstack([rows[shown], rows[candidates], total])
        if _fewest_reached(known, headcounts) < min_people:
            return False
        return not any(_is_settled(row, known, sizes=sizes, selected=selected) for row in small_rows)

    def show(candidates: list[int]) -> None:
        """Shows them all at once if that is safe, as it mostly is, and else tries each half."""
        if time.monotonic() > deadline:
            raise TooLargeError(
                "There are too many small categories to tell which are safe to show. Merge some."
            )
        if is_safe_to_add(candidates):
            shown[candidates] = True
        elif len(candidates) > 1:
            middle = len(candidates) // 2
            show(candidates[:middle])
            show(candidates[middle:])

    if large_rows := [row for row in order if row_sizes[row] >= min_people]:
        show(large_rows)
    return shown


def _fewest_reached(known: Floats, sizes: Floats) -> float:
    """Returns the fewest people whose total follows from adding and subtracting the known ones.

    It is an integer program. Its variables are a yes or no for each cell, and then any multiple of each known
    total. The multiples must add up to just the cells that have a yes.
    """
    cell_count = len(sizes)
    total_count = len(known)
    is_a_cell = np.concatenate([np.ones(cell_count), np.zeros(total_count)])
    people = np.concatenate([sizes, np.zeros(total_count)])
    bounds = Bounds(np.where(is_a_cell, 0, -np.inf), np.where(is_a_cell, 1, np.inf))
    some_cell = LinearConstraint(is_a_cell, lb=1)
    multiples_make_the_cells = LinearConstraint(np.hstack([np.eye(cell_count), -known.T]), lb=0, ub=0)
    solution = milp(
        people, integrality=is_a_cell, bounds=bounds, constraints=[some_cell, multiples_make_the_cells]
    )
    if not solution.success:  # what cannot be shown to be safe is taken to be unsafe
        return 0
    return round(float(solution.fun), DECIMALS)


def _is_settled(row: Flags, known: Floats, *, sizes: Floats, selected: Floats) -> bool:
    """Returns whether only one count of the row's selected fits, as when all who are left over lost."""
    known_counts = known @ selected
    fits = LinearConstraint(known, lb=known_counts, ub=known_counts)
    count = row.astype(float)
    lowest = milp(count, integrality=1, bounds=Bounds(0, sizes), constraints=fits)
    negated_highest = milp(-count, integrality=1, bounds=Bounds(0, sizes), constraints=fits)
    if not (lowest.success and negated_highest.success):
        return True
    return bool(-negated_highest.fun - lowest.fun < 0.5)
