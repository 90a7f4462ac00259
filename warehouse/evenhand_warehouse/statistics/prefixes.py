"""How many of a group the first k of a shuffled list hold, for every k at once."""

import math

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.tally import Integers


def tail_for_all_prefixes(size: int, alpha: float) -> float:
    """Returns the tail to cut at each length, so that a shuffled list leaves the band with chance `alpha`.

    It comes from Miller and Siegmund's (1982) chance that a standardised Brownian bridge ever exceeds z.

    Args:
        size: The length of the whole list.
        alpha: The chance of leaving the band anywhere along it.
    """
    z = np.linspace(1.5, 9, 1501)
    density = np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    log_span = 2 * math.log(max(size - 1, 2))  # of the log odds of a prefix's share of the list
    chance_of_crossing = density * ((z - 1 / z) * log_span + 4 / z)
    critical = z[np.argmax(chance_of_crossing <= alpha)]
    return float(special.ndtr(-critical))


def band(size: int, members: int, lengths: Integers, tail: float) -> tuple[Integers, Integers]:
    """Returns the fewest and the most members that chance would put in each prefix of a shuffled list.

    Args:
        size: The length of the whole list.
        members: How many of the group it holds.
        lengths: Those of the prefixes.
        tail: The share of the hypergeometric distribution to cut off at each end.
    """
    share = members / size
    drawn = lengths[:, None]
    largest_deviation = math.sqrt(size * share * (1 - share) / 4)  # which is that of half the list
    reach = int(8 * largest_deviation) + 12
    counts = np.rint(drawn * share).astype(np.int64) + np.arange(-reach, reach + 1)  # lengths × counts

    # A count's chance goes as 1 over the factorials of the four cells of its table.
    cells = np.array([counts, members - counts, drawn - counts, size - members - drawn + counts])
    possible = (cells >= 0).all(axis=0)
    log_ways = -special.gammaln(np.maximum(cells, 0) + 1).sum(axis=0)
    chances = special.softmax(np.where(possible, log_ways, -np.inf), axis=1)

    cut_below = np.argmax(np.cumsum(chances, axis=1) > tail, axis=1)
    cut_above = np.argmax(np.cumsum(chances[:, ::-1], axis=1) > tail, axis=1)
    return counts[:, 0] + cut_below, counts[:, -1] - cut_above
