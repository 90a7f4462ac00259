"""A term's coefficient as a gap that a reader understands: a ratio under logs, and else a difference."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from evenhand_warehouse.groups.estimates import ENDS, plain
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.search.controlled.terms import Evidence
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats, Tally


@dataclass(frozen=True)
class Gaps:
    """How the gaps of one search are given.

    Attributes:
        searched: The rate or mean that they are in.
        log: Whether the fit is of its logs.
    """

    searched: Measure
    log: bool

    @property
    def measure(self) -> Measure:
        """The gap as a column."""
        if self.log:
            meaning = "The group's typical value over that of others who have the same controls. 1 is parity."
            return replace(comparison.RATIO_AFTER_CONTROLS, meaning=meaning)
        meaning = f"The group's {self.searched.words}, minus that of others who have the same controls."
        return replace(comparison.difference_after_controls_in(self.searched), meaning=meaning)

    @property
    def parity(self) -> float:
        return 1.0 if self.log else 0.0

    def of_scores(self, scores: Floats, information: Floats, *, weights: Floats, groups: Tally) -> Floats:
        """Returns the gaps that groups have at these scores.

        Args:
            scores: One for each group.
            information: That of its term.
            weights: The same before any is taken by the controls. For a rate it turns log odds into a rate.
            groups: The totals of their values.
        """
        coefficients = scores / information
        if self.log:
            with np.errstate(over="ignore"):
                return np.exp(coefficients)
        return np.asarray(coefficients * weights / groups.weight)

    def columns(self, evidence: Evidence, *, weights: Floats, groups: Tally) -> dict[str, list[Any]]:
        """Returns the gaps, and the limits of each one's own 95% interval, by the names of their fields."""
        margin = -special.ndtri(ALPHA / 2) * evidence.error
        at_each_end = (evidence.score, evidence.score - margin, evidence.score + margin)
        columns = {}
        for end, scores in zip(ENDS, at_each_end, strict=True):
            gaps = self.of_scores(scores, evidence.information, weights=weights, groups=groups)
            if self.searched.form is Form.RATE:
                gaps = np.clip(gaps, -1, 1)
            columns[self.measure.name + end] = plain(gaps)
        return columns

    def without(self, gap: float, value: float) -> float:
        """Returns what a group's value would be without its gap."""
        return value / gap if self.log else value - gap
