"""How unlike the population a selection is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.tally import Floats, Integers


@dataclass(frozen=True)
class Divergence:
    title: str
    between: Callable[[Floats, Floats], float]

    def of_counts(self, selected: Floats, population: Floats) -> float | None:
        if not selected.sum():
            return None
        return max(0.0, self.between(selected / selected.sum(), population / population.sum()))


def _kullback_leibler(p: Floats, q: Floats) -> float:
    return float(special.rel_entr(p, q).sum())


def _jensen_shannon(p: Floats, q: Floats) -> float:
    return (_kullback_leibler(p, (p + q) / 2) + _kullback_leibler(q, (p + q) / 2)) / 2


def _total_variation(p: Floats, q: Floats) -> float:
    return float(np.abs(p - q).sum() / 2)


DIVERGENCES = {
    "kl": Divergence("Kullback–Leibler", _kullback_leibler),
    "js": Divergence("Jensen–Shannon", _jensen_shannon),
    "tv": Divergence("Total variation", _total_variation),
}


def ndkl(groups: Integers, population: Floats) -> float | None:
    """The KL divergence of each prefix of a list, averaged with weights 1/log₂(1 + length)."""
    if not len(groups):
        return None
    length = np.arange(1, len(groups) + 1)
    order = np.argsort(groups, kind="stable")
    seen = np.empty(len(groups))
    seen[order] = length - np.searchsorted(groups[order], groups[order])
    # With counts c and shares p, i·KL = Σ c·log(c/p) − i·log i, and each entry changes one term of the sum.
    change = special.xlogy(seen, seen) - special.xlogy(seen - 1, seen - 1)
    change -= np.log(population[groups] / population.sum())
    divergence = np.cumsum(change) / length - np.log(length)
    return max(0.0, float(np.average(divergence, weights=1 / np.log2(1 + length))))
