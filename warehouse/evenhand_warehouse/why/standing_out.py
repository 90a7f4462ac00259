"""What an attribute can show besides a part of the gap: where the gap is widest, and that it matters a lot.

Both name two of its values, each of which enough members have.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.within import LikeWithLike, Stratified
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.why.gap import Gap

STRONG_RATIO = 1.5


@dataclass(frozen=True)
class GapAt:
    """The group's value and the reference's, in one stratum."""

    stratum: Group
    own: float
    other: float


@dataclass(frozen=True)
class Uneven:
    """A gap that differs between strata by more than chance.

    Attributes:
        p_adjusted: That of the test, allowing for every attribute that was tried.
        lowest: Where the group most clearly does less well against the reference than elsewhere.
        highest: Where it most clearly does better.
    """

    p_adjusted: float
    lowest: GapAt
    highest: GapAt

    @classmethod
    def of(cls, gap: Gap, stratified: Stratified, alike: LikeWithLike, *, tries: int) -> Self | None:
        p_adjusted = float(alike.homogeneity_p[0]) * tries
        if not p_adjusted < ALPHA:
            return None
        strata = alike.strata
        on_the_smaller_side = np.minimum(
            stratified.members_by_stratum(gap.row), stratified.members_by_stratum(gap.reference_row)
        )
        departure = np.where(
            on_the_smaller_side[strata.stratum] >= _enough(gap), alike.agreement.departure, 0
        )
        if not departure.min() < 0 < departure.max():
            return None

        def at(entry: int) -> GapAt:
            name = stratified.name_of(int(strata.stratum[entry]))
            return GapAt(name, float(strata.own.mean[entry]), float(strata.other.mean[entry]))

        return cls(p_adjusted, at(int(departure.argmin())), at(int(departure.argmax())))


@dataclass(frozen=True)
class Bearing:
    """The two values of an attribute at which the outcome is highest and lowest, over all groups.

    Attributes:
        figures: The outcome at each.
        at_least: The lower limit of their ratio, allowing for every pair and every attribute that was tried.
    """

    highest: Group
    lowest: Group
    figures: tuple[float, float]
    at_least: float

    @classmethod
    def if_strong(cls, gap: Gap, values: Cells, *, tries: int) -> Self | None:
        """Returns it if one value surely fares far better than another. `values` has a cell for each."""
        measure = gap.measure
        means = values[measure].mean
        defined = means[~np.isnan(means)]
        if measure.signed or not 0 <= STRONG_RATIO * defined.min() < defined.max():
            return None  # before any pass over the rows
        estimator = estimator_of(values, measure)
        large = np.flatnonzero(values.eligible(_enough(gap)) & estimator.can_be_compared)
        if len(large) < 2:
            return None
        highest = int(large[means[large].argmax()])
        lowest = int(large[means[large].argmin()])
        pair = estimator.pair(np.array([highest]), np.array([lowest]))
        contrast = Contrast.of(pair, Family(len(large), all_pairs=True, strictness=tries))
        at_least = float(contrast.ratio.low[0])
        if not at_least >= STRONG_RATIO:
            return None
        figures = float(means[highest]), float(means[lowest])
        return cls(values.group(highest), values.group(lowest), figures=figures, at_least=at_least)


def _enough(gap: Gap) -> int:
    question = gap.outcomes.question
    return max(question.min_size, question.private_under)
