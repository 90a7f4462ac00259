from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from evenhand_pipeline.ranking.kernel import Kernel
from evenhand_pipeline.ranking.models.attrirank import Attributes, Gamma
from evenhand_pipeline.ranking.ranker import Context, Ranker, Scores
from evenhand_pipeline.ranking.similarity import Similarity, cosine, jaccard, of_attributes
from evenhand_pipeline.ranking.solver import solve
from evenhand_warehouse.errors import EvenhandError


class InFoRM(Ranker):
    """Smooths another model's scores so that similar nodes score alike.

    Solves (I + αL)x = the base's scores. Kang, He, Maciejewski and Tong, 2020.
    """

    base: str = Field("pagerank", description="an earlier model's label, a scores column or a built-in")
    alpha: float = Field(0.5, ge=0, description="how strongly to smooth")
    similarity: Literal["cosine", "jaccard", "attributes"] = Field(
        "cosine", description="cosine or jaccard of out-neighbours, or attributes"
    )
    attributes: Attributes = None
    gamma: Gamma = None
    variant: Literal["result"] = Field("result", description="what is smoothed")

    @model_validator(mode="after")
    def _attributes_are_used(self) -> Self:
        if self.similarity != "attributes" and (self.attributes or self.gamma):
            raise ValueError("attributes= and gamma= have no effect here. Add similarity=attributes")
        return self

    def score(self, context: Context) -> Scores:
        base = context.scores_of(self.base)
        if np.isnan(base.values).any():
            node = context.network.ids[int(np.isnan(base.values).argmax())]
            raise EvenhandError(f'its base has no score for the node "{node}". Give every node one.')
        alike = self._similarity(context)
        total = np.abs(base.values).sum() or 1.0
        # The inverse of I + αL is doubly stochastic, so the L1 error is at most the residual's.
        scores = solve(
            lambda x: x + self.alpha * alike.laplacian_times(x),
            base.values,
            lambda _, residual: float(np.abs(residual).sum() / total),
            symmetric=True,
        )
        scores = np.clip(scores, base.values.min(), base.values.max())
        before = alike.bias(base.values)  # smoothing keeps the sum, so both are on one scale already
        if not before:
            context.notes.append(
                "InFoRM found no similar nodes that score differently, so it changed nothing."
            )
        return Scores(
            scores, base.ascending, {"bias_cut": 1 - alike.bias(scores) / before if before else None}
        )

    def _similarity(self, context: Context) -> Similarity:
        if self.similarity == "attributes":
            return of_attributes(Kernel.of(context.network, self.attributes, self.gamma, context.notes))
        return (cosine if self.similarity == "cosine" else jaccard)(context.adjacency)
