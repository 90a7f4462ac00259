"""Finds the people whose outcomes follow from adding and subtracting counts that a report prints.

The rows are divided into cells, and each printed count adds up some cells. A reader is taken to know who is
in each cell, as a colleague may.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

MAX_SECONDS = 60
TOLERANCE = 1e-6
INFEASIBLE = 2  # the solver's status
TOO_INTRICATE = (
    "There are too many small groups to tell which are safe to show. Merge some, or set suppress to 0 for a"
    " private copy."
)


@dataclass(frozen=True)
class Counts:
    """The cells of one decision.

    Attributes:
        sizes: Each cell's rows.
        selected: Those of them with a yes.
        members: For each cell, a 1 for each party that has a row in it.
        party_sizes: The people in each party. It is one person where people recur, and else a cell's rows.
    """

    sizes: Floats
    selected: Floats
    members: sparse.csr_array
    party_sizes: Floats

    def people_in(self, sets: sparse.csr_array) -> Floats:
        """Returns how many different people each set of cells has."""
        return np.asarray((sets @ self.members > 0) @ self.party_sizes, float)

    def only(self, cells: Integers) -> Self:
        return type(self)(self.sizes[cells], self.selected[cells], self.members[cells], self.party_sizes)


class Leak(NamedTuple):
    """Some cells whose outcomes follow, and the multiple of each printed count by which they do."""

    cells: Flags
    multiples: Floats


def few_people(printed: sparse.csr_array, counts: Counts, min_people: int) -> Leak | None:
    """Finds cells of too few people whose total follows.

    It is an integer program, with a yes or no for each small cell and for each party in one.

    Args:
        printed: For each count, a 1 for each cell that it adds up. No cell is empty.
        counts: The cells.
        min_people: The fewest people whose outcomes may be told.
    """
    small = np.flatnonzero(counts.members @ counts.party_sizes < min_people)
    if not len(small):
        return None
    cell, party = counts.members[small].nonzero()
    parties, party = np.unique(party, return_inverse=True)
    is_a_cell = np.repeat([1.0, 0.0], [len(small), len(parties)])
    people = np.concatenate([np.zeros(len(small)), counts.party_sizes[parties]])
    unknowns = sparse.eye_array(len(people), format="csr")
    cells_of_unknowns = sparse.eye_array(len(counts.sizes), format="csc")[:, small] @ unknowns[: len(small)]
    limits = [
        (sparse.csr_array([is_a_cell]), 1, np.inf),
        (sparse.csr_array([people]), 0, min_people - 1),
        (unknowns[len(small) + party] - unknowns[cell], 0, np.inf),  # a cell brings its parties
    ]
    return _solve(printed, cells_of_unknowns, limits, are_flags=True)


def all_alike(printed: sparse.csr_array, counts: Counts, protected: Flags) -> Leak | None:
    """Finds protected cells of which it follows that nobody was selected, or that everybody was.

    That is so where the counts give a sum of cells with no yes, less cells with no no: it is then as low as
    it can be. This is a linear program.

    Args:
        printed: For each count, a 1 for each cell that it adds up. No cell is empty.
        counts: The cells.
        protected: Those whose outcomes the report claims to hide.
    """
    signs = np.isclose(counts.selected, 0).astype(float) - np.isclose(counts.selected, counts.sizes)
    alike = np.flatnonzero(signs)
    if not protected[alike].any():
        return None
    cells_of_unknowns = sparse.diags_array(signs, format="csc")[:, alike]
    some_are_protected = (sparse.csr_array([protected[alike].astype(float)]), 1, np.inf)
    leak = _solve(printed, cells_of_unknowns, [some_are_protected], are_flags=False)
    if leak is None:
        return None
    return leak._replace(cells=leak.cells & protected)


def _solve(
    printed: sparse.csr_array,
    cells_of_unknowns: sparse.sparray,
    limits: list[tuple[sparse.csr_array, float, float]],
    *,
    are_flags: bool,
) -> Leak | None:
    """Looks for multiples of the counts that add up to the cells that some unknowns stand for.

    Args:
        printed: For each count, a 1 for each cell that it adds up.
        cells_of_unknowns: For each cell, how much of it each unknown is. No unknown is negative.
        limits: Sums of the unknowns, each with its least and its most.
        are_flags: Whether each unknown is 0 or 1.
    """
    count_number = printed.shape[0]
    if not count_number:
        return None
    # Each count has a multiple that is added and one that is subtracted, so that the fewest can be sought.
    is_unknown = np.repeat([False, True], [2 * count_number, cells_of_unknowns.shape[1]])
    constraints = [LinearConstraint(sparse.hstack([printed.T, -printed.T, -cells_of_unknowns]), 0, 0)]
    for sums, least, most in limits:
        no_multiples = sparse.csr_array((sums.shape[0], 2 * count_number))
        constraints.append(LinearConstraint(sparse.hstack([no_multiples, sums]), least, most))
    is_flag = is_unknown & are_flags
    solution = milp(
        (~is_unknown).astype(float),
        integrality=is_flag,
        bounds=Bounds(0, np.where(is_flag, 1, np.inf)),
        constraints=constraints,
        options={"time_limit": MAX_SECONDS, "mip_rel_gap": 1},
    )
    if solution.status == INFEASIBLE:
        return None
    if solution.x is None:
        raise TooLargeError(TOO_INTRICATE)
    multiples = solution.x[:count_number] - solution.x[count_number : 2 * count_number]
    return Leak(np.abs(cells_of_unknowns @ solution.x[is_unknown]) > TOLERANCE, multiples)
