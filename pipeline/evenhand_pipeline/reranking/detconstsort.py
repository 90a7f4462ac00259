"""DetConstSort: Geyik, Ambler and Kenthapadi, 2019, algorithm 3."""

from itertools import islice

import numpy as np

from evenhand_pipeline.reranking.lists import Lists, Queues
from evenhand_warehouse.statistics.tally import Integers


def detconstsort(lists: Lists) -> Integers:
    """Takes candidates as they fall due, and moves each up past worse ones that can afford to drop."""
    deadlines = _deadlines(lists)
    arrivals = _arrivals(lists, deadlines)
    arrivals_in_list = np.bincount(lists.list_of[arrivals], minlength=len(lists))
    with_deadlines = zip(arrivals.tolist(), deadlines[arrivals].tolist(), strict=True)
    chosen: list[int] = []
    for count, wanted in zip(arrivals_in_list.tolist(), lists.wanted.tolist(), strict=True):
        deadline_of = dict(islice(with_deadlines, count))
        chosen += _sort_within_deadlines(deadline_of)[:wanted]
    return np.array(chosen, np.int64)


def groups_shut_out(lists: Lists, chosen: Integers) -> Integers:
    """Returns, for each list, how many groups had some of its first k places and are left with none."""
    queues = Queues(lists)
    shut_out = np.setdiff1d(queues.of_place[lists.is_wanted], queues.of_place[chosen])
    return np.bincount(queues.list_of[shut_out], minlength=len(lists))


def _deadlines(lists: Lists) -> Integers:
    """Returns, for the candidate at each place, the length of the shortest prefix that must hold them."""
    queues = Queues(lists)
    rank_in_group = np.empty(len(queues.places), np.int64)
    rank_in_group[queues.places] = np.arange(1, len(queues.places) + 1)
    rank_in_group -= queues.starts[queues.of_place]
    group_size = queues.sizes[queues.of_place]
    # The rank over the group's share, rounded up. It is in whole numbers, so that no share is rounded.
    return np.asarray((rank_in_group * lists.sizes[lists.list_of] + group_size - 1) // group_size)


def _arrivals(lists: Lists, deadlines: Integers) -> Integers:
    """Returns each list's places in the order that they fall due, up to the deadline of its kth."""
    by_deadline = np.lexsort((deadlines, ~lists.is_ranked, lists.list_of))
    last_deadline = deadlines[by_deadline[lists.starts + lists.wanted - 1]]
    is_in_time = deadlines[by_deadline] <= last_deadline[lists.list_of]
    return np.asarray(by_deadline[lists.is_ranked & is_in_time])


def _sort_within_deadlines(deadline_of: dict[int, int]) -> list[int]:
    """Orders one list's arrivals, which are given in the order that they fall due."""
    chosen: list[int] = []
    for place in deadline_of:
        index = len(chosen)
        while index > 0 and chosen[index - 1] > place and deadline_of[chosen[index - 1]] > index:
            index -= 1
        chosen.insert(index, place)
    return chosen
