from typing import Literal

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.ranking import membership
from evenhand_pipeline.kinds.ranking.graph import reciprocal
from evenhand_pipeline.kinds.ranking.models.pagerank import Damping, walk
from evenhand_pipeline.kinds.ranking.products import passing_along
from evenhand_pipeline.kinds.ranking.ranker import Context, Ranker, Scores
from evenhand_pipeline.kinds.ranking.solver import solve
from evenhand_warehouse.statistics.tally import Floats


class FairPageRank(Ranker):
    """PageRank in which every node, and the restart, sends a set share of its score to a group.

    Locally fair PageRank: Tsioutsiouliklis, Pitoura, Tsaparas, Kleftakis and Mamoulis, 2021.
    """

    attribute: membership.Attribute
    group: membership.Group
    share: membership.Share = None
    policy: Literal["neighbourhood", "uniform", "proportional"] = Field(
        "neighbourhood", description="where a node's shortfall goes: neighbourhood, uniform or proportional"
    )
    damping: Damping = 0.85

    def score(self, context: Context) -> Scores:
        adjacency, inside = context.adjacency, membership.members(context, self.attribute, self.group)
        # Each array has a row for the group, and one for the rest.
        sides, share = np.array([inside, ~inside], float), self.share or inside.mean()
        due = np.array([[share], [1 - share]])
        outward = np.array([adjacency @ side for side in sides])
        carried = due * np.array([reciprocal(weights) for weights in outward])  # by a unit of weight
        if self.policy != "neighbourhood":
            carried = np.where(outward.all(axis=0), carried.min(axis=0), carried.max(axis=0)) * (outward > 0)
        shortfall = np.maximum(due - carried * outward, 0)
        spread = sides.copy()
        if self.policy == "proportional":
            spread *= walk(adjacency, np.ones(len(inside)), self.damping).values
        spread /= spread.sum(axis=1, keepdims=True)
        restart = (1 - self.damping) * (due * sides / sides.sum(axis=1, keepdims=True)).sum(axis=0)

        along = passing_along(adjacency)

        def step(x: Floats) -> Floats:
            passed = np.where(inside, *(along(side * x) for side in carried))
            return np.asarray(self.damping * (passed + (shortfall @ x) @ spread))

        x = solve(
            lambda x: x - step(x), restart, lambda _, rest: float(np.abs(rest).sum() / (1 - self.damping))
        )
        gives = self.damping * carried * x
        flow = {"teleport": restart + self.damping * (shortfall @ x) @ spread}
        flow |= {"gives": gives[0], "takes": sides[0], "also_gives": gives[1], "also_takes": sides[1]}
        return Scores(x, facts={"share": float(share)}, flow=flow)
