"""What a recommender and a re-ranker are."""

from abc import abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from evenhand_pipeline.specs import Parameters

if TYPE_CHECKING:
    from evenhand_pipeline.kinds.recommendation.history import History
    from evenhand_pipeline.kinds.recommendation.scored import Scored

Score = Callable[[Any], Any]  # from users' row numbers to a row of scores for each
Rerank = Callable[["Scored"], Any]  # to a list of k items for each user


class Recommender(Parameters):
    extra: ClassVar[str | None] = None

    @abstractmethod
    def fit(self, history: "History", seed: int) -> Score: ...


class Reranker(Parameters):
    base: str | None = Field(None, description="A model with scores; else the one before it, or ease")
    users: str | None = Field(None, description="Only for these, such as gender=F&age>=50")

    @abstractmethod
    def prepare(self, history: "History", k: int, place: str) -> Rerank: ...

    def caveats(self, history: "History", lists: Any) -> list[str]:
        """What to say if these lists do not all keep its promise."""
        return []
