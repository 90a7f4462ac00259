"""Groups beside what they would get on a reference's terms, from their terms in a regression."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.pairs import Pair, Sides
from evenhand_warehouse.statistics.tally import Flags, Floats, divide

MAX_MARGIN_OF_A_MEAN = 0.99  # as a share of it: a mean of amounts that have logs is above 0


@dataclass(frozen=True)
class Terms(Pair):
    """Each group's term, and its own mean. Both intervals reach parity just when the term's does.

    Attributes:
        error: The standard error of the term.
        freedom: The degrees of freedom of that.
        mean_error: The standard error of the mean.
        correlation: Between the two errors.
        min_p: What a shuffle of the groups would allow, where a fit is exact and t cannot tell.
    """

    term: Floats
    error: Floats
    freedom: Floats
    mean: Floats
    mean_error: Floats
    correlation: Floats
    min_p: Floats | float = 0

    @property
    def values(self) -> tuple[Floats, Floats]:
        return self.mean, self.mean - self.gap

    @abstractmethod
    def difference(self, tail: float) -> Estimate: ...

    def sides(self, tail: float) -> list[Sides]:
        """Returns the gap's limits about the group's mean, since the two sides do not err independently."""
        gap, low, high = self.difference(tail)
        _, expected = self.values
        group = Estimate(expected + gap, expected + low, expected + high)
        return [Sides(group, Estimate(expected, expected, expected))]

    def test(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            t = np.where(self.term == 0, 0, np.abs(self.term) / self.error)
        return np.asarray(np.maximum(2 * special.stdtr(self.freedom, -t), self.min_p))

    def level_at_parity(self, min_level: Floats) -> Floats:
        return np.maximum(min_level, self.test())

    def _margins(self, tail: float) -> tuple[Floats, Floats]:
        """Returns how far the term's limits are from it, and the mean's."""
        critical = -special.stdtrit(self.freedom, tail)
        return critical * self.error, critical * self.mean_error

    def _limits_of_the_term(self, tail: float) -> Estimate:
        margin, _ = self._margins(tail)
        return Estimate(self.term, self.term - margin, self.term + margin)


class TermsOfAmounts(Terms):
    """A term is a difference. The ratio is mean / (mean − term)."""

    @property
    def gap(self) -> Floats:
        return self.term

    def difference(self, tail: float) -> Estimate:
        return self._limits_of_the_term(tail)

    def ratio(self, tail: float) -> Estimate:
        """Returns Fieller's (1954) limits: the nearest r for which mean − r·expected is just significant."""
        mean, expected = self.values
        ratio = np.where((mean >= 0) & (expected > 0), divide(mean, expected), np.nan)
        of_term, of_mean = self._margins(tail)

        # A quantity's margin as two independent parts, so that variances are sums of squares.
        term = np.array([of_term, np.zeros(len(ratio))])
        own = of_mean * np.array([self.correlation, np.sqrt(1 - self.correlation**2)])
        other = own - term
        at_the_ratio = own - ratio * other

        # The step s from the ratio to a limit solves curvature·s² + 2·slope·s = spread.
        curvature = expected**2 - (other**2).sum(axis=0)
        slope = (at_the_ratio * other).sum(axis=0)
        spread = (at_the_ratio**2).sum(axis=0)
        with np.errstate(invalid="ignore"):
            root = np.sqrt(slope**2 + curvature * spread)
        steps = divide(np.array([-slope - root, -slope + root]), curvature)
        down = np.where(steps <= 0, steps, -np.inf).max(axis=0)
        up = np.where(steps >= 0, steps, np.inf).min(axis=0)
        return Estimate(ratio, np.maximum(ratio + down, 0), ratio + up)


class TermsOfLogs(Terms):
    """A term is the log of a ratio. The difference is mean − mean / ratio."""

    @property
    def gap(self) -> Floats:
        return self.mean * _share_of_the_mean(self.term)

    def ratio(self, tail: float) -> Estimate:
        with np.errstate(over="ignore"):
            return Estimate(*np.exp(self._limits_of_the_term(tail)))

    def difference(self, tail: float) -> Estimate:
        """Returns limits that combine the term's and the mean's, each taken where the limit lies (MOVER)."""
        share, lowest, highest = _share_of_the_mean(np.array(self._limits_of_the_term(tail)))
        _, of_mean = self._margins(tail)
        of_mean = np.minimum(of_mean, MAX_MARGIN_OF_A_MEAN * self.mean)

        def margin(limit: Floats) -> Floats:
            from_term = self.mean * np.abs(limit - share)
            from_mean = of_mean * limit
            shared = from_term + self.correlation * from_mean
            return np.asarray(np.hypot(shared, np.sqrt(1 - self.correlation**2) * from_mean))

        return Estimate(self.gap, self.gap - margin(lowest), self.gap + margin(highest))


def _share_of_the_mean(term: Floats) -> Floats:
    """Returns 1 − 1 / ratio. A limit that is absurdly far out stays finite."""
    return np.asarray(-np.expm1(np.minimum(-term, 100)))


@dataclass(frozen=True)
class WithBlanks(Pair):
    """A pair of which some comparisons have no figures."""

    pair: Pair
    blank: Flags

    @property
    def values(self) -> tuple[Floats, Floats]:
        own, other = self.pair.values
        return self._blanked(own), self._blanked(other)

    @property
    def gap(self) -> Floats:
        return self._blanked(self.pair.gap)

    def sides(self, tail: float) -> list[Sides]:
        return [Sides(self.without(group), self.without(other)) for group, other in self.pair.sides(tail)]

    def test(self) -> Floats:
        return self._blanked(self.pair.test())

    def level_at_parity(self, min_level: Floats) -> Floats:
        return self._blanked(self.pair.level_at_parity(np.where(self.blank, 1, min_level)))

    def difference(self, tail: float) -> Estimate:
        return self.without(self.pair.difference(tail))

    def ratio(self, tail: float) -> Estimate:
        return self.without(self.pair.ratio(tail))

    def without(self, estimate: Estimate) -> Estimate:
        """Returns an estimate with the same blanks."""
        return Estimate(*map(self._blanked, estimate))

    def _blanked(self, figures: Floats) -> Floats:
        return np.where(self.blank, np.nan, figures)
