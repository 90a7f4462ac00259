"""Where the clusters of a rank mapping are drawn.

Across, the figure runs from 0 to 100. Down, it is measured in pixels.
"""

import math
from dataclasses import dataclass
from typing import Self

from evenhand_warehouse.kinds.ranking.mapping import Side

LEFT = {"base": 17.0, "model": 56.0}
WIDTH = 27.0
NODES_PER_ROW = 10
NODE_WIDTH = (WIDTH - 1) / NODES_PER_ROW
HEAD_HEIGHT = 28
ROW_HEIGHT = 18
PADDING = 6  # inside a box, above and below
GAP = 10  # between boxes


@dataclass(frozen=True)
class Column:
    """One model's clusters, each in a box."""

    name: str  # "base" or "model"
    side: Side
    spans: list[tuple[float, float]]  # each box's top and bottom

    @classmethod
    def of(cls, name: str, side: Side, *, singly: bool) -> Self:
        """Stacks the boxes. Each has room for all its nodes if they are shown `singly`, or else one row."""
        spans = []
        top = float(HEAD_HEIGHT)
        for box in side.boxes:
            rows = math.ceil(box.size / NODES_PER_ROW) if singly else 1
            height = ROW_HEIGHT * rows + 2 * PADDING
            spans.append((top, top + height))
            top += height + GAP
        return cls(name, side, spans)

    @property
    def left(self) -> float:
        return LEFT[self.name]

    @property
    def right(self) -> float:
        return self.left + WIDTH

    @property
    def bottom(self) -> float:
        return max((bottom for _, bottom in self.spans), default=HEAD_HEIGHT)

    def cluster_name(self, box: int) -> str:
        """Returns what a link calls a box."""
        return f"{self.name}:{self.side.boxes[box].first_rank}"

    def centres(self) -> dict[int, tuple[float, float]]:
        """Returns where each selected node's square is."""
        nodes = iter(self.side.order.tolist())
        centres = {}
        for box, (top, _) in zip(self.side.boxes, self.spans, strict=True):
            for number in range(box.size):
                row, place = divmod(number, NODES_PER_ROW)
                x = self.left + 0.5 + NODE_WIDTH * (place + 0.5)
                y = top + PADDING + ROW_HEIGHT * (row + 0.5)
                centres[next(nodes)] = (x, y)
        return centres
