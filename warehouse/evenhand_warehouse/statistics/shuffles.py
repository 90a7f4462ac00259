"""The permutation test: groups are shuffled over units, inside blocks."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

MIN_SHUFFLES = 999
MAX_SHUFFLES = 9_999
SHUFFLES_PER_GROUP = 40  # so that a p-value can stay under 0.05 once it is corrected for all the groups
DECIMALS = 9  # of a value: the rest is rounding
# Work is counted in draws, and not timed, so that the answer is the same on every machine.
MAX_WORK = 40_000_000
MAX_PLACES_DRAWN_SINGLY = 100
UNITS_KEPT_PER_DRAW = 20
DRAWS_PER_COUNT = 4
STEPS_PER_DEVIATION = 50  # a large block's values are rounded to these, which keeps 99.99% of its variance
BATCH_ENTRIES = 2_000_000


@dataclass(frozen=True)
class Units:
    """What is shuffled, in runs of like units, in the order of their blocks and then of their values.

    Attributes:
        block: Each run's block, numbered from 0.
        group: Its group.
        value: The value of each of its units. Those of a block add up to 0.
        count: How many units it has.
        activity: Its units' class. Those of one class are expected to get about as much.
    """

    block: Integers
    group: Integers
    value: Floats
    count: Integers
    activity: Integers

    @classmethod
    def sorted(
        cls, *, block: Integers, group: Integers, value: Floats, count: Integers, expected: Floats
    ) -> Self:
        """Puts runs in order, so that the order in which they came changes nothing."""
        value = value.round(DECIMALS)
        _, powers_of_two = np.frexp(expected.round(DECIMALS))
        activity = (powers_of_two - powers_of_two.min(initial=0)).astype(np.int64)
        order = np.lexsort((count, group, value, block))
        is_first = np.diff(block[order], prepend=-1) != 0
        return cls(np.cumsum(is_first) - 1, group[order], value[order], count[order], activity[order])

    def of_blocks(self, chosen: Flags) -> Self:
        kept = chosen[self.block]
        numbers = np.cumsum(chosen) - 1
        return type(self)(
            block=numbers[self.block[kept]],
            group=self.group[kept],
            value=self.value[kept],
            count=self.count[kept],
            activity=self.activity[kept],
        )

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.block, self.count).astype(np.int64)

    @cached_property
    def lowest(self) -> Floats:
        """Each block's lowest value."""
        return self.value.compress(np.diff(self.block, prepend=-1) != 0)

    @cached_property
    def places(self) -> Integers:
        """How many units of each block have more than its lowest value. Only they need a group drawn."""
        is_above = self.value > self.lowest[self.block]
        return np.bincount(self.block, self.count * is_above).astype(np.int64)

    @cached_property
    def variances(self) -> Floats:
        """The variance of each block's values."""
        return np.bincount(self.block, self.count * self.value**2) / np.maximum(self.sizes - 1, 1)

    @cached_property
    def usual_squares(self) -> Floats:
        """For each run, the sum of squares that so many units of its block and activity have on average."""
        _, kind = np.unique(self.block * (self.activity.max() + 1) + self.activity, return_inverse=True)
        means = np.bincount(kind, self.count * self.value**2) / np.bincount(kind, self.count)
        return np.asarray(self.count * means[kind])

    def members(self) -> "_Members":
        groups = self.group.max() + 1
        keys, pair = np.unique(self.block * groups + self.group, return_inverse=True)
        return _Members(
            block=keys // groups,
            group=keys % groups,
            size=np.bincount(pair, self.count).astype(float),
            usual_squares=np.bincount(pair, self.usual_squares).astype(float),
        )


class _Members(NamedTuple):
    """Each group's units in each block that has any."""

    block: Integers
    group: Integers
    size: Floats
    usual_squares: Floats


def p_values(units: Units, groups: int) -> Floats:
    """Returns the share of shuffles in which each group's total is as far from 0 as its own, or further.

    Where that is too much work, the blocks that matter least to any group are not shuffled. Their many small
    terms add up to a normal draw, which has just their variance.
    """
    p_values = np.full(groups, np.nan)
    if not len(units.block):
        return p_values
    shuffles = min(max(MIN_SHUFFLES, SHUFFLES_PER_GROUP * groups - 1), MAX_SHUFFLES)
    random = np.random.default_rng(0)
    members = units.members()
    block, group = members.block, members.group
    variances = units.variances[block] * members.size * (1 - members.size / units.sizes[block])

    singly = units.places <= MAX_PLACES_DRAWN_SINGLY
    work = _work(units, singly=singly, groups_in_block=np.bincount(block))
    shuffled = _weightiest(block, group, variances=variances, work=work * shuffles)
    variance_left = np.bincount(group, variances * ~shuffled[block], groups)
    totals = random.standard_normal((shuffles, groups)) * np.sqrt(variance_left)
    if (shuffled & singly).any():
        _add_by_drawing_places(totals, units.of_blocks(shuffled & singly), random)
    if (shuffled & ~singly).any():
        _add_by_drawing_counts(totals, units.of_blocks(shuffled & ~singly), random)

    totals *= _stretch(units, members, groups)
    observed = np.bincount(units.group, units.count * units.value, groups)
    slack = 10.0**-DECIMALS * units.count.sum()
    as_far = (np.abs(totals) >= np.abs(observed) - slack).sum(axis=0)
    present = np.unique(group)
    p_values[present] = (1 + as_far[present]) / (1 + shuffles)
    if len(present) == 2:  # one's gain is the other's loss, so they are one test
        p_values[present] = p_values[present[0]]
    return p_values


