"""InFoRM."""

from collections.abc import Collection, Mapping
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from evenhand_pipeline.kinds.ranking import debiasing
from evenhand_pipeline.kinds.ranking.kernel import Kernel
from evenhand_pipeline.kinds.ranking.models.attrirank import Attributes, Gamma
from evenhand_pipeline.kinds.ranking.models.pagerank import Damping, walk
from evenhand_pipeline.kinds.ranking.ranker import Context, Ranker, Scores
from evenhand_pipeline.kinds.ranking.similarity import Similarity, cosine, jaccard, of_attributes
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.ranking.facts import MethodFacts
from evenhand_warehouse.statistics.tally import Floats

DEFAULT_ALPHA = {"result": 0.5, "model": 0.5, "graph": 1e6}
NOISE = 1e-9


class InFoRM(Ranker):
    """Makes similar nodes score alike, by smoothing a model's result, the walk itself, or the graph.

    Kang, He, Maciejewski and Tong, 2020.
    """

    variant: Literal["result", "model", "graph"] = Field("result", description="result, model or graph")
    base: str | None = Field(
        None,
        description=(
            "an earlier model, a scores column or a built-in; else pagerank, or with no graph the first"
            " scores"
        ),
    )
    alpha: float | None = Field(None, ge=0, description="how strongly to smooth; else 0.5, and 1e6 for graph")
    similarity: Literal["cosine", "jaccard", "attributes"] = Field(
        "cosine", description="cosine or jaccard of out-neighbours, or attributes"
    )
    threshold: Literal["strong", "none"] = Field(
        "strong", description="keep the strong similarities, or none for all: with cosine that scales best"
    )
    attributes: Attributes = None
    gamma: Gamma = None
    damping: Damping = 0.85

    @model_validator(mode="after")
    def _refuse_idle_parameters(self) -> Self:
        if self.similarity != "attributes" and (self.attributes or self.gamma):
            raise ValueError("attributes= and gamma= have no effect here. Add similarity=attributes")
        if self.variant == "result" and "damping" in self.model_fields_set:
            raise ValueError("damping= has no effect on the result variant. Give it to the base")
        return self

    @classmethod
    def takes(cls, options: Mapping[str, str]) -> Collection[str]:
        parameters = set(cls.model_fields)
        if options.get("similarity") != "attributes":
            parameters -= {"attributes", "gamma"}
        if options.get("variant", "result") == "result":
            parameters -= {"damping"}
        return parameters

    def score(self, context: Context) -> Scores:
        if self.variant == "result":
            return self._smooth_the_result(context)
        return self._smooth_the_walk(context)

    @property
    def _alpha(self) -> float:
        if self.alpha is None:
            return DEFAULT_ALPHA[self.variant]
        return self.alpha

    def _smooth_the_result(self, context: Context) -> Scores:
        base = self._base(context)
        similarity = self._similarity(context, both_ways=False)
        scores = debiasing.of_the_result(base.values, similarity, alpha=self._alpha)
        # Smoothing keeps the sum, so both are on one scale already.
        facts = self._facts(context, similarity, before=base.values, after=scores)
        return Scores(scores, ascending=base.ascending, facts=facts)

    def _smooth_the_walk(self, context: Context) -> Scores:
        """Debiases symmetric PageRank's model or its graph. The base is only what the bias is set against."""
        adjacency = context.graph.both_ways()
        similarity = self._similarity(context, both_ways=context.graph.directed)
        if context.graph.directed:
            context.notes.add(f"InFoRM's {self.variant} variant takes each edge to run both ways.")
        if self.base:
            base = self._base(context)
        else:
            base = walk(adjacency, np.ones(adjacency.shape[0]), self.damping, symmetric=True)
        if base.ascending or base.values.min() < 0 or not base.values.any():
            raise EvenhandError("its base cannot be scaled to sum 1. Leave base= out.")
        debias = debiasing.of_the_model if self.variant == "model" else debiasing.of_the_graph
        scores = debias(adjacency, similarity, alpha=self._alpha, damping=self.damping)
        facts = self._facts(context, similarity, before=base.values / base.values.sum(), after=scores)
        return Scores(scores, facts=facts)

    def _facts(
        self, context: Context, similarity: Similarity, *, before: Floats, after: Floats
    ) -> MethodFacts:
        """Returns how much of the bias was cut, and adds a note if none was."""
        bias_before = similarity.bias(before)
        if not bias_before:
            context.notes.add("InFoRM found no similar nodes that score differently, so it cut no bias.")
            return MethodFacts(alpha=self._alpha)
        cut = 1 - similarity.bias(after) / bias_before
        if cut < -NOISE:
            context.notes.add(
                f"InFoRM's {self.variant} variant at alpha={self._alpha:g} raised the individual bias."
            )
        return MethodFacts(alpha=self._alpha, bias_cut=cut)

    def _base(self, context: Context) -> Scores:
        if self.base:
            name = self.base
        elif context.network.graph:
            name = "pagerank"
        else:
            name = next(iter(context.network.scores))
        base = context.scores_of(name)
        if np.isnan(base.values).any():
            node = context.network.ids[int(np.isnan(base.values).argmax())]
            raise EvenhandError(f'its base has no score for the node "{node}". Give every node one.')
        return base

    def _similarity(self, context: Context, *, both_ways: bool) -> Similarity:
        """Returns its similarity, which another model may have worked out already.

        Args:
            context: The model's context.
            both_ways: Whether to take a directed graph's edges to run both ways.
        """
        key = (self.similarity, self.threshold, self.attributes, self.gamma, both_ways)
        if key not in context.similarities:
            context.similarities[key] = self._new_similarity(context, both_ways=both_ways)
        return context.similarities[key]

    def _new_similarity(self, context: Context, *, both_ways: bool) -> Similarity:
        thresholded = self.threshold == "strong"
        if self.similarity == "attributes":
            kernel = Kernel.of(context.network, context.notes, names=self.attributes, gamma=self.gamma)
            return of_attributes(kernel, thresholded=thresholded)
        adjacency = context.graph.both_ways() if both_ways else context.adjacency
        if self.similarity == "jaccard":
            return jaccard(adjacency, thresholded=thresholded)
        return cosine(adjacency, thresholded=thresholded)
