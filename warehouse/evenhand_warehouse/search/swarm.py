"""FairRec's double-ended discrete particle swarm: one swarm seeks the highest group, and one the lowest."""

import math
import time
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from evenhand_warehouse.search.options import Budget
from evenhand_warehouse.search.space import Space
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

ROUNDS = 20
MIN_PARTICLES = 50
MAX_PARTICLES = 100_000
PARTICLES_PER_POINT = 0.005  # of the grid of all combinations of values
WANDER = 0.09
PULL = 2
MAX_SPEED = 2
DIRECTIONS = np.array([[1], [-1]])  # of the two swarms
NO_GROUP = -1


@dataclass(frozen=True)
class Flight:
    """What the swarms did."""

    visited: Flags  # of the space's groups
    evaluations: int


def fly(space: Space, sizes: Floats, budget: Budget | None, seed: int) -> Flight:
    """Flies both swarms until they have met every group, or their time is up.

    Args:
        space: The large enough groups that name every attribute.
        sizes: Each cell's number of members.
        budget: When to stop. Without one, they stop after `ROUNDS`.
        seed: That of every random choice.
    """
    random = np.random.default_rng(seed)
    start = time.monotonic()
    grid = _Grid(space, sizes)
    particles = int(min(max(MIN_PARTICLES, PARTICLES_PER_POINT * grid.points), MAX_PARTICLES))  # in a swarm
    # Both have one more entry than there are groups, which NO_GROUP picks.
    values = np.append(np.where(space.incomplete, np.nan, space.tally.mean), np.nan)
    visited = np.zeros(len(values), bool)
    # The two swarms' particles take turns, so that they share the last of a budget.
    place_in_turn = np.arange(2 * particles).reshape(particles, 2).T

    position = grid.scatter(particles, random)
    best_position = position.copy()  # of each particle
    best_value = np.full((2, particles), -np.inf)
    evaluations = 0
    for turn in count():
        allowed = 2 * particles
        if budget and budget.evaluations:
            allowed = min(allowed, budget.evaluations - evaluations)
        group = np.where(place_in_turn < allowed, grid.locate(position), NO_GROUP)
        evaluations += allowed
        visited[group] = True

        value = np.nan_to_num(values[group] * DIRECTIONS, nan=-np.inf)
        better = (value > best_value) | (best_value == -np.inf)
        best_position[better] = position[better]
        best_value[better] = value[better]

        time_is_up = turn == ROUNDS
        if budget:
            time_is_up = budget.spent(evaluations, time.monotonic() - start)
        if time_is_up or visited[:NO_GROUP].all():
            break
        has_collapsed = (turn + 1) % (ROUNDS + 1) == 0
        has_met_no_group = (best_value.max(axis=1) == -np.inf).any()
        if has_collapsed or has_met_no_group:
            position = grid.scatter(particles, random)
            best_value = np.full((2, particles), -np.inf)
            continue
        swarm_best = best_position[[0, 1], best_value.argmax(axis=1)][:, None]
        position = grid.nearest(position + velocity(position, best_position, swarm_best, random))
    return Flight(visited[:NO_GROUP], evaluations)


def velocity(
    position: Integers, particle_best: Integers, swarm_best: Integers, random: np.random.Generator
) -> Floats:
    """Returns FairRec's step: a random walk, and pulls toward the particle's and its swarm's best positions.

    The arrays are swarms × particles × attributes.
    """
    toward_particle_best, toward_swarm_best = random.random((2, *position.shape))
    distance_from_centre = np.abs(particle_best.mean(axis=1, keepdims=True) - position)
    wander = WANDER * distance_from_centre * random.normal(size=position.shape)
    pull = toward_particle_best * (particle_best - position) + toward_swarm_best * (swarm_best - position)
    return np.asarray(np.clip(wander + PULL * pull, -MAX_SPEED, MAX_SPEED))


class _Grid:
    """Where the particles fly: an axis for each attribute, with only the values that someone has."""

    def __init__(self, space: Space, sizes: Floats) -> None:
        axes = [np.unique(column, return_inverse=True)[1] for column in space.cells.codes.T]
        cell_positions = np.column_stack(axes)
        self._shares = [np.bincount(axis, sizes) / sizes.sum() for axis in axes]
        self._last = cell_positions.max(axis=0)
        self.points = math.prod(len(shares) for shares in self._shares)
        keys = self._keys(cell_positions[space.example])
        self._groups_by_key = np.argsort(keys)
        self._sorted_keys = keys[self._groups_by_key]

    def scatter(self, particles: int, random: np.random.Generator) -> Integers:
        """Returns positions for both swarms, with each value drawn as often as people have it."""
        axes = [random.choice(len(shares), (2, particles), p=shares) for shares in self._shares]
        return np.stack(axes, axis=2)

    def nearest(self, positions: Floats) -> Integers:
        return np.asarray(np.clip(np.rint(positions), 0, self._last), np.int64)

    def locate(self, positions: Integers) -> Integers:
        """Returns the group at each position, or NO_GROUP."""
        keys = self._keys(positions)
        place = np.minimum(np.searchsorted(self._sorted_keys, keys), len(self._sorted_keys) - 1)
        return np.where(self._sorted_keys[place] == keys, self._groups_by_key[place], NO_GROUP)

    def _keys(self, positions: Integers) -> Any:
        """Returns each position's bytes as a string, a key that no number of attributes can overflow."""
        two_bytes_each = np.ascontiguousarray(positions, ">u2")
        return two_bytes_each.view(f"S{2 * len(self._last)}")[..., 0]
