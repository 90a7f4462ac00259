"""FairRec's double-ended discrete particle swarm: one swarm seeks the highest group, and one the lowest."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from evenhand_warehouse.search.options import Budget
from evenhand_warehouse.search.space import Space
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

ROUNDS = 20
FEWEST_PARTICLES, MAX_PARTICLES, PARTICLES_PER_POINT = 50, 100_000, 0.005
WANDER, PULL, FASTEST = 0.09, 2, 2


@dataclass(frozen=True)
class Flight:
    visited: Flags  # of the space's groups
    evaluations: int


def fly(space: Space, sizes: Floats, budget: Budget | None, seed: int) -> Flight:
    """`space` has the large enough groups that name every attribute, and `sizes` each cell's members."""
    random, start = np.random.default_rng(seed), time.monotonic()
    # The grid has only the values that someone has.
    codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in space.cells.codes.T])
    marginals = [np.bincount(column, sizes) / sizes.sum() for column in codes.T]
    points, tops = codes[space.example], codes.max(axis=0)
    values = np.append(np.where(space.incomplete, np.nan, space.tally.mean), np.nan)
    size = int(
        min(max(FEWEST_PARTICLES, PARTICLES_PER_POINT * math.prod(map(len, marginals))), MAX_PARTICLES)
    )
    locate = _locator(points, tops)

    def scatter() -> Integers:
        return np.stack([random.choice(len(shares), (2, size), p=shares) for shares in marginals], axis=2)

    position, visited, spent = scatter(), np.zeros(len(values), bool), 0
    own_best, own_value = position.copy(), np.full((2, size), -np.inf)
    for turn in count():
        group = locate(position)
        if budget and budget.evaluations:  # the swarms share what is left
            group.T[np.arange(2 * size).reshape(size, 2) >= budget.evaluations - spent] = -1
        spent = min(spent + 2 * size, (budget and budget.evaluations) or spent + 2 * size)
        visited[group] = True
        value = np.nan_to_num(values[group] * np.array([[1], [-1]]), nan=-np.inf)
        better = (value > own_value) | (own_value == -np.inf)
        own_best[better], own_value[better] = position[better], value[better]
        over = budget.spent(spent, time.monotonic() - start) if budget else turn == ROUNDS
        if over or visited[:-1].all():
            break
        # A swarm that has met no group has nowhere to fly to, and after its rounds it has collapsed.
        if (turn + 1) % (ROUNDS + 1) == 0 or (own_value.max(axis=1) == -np.inf).any():
            position, own_value = scatter(), np.full((2, size), -np.inf)
            continue
        swarm_best = own_best[[0, 1], own_value.argmax(axis=1)][:, None]
        moved = position + velocity(position, own_best, swarm_best, random)
        position = np.clip(np.rint(moved), 0, tops).astype(np.int64)
    return Flight(visited[:-1], spent)


def velocity(
    position: Integers, own_best: Integers, swarm_best: Integers, random: np.random.Generator
) -> Floats:
    """The arrays are swarms × particles × attributes."""
    r1, r2 = random.random((2, *position.shape))
    wander = (
        WANDER * np.abs(own_best.mean(axis=1, keepdims=True) - position) * random.normal(size=position.shape)
    )
    pull = PULL * (r1 * (own_best - position) + r2 * (swarm_best - position))
    return np.asarray(np.clip(wander + pull, -FASTEST, FASTEST))


def _locator(points: Integers, tops: Integers) -> Callable[[Integers], Integers]:
    """From positions to the group at each, or -1."""

    # A row's bytes are its key, which no number of attributes can overflow.
    def keys(rows: Integers) -> Any:
        return np.ascontiguousarray(rows, ">u2").view(f"S{2 * len(tops)}")[..., 0]

    order = np.argsort(keys(points))
    known = keys(points)[order]

    def locate(positions: Integers) -> Integers:
        found = np.minimum(np.searchsorted(known, keys(positions)), len(known) - 1)
        return np.where(known[found] == keys(positions), order[found], -1)

    return locate
