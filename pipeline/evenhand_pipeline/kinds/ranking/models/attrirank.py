"""AttriRank."""

from typing import Annotated, Literal

from pydantic import Field

from evenhand_pipeline.kinds.ranking.factored import factored_sums
from evenhand_pipeline.kinds.ranking.kernel import Kernel
from evenhand_pipeline.kinds.ranking.models.pagerank import Damping, walk
from evenhand_pipeline.kinds.ranking.ranker import Context, Ranker, Scores
from evenhand_pipeline.specs import Names
from evenhand_warehouse.statistics.tally import Floats

MIN_PROFILES_TO_FACTOR = 5_000  # fewer are quickly compared in pairs
MAX_PROFILES = 150_000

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
        return walk(context.adjacency, self._teleport(context), self.damping)

    def _teleport(self, context: Context) -> Floats:
        """Returns how alike each node is to all nodes, added up."""
        kernel = Kernel.of(context.network, context.notes, names=self.attributes, gamma=self.gamma)
        if self.kernel == "taylor":
            return kernel.taylor_sums()
        if len(kernel.counts) > MIN_PROFILES_TO_FACTOR:
            sums = factored_sums(kernel)
            if sums is not None:
                return sums
        kernel.require_at_most(MAX_PROFILES)
        return kernel.sums()
