"""The selection under both models, each cut into clusters, and the nodes that the clusters share."""

from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.kinds.ranking import clusters
from evenhand_warehouse.kinds.ranking.clusters import Cluster
from evenhand_warehouse.kinds.ranking.nodes import Detail, Nodes, Positions, details
from evenhand_warehouse.kinds.ranking.ranks import COHORTS
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.statistics.tally import Integers

MAX_SINGLE_NODES = 500  # a longer selection is shown as shares
MAX_BANDS = 40  # and its clusters are joined down to so many


@dataclass(frozen=True, kw_only=True)
class Side:
    """The selection under one model.

    Attributes:
        positions: Those of the nodes that either model selects.
        order: The indices of the nodes that this one selects, best first.
        boxes: Its clusters, or bands of them where they are too many.
        box: The number of each node's box, or −1 outside the selection.
        clusters: The number of clusters, which is more than that of boxes when those are bands.
    """

    positions: Positions
    order: Integers
    boxes: list[Cluster]
    box: Integers
    clusters: int


@dataclass(frozen=True, kw_only=True)
class RankMapping:
    nodes: Nodes
    details: list[Detail] | None  # None when there are too many nodes to show singly
    base: Side
    model: Side

    @property
    def sides(self) -> dict[str, Side]:
        return {"base": self.base, "model": self.model}

    def links(self) -> list[tuple[int, int, int]]:
        """Returns each base box and model box that share nodes, with how many."""
        in_both = (self.base.box >= 0) & (self.model.box >= 0)
        width = max(len(self.model.boxes), 1)
        pair_numbers = self.base.box[in_both] * width + self.model.box[in_both]
        pairs, counts = np.unique(pair_numbers, return_counts=True)
        base_boxes, model_boxes = np.divmod(pairs, width)
        return list(zip(base_boxes.tolist(), model_boxes.tolist(), counts.tolist(), strict=True))


def rank_mapping(selection: Selection, cells: Cells, delta: float) -> RankMapping:
    """Returns both selections, in clusters whose scores span at most `delta`."""
    nodes = Nodes.where(selection, cells, COHORTS["either"])
    singly = max(nodes.base.selected.sum(), nodes.model.selected.sum()) <= MAX_SINGLE_NODES
    node_details = None
    if singly:
        node_details = details(selection, cells, COHORTS["either"])
    return RankMapping(
        nodes=nodes,
        details=node_details,
        base=_side(nodes.base, delta, singly=singly),
        model=_side(nodes.model, delta, singly=singly),
    )


def _side(positions: Positions, delta: float, *, singly: bool) -> Side:
    selected = np.flatnonzero(positions.selected)
    order = selected[np.argsort(positions.rank[selected])]
    scores = positions.score[order]
    starts = clusters.cluster_starts(scores, delta)
    cluster_count = len(starts)
    if not singly and cluster_count > MAX_BANDS:
        starts = [starts[band * cluster_count // MAX_BANDS] for band in range(MAX_BANDS)]
    box = np.full(len(positions.rank), -1)
    box[order] = clusters.cluster_of_each(starts, len(order))
    boxes = clusters.describe(scores, positions.rank[order].astype(int), starts)
    return Side(positions=positions, order=order, boxes=boxes, box=box, clusters=cluster_count)
