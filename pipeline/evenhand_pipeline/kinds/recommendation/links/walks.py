"""Personalised PageRank from many starts, on a graph whose links run both ways.

With A the links and D their counts, the visits from a start e are (1 − damping) D (D − damping × A)⁻¹ e.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

MAX_CORE = 10_000  # its inverse takes 800 MB
MAX_LINKS_ELIMINATED = 40  # eliminating a person links all their friends to each other
MIN_SHARE_ELIMINATED = 0.01  # by a round, for it to be worth its while
TOLERANCE = 1e-9
WALKS_AT_ONCE = 8  # few enough to stay in the processor's cache


class _Round(NamedTuple):
    """People who were eliminated together. No two of them were linked."""

    people: Integers
    pivots: Floats
    weights: Any  # these people × everyone: how each depends on those who were left


def walker(links: Any, damping: float) -> Callable[[Integers], Floats]:
    """Returns what gives, for each of some starts, a row with the walk's share of visits to each person.

    Most people have few friends, and Gaussian elimination removes them at little cost. If the core that
    is left can be inverted, a start costs about a tenth of what iterating would.
    """
    from scipy import linalg

    counts = np.maximum(links.sum(axis=1), 1)
    rounds, core, system = _eliminate(sparse.csr_array(sparse.diags(counts) - damping * links))
    if len(core) > MAX_CORE:
        return partial(_by_iterating, sparse.csr_array(links.multiply(1 / counts)), damping)
    # It is symmetric, so transposing costs nothing, and gives each library the order that it works in.
    inverse = np.ascontiguousarray(linalg.inv(system.toarray().T, overwrite_a=True, check_finite=False).T)

    def visits(starts: Integers) -> Floats:
        size = len(starts)
        sources = sparse.csr_array((np.ones(size), (np.arange(size), starts)), shape=(size, len(counts)))
        for each in rounds:
            sources = sources + sources[:, each.people] @ each.weights
        solution = sources.T.toarray(order="C")
        solution[core] = (sources[:, core] @ inverse).T
        for each in reversed(rounds):
            solution[each.people] = solution[each.people] / each.pivots[:, None] + each.weights @ solution
        return np.asarray(np.multiply(solution.T, (1 - damping) * counts, order="C"))

    return visits


def _eliminate(system: Any) -> tuple[list[_Round], Integers, Any]:
    """Returns the rounds, the people who are left, and the system among those (its Schur complement)."""
    size = system.shape[0]
    left = np.arange(size)
    rounds: list[_Round] = []
    while True:
        goes = _next_to_go(system)
        if goes.all() or goes.mean() < MIN_SHARE_ELIMINATED:
            return rounds, left, system
        pivots = system.diagonal()[goes]
        border = system[goes][:, ~goes]
        weights = sparse.csr_array(border.multiply(-1 / pivots[:, None]))
        system = sparse.csr_array(system[~goes][:, ~goes] + border.T @ weights)
        among_everyone = (weights.data, left[~goes][weights.indices], weights.indptr)
        rounds.append(_Round(left[goes], pivots, sparse.csr_array(among_everyone, (len(pivots), size))))
        left = left[~goes]


def _next_to_go(system: Any) -> Flags:
    """Flags those who have few links, and fewer than anyone whom they are linked to."""
    entries = np.diff(system.indptr)  # each row has its diagonal, so none is empty
    # Equals go by lot, or a chain of people would lose only one in each round.
    places = np.argsort(np.lexsort((np.random.default_rng(0).random(len(entries)), entries)))
    first_nearby = np.minimum.reduceat(places[system.indices], system.indptr[:-1])
    return np.asarray((places == first_nearby) & (entries <= MAX_LINKS_ELIMINATED))


def _by_iterating(steps: Any, damping: float, starts: Integers) -> Floats:
    parts = np.array_split(starts, math.ceil(len(starts) / WALKS_AT_ONCE))
    return np.vstack([_chebyshev(steps, damping, part).T for part in parts])


def _chebyshev(steps: Any, damping: float, starts: Integers) -> Floats:
    """Solves x = damping × steps × x + (1 − damping) × start, with a column for each start.

    The eigenvalues of `steps` are real, so Chebyshev's iteration applies, which needs under a third of the
    power method's rounds. The kth iterate is kept multiplied by Tₖ(1 / damping), which spares two passes over
    it, and by which the error has shrunk.
    """
    at_the_start = (starts, np.arange(len(starts)))
    restart = (1 - damping) / damping
    growth = math.acosh(1 / damping)
    rounds = math.ceil(math.acosh(1 / TOLERANCE) / growth)
    doubled = 2 * steps

    previous = np.zeros((steps.shape[0], len(starts)))
    current = previous.copy()
    current[at_the_start] = restart
    for done in range(1, rounds):
        following = doubled @ current
        following -= previous
        following[at_the_start] += 2 * restart * math.cosh(done * growth)
        previous, current = current, following
    return current / math.cosh(rounds * growth)
