"""A figure that a gate judges, and what stands in the way of that."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.table import GroupRow
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.intervals import ALPHA

NEVER_MEETS = "it shares no pool with another group"
SMALL = "it is small"
INCOMPLETE = "it has a missing value"


class Figure(NamedTuple):
    """A value and its limits. An exact one, such as a count, has None for limits."""

    value: float
    low: float | None
    high: float | None

    def undiluted(self, mixing: float, *, parity: float) -> "Figure":
        """Returns the figure as far from parity as it may be, if it shows only a share of any gap."""
        if self.low is None or self.high is None:
            return self
        return Figure(*(parity + (end - parity) / mixing for end in (self.value, self.low, self.high)))

    def turned_round(self, measure: Measure) -> "Figure":
        """Returns a ratio or a difference as the other side has it."""

        def turned(end: float) -> float:
            if measure.form is not Form.RATIO:
                return -end
            return 1 / end if end > 0 else math.inf

        if self.low is None or self.high is None:
            return Figure(turned(self.value), None, None)
        return Figure(turned(self.value), turned(self.high), turned(self.low))


@dataclass(frozen=True)
class Reading:
    """One group's figure on a rule's measure.

    Attributes:
        figure: None if it is undefined.
        obstacle: Why the group cannot be judged, or None if it can.
        size: The number of its members.
        uneven: Whether the figure is an average over strata that disagree.
        mixing: The share of a gap that the figure can show, where groups seldom meet in their pools.
        compared_with: For a ratio or a difference, the group on its other side.
        unadjusted: For an adjusted one, the same figure without the adjustment.
        is_owed: Whether the group is one that the rule must judge, so that its obstacle fails the gate.
        doubt: Why its figure cannot show that the rule is met, if it cannot.
    """

    figure: Figure | None
    obstacle: str | None = None
    size: int | None = None
    uneven: bool = False
    mixing: float = 1
    compared_with: Group | None = None
    unadjusted: float | None = None
    is_owed: bool = False
    doubt: str | None = None


def strata_disagree(row: GroupRow) -> bool:
    p_value = row.fields["within_homogeneity_p"]
    return p_value is not None and p_value < ALPHA


def figure_in(measure: Measure, fields: Mapping[str, Any]) -> Figure | None:
    value = fields[measure.name]
    if value is None:
        return None
    if f"{measure.name}_low" not in fields:
        return Figure(value, None, None)
    # A limit that is undefined rules nothing out.
    low = fields[f"{measure.name}_low"]
    if low is None:
        low = -math.inf
    high = fields[f"{measure.name}_high"]
    if high is None:
        high = math.inf
    return Figure(value, low, high)
