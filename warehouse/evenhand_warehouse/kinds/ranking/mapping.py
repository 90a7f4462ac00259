"""The selection under both models, each cut into clusters, and the nodes that the clusters share."""

from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.kinds.ranking import clusters
from evenhand_warehouse.kinds.ranking.clusters import Cluster
from evenhand_warehouse.kinds.ranking.nodes import Detail, Nodes, Positions, details
from evenhand_warehouse.kinds.ranking.selection import COHORTS, Selection
from evenhand_warehouse.statistics.tally import Integers

MAX_SINGLE_NODES = 500  # a longer selection is shown as shares
MAX_BANDS = 40  # and its clusters are joined down to so many


@dataclass(frozen=True)
class Side:
    positions: Positions
    order: Integers  # the selected nodes, best first
    boxes: list[Cluster]
    box: Integers  # of every node; −1 outside the selection
    clusters: int  # more than the boxes when those are bands of clusters


@dataclass(frozen=True)
class RankMapping:
    nodes: Nodes
    details: list[Detail] | None  # None when there are too many nodes to show singly
    base: Side
    model: Side

    @property
    def sides(self) -> dict[str, Side]:
        return {"base": self.base, "model": self.model}

    def links(self) -> list[tuple[int, int, int]]:
        """A base box, a model box, and how many nodes they share."""
        both = (self.base.box >= 0) & (self.model.box >= 0)
        width = max(len(self.model.boxes), 1)
        pairs, counts = np.unique(self.base.box[both] * width + self.model.box[both], return_counts=True)
        return [
            (*divmod(pair, width), count) for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True)
        ]


def rank_mapping(selection: Selection, cells: Cells, delta: float) -> RankMapping:
    nodes = Nodes.where(selection, cells, COHORTS["either"])
    singly = max(nodes.base.selected.sum(), nodes.model.selected.sum()) <= MAX_SINGLE_NODES
    return RankMapping(
        nodes,
        details(selection, cells, COHORTS["either"]) if singly else None,
        _side(nodes.base, delta, singly=singly),
        _side(nodes.model, delta, singly=singly),
    )


def _side(positions: Positions, delta: float, *, singly: bool) -> Side:
    order = np.flatnonzero(positions.selected)
    order = order[np.argsort(positions.rank[order])]
    scores = positions.score[order]
    starts = clusters.cluster_starts(scores, delta)
    count = len(starts)
    if not singly and count > MAX_BANDS:
        starts = [starts[place * count // MAX_BANDS] for place in range(MAX_BANDS)]
    box = np.full(len(positions.rank), -1)
    box[order] = np.searchsorted(starts, np.arange(len(order)), side="right") - 1
    return Side(
        positions, order, clusters.describe(scores, positions.rank[order].astype(int), starts), box, count
    )
