"""Which rows to hide when several tables count the same people, so that one is subtracted from another."""

import time
from collections.abc import Sequence

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.statistics.tally import Flags, Floats

MAX_SECONDS = 30


def showable(
    rows: Flags, sizes: Floats, selected: Floats, least: int, order: Sequence[int], *, total_known: bool
) -> Flags:
    """`rows` says which cells each adds up. Each is shown, in `order`, unless that gives too much away."""
    protected, shown = rows[rows @ sizes < least], np.zeros(len(rows), bool)
    if sizes.min() >= least:
        return ~shown
    deadline = time.monotonic() + MAX_SECONDS

    def show(some: Sequence[int]) -> None:
        """All at once if that is safe, as it mostly is, and else by halves."""
        if time.monotonic() > deadline:
            raise TooLargeError(
                "There are too many small categories to tell which are safe to show. Merge some."
            )
        known = np.vstack([rows[shown], rows[list(some)], np.full(len(sizes), float(total_known))])
        if _fewest_reached(known, sizes) >= least and not any(
            _is_settled(cells, known, sizes, selected) for cells in protected
        ):
            shown[some] = True
        elif len(some) > 1:
            show(some[: len(some) // 2])
            show(some[len(some) // 2 :])

    if candidates := [row for row in order if rows[row] @ sizes >= least]:
        show(candidates)
    return shown


def _fewest_reached(known: Floats, sizes: Floats) -> float:
    """The fewest people whose total follows from adding and subtracting the known ones."""
    # A yes or no for each cell, and a multiple of each known total; the multiples must make those cells.
    cells, multiples = np.ones(len(sizes)), np.zeros(len(known))
    found = milp(
        np.r_[sizes, multiples],
        integrality=np.r_[cells, multiples],
        bounds=Bounds(np.r_[0 * cells, multiples - np.inf], np.r_[cells, multiples + np.inf]),
        constraints=[
            LinearConstraint(np.r_[cells, multiples], 1),
            LinearConstraint(np.hstack([np.diag(cells), -known.T]), 0, 0),
        ],
    )
    return round(found.fun) if found.success else 0


def _is_settled(cells: Flags, known: Floats, sizes: Floats, selected: Floats) -> bool:
    """Whether only one count fits, as when what is left over is nobody, or everybody."""
    totals = LinearConstraint(known, known @ selected, known @ selected)
    low, high = (
        milp(sign * cells, integrality=1, bounds=Bounds(0, sizes), constraints=totals) for sign in (1.0, -1.0)
    )
    return not (low.success and high.success) or -high.fun - low.fun < 0.5
