"""What a search must know of its groups that turns on whether their rows are independent."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self

from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.search.chance import Chance
from evenhand_warehouse.search.hidden_gaps import Threshold
from evenhand_warehouse.search.leaders import Allowance
from evenhand_warehouse.search.others_alike import OthersAlike
from evenhand_warehouse.search.space import Space
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.tally import Flags, Floats, Tally


@dataclass(frozen=True)
class Searched(ABC):
    """The groups of a search, with the evidence on each. Only a subclass may read a variance from a tally.

    Attributes:
        outcomes: What each subject got.
        measure: The rate or mean that is searched.
        space: The groups.
        z: Each one's distance from everyone, in standard errors.
    """

    outcomes: Outcomes
    measure: Measure
    space: Space
    z: Floats

    @property
    def everyone(self) -> Tally:
        return self.space.cells[self.measure].pooled()

    @property
    @abstractmethod
    def deviation(self) -> float:
        """The standard deviation of everyone's values."""

    @abstractmethod
    def only(self, kept: Flags) -> Self:
        """Returns some of the groups, numbered afresh."""

    @abstractmethod
    def chance(self, seed: int) -> Chance:
        """Returns what luck would give the most extreme of the groups."""

    @abstractmethod
    def others_alike(self, positions: frozenset[int], side: int) -> OthersAlike:
        """Returns the tests for gaps by the sensitive attributes, which have these positions."""

    @abstractmethod
    def estimate(self, groups: list[int], *, echoes: bool) -> Estimate:
        """Returns each group's value and own 95% interval. Echoes, which can be thousands, may have none."""

    @abstractmethod
    def allowance(self) -> Allowance:
        """Returns the way in which stronger groups are allowed for, when echoes are folded under them."""

    @abstractmethod
    def thresholds(self, needed: float) -> list[Threshold]:
        """Returns the values at which a small and a large group would have the |z| that is needed."""

    def counts(self, groups: list[int]) -> dict[str, list[Any]]:
        """Returns any fields that count a group's members, beyond the two that count its rows."""
        return {}

    def further_columns(self, groups: list[int]) -> dict[str, list[Any]]:
        """Returns any fields that follow a group's value and everyone else's."""
        return {}
