"""How unlike the population a selection is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.tally import Floats, Integers


@dataclass(frozen=True)
class Divergence:
    """A measure of how far one set of shares lies from another."""

    title: str
    between: Callable[[Floats, Floats], float]

    def of_counts(self, selected: Floats, population: Floats) -> float | None:
        """Returns the divergence of the groups' shares of a selection from those of the population."""
        if not selected.sum():
            return None
        return max(0.0, self.between(selected / selected.sum(), population / population.sum()))


def _kullback_leibler(p: Floats, q: Floats) -> float:
    return float(special.rel_entr(p, q).sum())


def _jensen_shannon(p: Floats, q: Floats) -> float:
    mixture = (p + q) / 2
    return (_kullback_leibler(p, mixture) + _kullback_leibler(q, mixture)) / 2


def _total_variation(p: Floats, q: Floats) -> float:
    return float(np.abs(p - q).sum() / 2)


DIVERGENCES = {
    "kl": Divergence("Kullback–Leibler", _kullback_leibler),
    "js": Divergence("Jensen–Shannon", _jensen_shannon),
    "tv": Divergence("Total variation", _total_variation),
}


def ndkl(groups: Integers, population: Floats) -> float | None:
    """Returns the KL divergence of each prefix of a list, averaged with weights 1/log₂(1 + length).

    This is the normalised discounted KL divergence of Geyik, Ambler and Kenthapadi (2019).

    Args:
        groups: The group of each entry, from the top of the list down.
        population: Each group's size.
    """
    if not len(groups):
        return None
    length = np.arange(1, len(groups) + 1)
    seen = _count_so_far(groups)
    # With counts c and shares p, i·KL = Σ c·log(c/p) − i·log i, and each entry changes one term of the sum.
    change = special.xlogy(seen, seen) - special.xlogy(seen - 1, seen - 1)
    change -= np.log(population[groups] / population.sum())
    divergence = np.cumsum(change) / length - np.log(length)
    discount = 1 / np.log2(1 + length)
    return max(0.0, float(np.average(divergence, weights=discount)))


def _count_so_far(groups: Integers) -> Floats:
    """Returns, for each entry, how many of its group the list has held up to and including it."""
    order = np.argsort(groups, kind="stable")
    start_of_group = np.searchsorted(groups[order], groups[order])
    counts = np.empty(len(groups))
    counts[order] = np.arange(1, len(groups) + 1) - start_of_group
    return counts
