"""Places the nodes of a small graph in a frame: links pull, and all nodes push (Fruchterman and Reingold).

One layout is made freely, and every other starts from it and is tied to it, so nodes keep their places from
view to view. Nothing is random, and the arithmetic is only that which IEEE 754 rounds exactly: with no
trigonometry or matrix product, every machine draws the same picture.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from evenhand_warehouse.kinds.ranking.network.neighbourhood import Neighbourhood, Pair
from evenhand_warehouse.statistics.tally import Floats, Integers

MAX_LINES = 130
LINES_PER_NODE = 2

# In the picture's own units, which are about a pixel on its card. The origin is the frame's centre.
WIDTH = 400
HEIGHT = 260
HALF_FRAME = np.array([WIDTH / 2, HEIGHT / 2])
MARGIN = 10
LINK_LENGTH = 18
GAP = 3  # between two nodes

PUSH = 2600  # of all nodes together
ELBOW_ROOM = 160_000  # the squared distance within which nodes push twice as hard, times their number
SOFTENING = 40  # keeps the push between two close nodes finite
PULL = 1.0
HOME_TIE = 2.0  # of a node to its home
LOOSE_TIE = 0.35  # of one that has none, to where it starts
WALL = 26  # the force inward at the frame's edge
DRAG = 1.5  # keeps a node with no links from overshooting
FREE_STEPS = 300
TIED_STEPS = 35
PARTING_STEPS = 40

# Roberts's R2 sequence, in 32 bits, which scatters any set of whole numbers evenly over a square.
SCATTERING = np.array([3242174889, 2447445414])

Homes = Mapping[int, Floats]  # where nodes belong, by their stored rows


def drawn_pairs(around: Neighbourhood) -> list[Pair]:
    """Returns the links that get a line, and pull. With more, the picture would be a tangle."""
    return around.pairs[: min(MAX_LINES, LINES_PER_NODE * len(around.rows))]


def free_layout(around: Neighbourhood) -> Homes:
    """Returns the places that suit these nodes best."""
    starts = _scattered(around.rows)
    places = _settled(
        starts, drawn_pairs(around), ties=np.zeros(len(starts)), steps=FREE_STEPS, first_stride=60
    )
    return dict(zip(around.rows.tolist(), places, strict=True))


def tied_layout(around: Neighbourhood, *, radii: Floats, homes: Homes) -> Floats:
    """Returns an x and a y for each node, near its home, such that circles of these radii stand apart."""
    starts = _starts(around.rows, around.pairs, homes)
    ties = np.where(np.isin(around.rows, list(homes)), HOME_TIE, LOOSE_TIE)
    places = _settled(starts, drawn_pairs(around), ties=ties, steps=TIED_STEPS, first_stride=12)
    return _parted(places, radii)


def _scattered(rows: Integers) -> Floats:
    shares = ((rows.astype(np.int64)[:, None] + 1) * SCATTERING % 2**32) / 2**32
    return np.asarray((2 * shares - 1) * (HALF_FRAME - MARGIN))


def _starts(rows: Integers, pairs: Sequence[Pair], homes: Homes) -> Floats:
    """Returns each node's home. One that has none starts near those of its partners that do."""
    partners: list[list[int]] = [[] for _ in rows]
    for pair in pairs:
        partners[pair.source].append(int(rows[pair.target]))
        partners[pair.target].append(int(rows[pair.source]))
    starts = _scattered(rows)
    for node, row in enumerate(rows.tolist()):
        if row in homes:
            starts[node] = homes[row]
        else:
            nearby = [homes[partner] for partner in sorted(partners[node]) if partner in homes]
            starts[node] = np.mean([starts[node], *nearby], axis=0)
    return starts


def _springs(count: int, pairs: Sequence[Pair]) -> Floats:
    """Returns how hard each two nodes pull. A hub's links are slack, or all would crowd round it."""
    linked = np.zeros((count, count))
    for pair in pairs:
        linked[pair.source, pair.target] = linked[pair.target, pair.source] = 1
    degrees = np.maximum(linked.sum(axis=0), 1)
    return np.asarray(PULL * linked / np.sqrt(degrees[:, None] * degrees))


def _offsets(places: Floats) -> tuple[Floats, Floats]:
    """Returns how far the node of each column lies to the right of that of each row, and how far below."""
    x, y = places.T
    return x - x[:, None], y - y[:, None]


def _inward(places: Floats) -> Floats:
    """Returns a force that is slight until a node nears an edge, so that nodes fill the corners too."""
    outward = places / HALF_FRAME
    squared = outward * outward
    return np.asarray(WALL * outward * (0.15 + 0.85 * squared * squared))


def _settled(
    starts: Floats, pairs: Sequence[Pair], *, ties: Floats, steps: int, first_stride: float
) -> Floats:
    """Moves the nodes along the forces on them, by strides that shorten to nothing."""
    count = len(starts)
    springs = _springs(count, pairs)
    stiffness = (springs.sum(axis=0) + ties + DRAG)[:, None]
    places = starts
    for step in range(steps):
        across, down = _offsets(places)
        squared = across * across + down * down + SOFTENING
        push = PUSH / count / squared * (1 + ELBOW_ROOM / count / squared)
        apart = push - springs * (1 - LINK_LENGTH / np.sqrt(squared))
        forces = np.column_stack([(apart * across).sum(axis=0), (apart * down).sum(axis=0)])
        moves = (forces - _inward(places) + ties[:, None] * (starts - places)) / stiffness
        stride = first_stride * (1 - step / steps)
        places = places + np.clip(moves, -stride, stride)
        places = np.clip(places, MARGIN - HALF_FRAME, HALF_FRAME - MARGIN)
    return places


def _parted(places: Floats, radii: Floats) -> Floats:
    """Moves circles that overlap away from each other, and keeps them whole inside the frame."""
    wanted = radii + radii[:, None] + GAP
    np.fill_diagonal(wanted, 0)
    room = HALF_FRAME - radii[:, None] - GAP
    for _ in range(PARTING_STEPS):
        places = np.clip(places, -room, room)
        across, down = _offsets(places)
        distances = np.sqrt(across * across + down * down) + 1e-9
        overlaps = np.maximum(wanted - distances, 0)
        if overlaps.max() < GAP / 2:
            break
        apart = overlaps / distances / 2
        places = places + np.column_stack([(apart * across).sum(axis=0), (apart * down).sum(axis=0)])
    return np.clip(places, -room, room)
