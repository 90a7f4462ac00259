"""The layout of a rank mapping: two columns of boxes, with links between those that share members."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.ribbons import Span, canvas
from evenhand_warehouse.readable import shortened

# In pixels. The links must know where the boxes are, so the style sheet is told these.
SQUARES_PER_ROW = 10
ROW_HEIGHT = 22
HEADING_HEIGHT = 20
PADDING = 3  # below a box's last row
GAP = 6  # between boxes
MAX_PIXELS_PER_MEMBER = 4  # of a link's thickness


def box_height(squares: int = 1) -> int:
    """Returns the height of a box with room for so many squares. A bar of shares takes the room of one."""
    return HEADING_HEIGHT + ROW_HEIGHT * math.ceil(squares / SQUARES_PER_ROW) + PADDING


class Stack:
    """A column's boxes, one above another.

    Attributes:
        spans: Where each box is.
    """

    def __init__(self, heights: Iterable[float], sizes: Sequence[int], gap: float = GAP) -> None:
        """Stacks boxes of these heights. `sizes` are their numbers of members."""
        self.spans: list[Span] = []
        top = 0.0
        for height in heights:
            self.spans.append((top, top + height))
            top += height + gap
        self._sizes = sizes
        self._linked: Counter[int] = Counter()

    @property
    def height(self) -> float:
        return max((bottom for _, bottom in self.spans), default=0)

    def next_link(self, box: int, members: int) -> Span:
        """Returns where a link of so many members meets a box, below the links that met it before."""
        top, bottom = self.spans[box]
        size = self._sizes[box]
        pixels_each = min((bottom - top - 2 * PADDING) / size, MAX_PIXELS_PER_MEMBER)
        start = (top + bottom - pixels_each * size) / 2 + pixels_each * self._linked[box]
        self._linked[box] += members
        return start, start + pixels_each * members


def ranks_in_words(first: int, last: int) -> str:
    if last > first:
        return f"ranks {first:,}–{last:,}"
    return f"rank {first:,}"


def column_title(role: str, label: str) -> Element:
    """Returns a column's heading, such as "Base: pagerank"."""
    label = shortened(label)
    return tag("span", f"{role}: ", tag("b", label), title=label)


def side_by_side(
    titles: Sequence[Any],
    columns: Sequence[Element],
    links: Sequence[Element],
    *,
    height: float,
    gap: int = GAP,
) -> Element:
    """Returns the mapping.

    Args:
        titles: The left column's heading, and the right's.
        columns: Their boxes.
        links: The ribbons between them.
        height: That of the taller column.
        gap: What the boxes were stacked with.
    """
    left_title, right_title = titles
    left, right = columns
    head = tag("div", left_title, tag("span"), right_title, classes="chart-head")
    sizes = {
        "--across": SQUARES_PER_ROW,
        "--row": f"{ROW_HEIGHT}px",
        "--heading": f"{HEADING_HEIGHT}px",
        "--between": f"{gap}px",
    }
    return tag("div", head, left, canvas(links, height), right, classes="mapping", style=sizes)
