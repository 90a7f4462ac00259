"""What chance alone would give: the most extreme group in each of many shuffles of the outcomes."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import special

from evenhand_warehouse.groups.cells import key_columns
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.search import progress
from evenhand_warehouse.search.space import Space, z_scores
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats, Tally

SHUFFLES = 999
MIN_P = 1 / (1 + SHUFFLES)
# A count of operations, not a time, so that the answer is the same on every machine.
MAX_WORK_PER_SHUFFLE = 8_000_000
# What each costs, where adding a cell to a group costs 1.
WORK_PER_GROUP = 40
WORK_PER_CELL_DRAWN = 100
WORK_PER_ROW_DEALT = 25
BLOCK_ENTRIES = 1_000_000
ROUNDING = 1e-9  # two values of z that differ by less are equal
TOO_LARGE = "The search is too large to shuffle, so its test is Bonferroni's, which finds less."
# With more searches under one correction, no p from so few shuffles could be clearly under 0.05.
MAX_LOOKS_SHUFFLED = 24
TOO_MANY_LOOKS = "There are too many stages to shuffle, so the test is Bonferroni's, which finds less."

# Given a number of shuffles, returns each group's totals in each: a row for a group, a column for a shuffle.
Shuffler = Callable[[int], Tally]


class Shuffled(NamedTuple):
    """Some shuffles, with a column for each.

    Attributes:
        z: A row for each group.
        means: A row for each group that has no missing value.
    """

    z: Floats
    means: Floats


@dataclass(frozen=True)
class Chance:
    """Westfall and Young's (1993) max-z test. Without shuffles, Bonferroni's bound stands in.

    Each method takes a `side`: 1 for high values, −1 for low and 0 for either. A group's evidence is its z
    times the side, or |z| for either.

    Attributes:
        searched: How many groups there are.
        lowest_z: The lowest z of any group, in each shuffle.
        highest_z: The highest, likewise.
        gap: The mean over the shuffles of the highest group's value minus the lowest's.
        warning: Why there are no shuffles, if there are none.
        looks: How many searches share the level, by Bonferroni's correction, as those of each stage do.
    """

    searched: int
    lowest_z: Floats | None = None
    highest_z: Floats | None = None
    gap: float | None = None
    warning: str = ""
    looks: int = 1

    @property
    def shuffled(self) -> bool:
        return self.lowest_z is not None

    @property
    def method(self) -> str:
        if self.shuffled:
            return f"{SHUFFLES} shuffles"
        return "Bonferroni on z"

    def p_adjusted(self, evidence: Floats, side: int) -> Floats:
        """Returns the chance that some group, in any of the searches, would have as much evidence by luck."""
        return np.minimum(self._p_in_this_search(evidence, side) * self.looks, 1)

    def bar(self, side: int) -> float:
        """Returns the evidence that chance passes one time in twenty."""
        extremes = self._extremes(side)
        if extremes is None:
            return bonferroni_bar(self.searched * self.looks, side)
        return float(np.quantile(extremes, 1 - ALPHA / self.looks))

    def needed(self, side: int) -> float:
        """Returns the evidence that a flagged group exceeds. `bar` is a little lower, between shuffles."""
        extremes = self._extremes(side)
        if extremes is None:
            return self.bar(side)
        # The most shuffles that leave p under ALPHA.
        max_as_extreme = math.ceil(ALPHA * (1 + SHUFFLES) / self.looks) - 2
        return float(extremes[-1 - max_as_extreme]) + ROUNDING

    def _p_in_this_search(self, evidence: Floats, side: int) -> Floats:
        extremes = self._extremes(side)
        if extremes is None:
            return bonferroni_p(evidence, self.searched, side)
        as_extreme = SHUFFLES - np.searchsorted(extremes, evidence - ROUNDING)
        return (1 + as_extreme) / (1 + SHUFFLES)

    def _extremes(self, side: int) -> Floats | None:
        """Returns the strongest evidence of each shuffle, sorted."""
        if self.lowest_z is None or self.highest_z is None:
            return None
        if side > 0:
            return np.sort(self.highest_z)
        if side < 0:
            return np.sort(-self.lowest_z)
        return np.sort(np.maximum(self.highest_z, -self.lowest_z))


def evidence_of(z: Floats, side: int) -> Floats:
    """Returns how far each z lies toward a side: 1 for high values, −1 for low and 0 for either."""
    if side:
        return z * side
    return np.abs(z)


def bonferroni_p(evidence: Floats, groups: int, side: int) -> Floats:
    """Returns a bound on the chance that luck gives the best of so many groups as much evidence."""
    return np.asarray(np.minimum(special.ndtr(-evidence) * _tests(groups, side), 1))


def bonferroni_bar(groups: int, side: int) -> float:
    """Returns the evidence that luck gives the best of so many groups one time in twenty at most."""
    return float(-special.ndtri(ALPHA / _tests(groups, side)))


def by_chance(outcomes: Outcomes, measure: Measure, space: Space, seed: int) -> Chance:
    """Shuffles the outcomes among the subjects many times, unless that is too much work.

    Args:
        outcomes: What each subject got.
        measure: The rate or mean that is searched.
        space: The groups that are searched.
        seed: That of the shuffles.
    """
    cells = space.cells[measure]
    searched = len(space.subset)
    has_fractions = outcomes.shares_ties or measure.shared_out
    # Plain yeses and noes are all alike, so only each cell's count of yeses need be drawn.
    yes_or_no = measure.form is Form.RATE and not outcomes.weight and not has_fractions
    if _work_per_shuffle(space, cells, yes_or_no=yes_or_no) > MAX_WORK_PER_SHUFFLE:
        return Chance(searched, warning=TOO_LARGE)

    progress.begin(progress.Stage.SHUFFLING, SHUFFLES)
    random = np.random.default_rng(seed)
    if yes_or_no:
        shuffle = _drawing_counts(space, cells, random)
    else:
        shuffle = _dealing_rows(outcomes, measure, space=space, random=random)
    everyone = cells.pooled()
    tallies = map(shuffle, blocks(entries_per_shuffle=max(searched, len(cells.count))))
    lowest_z, highest_z, gap = extremes_of(
        Shuffled(z_scores(groups, everyone), groups.mean[~space.incomplete]) for groups in tallies
    )
    return Chance(searched, lowest_z=lowest_z, highest_z=highest_z, gap=gap)


def extremes_of(shuffles: Iterable[Shuffled]) -> tuple[Floats, Floats, float | None]:
    """Returns each shuffle's lowest and highest z, and the mean gap from the lowest value to the highest."""
    lowest_z = []
    highest_z = []
    gaps: list[float] = []
    for z, means in shuffles:
        lowest_z.append(z.min(axis=0))
        highest_z.append(z.max(axis=0))
        spans = np.fmax.reduce(means, initial=-np.inf) - np.fmin.reduce(means, initial=np.inf)
        gaps += spans[np.isfinite(spans)].tolist()
    gap = None
    if gaps:
        gap = float(np.mean(gaps))
    return np.concatenate(lowest_z), np.concatenate(highest_z), gap


