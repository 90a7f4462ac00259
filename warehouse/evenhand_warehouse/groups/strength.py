"""A finding, how strong its evidence is, and the words that follow from that."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.wording import p_is

NEGLIGIBLE_RATIO = 0.95
NEGLIGIBLE_DEVIATIONS = 0.05
LARGE_RATIO = 0.8


class Strength(IntEnum):
    """How much a finding claims, in the order in which findings are listed."""

    HEADLINE = 0
    SMALL = 1  # more than chance, but close to parity
    REMARK = 2  # it claims no gap, as when it says what is ruled out
    UNCLEAR = 3  # a gap that chance could have made


class Topic(IntEnum):
    """What a finding is about, in the order in which findings are listed."""

    GAP = 0  # between groups
    LIKE_WITH_LIKE = 1
    AFTER_CONTROLS = 2
    CHANGE = 3  # from one model to another


@dataclass(frozen=True)
class Finding:
    """What the evidence supports saying.

    Attributes:
        group: Whom it is about, or None if it is about all the groups.
        figures: Its numbers, for programs: size, value, other_side, p_adjusted and comparisons.
        reference: For a gap between two groups, the one whose value is `other_side`.
        gist: For such a gap, its first sentence, which has both sides' figures.
        stage: The one of several stages that it is about, if not the whole.
    """

    sentence: str
    strength: Strength
    topic: Topic
    group: Group | None = None
    measure: Measure | None = None
    figures: dict[str, float] = field(default_factory=dict)
    reference: Group | None = None
    gist: str = ""
    stage: str | None = None

    @property
    def order(self) -> tuple[Topic, Strength]:
        return self.topic, self.strength


def closeness(own: float, other: float) -> float:
    """Returns the smaller value over the larger: 1 for equals, 0 if one is 0, and below 0 if signs differ."""
    if own == other:
        return 1.0
    smaller, larger = sorted([abs(own), abs(other)])
    return float(np.sign(own * other)) * smaller / larger


def strength_of_a_real_gap(measure: Measure, own: float, other: float, *, deviation: float) -> Strength:
    """Says whether a gap that is more than chance is also small. It must be small however it is looked at.

    A rate of 99% against 96% is four times as many turned down. Logarithms of pay that differ by 4% are pay
    that differs by 40%, which their standard deviation gives away.

    Args:
        measure: What the gap is in.
        own: The group's value.
        other: That of the other side.
        deviation: The standard deviation of the values inside the two sides.
    """
    if measure.signed or closeness(own, other) < NEGLIGIBLE_RATIO:
        return Strength.HEADLINE
    if measure.form is Form.RATE:
        is_small = closeness(1 - own, 1 - other) >= NEGLIGIBLE_RATIO
    else:
        is_small = abs(own - other) < NEGLIGIBLE_DEVIATIONS * deviation
    if is_small:
        return Strength.SMALL
    return Strength.HEADLINE


def verdict(outcomes: Observations, strength: Strength, p_adjusted: float, allowing_for: str = "") -> str:
    """Returns the sentence that says whether a gap could be chance.

    Args:
        outcomes: The rows that the gap was found in.
        strength: That of the finding.
        p_adjusted: Its p-value, corrected for all that was tested.
        allowing_for: What that is corrected for, where a reader would not assume it.
    """
    evidence = p_is(p_adjusted)
    if allowing_for:
        evidence += f", allowing for {allowing_for}"
    if strength is Strength.HEADLINE:
        return f"{outcomes.chance} ({evidence})."
    if strength is Strength.SMALL:
        return f"The gap is detectable but small ({evidence})."
    return f"That could be chance ({evidence})."
