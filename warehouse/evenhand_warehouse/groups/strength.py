"""A finding, how strong its evidence is, and the words that follow from that."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.tally import Tally
from evenhand_warehouse.wording import p_is

NEGLIGIBLE_RATIO = 0.95
NEGLIGIBLE_DEVIATIONS = 0.05
LARGE_RATIO = 0.8


class Strength(IntEnum):
    HEADLINE = 0
    SMALL = 1  # more than chance, but close to parity
    REMARK = 2  # it claims no gap, as when it says what is ruled out
    UNCLEAR = 3  # a gap that chance could have made


class Topic(IntEnum):
    GAP = 0  # between groups
    LIKE_WITH_LIKE = 1
    CHANGE = 2  # from one model to another


@dataclass(frozen=True)
class Finding:
    sentence: str
    strength: Strength
    topic: Topic
    group: Group | None = None  # None where it is about all the groups
    measure: Measure | None = None
    figures: dict[str, float] = field(default_factory=dict)  # size, value, other_side and p_adjusted

    @property
    def order(self) -> tuple[Topic, Strength]:
        return self.topic, self.strength


def closeness(own: float, other: float) -> float:
    """The smaller value over the larger: 1 for equals, and 0 or less where one is 0 or their signs differ."""
    if own == other:
        return 1.0
    return float(np.sign(own * other)) * min(abs(own), abs(other)) / max(abs(own), abs(other))


def standard_deviation(own: Tally, other: Tally) -> float:
    """Of the values inside two sides, each of which is one entry."""
    squares = np.nansum([(side.effective - 1) * side.variance for side in (own, other)])
    return float(np.sqrt(squares / max(float(np.sum(own.effective + other.effective)) - 2, 1)))


def strength_of_a_real_gap(measure: Measure, own: float, other: float, *, deviation: float) -> Strength:
    """Whether a gap that is more than chance is also small. It must be small however it is looked at.

    A rate of 99% against 96% is four times as many turned down. Logarithms of pay that differ by 4% are pay
    that differs by 40%, which their standard `deviation` gives away.
    """
    if measure.signed or closeness(own, other) < NEGLIGIBLE_RATIO:
        return Strength.HEADLINE
    if measure.form is Form.RATE:
        is_small = closeness(1 - own, 1 - other) >= NEGLIGIBLE_RATIO
    else:
        is_small = abs(own - other) < NEGLIGIBLE_DEVIATIONS * deviation
    return Strength.SMALL if is_small else Strength.HEADLINE


def verdict(outcomes: Outcomes, strength: Strength, p_adjusted: float, allowing_for: str = "") -> str:
    """`allowing_for` names what p is corrected for, where a reader would not assume it."""
    p = f"{p_is(p_adjusted)}, allowing for {allowing_for}" if allowing_for else p_is(p_adjusted)
    if strength is Strength.HEADLINE:
        return f"{outcomes.chance} ({p})."
    if strength is Strength.SMALL:
        return f"The gap is detectable but small ({p})."
    return f"That could be chance ({p})."
