"""What the mark of a single node says of itself, so that it is followed and hovered alike in every view."""

from typing import Any

import numpy as np

from evenhand_dashboard.figures.palette import Swatch
from evenhand_warehouse.kinds.ranking.nodes import Nodes
from evenhand_warehouse.wording import rounded

DIRECTIONS = {1: "promoted", -1: "demoted", 0: "unchanged"}


def positions_of(nodes: Nodes, node: int) -> list[str]:
    """Returns a line on where a node stands under the base, and one for the model if that is another."""
    sides = [nodes.model]
    if nodes.base.label != nodes.model.label:
        sides = [nodes.base, nodes.model]
    lines = []
    for side in sides:
        if np.isnan(side.rank[node]):
            lines.append(f"{side.label}: unranked")
        else:
            lines.append(f"{side.label}: rank {side.rank[node]:,.0f}, score {rounded(side.score[node], 4)}")
    return lines


def attributes(node_id: str, nodes: Nodes, node: int, *, swatch: Swatch, remark: str) -> dict[str, Any]:
    """Returns a mark's keywords for `tag`. `remark` ends its tooltip."""
    positions = positions_of(nodes, node)
    return {
        "style": swatch.style,
        "tip": [node_id, swatch.label, *positions, remark],
        "data_node": node_id,
        "data_name": f"{node_id} ({'; '.join(positions)})",
        "data_group": swatch.key,
        "data_direction": DIRECTIONS[int(nodes.direction[node])],
    }
