"""The rule by which a group either gets a row of its own, or is folded under one as its echo."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from evenhand_warehouse.search.space import Space
from evenhand_warehouse.statistics.tally import Floats

MAX_CELL_VISITS = 300_000_000
MAX_EXAMINED = 3_000
MIN_LEADERS = 100  # however few are listed, so that a shorter list has the same echoes
SHARE_KEPT = 2 / 3  # a group that keeps this much of its evidence is no echo

Folded = dict[int, list[int]]  # each leading group with its echoes, by their numbers in the space


class Examined(NamedTuple):
    """A group, beside the leaders so far.

    Attributes:
        evidence_left: Its evidence once they are allowed for.
        shared_members: Returns how many of its members each of them has.
        lead: Makes it one of them.
    """

    evidence_left: float
    shared_members: Callable[[], Floats]
    lead: Callable[[], None]


class Allowance(Protocol):
    """A way to allow for the leaders. It starts with none."""

    def examine(self, group: int, evidence: float) -> Examined: ...


class Leaders:
    """The leaders so far, as groups are examined from the strongest down.

    A group is an echo if it shares members with a leader and, once the leaders are allowed for, its evidence
    falls under the bar and loses a third. An `Allowance` says how they are allowed for.
    """

    def __init__(self, *, bar: float, limit: int) -> None:
        """Starts with none.

        Args:
            bar: The evidence that chance may give.
            limit: How many rows will be listed.
        """
        self.folded: Folded = {}
        self._bar = bar
        self._max_leaders = max(limit, MIN_LEADERS)

    @property
    def are_enough(self) -> bool:
        return len(self.folded) == self._max_leaders

    def explain(self, *, evidence: float, evidence_left: float) -> bool:
        """Returns whether allowing for the leaders takes so much of a group's evidence that it is an echo."""
        return bool(evidence_left < min(self._bar, SHARE_KEPT * evidence))

    def add(self, group: int) -> None:
        self.folded[group] = []

    def add_echo(self, group: int, shared_members: Floats) -> None:
        """Folds a group under the leader that has most of its members. Leaders are in the order added."""
        leader = list(self.folded)[shared_members.argmax()]
        self.folded[leader].append(group)


def max_examined(space: Space) -> int:
    """Returns how many groups may be examined. Each takes a pass over the cells."""
    return min(MAX_EXAMINED, MAX_CELL_VISITS // len(space.cells.sizes))
