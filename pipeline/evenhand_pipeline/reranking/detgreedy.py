"""DetGreedy: Geyik, Ambler and Kenthapadi, 2019, algorithm 1."""

import numpy as np

from evenhand_pipeline.reranking.lists import Lists, Queues
from evenhand_warehouse.statistics.tally import Integers

# Which groups may come next, in order of their claim. The last matters only once the others have run out.
UNDER_ITS_MINIMUM, UNDER_ITS_MAXIMUM, AT_ITS_MAXIMUM = range(3)


def detgreedy(lists: Lists) -> Integers:
    """Fills each rank of all lists at once, with the best candidate of the groups that have the best claim.

    A group's minimum and maximum in a prefix are its share of the pool, rounded down and up.
    """
    queues = Queues(lists)
    place_count = len(lists.groups)
    available = np.bincount(queues.of_place[lists.is_ranked], minlength=len(queues))
    taken = np.zeros(len(queues), np.int64)
    waiting = np.flatnonzero(available)
    chosen = np.empty(place_count, np.int64)
    for rank in range(1, lists.wanted.max() + 1):
        list_of = queues.list_of[waiting]
        # Both are multiplied by the size of the pool, so that no share is rounded.
        pool_size = lists.sizes[list_of]
        held = taken[waiting] * pool_size
        due = rank * queues.sizes[waiting]
        claim = np.select(
            [held + pool_size <= due, held < due], [UNDER_ITS_MINIMUM, UNDER_ITS_MAXIMUM], AT_ITS_MAXIMUM
        )

        next_in_queue = queues.places[queues.starts[waiting] + taken[waiting]]
        first_of_each_list = np.flatnonzero(np.diff(list_of, prepend=-1))
        best = np.minimum.reduceat(claim * place_count + next_in_queue, first_of_each_list) % place_count
        chosen[lists.starts[lists.list_of[best]] + rank - 1] = best
        taken[queues.of_place[best]] += 1
        waiting = waiting[taken[waiting] < available[waiting]]
    return chosen[lists.is_wanted]
