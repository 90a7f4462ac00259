"""The single pools in which a group is furthest short of its share, as a search lists them."""

from dataclasses import asdict, dataclass
from typing import Any

from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.statistics.intervals import ALPHA


@dataclass(frozen=True)
class Skew:
    """The figures of one group in one pool.

    Attributes:
        pool_size: The pool's rows.
        size: The group's rows among them.
        places: How many places the pool shares out.
        selected: The group's places.
        selected_by_chance: Those that its share of the pool would give it.
        p_value: The chance of so few, in this pool alone.
        as_skewed: How many pools have a group with a p as low, this one included.
        as_skewed_by_chance: The most of those to expect if places were drawn by lot.
    """

    pool_size: int
    size: int
    places: int
    selected: float
    selected_by_chance: float
    p_value: float
    as_skewed: int
    as_skewed_by_chance: float

    @property
    def significant(self) -> bool:
        """The number to expect bounds the chance of any, however much the pools have in common."""
        return self.as_skewed_by_chance < ALPHA


@dataclass(frozen=True)
class SkewedPool:
    name: str
    group: Group
    skew: Skew


@dataclass(frozen=True)
class SkewedPools:
    """The most skewed pools, from the strongest evidence down.

    Attributes:
        noun: What one is called. It is also the field that names one, and the dashboard's parameter for it.
        nouns: What several are called.
        listed: The pools.
        sentences: What they show, and how many chance would give.
    """

    noun: str
    nouns: str
    listed: list[SkewedPool]
    sentences: list[str]

    def as_dicts(self) -> list[dict[str, Any]]:
        return [self._row(pool, {"group": pool.group.as_dict()}) for pool in self.listed]

    def flat_rows(self) -> list[dict[str, Any]]:
        return [self._row(pool, {"group": pool.group.conditions}) for pool in self.listed]

    def _row(self, pool: SkewedPool, group: dict[str, Any]) -> dict[str, Any]:
        return {self.noun: pool.name, **group, **asdict(pool.skew), "significant": pool.skew.significant}
