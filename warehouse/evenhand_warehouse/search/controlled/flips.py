"""What chance alone would give after controls: the wild bootstrap, with Rademacher's signs.

Residuals cannot be shuffled, since their spread differs with the controls. So each stays in its row, and its
sign is drawn afresh, one for all the rows of a person.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.search import chance, progress
from evenhand_warehouse.search.chance import SHUFFLES, Chance, Shuffled, bonferroni_p
from evenhand_warehouse.search.controlled.terms import Totals
from evenhand_warehouse.search.space import Space
from evenhand_warehouse.statistics.tally import Floats

WORK_PER_SIGN = 5


@dataclass(frozen=True)
class Flipped(Chance):
    @property
    def method(self) -> str:
        return f"{SHUFFLES} draws of the residuals' signs"

    def _p_in_this_search(self, evidence: Floats, side: int) -> Floats:
        """It is never surer than a single test, so that a flagged group's interval bears it out."""
        return np.maximum(super()._p_in_this_search(evidence, side), bonferroni_p(evidence, 1, 0))

    def needed(self, side: int) -> float:
        return max(super().needed(side), chance.bonferroni_bar(self.looks, 0))


def by_flipping(totals: Totals, space: Space, *, errors: Floats, seed: int) -> Chance:
    """Draws signs many times, unless that is too much work. `errors` are those of the groups' scores."""
    searched = len(errors)
    if space.membership is None:
        return Chance(searched, warning=chance.TOO_LARGE)
    shown = totals.as_shown
    entries = shown.by_cell.nnz + shown.by_column.nnz + totals.columns.nnz + space.membership.nnz
    work = entries + WORK_PER_SIGN * shown.by_cell.shape[1] + chance.WORK_PER_GROUP * searched
    if work > chance.MAX_WORK_PER_SHUFFLE:
        return Chance(searched, warning=chance.TOO_LARGE)

    progress.begin(progress.Stage.SHUFFLING, SHUFFLES)
    draws = _draws(totals, space, errors=errors, random=np.random.default_rng(seed))
    lowest_z, highest_z, _ = chance.extremes_of(draws)
    return Flipped(searched, lowest_z=lowest_z, highest_z=highest_z)


def _draws(
    totals: Totals, space: Space, *, errors: Floats, random: np.random.Generator
) -> Iterator[Shuffled]:
    shown = totals.as_shown
    units = shown.by_cell.shape[1]
    for draws in chance.blocks(entries_per_shuffle=max(units, totals.cells, len(errors))):
        signs = 2.0 * random.integers(2, size=(units, draws), dtype=np.int8) - 1
        coefficients = totals.residuals.equations.solve(shown.by_column.T @ signs)
        scores = shown.by_cell @ signs - totals.columns @ coefficients  # the controls are fitted to each draw
        progress.advance(draws)
        yield Shuffled(z=space.add_up(scores) / errors[:, None], means=np.zeros((0, draws)))
