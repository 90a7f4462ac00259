"""How many of a group the first k of a shuffled list hold, for every k at once."""

import math

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.tally import Integers


def tail_for_all_prefixes(size: int, alpha: float) -> float:
    """The tail to cut at each length, so that a shuffled list leaves the band anywhere with chance `alpha`.

    From Miller and Siegmund's (1982) chance that a standardised Brownian bridge ever exceeds z.
    """
    z = np.linspace(1.5, 9, 1501)
    density = np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    crossing = density * ((z - 1 / z) * 2 * math.log(max(size - 1, 2)) + 4 / z)
    return float(special.ndtr(-z[np.argmax(crossing <= alpha)]))


def band(size: int, members: int, lengths: Integers, tail: float) -> tuple[Integers, Integers]:
    """The fewest and most members that are not in the hypergeometric's `tail` at either end."""
    share, drawn = members / size, lengths[:, None]
    reach = int(8 * math.sqrt(size * share * (1 - share) / 4)) + 12
    counts = np.rint(drawn * share).astype(np.int64) + np.arange(-reach, reach + 1)
    cells = np.array([counts, members - counts, drawn - counts, size - members - drawn + counts])
    logs = np.where((cells >= 0).all(axis=0), -special.gammaln(np.maximum(cells, 0) + 1).sum(axis=0), -np.inf)
    chances, rows = special.softmax(logs, axis=1), np.arange(len(lengths))
    low = np.argmax(np.cumsum(chances, axis=1) > tail, axis=1)
    high = -1 - np.argmax(np.cumsum(chances[:, ::-1], axis=1) > tail, axis=1)
    return counts[rows, low], counts[rows, high]
