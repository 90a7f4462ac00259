"""What a recommendation audit's manifest says of the run, and of each model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from evenhand_warehouse.store.facts import StoredFacts

if TYPE_CHECKING:
    from evenhand_warehouse.store.manifest import Manifest, Model


@dataclass(frozen=True, kw_only=True)
class RunFacts(StoredFacts):
    """What holds for all of a run's models.

    Attributes:
        k: The length of a list.
        negatives: How many items were sampled for each user to rank among, or None for the whole catalogue.
        items: The size of the catalogue. Later rows of the table `items` are those that only lists name.
        facets: The column of each facet in the table `items`.
        evaluated: How many users have held-out items.
        unprofiled: How many of those are missing from the table of users, if there was one.
        newcomers: How many of those have no history.
        links: Whether people are suggested to people. The items are then the users, and all have a list.
        looks_like_links: Whether what was given as interactions seems to be links between people.
    """

    k: int
    negatives: int | None
    items: int
    facets: dict[str, str]
    evaluated: int
    unprofiled: int
    newcomers: int
    links: bool = False
    looks_like_links: bool = False

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        return cls._from_stored(manifest.facts)


@dataclass(frozen=True, kw_only=True)
class ModelFacts(StoredFacts):
    """What holds for one model's lists.

    Attributes:
        lists: The name of the table of its lists.
        unlisted: How many users with held-out items have no list.
        stray_items: How many of its items are not in the catalogue.
        short_lists: How many lists have some items, but fewer than k.
        shared_hits: Whether a tie at the cut makes some user's hit rate a chance, and no yes or no.
        undefined: The measures that no user has.
    """

    lists: str
    unlisted: int
    stray_items: int
    short_lists: int
    shared_hits: bool = False  # format 1 lacks it
    undefined: list[str]

    @classmethod
    def of(cls, model: Model) -> Self:
        return cls._from_stored(model.facts)
