"""What a re-ranker of each query's list must say."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple

from pydantic import Field

from evenhand_pipeline.reranking import groups
from evenhand_pipeline.reranking.lists import MAX_K, Lists
from evenhand_pipeline.specs import Parameters
from evenhand_warehouse.messages import Message, Notes
from evenhand_warehouse.statistics.tally import Integers


class Choice(NamedTuple):
    """What a re-ranker made of some lists.

    Attributes:
        places: Those of each list's new first k.
        troubled: The number of lists in which it did something that the user should hear of.
    """

    places: Integers
    troubled: int = 0


Chooser = Callable[[Lists], Choice]


class Reranker(Parameters):
    """A model that chooses the first k of each of another's lists, and leaves the rest as they were.

    Attributes:
        takes_missing_as: What it makes of candidates whose attribute is missing.
    """

    takes_missing_as: ClassVar[str] = "a group of their own"

    attribute: groups.Attribute
    base: str | None = Field(None, description="the model that it re-ranks; else the log's first")
    k: int = Field(10, ge=1, le=MAX_K, description="how far down it re-ranks each list")

    def groups_of(self, columns: groups.Columns, notes: Notes) -> Integers:
        """Returns the number of each row's group."""
        return groups.numbered(columns, notes)

    @abstractmethod
    def chooser(self) -> Chooser:
        """Returns what re-ranks a log's lists, a block of them at a time."""

    def trouble(self, label: str, queries: str) -> Message | None:
        """Returns the note on its troubled lists. `queries` counts them in words."""
        return None
