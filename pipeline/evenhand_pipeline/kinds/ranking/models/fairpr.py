"""Locally fair PageRank. An array of two rows has the first for the group, and the second for the rest."""

from typing import Literal

import numpy as np
from pydantic import Field

from evenhand_pipeline.kinds.ranking import membership
from evenhand_pipeline.kinds.ranking.graph import Sparse, reciprocal
from evenhand_pipeline.kinds.ranking.models.pagerank import Damping, walk
from evenhand_pipeline.kinds.ranking.products import passing_along
from evenhand_pipeline.kinds.ranking.ranker import Context, Ranker, Scores
from evenhand_pipeline.kinds.ranking.solver import solve
from evenhand_pipeline.reranking.groups import Attribute, Group
from evenhand_warehouse.kinds.ranking.facts import MethodFacts
from evenhand_warehouse.statistics.tally import Floats


class FairPageRank(Ranker):
    """PageRank in which every node, and the restart, sends a set share of its score to a group.

    Locally fair PageRank: Tsioutsiouliklis, Pitoura, Tsaparas, Kleftakis and Mamoulis, 2021.
    """

    attribute: Attribute
    group: Group
    share: membership.Share = None
    policy: Literal["neighbourhood", "uniform", "proportional"] = Field(
        "neighbourhood", description="where a node's shortfall goes: neighbourhood, uniform or proportional"
    )
    damping: Damping = 0.85

    def score(self, context: Context) -> Scores:
        adjacency = context.adjacency
        is_member = membership.members(context, self.attribute, self.group)
        share = self.share or float(is_member.mean())
        sides = np.array([is_member, ~is_member], float)
        due = np.array([[share], [1 - share]])

        weight_towards = np.array([adjacency @ side for side in sides])
        carried = self._carried_by_a_unit_of_weight(weight_towards, due)
        shortfall = np.maximum(due - carried * weight_towards, 0)  # what a node's edges cannot deliver
        recipients = self._recipients_of_shortfalls(adjacency, sides)
        restart = (1 - self.damping) * (due * sides / sides.sum(axis=1, keepdims=True)).sum(axis=0)
        along_edges = passing_along(adjacency)

        def system(x: Floats) -> Floats:
            by_edges = np.where(is_member, along_edges(carried[0] * x), along_edges(carried[1] * x))
            by_shortfalls = (shortfall @ x) @ recipients
            return np.asarray(x - self.damping * (by_edges + by_shortfalls))

        def error_bound(_: Floats, residual: Floats) -> float:
            return float(np.abs(residual).sum() / (1 - self.damping))

        scores = solve(system, restart, error_bound)
        gives = self.damping * carried * scores
        flow = {
            "teleport": restart + self.damping * (shortfall @ scores) @ recipients,
            "gives": gives[0],
            "takes": sides[0],
            "also_gives": gives[1],
            "also_takes": sides[1],
        }
        return Scores(scores, facts=MethodFacts(share=share), flow=flow)

    def _carried_by_a_unit_of_weight(self, weight_towards: Floats, due: Floats) -> Floats:
        """Returns the share of each node's score that a unit of its edges' weight carries to each side."""
        carried: Floats = due * np.array([reciprocal(weights) for weights in weight_towards])
        if self.policy == "neighbourhood":
            return carried
        # All of a node's edges carry alike, and as much as gives neither side more than its due.
        links_to_both = weight_towards.all(axis=0)
        common_rate = np.where(links_to_both, carried.min(axis=0), carried.max(axis=0))
        return np.where(weight_towards > 0, common_rate, 0.0)

    def _recipients_of_shortfalls(self, adjacency: Sparse, sides: Floats) -> Floats:
        """Returns each node's share of what is owed to its side."""
        weights = sides
        if self.policy == "proportional":
            weights = sides * walk(adjacency, np.ones(adjacency.shape[0]), self.damping).values
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))