def _stretch(units: Units, members: _Members, groups: int) -> Floats:
    """Returns how many times as far each group's total can stray as a shuffled one, and 1 at least.

    A shuffle gives every group members of the usual activity. One whose members are in many more pools would
    otherwise stand out in a third of unbiased logs.
    """
    share = members.size / units.sizes[members.block]
    of_the_block = np.bincount(members.block, members.usual_squares)[members.block]
    of_the_rest = of_the_block - members.usual_squares
    as_it_is = np.bincount(
        members.group, (1 - share) ** 2 * members.usual_squares + share**2 * of_the_rest, groups
    )
    as_shuffled = np.bincount(members.group, share * (1 - share) * of_the_block, groups)
    return np.sqrt(np.fmax(divide(as_it_is, as_shuffled), 1))


def _work(units: Units, *, singly: Flags, groups_in_block: Integers) -> Floats:
    """Returns what one shuffle of each block costs."""
    is_new_step = (np.diff(_steps(units), prepend=-1) != 0) | (np.diff(units.block, prepend=-1) != 0)
    of_counts = DRAWS_PER_COUNT * np.bincount(units.block, is_new_step) * groups_in_block
    return np.where(singly, units.places + units.sizes / UNITS_KEPT_PER_DRAW, of_counts)


def _weightiest(block: Integers, group: Integers, *, variances: Floats, work: Floats) -> Flags:
    """Returns the blocks that hold the most of some group's variance, as many as there is work for."""
    shares = np.nan_to_num(divide(variances, np.bincount(group, variances)[group]))
    weight = np.zeros(len(work))
    np.maximum.at(weight, block, shares)
    order = np.argsort(-weight.round(DECIMALS), kind="stable")
    work_before = np.cumsum(work[order]) - work[order]
    chosen = np.zeros(len(work), bool)
    chosen[order[work_before < MAX_WORK]] = True
    return chosen & (weight > 0)


def _steps(units: Units) -> Integers:
    """Returns each run's value in small steps above its block's lowest."""
    step = np.sqrt(units.variances) / STEPS_PER_DEVIATION
    steps = divide(units.value - units.lowest[units.block], step[units.block])
    return np.rint(np.nan_to_num(steps)).astype(np.int64)


def _add_by_drawing_places(totals: Floats, units: Units, random: np.random.Generator) -> None:
    """Draws a group for each place of many small blocks at once, by Fisher and Yates's shuffle."""
    shuffles, groups = totals.shape
    labels = np.repeat(units.group, units.count).astype(np.int32)
    gains = np.repeat(units.value - units.lowest[units.block], units.count)
    ends = np.cumsum(units.sizes)
    totals += np.bincount(units.group, units.count * units.lowest[units.block], groups)

    batch = min(max(BATCH_ENTRIES // len(labels), 1), shuffles)
    decks = np.tile(labels, batch)
    blocks_by_depth = [np.flatnonzero(units.places > depth) for depth in range(units.places.max())]
    for first in range(0, shuffles, batch):
        deck = np.arange(min(batch, shuffles - first))[:, None]
        for depth, blocks in enumerate(blocks_by_depth):
            place = ends[blocks] - 1 - depth
            here = deck * len(labels) + place
            there = here - (random.random(here.shape) * (units.sizes[blocks] - depth)).astype(np.int64)
            drawn = decks[there]
            decks[there] = decks[here]
            decks[here] = drawn
            won = np.bincount(
                (deck * groups + drawn).ravel(), np.tile(gains[place], len(deck)), len(deck) * groups
            )
            totals[first : first + len(deck)] += won.reshape(len(deck), groups)


def _add_by_drawing_counts(totals: Floats, units: Units, random: np.random.Generator) -> None:
    """Draws how many units of each value a group gets, in a few large blocks. Each group is drawn apart."""
    steps = _steps(units)
    starts = np.flatnonzero(np.diff(units.block, prepend=-1))
    for runs in np.split(np.arange(len(steps)), starts[1:]):
        _, step = np.unique(steps[runs], return_inverse=True)
        counts = np.bincount(step, units.count[runs]).astype(np.int64)
        values = np.bincount(step, units.count[runs] * units.value[runs]) / counts
        members = np.bincount(units.group[runs], units.count[runs]).astype(np.int64)
        for group in np.flatnonzero(members):
            drawn = random.multivariate_hypergeometric(counts, members[group], len(totals))
            totals[:, group] += drawn @ values
