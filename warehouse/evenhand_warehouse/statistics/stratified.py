"""One group against another inside each stratum, added up over the strata."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.contrasts import ratio_interval
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.tally import Floats, Integers, Tally, divide


@dataclass(frozen=True)
class Strata:
    """An entry for each stratum of each comparison. `comparison` says which one an entry belongs to."""

    own: Tally
    other: Tally
    comparison: Integers
    size: int

    def add(self, values: Floats) -> Floats:
        """Over the strata that have both sides."""
        both = (self.own.effective > 0) & (self.other.effective > 0)
        return np.bincount(self.comparison[both], values[both], self.size).astype(float)

    @property
    def _precision(self) -> Floats:
        a, b = self.own.effective, self.other.effective
        return divide(a * b, a + b)

    def _averaged(self, values: Floats) -> Floats:
        return divide(self.add(self._precision * values), self.add(self._precision))

    def means(self) -> tuple[Floats, Floats]:
        """Of each side, with the strata weighted alike."""
        return self._averaged(self.own.mean), self._averaged(self.other.mean)

    def difference(self) -> Floats:
        return self._averaged(self.own.lead_over(self.other))

    def z(self, *, rates: bool) -> Floats:
        """Cochran, Mantel and Haenszel's statistic without continuity correction, or its form for means."""
        a, b = self.own.effective, self.other.effective
        gap, precision = self.own.lead_over(self.other), self._precision
        own, other = np.nan_to_num(self.own.variance), np.nan_to_num(self.other.variance)
        pooled = divide((a - 1) * own + (b - 1) * other + precision * gap**2, a + b - 1)
        variance = self.add(precision * pooled)
        if not rates:  # as with two means, a group that varies more than the rest must not look sure
            variance = np.maximum(variance, self.add(precision**2 * (divide(own, a) + divide(other, b))))
        alike = (variance == 0) & (self.add(precision) > 0)  # everyone compared has the same value
        return np.where(alike, 0, divide(self.add(precision * gap), np.sqrt(variance)))

    def ratio(self, tail: float) -> Estimate:
        """Mantel and Haenszel's ratio. Its limits, Greenland and Robins's, are for rates."""
        p, q, precision = self.own.mean, self.other.mean, self._precision
        a, b = self.own.effective, self.other.effective
        top, bottom = self.add(precision * p), self.add(precision * q)
        ratio = divide(top, bottom)
        spread = divide(self.add(precision * (divide(a * p + b * q, a + b) - p * q)), top * bottom)
        reach = np.exp(-special.ndtri(tail) * np.sqrt(np.maximum(spread, 0)))
        # Where a side has nobody favoured, or everybody, those limits shrink to nothing. Exact ones stand in.
        own, other = (
            Tally.unweighted(n, n * rate, n * rate)
            for rate, size in zip(np.clip(self.means(), 0, 1), (a, b), strict=True)
            for n in [np.nan_to_num(divide(self.add(precision) ** 2, self.add(divide(precision**2, size))))]
        )
        extreme = np.isin(np.round(self.means(), 12), (0, 1)).any(axis=0) & ~np.isnan(ratio)
        low, high = np.where(extreme, ratio_interval(own, other, tail), (ratio / reach, ratio * reach))
        return Estimate(ratio, low, high)
