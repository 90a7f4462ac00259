"""What the ranks in another system's lists say: which rows tie, and whether any are missing or stacked.

Each function takes rows that are sorted by user, and then by rank.
"""

import numpy as np

from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

# So many repeated ranks are taken for ties without more ado: this share of the rows, or this number.
MAX_REPEATED_ONE_IN = 3
MAX_REPEATED = 10


def number_ties(users: Integers, *keys: Floats | None) -> Integers:
    """Numbers the runs of rows that have one user and equal keys. A row that ties with none is a run."""
    starts_a_tie = np.diff(users, prepend=-1) != 0
    for key in keys:
        if key is not None:
            starts_a_tie |= key != np.roll(key, 1)
    return np.asarray(np.cumsum(starts_a_tie) - 1)


def count_users_who_skip(users: Integers, ranks: Floats, *, places: Integers, shown: Flags) -> int:
    """Counts the users with a gap in the ranks of the rows that are `shown`. `places` count from 0."""
    ties = number_ties(users, ranks)
    last_rows = np.cumsum(np.bincount(ties)) - 1
    last_place_of_tie = places[last_rows][ties]
    # A tie may have the rank of any of its places, so only one beyond its last has skipped.
    has_skipped = ranks - last_place_of_tie > 1
    return len(np.unique(users[shown & has_skipped]))


def look_stacked(users: Integers, ranks: Floats, scores: Floats | None) -> bool:
    """Whether many ranks repeat, as in several models' lists, and nothing shows them to be ties."""
    is_repeated = (np.diff(ranks) == 0) & (np.diff(users) == 0)
    if is_repeated.sum() <= max(len(users) / MAX_REPEATED_ONE_IN, MAX_REPEATED):
        return False
    if scores is not None and (np.diff(scores)[is_repeated] == 0).all():
        return False
    return not _numbered_as_ties(users, ranks)


def _numbered_as_ties(users: Integers, ranks: Floats) -> bool:
    """Whether every tie has the first, the last or the mean of its places, counted from 0 or from 1."""
    ties = number_ties(users, ranks)
    list_starts = np.searchsorted(users, users)
    first = np.searchsorted(ties, ties) - list_starts
    last = first + np.bincount(ties)[ties] - 1
    for places in (first, last, (first + last) / 2):
        if np.array_equal(ranks, places) or np.array_equal(ranks, places + 1):
            return True
    return False
