"""Weighted quantiles of several sets of values at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_warehouse.statistics.tally import Floats, Integers

# Weights of 0.1 and 0.2 against one of 0.3 must split exactly in half, though their floats do not.
ROUNDING = 1e-11


@dataclass(frozen=True)
class Distribution:
    """The distinct values of one set in rising order, with the share of its weight at or below each."""

    values: Floats
    reached: Floats

    @classmethod
    def of_sorted(cls, values: Floats, weights: Floats) -> Self:
        """Returns that of values in rising order, whose weights are above 0."""
        if not len(values):
            return cls(values, weights)
        is_last_of_a_tie = np.append(values[1:] != values[:-1], True)
        # In ordinary floats, a running sum of a million weights drifts by more than `ROUNDING`.
        running = np.cumsum(weights, dtype=np.longdouble)[is_last_of_a_tie]
        return cls(values[is_last_of_a_tie], (running / running[-1]).astype(float))

    @property
    def shares(self) -> Floats:
        """The share of the weight at each value."""
        return np.diff(self.reached, prepend=0)

    def place_of(self, share: float) -> int:
        """Returns the place of the least value at which the weight reaches a share."""
        return int(np.searchsorted(self.reached, share - ROUNDING))

    def quantile(self, share: float) -> float:
        """Returns the least value at which the weight reaches a share: if exactly, its mean with the next."""
        if not len(self.values):
            return np.nan
        place = self.place_of(share)
        if self.reached[place] > share + ROUNDING or place + 1 == len(self.values):
            return float(self.values[place])
        return float(self.values[place : place + 2].mean())

    def between(self, low: float, high: float) -> Self:
        """Returns only as much as is needed to find the quantiles between two shares."""
        kept = slice(max(self.place_of(low) - 1, 0), self.place_of(high) + 2)
        return type(self)(self.values[kept].copy(), self.reached[kept].copy())


@dataclass(frozen=True)
class Distributions:
    """Several distributions laid end to end, so that one search finds a value in each.

    Attributes:
        keys: Complex numbers, which sort by the set's number (real) and then the share reached (imaginary).
    """

    values: Floats
    keys: np.ndarray

    @classmethod
    def of(cls, each: Sequence[Distribution]) -> Self:
        values = []
        keys = []
        for number, one in enumerate(each):
            # A share that a set does not reach finds this last entry, and never one of the next set.
            values.append(np.append(one.values, np.nan))
            keys.append(number + 1j * np.append(one.reached, 2))
        return cls(np.concatenate(values), np.concatenate(keys))

    def reaching(self, sets: Integers, shares: Floats) -> Floats:
        """Returns in each of these sets the least value at which the weight reaches its share."""
        wanted = sets + 1j * (np.clip(np.nan_to_num(shares), 0, 1) - ROUNDING)
        return np.asarray(self.values[np.searchsorted(self.keys, wanted)])
