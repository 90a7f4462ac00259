"""The level at which each comparison is made, so that all those of one table hold together."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats

MIN_INTEGRATED_CHANCE = 1e-9  # below it the integral is mostly rounding, and Bonferroni's bound is close
BISECTIONS = 45


@dataclass(frozen=True)
class Family:
    """The comparisons of several groups with one reference."""

    groups: int  # the reference among them
    all_pairs: bool  # the data chose the reference, so any pair might have been compared
    strictness: float = 1  # the family may raise a false alarm so many times less often than usual

    @property
    def tail(self) -> float:
        """The chance with which each limit of each comparison may be wrong."""
        alpha = ALPHA / self.strictness
        if self.all_pairs:
            return all_pairs_tail(self.groups, alpha)
        return reference_tail(self.groups - 1, alpha)

    def adjusted(self, p_values: Floats) -> Floats:
        """Corrects two-sided p-values. One comes out under 0.05 just when it was under twice `tail`."""
        if self.groups <= 2:
            corrected = p_values
        elif self.all_pairs:
            corrected = _tukey(p_values, self.groups)
        else:
            corrected = _sidak(p_values, self.groups - 1)
        return np.minimum(corrected * self.strictness, 1)


@lru_cache(maxsize=256)
def all_pairs_tail(groups: int, alpha: float = ALPHA) -> float:
    """Returns the one-sided level for each pair at which every pair of so many groups holds together.

    It comes from the max-t quantile for equally precise groups, which is the largest that it can be
    (Tukey and Kramer; proved by Hayter, 1984).
    """
    if groups <= 2:
        return alpha / 2
    low = 1.0
    high = 10.0
    for _ in range(BISECTIONS):
        critical = (low + high) / 2
        if _some_pair_exceeds(np.array([critical]), groups)[0] > alpha:
            low = critical
        else:
            high = critical
    return float(special.ndtr(-high))


def reference_tail(comparisons: int, alpha: float = ALPHA) -> float:
    """Returns the same for so many groups against one reference.

    Šidák's (1967) level, 1 − (1 − alpha)^(1 / comparisons), bounds that max-t quantile.
    """
    two_sided = -np.expm1(np.log1p(-alpha) / max(comparisons, 1))
    return float(two_sided / 2)


def _sidak(p_values: Floats, comparisons: int) -> Floats:
    """Returns 1 − (1 − p)^comparisons, in a form that keeps a tiny p."""
    with np.errstate(divide="ignore"):
        return np.asarray(-np.expm1(comparisons * np.log1p(-p_values)))


def _tukey(p_values: Floats, groups: int) -> Floats:
    """Returns the chance that some pair of so many equal groups has as small a p."""
    bonferroni = p_values * groups * (groups - 1) / 2
    z = -special.ndtri(p_values / 2)
    integrated = np.maximum(_some_pair_exceeds(z, groups), p_values)
    return np.where(bonferroni < MIN_INTEGRATED_CHANCE, bonferroni, integrated)


def _some_pair_exceeds(critical: Floats, groups: int) -> Floats:
    """Returns the chance that the z of any pair of equal groups is beyond each critical value.

    This is the tail of the range of so many standard normal values, integrated over the highest of them.
    """
    highest, step = np.linspace(-9, 9, 361, retstep=True)
    density = np.exp(-(highest**2) / 2) / np.sqrt(2 * np.pi) * step
    lowest_allowed = highest - critical[:, None] * np.sqrt(2)
    one_other_is_close = special.ndtr(highest) - special.ndtr(lowest_allowed)
    all_others_are_close = one_other_is_close ** (groups - 1)
    no_pair_exceeds = (groups * all_others_are_close) @ density  # any group may be the highest
    return np.asarray(1 - no_pair_exceeds)
