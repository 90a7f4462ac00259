"""The totals that every interval and test starts from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

NOISE = 1e-6  # sums of squares cannot tell a spread under this share of the mean from rounding


def divide(top: Any, bottom: Any) -> Floats:
    """Returns top / bottom. Where that is undefined it is NaN, never 0 or infinity."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(bottom != 0, np.true_divide(top, bottom), np.nan)


@dataclass(frozen=True)
class Tally:
    """For each group: its number of values, and the sums of w·x, w·x², w and w². Without weights w is 1."""

    count: Floats
    total: Floats
    squares: Floats
    weight: Floats
    weight_squares: Floats

    @classmethod
    def unweighted(cls, count: Floats, total: Floats, squares: Floats) -> Self:
        return cls(count, total, squares, count, count)

    @property
    def parts(self) -> tuple[Floats, ...]:
        return self.count, self.total, self.squares, self.weight, self.weight_squares

    @property
    def mean(self) -> Floats:
        return divide(self.total, self.weight)

    @cached_property
    def effective(self) -> Floats:
        """Kish's effective n, which is the count when there are no weights."""
        return np.nan_to_num(self.weight * divide(self.weight, self.weight_squares))

    @cached_property
    def successes(self) -> Floats:
        """The yeses of a rate, among the effective n."""
        yeses = np.nan_to_num(self.total * divide(self.weight, self.weight_squares))
        return np.clip(yeses, 0, self.effective)

    @cached_property
    def variance(self) -> Floats:
        """The unbiased variance of the values. It is undefined for fewer than two."""
        spread = self.squares - self.total * self.mean
        spread = np.where(spread < NOISE**2 * self.squares, 0, spread)
        freedom = self.weight - divide(self.weight_squares, self.weight)
        return divide(spread, np.where(self.count > 1, np.maximum(freedom, 0), 0))

    def lead_over(self, other: Self) -> Floats:
        """Returns the difference in means. Between two constants, rounding makes none."""
        gap = self.mean - other.mean
        varies = (self.variance > 0) | (other.variance > 0)
        return np.where(~varies & (np.abs(gap) < NOISE * np.abs(self.mean)), 0, gap)

    def map(self, change: Callable[[Floats], Any]) -> Self:
        """Returns the tally with the same change made to each of its five parts."""
        return type(self)(*(np.asarray(change(part), float) for part in self.parts))

    def __getitem__(self, groups: Any) -> Self:
        return self.map(lambda part: part[groups])

    def __sub__(self, inner: Self) -> Self:
        # Where nobody is left, rounding must not leave a little weight behind.
        anyone_left = self.count > inner.count
        both = zip(self.parts, inner.parts, strict=True)
        return type(self)(*((whole - taken) * anyone_left for whole, taken in both))

    def added_up(self, groups: Integers, size: int = 0) -> Self:
        """Returns the totals of `size` or more wider groups. `groups` says which one each entry is in."""
        return self.map(lambda part: np.bincount(groups, part, size))

    def pooled(self) -> Self:
        """Returns the totals of all the groups together."""
        return self.map(np.sum)

    def everyone_else(self) -> Self:
        """Returns, for each group, the totals of all the others."""
        return self.pooled() - self

    def complement(self) -> Self:
        """Returns the tally of a rate's noes."""
        noes = np.maximum(self.weight - self.total, 0)
        return type(self)(self.count, noes, noes, self.weight, self.weight_squares)
