"""What chance alone would give: the most extreme group in each of many shuffles of the outcomes."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from evenhand_warehouse.groups.cells import key_columns
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.search.space import Space, z_scores
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats, Tally

SHUFFLES = 999
LEAST_P = 1 / (1 + SHUFFLES)
# A count of operations, not a time, so that the answer is the same on every machine.
MAX_WORK_PER_SHUFFLE = 8_000_000
BLOCK_ENTRIES = 1_000_000


@dataclass(frozen=True)
class Chance:
    """Without shuffles, Bonferroni's bound stands in."""

    searched: int
    lowest_z: Floats | None = None
    highest_z: Floats | None = None
    gap: float | None = None

    @property
    def method(self) -> str:
        return "Bonferroni on z" if self.lowest_z is None else f"{SHUFFLES} shuffles"

    def p_adjusted(self, evidence: Floats, side: int) -> Floats:
        """`evidence` is z times `side`: 1 for high values, −1 for low. With a side of 0 it is |z|."""
        extremes = self._extremes(side)
        if extremes is None:
            return np.asarray(np.minimum(special.ndtr(-evidence) * self.searched * (1 if side else 2), 1))
        as_extreme = SHUFFLES - np.searchsorted(extremes, evidence - 1e-9)
        return (1 + as_extreme) / (1 + SHUFFLES)

    def bar(self, side: int) -> float:
        """The evidence that chance passes one time in twenty."""
        extremes = self._extremes(side)
        if extremes is None:
            return float(-special.ndtri(ALPHA / self.searched / (1 if side else 2)))
        return float(np.quantile(extremes, 1 - ALPHA))

    def needed(self, side: int) -> float:
        """The evidence that a flagged group exceeds. `bar` lies a little below, between two shuffles."""
        extremes = self._extremes(side)
        if extremes is None:
            return self.bar(side)
        most_as_extreme = math.ceil(ALPHA * (1 + SHUFFLES)) - 2
        return float(extremes[-1 - most_as_extreme]) + 1e-9

    def _extremes(self, side: int) -> Floats | None:
        if self.lowest_z is None or self.highest_z is None:
            return None
        return np.sort(
            {1: self.highest_z, -1: -self.lowest_z, 0: np.maximum(self.highest_z, -self.lowest_z)}[side]
        )


def by_chance(outcomes: Outcomes, measure: Measure, space: Space, seed: int) -> Chance:
    cells, searched = space.cells[measure], len(space.subset)
    yes_or_no = measure.form is Form.RATE and not outcomes.weight
    yes_or_no = yes_or_no and not outcomes.shares_ties
    drawing = 100 * len(cells.count) if yes_or_no else 25 * cells.count.sum()
    if space.membership is None or space.membership.nnz + 40 * searched + drawing > MAX_WORK_PER_SHUFFLE:
        return Chance(searched)
    random = np.random.default_rng(seed)
    draw = _draw_counts(cells, random) if yes_or_no else _permute_rows(outcomes, measure, space, random)
    fixed = space.tally.map(lambda part: part[:, None])
    lowest, highest, gaps = [], [], list[float]()
    for size in _blocks(BLOCK_ENTRIES // max(searched, len(cells.count))):
        sums = [space.membership @ part for part in draw(size)]
        totals, squares = sums[0], sums[0 if yes_or_no else 1]
        shuffled = Tally(fixed.count, totals, squares, *(sums[2:] or fixed.parts[3:]))
        z = z_scores(shuffled, cells.pooled())
        lowest.append(z.min(axis=0))
        highest.append(z.max(axis=0))
        means = shuffled.mean[~space.incomplete]
        spans = np.fmax.reduce(means, initial=-np.inf) - np.fmin.reduce(means, initial=np.inf)
        gaps += spans[np.isfinite(spans)].tolist()
    return Chance(
        searched, np.concatenate(lowest), np.concatenate(highest), float(np.mean(gaps)) if gaps else None
    )


# For so many shuffles, the parts of a tally that shuffling changes, from `total` on: a row for each cell.
Draw = Callable[[int], Sequence[Floats]]


def _blocks(size: int) -> Iterator[int]:
    return (min(max(size, 1), SHUFFLES - start) for start in range(0, SHUFFLES, max(size, 1)))


def _draw_counts(cells: Tally, random: np.random.Generator) -> Draw:
    def draw(size: int) -> Sequence[Floats]:
        drawn = random.multivariate_hypergeometric(cells.count.astype(int), int(cells.total.sum()), size)
        return [np.ascontiguousarray(drawn.T, float)]

    return draw


def _permute_rows(outcomes: Outcomes, measure: Measure, space: Space, random: np.random.Generator) -> Draw:
    columns = (
        f"{key_columns(space.cells.partitions)}, ({measure.value})::DOUBLE AS x, {outcomes.weight or 1} AS w"
    )
    rows = outcomes.select(columns, "WHERE x IS NOT NULL")
    cell, size = np.sort(space.cells.locate(rows)), len(space.cells.sizes)
    x, w = np.asarray(rows["x"], float), np.asarray(rows["w"], float)
    order = np.lexsort((w, x))  # so that the order of the file changes nothing
    # A weight moves with its outcome: a survey may have drawn people by that outcome.
    parts = [part[order] for part in (w * x, w * x * x, w, w * w)][: 4 if outcomes.weight else 2]

    def draw(shuffles: int) -> Sequence[Floats]:
        sums = np.empty((len(parts), size, shuffles))
        for shuffle in range(shuffles):
            dealt = random.permutation(cell)
            sums[:, :, shuffle] = [np.bincount(dealt, part, size) for part in parts]
        return list(sums)

    return draw
