"""Tells amounts that are for different periods, such as an hour and a year, by the hollow between them.

Skewed pay thins out steadily on a scale of logarithms. Pay for two periods has two peaks there.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

BIN = 0.05  # of the natural logarithm
WINDOW = 14  # bins, which span a factor of 2
MIN_FACTOR = 8  # between the clusters' medians. A year is 12 months, and part-timers are seldom so far below.
MIN_SHARE = 0.02  # or the smaller cluster may be of apprentices, or of directors
MIN_ROWS = 3
MAX_HOLLOW = 0.4  # of the lower peak
MAX_DEEP_HOLLOW = 0.1
MIN_STANDARD_ERRORS = 3
WIDE_GAP = 4  # an empty stretch of this factor needs no test, if the clusters are narrower
VAST_GAP = 50  # and one of this factor needs only one row beyond it

Counts = NDArray[np.int64]


class Clusters(NamedTuple):
    """Two clusters of amounts, and an amount that lies between them."""

    boundary: float
    factor: float  # the upper one's median over the lower one's

    def in_words(self, label: str) -> str:
        factor = float(f"{self.factor:.{2 if self.factor < 100 else 1}g}")
        return (
            f"“{label}” falls into two clusters, one about {factor:,.0f} times the other, so it seems to mix"
            " figures for different periods, such as hourly, monthly and yearly pay."
        )


def two_clusters(bins: Counts, sizes: Counts) -> Clusters | None:
    """Returns the clusters of some positive amounts, if there are two that are far apart.

    Args:
        bins: Each value of floor(ln(amount) / `BIN`) that occurs.
        sizes: How many amounts each has.
    """
    if len(bins) < 2:
        return None
    start = int(bins.min()) - WINDOW
    counts = np.zeros(int(bins.max()) - start + WINDOW, np.int64)
    counts[bins - start] = sizes
    for cut, is_vast in [*_gaps(counts), *_hollows(counts)]:
        lower, upper = counts[:cut], counts[cut:]
        factor = math.exp(BIN * (cut + _quantile(upper, 0.5) - _quantile(lower, 0.5)))
        has_enough = min(lower.sum(), upper.sum()) >= max(MIN_ROWS, MIN_SHARE * counts.sum())
        if is_vast or (has_enough and factor >= MIN_FACTOR):
            return Clusters(math.exp(BIN * (start + cut)), factor)
    return None


def _gaps(counts: Counts) -> list[tuple[int, bool]]:
    """Returns the middle of each telling stretch that has no amount, and whether it is vast."""
    filled = np.flatnonzero(counts)
    widths = np.diff(filled)
    gaps = []
    for index in np.argsort(-widths):
        width = int(widths[index])
        if BIN * width < math.log(WIDE_GAP):
            break
        cut = int(filled[index]) + width // 2
        spread = max(_quantile(side, 0.75) - _quantile(side, 0.25) for side in (counts[:cut], counts[cut:]))
        if width > 2 * spread:
            # Where amounts range as widely as a survey's incomes do, a lone tiny one is to be expected.
            gaps.append((cut, BIN * width >= math.log(VAST_GAP) and width > 4 * spread))
    return gaps


def _hollows(counts: Counts) -> list[tuple[int, bool]]:
    """Returns the place that is most surely lower than a peak on each side, if any is."""
    nearby = np.convolve(counts, np.ones(WINDOW, np.int64), "same")
    lower_peak = np.minimum(np.maximum.accumulate(nearby), np.maximum.accumulate(nearby[::-1])[::-1])
    standard_errors = (lower_peak - nearby) / np.sqrt(np.maximum(lower_peak + nearby, 1))
    standard_errors[nearby > MAX_HOLLOW * lower_peak] = 0
    cut = int(standard_errors.argmax())
    if standard_errors[cut] < MIN_STANDARD_ERRORS:
        return []
    # A few hourly rates lie far below even the least of a long tail of yearly pay.
    apart = cut + _quantile(counts[cut:], 0.5) - _quantile(counts[:cut], 0.5)
    is_deep = nearby[cut] <= MAX_DEEP_HOLLOW * lower_peak[cut]
    return [(cut, bool(is_deep) and BIN * apart >= math.log(2 * VAST_GAP))]


def _quantile(counts: Counts, share: float) -> int:
    return int(np.searchsorted(np.cumsum(counts), share * counts.sum()))
