"""The re-rankers as their papers write them, for one list, in exact fractions.

Each takes the groups of a pool from its best candidate, of whom the first `ranked` have a rank, and returns
the indices of the new first k.
"""

import itertools
import math
from fractions import Fraction
from functools import cache


def _shares_and_queues(groups, ranked):
    shares = {group: Fraction(groups.count(group), len(groups)) for group in set(groups)}
    queues = {group: [index for index in range(ranked) if groups[index] == group] for group in shares}
    return shares, queues


def detgreedy(groups, ranked, k):
    shares, queues = _shares_and_queues(groups, ranked)
    counts = dict.fromkeys(shares, 0)
    chosen = []
    for length in range(1, min(k, ranked) + 1):
        left = [group for group in shares if queues[group]]
        below_min = [group for group in left if counts[group] < math.floor(length * shares[group])]
        below_max = [group for group in left if counts[group] < math.ceil(length * shares[group])]
        group = min(below_min or below_max or left, key=queues.get)
        chosen.append(queues[group].pop(0))
        counts[group] += 1
    return chosen


def detconstsort(groups, ranked, k):
    shares, queues = _shares_and_queues(groups, ranked)
    minimums = dict.fromkeys(shares, 0)
    chosen, last_rank = [], {}
    length = 0
    while len(chosen) < min(k, ranked):
        length += 1
        new_minimums = {group: math.floor(length * share) for group, share in shares.items()}
        changed = [group for group in shares if minimums[group] < new_minimums[group] and queues[group]]
        for group in sorted(changed, key=queues.get):
            chosen.append(queues[group].pop(0))
            last_rank[chosen[-1]] = length
            rank = len(chosen)
            while rank > 1 and last_rank[chosen[rank - 2]] >= rank and chosen[rank - 2] > chosen[rank - 1]:
                chosen[rank - 2], chosen[rank - 1] = chosen[rank - 1], chosen[rank - 2]
                rank -= 1
        minimums = new_minimums
    return chosen[:k]


def fair(groups, ranked, needed):
    members = [index for index in range(ranked) if groups[index]]
    others = [index for index in range(ranked) if not groups[index]]
    chosen = []
    for minimum in needed:
        is_short = sum(groups[index] for index in chosen) < minimum
        if members and (is_short or not others or members[0] < others[0]):
            chosen.append(members.pop(0))
        else:
            chosen.append(others.pop(0))
    return chosen


@cache
def fair_table(k, share, alpha):
    """Tries every level at which the table changes on all 2^k lists, and keeps the strictest that is safe."""

    def at_most(count, length):
        return sum(math.comb(length, n) * share**n * (1 - share) ** (length - n) for n in range(count + 1))

    distributions = [[at_most(count, length) for count in range(length + 1)] for length in range(1, k + 1)]
    lists = [list(itertools.accumulate(draws)) for draws in itertools.product([0, 1], repeat=k)]
    safe = [0] * k
    for level in sorted(set(itertools.chain(*distributions))):
        table = [sum(chance < level for chance in distribution) for distribution in distributions]
        failing = [held[-1] for held in lists if any(map(int.__lt__, held, table))]
        if sum(share**count * (1 - share) ** (k - count) for count in failing) > alpha:
            break
        safe = table
    return safe
