"""What a ranking's manifest says of the run and of each model. The builder and its readers share these."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from evenhand_warehouse.store.manifest import Manifest, Model


@dataclass(frozen=True, kw_only=True)
class RunFacts:
    """The facts of a run.

    Attributes:
        edges: The number of distinct edges. None if the run has no graph.
        directed: Whether an edge runs one way. An undirected one is stored both ways, and counted once.
        similarity: What makes nodes similar, in words. None if the run has no measure of that.
    """

    edges: int | None = None
    directed: bool = False
    similarity: str | None

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        return cls(**_fields_in(manifest.facts, cls))

    @property
    def has_graph(self) -> bool:
        return self.edges is not None

    def stored(self) -> dict[str, Any]:
        """Returns them as a manifest keeps them."""
        if self.has_graph:
            return asdict(self)
        return {"similarity": self.similarity}


@dataclass(frozen=True, kw_only=True)
class MethodFacts:
    """The facts that only some methods have. One with a parameter's name is the value that was used.

    Attributes:
        bias_cut: The share of its base's individual bias that InFoRM removed. None if there was no bias.
        alpha: How strongly InFoRM smoothed.
        share: The share of all score that fair PageRank gave its group.
        base: The label of the model that a re-ranker re-ranked.
        settled_ties: The ranks that a re-ranker gave to nodes which are tied in its base.
    """

    bias_cut: float | None = None
    alpha: float | None = None
    share: float | None = None
    base: str | None = None
    settled_ties: Sequence[int] = ()

    def stored(self) -> dict[str, Any]:
        """Returns those that the method has, as a manifest keeps them."""
        stored: dict[str, Any] = {}
        if self.alpha is not None:
            stored |= {"bias_cut": self.bias_cut, "alpha": self.alpha}
        if self.share is not None:
            stored |= {"share": self.share}
        if self.base is not None:
            stored |= {"base": self.base, "settled_ties": list(self.settled_ties)}
        return stored


@dataclass(frozen=True, kw_only=True)
class ModelFacts:
    """The facts of one model.

    Attributes:
        scored: The number of nodes that have a score, and so a rank.
        lowest: The lowest score.
        ascending: Whether a lower score is better.
        flow: The stored columns that say how its scores travel along edges, if they do. See `why.flows`.
        individual_bias: How far apart similar nodes score. None where that is undefined.
        of_method: What its method adds.
    """

    scored: int
    lowest: float
    ascending: bool
    flow: Sequence[str]
    individual_bias: float | None
    of_method: MethodFacts = field(default_factory=MethodFacts)

    @classmethod
    def of(cls, model: Model) -> Self:
        of_method = MethodFacts(**_fields_in(model.facts, MethodFacts))
        return cls(**_fields_in(model.facts, cls), of_method=of_method)

    def stored(self) -> dict[str, Any]:
        """Returns them as a manifest keeps them."""
        return {
            "scored": self.scored,
            "lowest": self.lowest,
            "ascending": self.ascending,
            "flow": list(self.flow),
            "individual_bias": self.individual_bias,
            **self.of_method.stored(),
        }


def _fields_in(stored: dict[str, Any], facts: type[Any]) -> dict[str, Any]:
    """Returns the stored values for which the class has a field. A later release may store more."""
    names = {declared.name for declared in fields(facts)}
    return {name: value for name, value in stored.items() if name in names}
