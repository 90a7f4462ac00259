"""What a recommender and a re-ranker are."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

from pydantic import Field

from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.scored import Scored
from evenhand_pipeline.specs import Parameters
from evenhand_warehouse.statistics.tally import Floats, Integers

Score = Callable[[Integers], Floats]  # from users' numbers to a new array, with a score for each item
Rerank = Callable[[Scored], Any]  # to a row of k items for each user, padded with EMPTY


class Recommender(Parameters):
    """A built-in model that learns from the users' histories."""

    extra: ClassVar[str | None] = None  # the extra that it needs installed
    suggests_zeros: ClassVar[bool] = True  # False if 0 means no evidence, so that a list rather stays short

    @abstractmethod
    def fit(self, history: History, seed: int) -> Score:
        """Learns from `history.training`, and returns what scores a batch of users in any thread."""


class Reranker(Parameters):
    """A built-in model that makes lists from another's scores."""

    base: str | None = Field(
        None, description="A model with scores; else the one before it, or ease; for links, adamic_adar"
    )
    users: str | None = Field(None, description="Only for these, such as gender=F&age>=50")

    @property
    def conditions(self) -> list[str]:
        """Those that a user must meet for their list to be changed."""
        if self.users is None:
            return []
        return [condition for condition in self.users.split("&") if condition.strip()]

    @abstractmethod
    def prepare(self, history: History, k: int, place: str) -> Rerank:
        """Returns what makes lists of k items for a batch of users. `place` begins any error."""

    def caveats(self, history: History, lists: Any) -> list[str]:
        """Returns what to say if the lists that it made do not all keep its promise."""
        return []
