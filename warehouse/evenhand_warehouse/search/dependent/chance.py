"""The test of a search whose rows are not independent."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.search import chance, progress
from evenhand_warehouse.search.chance import SHUFFLES, Chance, bonferroni_bar, bonferroni_p, extremes_of
from evenhand_warehouse.search.dependent.shuffles import InsidePools, WholeUnits
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats

HALVINGS = 40
NOT_SHUFFLED = "so the search's test is Bonferroni's, which finds less."


@dataclass(frozen=True)
class BoundedChance(Chance):
    """The lesser of two bounds on one chance: that of the shuffles, and Bonferroni's.

    Attributes:
        unmoved: How many groups no shuffle moves. Bonferroni's share for them is added to the first.
        what: What is shuffled, as it follows "shuffles".
        shuffles_alone: Whether Bonferroni's bound is left out. It rests on the normal's tail, which a few
            people's yeses and noes do not have, however many rows repeat them.
    """

    unmoved: int = 0
    what: str = ""
    shuffles_alone: bool = False

    @property
    def method(self) -> str:
        return f"{super().method} {self.what}".rstrip()

    def _p_in_this_search(self, evidence: Floats, side: int) -> Floats:
        by_shuffles = super()._p_in_this_search(evidence, side) + bonferroni_p(evidence, self.unmoved, side)
        bound = by_shuffles
        if not self.shuffles_alone:
            bound = np.minimum(by_shuffles, bonferroni_p(evidence, self.searched, side))
        return np.maximum(bound, bonferroni_p(evidence, 1, side))  # never surer than a single test

    def bar(self, side: int) -> float:
        return self.needed(side)

    def needed(self, side: int) -> float:
        too_little = float(special.ndtri(1 - ALPHA))
        enough = bonferroni_bar(self.searched * self.looks, side)
        if self.shuffles_alone:  # past every shuffle, with half of the level left for groups that do not move
            extremes = self._extremes(side)
            assert extremes is not None
            enough = max(float(extremes[-1]) + 1, bonferroni_bar(2 * self.searched * self.looks, side))
        for _ in range(HALVINGS):
            middle = (too_little + enough) / 2
            if self.p_adjusted(np.array([middle]), side)[0] < ALPHA:
                enough = middle
            else:
                too_little = middle
        return too_little


def by_shuffling(shuffler: InsidePools | WholeUnits, rows: Observations, *, seed: int) -> Chance:
    """Shuffles many times, unless that is too much work or would move no group."""
    searched = len(shuffler.space.subset)
    if shuffler.unmoved == searched:
        why = "Each attribute searched differs between rows that must be shuffled together"
        return Chance(searched, warning=f"{why}, {NOT_SHUFFLED}")
    if shuffler.work > chance.MAX_WORK_PER_SHUFFLE:
        return Chance(searched, warning=chance.TOO_LARGE)
    progress.begin(progress.Stage.SHUFFLING, SHUFFLES)
    lowest_z, highest_z, gap = extremes_of(shuffler.shuffles(np.random.default_rng(seed)))
    if shuffler.unmoved:  # the shuffles say nothing of how far apart those groups would be
        gap = None
    what = ""
    if not rows.unit:
        what = "inside pools"
    elif rows.member == rows.unit:
        what = f"of whole {rows.nouns}"
    return BoundedChance(
        searched,
        lowest_z=lowest_z,
        highest_z=highest_z,
        gap=gap,
        unmoved=shuffler.unmoved,
        what=what,
        shuffles_alone=rows.people_recur,
    )
