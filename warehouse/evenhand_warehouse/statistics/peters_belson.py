"""A group's rate against the one that a fit to the reference expects of its members.

The method is Peters's (1941) and Belson's (1956). Each of the two rates has a variance, which becomes the
number of independent yeses and noes that would be as precise. They are then compared as any two rates are.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import optimize, special

from evenhand_warehouse.statistics.design import Design
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.least_squares import LeastSquares
from evenhand_warehouse.statistics.logistic import Logistic
from evenhand_warehouse.statistics.pairs import TwoRates
from evenhand_warehouse.statistics.tally import Floats, Integers, Tally

MAX_GAIN_IN_SIZE = 100  # where the controls all but fix the outcome, a variance is too small to be believed
MAX_LOG_ODDS = 30.0
NEGLIGIBLE_YESES = 1e-3


class Members(NamedTuple):
    """The rows of one group.

    Attributes:
        design_effect: How many times more its plain rate varies than if its rows were independent.
    """

    design: Design
    outcome: Floats
    weights: Floats
    person: Integers | None
    design_effect: float = 1.0


class Rate(NamedTuple):
    """A rate, and the number of independent yeses and noes that it is worth."""

    value: float
    size: float


@dataclass(frozen=True)
class Standard:
    """How the reference was treated."""

    reference: Members

    @cached_property
    def fit(self) -> Logistic:
        reference = self.reference
        return Logistic.fit(reference.design, reference.outcome, reference.weights, penalised=True)

    def expected(self, group: Members) -> Rate:
        """Returns the group's rate on the reference's terms, whose only error is that of the fit."""
        shares = group.weights / group.weights.sum()
        chances = self.fit.chances(group.design)
        slopes = chances * (1 - chances)
        error, freedom = self._jackknife.spread(group.design.totals(shares * slopes))
        # Taking off the bias stretches the error too: in a category of n rows, by (n + 1) / n.
        stretch = 1 + np.minimum(slopes * self.fit.equations.variances_at(group.design), 1)
        gradient = group.design.totals(shares * slopes * stretch)
        by_the_model = self.fit.variance_if_right(gradient) * self.reference.design_effect
        variance = np.fmax(by_the_model, error**2 * _allowance(freedom))

        # Unlike the rate without its bias, this one is never 0 or 1.
        fitted = float(np.clip(shares @ chances, special.expit(-MAX_LOG_ODDS), special.expit(MAX_LOG_ODDS)))
        size = _size(fitted * (1 - fitted), variance, rows=self.reference.design.rows)
        rate = float(np.clip(shares @ self.fit.expected(group.design), 0, 1))
        if min(rate, 1 - rate) * size < NEGLIGIBLE_YESES:  # or what the fit leaves over would have a ratio
            rate = float(round(rate))
        return Rate(rate, size)

    def observed(self, group: Members) -> Rate:
        """Returns the group's own rate. It varies the less, the more the controls tell of each outcome."""
        shares = group.weights / group.weights.sum()
        rate = float(np.average(group.outcome, weights=group.weights))  # exactly 1, if all are yeses
        kish_size = 1 / (shares @ shares)
        off_the_ends = (rate * kish_size + 0.5) / (kish_size + 1)
        chances = _moved_to(off_the_ends, group.design.times(self.fit.coefficients), shares)

        by_the_model = shares**2 @ (chances * (1 - chances)) * group.design_effect
        moves = shares * (group.outcome - chances)
        if group.person is not None:
            moves = np.bincount(group.person, moves).astype(float)
            shares = np.bincount(group.person, shares).astype(float)
        by_the_spread = np.sum(moves**2 / np.maximum(1 - shares, shares.min() + 1e-12))
        variance = max(by_the_model, by_the_spread)
        return Rate(rate, _size(off_the_ends * (1 - off_the_ends), variance, rows=group.design.rows))

    @cached_property
    def _jackknife(self) -> LeastSquares:
        return self.fit.jackknife(self.reference.person)


def _moved_to(rate: float, log_odds: Floats, shares: Floats) -> Floats:
    """Returns the chances once all log odds are shifted alike, so that their mean is `rate`."""
    log_odds = np.clip(log_odds, -MAX_LOG_ODDS, MAX_LOG_ODDS)

    def excess(shift: float) -> float:
        return float(shares @ special.expit(log_odds + shift) - rate)

    shift = optimize.brentq(excess, -3 * MAX_LOG_ODDS, 3 * MAX_LOG_ODDS, xtol=1e-9)
    return np.asarray(special.expit(log_odds + shift))


def _allowance(freedom: float) -> float:
    """Returns the factor for a variance that rests on few people, which widens limits as Student's t does."""
    return float((special.stdtrit(max(freedom, 1), ALPHA / 2) / special.ndtri(ALPHA / 2)) ** 2)


def _size(variance_of_one: float, variance: float, *, rows: int) -> float:
    least_variance = variance_of_one / (MAX_GAIN_IN_SIZE * rows)
    return float(variance_of_one / max(variance, least_variance))


@dataclass(frozen=True)
class AgainstExpected(TwoRates):
    """Each group's rate beside its expected one."""

    @classmethod
    def of(cls, observed: list[Rate], expected: list[Rate]) -> Self:
        return cls(_tally(observed), _tally(expected))


def _tally(rates: list[Rate]) -> Tally:
    values, sizes = np.array(rates, float).reshape(-1, 2).T
    return Tally.unweighted(sizes, values * sizes, values * sizes)
