from collections.abc import Collection, Mapping
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from evenhand_pipeline.kinds.ranking import debiasing
from evenhand_pipeline.kinds.ranking.graph import Sparse
from evenhand_pipeline.kinds.ranking.kernel import Kernel
from evenhand_pipeline.kinds.ranking.models.attrirank import Attributes, Gamma
from evenhand_pipeline.kinds.ranking.models.pagerank import Damping, walk
from evenhand_pipeline.kinds.ranking.ranker import Context, Ranker, Scores
from evenhand_pipeline.kinds.ranking.similarity import Similarity, cosine, jaccard, of_attributes
from evenhand_warehouse.errors import EvenhandError

USUAL_ALPHA = {"result": 0.5, "model": 0.5, "graph": 1e6}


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
    def _each_has_an_effect(self) -> Self:
        if self.similarity != "attributes" and (self.attributes or self.gamma):
            raise ValueError("attributes= and gamma= have no effect here. Add similarity=attributes")
        if self.variant == "result" and "damping" in self.model_fields_set:
            raise ValueError("damping= has no effect on the result variant. Give it to the base")
        return self

    @classmethod
    def takes(cls, options: Mapping[str, str]) -> Collection[str]:
        idle = {"attributes", "gamma"} if options.get("similarity") != "attributes" else set()
        return (
            set(cls.model_fields)
            - idle
            - ({"damping"} if options.get("variant", "result") == "result" else set())
        )

    def score(self, context: Context) -> Scores:
        alpha = USUAL_ALPHA[self.variant] if self.alpha is None else self.alpha
        if self.variant == "result":
            base = self._base(context)
            alike = self._similarity(context)
            # Smoothing keeps the sum, so both are on one scale already.
            before, scores = base.values, debiasing.of_the_result(base.values, alike, alpha)
        else:
            adjacency, alike = self._adjacency(context), self._similarity(context)
            if context.graph.directed:
                context.notes.add(f"InFoRM's {self.variant} variant takes each edge to run both ways.")
            ones = np.ones(len(context.network.ids))
            base = self._base(context) if self.base else walk(adjacency, ones, self.damping, symmetric=True)
            if base.ascending or base.values.min() < 0 or not base.values.any():
                raise EvenhandError("its base cannot be scaled to sum 1. Leave base= out.")
            debias = debiasing.of_the_model if self.variant == "model" else debiasing.of_the_graph
            before, scores = base.values / base.values.sum(), debias(adjacency, alike, alpha, self.damping)
        bias = alike.bias(before)
        cut = 1 - alike.bias(scores) / bias if bias else None
        if cut is None:
            context.notes.add("InFoRM found no similar nodes that score differently, so it cut no bias.")
        elif cut < -1e-9:
            context.notes.add(
                f"InFoRM's {self.variant} variant at alpha={alpha:g} raised the individual bias."
            )
        return Scores(scores, base.ascending, {"bias_cut": cut, "alpha": alpha})

    def _base(self, context: Context) -> Scores:
        base = context.scores_of(
            self.base or ("pagerank" if context.network.graph else next(iter(context.network.scores)))
        )
        if np.isnan(base.values).any():
            node = context.network.ids[int(np.isnan(base.values).argmax())]
            raise EvenhandError(f'its base has no score for the node "{node}". Give every node one.')
        return base

    def _adjacency(self, context: Context) -> Sparse:
        return context.adjacency if self.variant == "result" else context.graph.both_ways()

    def _similarity(self, context: Context) -> Similarity:
        strong = self.threshold == "strong"
        key = (
            self.similarity,
            strong,
            self.attributes,
            self.gamma,
            self.variant != "result" and context.graph.directed,
        )
        if key not in context.similarities:
            if self.similarity == "attributes":
                kernel = Kernel.of(context.network, self.attributes, self.gamma, context.notes)
                context.similarities[key] = of_attributes(kernel, thresholded=strong)
            else:
                measure = cosine if self.similarity == "cosine" else jaccard
                context.similarities[key] = measure(self._adjacency(context), thresholded=strong)
        return context.similarities[key]
