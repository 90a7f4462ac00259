"""Finds the people whose outcomes follow from adding and subtracting counts that a report prints.

The rows are divided into cells, and each printed count adds up some cells. A reader is taken to know who is
in each cell, as a colleague may.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

MAX_SECONDS = 60
TOLERANCE = 1e-6
DECIMALS = 6
SPREAD = 100  # of random multiples: far above the tolerance, which is far above the errors of rounding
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


def few_people(printed: sparse.csr_array, counts: Counts, protected: Flags, min_people: int) -> Leak | None:
    """Finds cells of too few people whose total follows.

    It is an integer program, with a yes or no for each small cell and for each party in one.

    Args:
        printed: For each count, a 1 for each cell that it adds up. No cell is empty.
        counts: The cells.
        protected: Those of which there must be one among them.
        min_people: The fewest people whose outcomes may be told.
    """
    small = _suspects(printed, counts, min_people)
    if not protected[small].any():
        return None
    cell, party = counts.members[small].nonzero()
    parties, party = np.unique(party, return_inverse=True)
    is_protected = np.concatenate([protected[small], np.zeros(len(parties))])
    people = np.concatenate([np.zeros(len(small)), counts.party_sizes[parties]])
    unknowns = sparse.eye_array(len(people), format="csr")
    cells_of_unknowns = sparse.eye_array(len(counts.sizes), format="csc")[:, small] @ unknowns[: len(small)]
    limits = [
        (sparse.csr_array([is_protected]), 1, np.inf),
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
    if not protected[signs != 0].any():
        return None
    alike = np.flatnonzero(np.abs(_any_sum_inside(printed, signs != 0)) > TOLERANCE)
    if not protected[alike].any():
        return None
    cells_of_unknowns = sparse.diags_array(signs, format="csc")[:, alike]
    some_are_protected = (sparse.csr_array([protected[alike].astype(float)]), 1, np.inf)
    leak = _solve(printed, cells_of_unknowns, [some_are_protected], are_flags=False)
    if leak is None:
        return None
    return leak._replace(cells=leak.cells & protected)


def _suspects(printed: sparse.csr_array, counts: Counts, min_people: int) -> Integers:
    """Returns the cells that could be among a few people whose total follows. It only spares the solver.

    Cells that are alike in every sum of the suspects stand or fall together, and may together be too many.
    """
    suspects = counts.members @ counts.party_sizes < min_people
    while suspects.any():
        parts = _any_sum_inside(printed, suspects)
        cells = np.flatnonzero(np.abs(parts) > TOLERANCE)
        _, its_set = np.unique(parts[cells].round(DECIMALS), return_inverse=True)
        sets = sparse.csr_array((np.ones(len(cells)), (its_set, cells)), shape=(len(cells), len(parts)))
        remaining = np.zeros(len(parts), bool)
        remaining[cells] = counts.people_in(sets)[its_set] < min_people
        if (remaining == suspects).all():
            break
        suspects = remaining
    return np.flatnonzero(suspects)


def _any_sum_inside(printed: sparse.csr_array, cells: Flags) -> Floats:
    """Returns each cell's part in a random one of the sums of counts in which all other cells cancel.

    Two cells have the same part in it only if they have in every such sum, but for a negligible chance.
    """
    outside = printed[:, ~cells]
    stretches, directions = np.linalg.eigh((outside @ outside.T).toarray())
    cancelling = directions[:, stretches < TOLERANCE]
    at_random = np.random.default_rng(0).normal(scale=SPREAD, size=printed.shape[0])
    multiples = cancelling @ (at_random @ cancelling)
    return np.where(cells, multiples @ printed, 0)


def _solve(
    printed: sparse.csr_array,
    cells_of_unknowns: sparse.sparray,
    limits: Sequence[tuple[sparse.csr_array, float, float]],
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
