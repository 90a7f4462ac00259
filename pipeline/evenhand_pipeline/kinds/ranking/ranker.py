"""What a ranker is given, and what it returns."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from evenhand_pipeline.kinds.ranking.graph import Graph, Sparse
from evenhand_pipeline.kinds.ranking.network import Network
from evenhand_pipeline.kinds.ranking.similarity import Similarity
from evenhand_pipeline.specs import Parameters
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Floats


@dataclass(frozen=True)
class Scores:
    values: Floats  # in node order; NaN is unscored
    ascending: bool = False  # lower is better
    facts: dict[str, Any] = field(default_factory=dict)  # stored with the model
    exact: bool = False  # they tie only when equal, having no rounding noise
    # Where each score comes from, if it travels along edges. `ranking.why.flows` says what the columns mean.
    flow: dict[str, Floats] = field(default_factory=dict)


@dataclass(frozen=True)
class Context:
    network: Network
    notes: Notes
    scores_of: Callable[[str], Scores]  # an earlier model, a scores column or a built-in
    similarities: dict[Hashable, Similarity] = field(default_factory=dict)  # those worked out so far

    @property
    def graph(self) -> Graph:
        if self.network.graph is None:
            raise EvenhandError(f"it needs a graph. Give one with {option('edges')}.")
        return self.network.graph

    @property
    def adjacency(self) -> Sparse:
        return self.graph.adjacency


class Ranker(Parameters):
    @classmethod
    def takes(cls, options: Mapping[str, str]) -> Collection[str]:
        """The parameters that have an effect, given some others."""
        return list(cls.model_fields)

    @abstractmethod
    def score(self, context: Context) -> Scores:
        """An error raised here is reported under the model's name."""