def _tests(groups: int, side: int) -> int:
    """Returns the number of one-sided tests that a search of so many groups makes."""
    return groups if side else 2 * groups


def _work_per_shuffle(space: Space, cells: Tally, *, yes_or_no: bool) -> float:
    if space.membership is None:
        return math.inf
    adding_up = space.membership.nnz + WORK_PER_GROUP * len(space.subset)
    if yes_or_no:
        return float(adding_up + WORK_PER_CELL_DRAWN * len(cells.count))
    return float(adding_up + WORK_PER_ROW_DEALT * cells.count.sum())


def blocks(entries_per_shuffle: int) -> Iterator[int]:
    """Yields how many shuffles to make at a time, so that their totals fit in memory."""
    size = max(BLOCK_ENTRIES // entries_per_shuffle, 1)
    for start in range(0, SHUFFLES, size):
        yield min(size, SHUFFLES - start)


def _drawing_counts(space: Space, cells: Tally, random: np.random.Generator) -> Shuffler:
    """Returns a shuffler that shares everyone's yeses out among the cells."""
    unshuffled = space.tally.map(lambda part: part[:, None])

    def shuffle(shuffles: int) -> Tally:
        drawn = random.multivariate_hypergeometric(cells.count.astype(int), int(cells.total.sum()), shuffles)
        yeses = space.add_up(np.ascontiguousarray(drawn.T, float))
        progress.advance(shuffles)
        return replace(unshuffled, total=yeses, squares=yeses)

    return shuffle


def _dealing_rows(
    outcomes: Outcomes, measure: Measure, *, space: Space, random: np.random.Generator
) -> Shuffler:
    """Returns a shuffler that deals every subject's value out to the cells."""
    keys = key_columns(space.cells.partitions)
    weight_sql = outcomes.weight or "1"
    rows = outcomes.select(
        f"{keys}, ({measure.value})::DOUBLE AS x, {weight_sql} AS w", "WHERE x IS NOT NULL"
    )
    # Everything is sorted, so that the order of the file changes nothing.
    cell_of_row = np.sort(space.cells.locate(rows))
    values = np.asarray(rows["x"], float)
    weights = np.asarray(rows["w"], float)
    order = np.lexsort((weights, values))
    values = values[order]
    weights = weights[order]

    moving = {"total": weights * values, "squares": weights * values * values}  # by their names in a tally
    if outcomes.weight:  # a weight moves with its outcome: a survey may have drawn people by that outcome
        moving |= {"weight": weights, "weight_squares": weights * weights}
    unshuffled = space.tally.map(lambda part: part[:, None])
    cell_count = len(space.cells.sizes)

    def shuffle(shuffles: int) -> Tally:
        sums = {name: np.empty((cell_count, shuffles)) for name in moving}
        for number in range(shuffles):
            dealt = random.permutation(cell_of_row)
            for name, part in moving.items():
                sums[name][:, number] = np.bincount(dealt, part, cell_count)
            progress.advance()
        return replace(unshuffled, **{name: space.add_up(by_cell) for name, by_cell in sums.items()})

    return shuffle
