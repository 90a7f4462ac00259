"""The totals that every interval and test starts from."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def divide(top: Any, bottom: Any) -> Floats:
    """Undefined is NaN, never 0 or infinity."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(bottom != 0, np.true_divide(top, bottom), np.nan)


@dataclass(frozen=True)
class Tally:
    """For each group: how many values it has, their sum, and the sum of their squares."""

    count: Floats
    total: Floats
    squares: Floats

    @property
    def mean(self) -> Floats:
        return divide(self.total, self.count)

    @property
    def variance(self) -> Floats:
        return divide(np.maximum(self.squares - self.total * self.mean, 0), np.maximum(self.count - 1, 0))

    def __getitem__(self, groups: Any) -> Self:
        return type(self)(self.count[groups], self.total[groups], self.squares[groups])

    def pooled(self) -> Self:
        return type(self)(*(np.asarray(part.sum()) for part in (self.count, self.total, self.squares)))

    def everyone_else(self) -> Self:
        return type(self)(*(part.sum() - part for part in (self.count, self.total, self.squares)))
