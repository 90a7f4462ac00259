"""What a ranker is given, and what it returns."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import KW_ONLY, dataclass, field

from evenhand_pipeline.kinds.ranking.graph import Graph, Sparse
from evenhand_pipeline.kinds.ranking.network import Network
from evenhand_pipeline.kinds.ranking.similarity import Similarity
from evenhand_pipeline.specs import Parameters
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.ranking.facts import MethodFacts
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Floats


@dataclass(frozen=True)
class Scores:
    """What a model gives the nodes.

    Attributes:
        values: A score for each node, in their order. NaN is no score.
        ascending: Whether lower is better.
        exact: Whether they tie only when equal, having no rounding noise.
        facts: What to store with the model.
        flow: Where each score comes from, if scores travel along edges. The warehouse's `why.flows` says
            what the columns mean.
    """

    values: Floats
    _: KW_ONLY
    ascending: bool = False
    exact: bool = False
    facts: MethodFacts = field(default_factory=MethodFacts)
    flow: dict[str, Floats] = field(default_factory=dict)


@dataclass(frozen=True)
class Context:
    """What a model is given.

    Attributes:
        network: The audit's inputs.
        notes: The run's notes, to which a model may add.
        scores_of: Returns the scores of an earlier model, a column of ready scores or a built-in, by name.
        similarities: Those that models have worked out so far, so that each is worked out once.
    """

    network: Network
    notes: Notes
    scores_of: Callable[[str], Scores]
    similarities: dict[Hashable, Similarity] = field(default_factory=dict)

    @property
    def graph(self) -> Graph:
        if self.network.graph is None:
            raise EvenhandError(f"it needs a graph. Give one with {option('edges')}.")
        return self.network.graph

    @property
    def adjacency(self) -> Sparse:
        return self.graph.adjacency


class Ranker(Parameters):
    """A built-in model. Its fields are its parameters."""

    @classmethod
    def takes(cls, options: Mapping[str, str]) -> Collection[str]:
        """Returns the parameters that have an effect, given the `options` that the user has set."""
        return list(cls.model_fields)

    @abstractmethod
    def score(self, context: Context) -> Scores:
        """Scores the nodes. An error raised here is reported under the model's name."""
