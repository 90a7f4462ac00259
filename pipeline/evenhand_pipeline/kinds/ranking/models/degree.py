"""Weighted degree."""

from typing import Literal

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.ranking.ranker import Context, Ranker, Scores


class Degree(Ranker):
    """The weight of the edges that point at a node: what the network gives before any model does."""

    direction: Literal["in", "out"] = Field("in", description="in, or out for the edges that leave it")

    def score(self, context: Context) -> Scores:
        if self.direction == "out":
            return Scores(context.adjacency.sum(axis=1))
        size = len(context.network.ids)
        flow = {"teleport": np.zeros(size), "gives": np.ones(size)}
        return Scores(context.adjacency.sum(axis=0), flow=flow)
