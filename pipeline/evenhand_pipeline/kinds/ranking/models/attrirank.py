from typing import Annotated, Literal

from pydantic import Field

from evenhand_pipeline.kinds.ranking.factored import factored_sums
from evenhand_pipeline.kinds.ranking.kernel import Kernel
from evenhand_pipeline.kinds.ranking.models.pagerank import Damping, walk
from evenhand_pipeline.kinds.ranking.ranker import Context, Ranker, Scores
from evenhand_pipeline.specs import Names

PAIRWISE_UP_TO, MAX_PROFILES = 5_000, 150_000

Attributes = Annotated[
    Names | None, Field(description="the attributes to compare; else all of the nodes' own")
]
Gamma = Annotated[float | None, Field(gt=0, description="how fast likeness falls off; else 1/attributes")]


class AttriRank(Ranker):
    """PageRank that restarts more often at nodes whose attributes are like those of many others.

    Hsu, Lai, Chen, Feng and Lin, 2017.
    """

    damping: Damping = 0.85
    attributes: Attributes = None
    gamma: Gamma = None
    kernel: Literal["exact", "taylor"] = Field("exact", description="exact, or the paper's taylor shortcut")

    def score(self, context: Context) -> Scores:
        adjacency = context.adjacency
        kernel = Kernel.of(context.network, self.attributes, self.gamma, context.notes)
        if self.kernel == "taylor":
            return walk(adjacency, kernel.taylor_sums(), self.damping)
        if len(kernel.counts) > PAIRWISE_UP_TO and (sums := factored_sums(kernel)) is not None:
            return walk(adjacency, sums, self.damping)
        kernel.require_at_most(MAX_PROFILES)
        return walk(adjacency, kernel.sums(), self.damping)
