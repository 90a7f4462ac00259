"""Logistic regression, by ordinary maximum likelihood or with Firth's (1993) penalty."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.design import Design
from evenhand_warehouse.statistics.least_squares import LeastSquares
from evenhand_warehouse.statistics.normal_equations import NormalEquations
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

MAX_STEPS = 300
MAX_HALVINGS = 30
MIN_VARIANCE = 1e-13  # of a row whose outcome is all but certain, which must keep some weight
SETTLED = 1e-12  # the gain in log-likelihood from one more step, for each row
STILL_MOVING = 0.5  # in log odds. Each step takes a separated row about 1 further, and others nowhere.
TIED_DECIMALS = 5
PROBES = 3
SAME_LOG_ODDS = 1e-3


@dataclass(frozen=True)
class Logistic:
    """A fit of yeses and noes. The scale of the weights makes no difference to it.

    Attributes:
        outcome: 0 or 1 in each row.
        weights: Above 0, with a mean of 1.
        penalised: Whether it is Firth's, whose coefficients are always finite.
        converged: Whether further steps would gain nothing.
        last_move: What one more step would add to each row's log odds.
    """

    design: Design
    outcome: Floats
    weights: Floats
    coefficients: Floats
    penalised: bool
    converged: bool
    last_move: Floats

    @classmethod
    def fit(cls, design: Design, outcome: Floats, weights: Floats, *, penalised: bool) -> Self:
        """Fits by Newton's method.

        Firth's penalty gives each row half of its leverage as one more yes, and half as one more no (Heinze
        and Schemper, 2002). A step that counts those in its weights converges even in categories of one row.
        """
        weights = weights / weights.mean()
        coefficients = _start(design, outcome, weights)
        for _ in range(MAX_STEPS):
            log_odds = design.times(coefficients)
            variances = _variances(log_odds)
            yeses = weights * outcome
            trials = weights
            if penalised:
                leverage = NormalEquations(design, weights * variances).leverage
                yeses = yeses + leverage / 2
                trials = trials + leverage
            score = design.totals(yeses - trials * special.expit(log_odds))
            step = NormalEquations(design, trials * variances).solve(score)
            move = design.times(step)
            converged = bool(score @ step < SETTLED * design.rows)
            coefficients = coefficients + step * _share_to_take(log_odds, move, yeses=yeses, trials=trials)
            if converged:
                break
        return cls(
            design=design,
            outcome=outcome,
            weights=weights,
            coefficients=coefficients,
            penalised=penalised,
            converged=converged,
            last_move=move,
        )

    @cached_property
    def variances(self) -> Floats:
        """That of each row's outcome, if the fit is right."""
        return _variances(self.design.times(self.coefficients))

    @cached_property
    def residuals(self) -> Floats:
        return self.outcome - self.chances(self.design)

    @property
    def equations(self) -> NormalEquations:
        """The information matrix, factored."""
        return self._linearised.equations

    @property
    def is_separated(self) -> Flags:
        """The rows whose outcome the columns foretell for certain, so that some coefficient is infinite."""
        return np.asarray(self.last_move * (2 * self.outcome - 1) > STILL_MOVING)

    @property
    def auc(self) -> float:
        """How often a yes has a higher chance than a no. A tie counts by half."""
        _, level = np.unique(self.design.times(self.coefficients).round(TIED_DECIMALS), return_inverse=True)
        yeses = np.bincount(level, self.weights * self.outcome)
        noes = np.bincount(level, self.weights * (1 - self.outcome))
        return float(divide(yeses @ (np.cumsum(noes) - noes / 2), yeses.sum() * noes.sum()))

    def chances(self, design: Design) -> Floats:
        """Returns the chance of a yes for each row of a design that has the same columns."""
        return np.asarray(special.expit(design.times(self.coefficients)))

    def expected(self, design: Design) -> Floats:
        """Returns those chances without their bias, for adding up. A single one may be below 0 or above 1.

        Firth's log odds are unbiased, so their error pulls the chances toward a half, by as much as half a
        yes for each coefficient. That matters where yeses are rare. This takes off the second-order term.
        The fit's own rows then add up to their yeses exactly, and so do those of each category.
        """
        chances = self.chances(design)
        if not self.penalised:
            return chances
        curvature = chances * (1 - chances) * (1 - 2 * chances)
        return chances - curvature * self.equations.variances_at(design) / 2

    def variance_if_right(self, combination: Floats) -> float:
        """Returns that of `combination @ coefficients`, for independent rows whose chances are the fit's."""
        pull = self._linearised.pull(combination)
        return float(np.sum(pull**2 / self.variances))

    def jackknife(self, person: Integers | None) -> LeastSquares:
        """Returns the fit as least squares. Its errors are those of one step without each row, or person."""
        if person is None:
            return self._linearised
        return LeastSquares(self.design, self._linearised.outcome, self._linearised.weights, person)

    @cached_property
    def _linearised(self) -> LeastSquares:
        return LeastSquares(self.design, self.residuals / self.variances, self.weights * self.variances)


def covers(known: Design, design: Design) -> Flags:
    """Returns the rows of a design of which a fit to some others, with the same columns, can tell.

    It cannot of a category that none of those is in, or of another value of a number that they all share.
    Such a row is one where an exact fit to arbitrary coefficients does not give its own sum back.
    """
    equations = NormalEquations(known, np.ones(known.rows))
    covered = np.ones(design.rows, bool)
    for arbitrary in np.random.default_rng(0).normal(size=(PROBES, design.width)):
        recovered = equations.solve(known.totals(known.times(arbitrary)))
        covered &= np.abs(design.times(arbitrary - recovered)) < SAME_LOG_ODDS
    return covered


def _variances(log_odds: Floats) -> Floats:
    return np.asarray(np.maximum(special.expit(log_odds) * special.expit(-log_odds), MIN_VARIANCE))


def _start(design: Design, outcome: Floats, weights: Floats) -> Floats:
    """Returns coefficients that give every row about the overall rate."""
    coefficients = np.zeros(design.width)
    coefficients[: design.absorbed.width] = special.logit((weights @ outcome + 0.5) / (weights.sum() + 1))
    return coefficients


def _share_to_take(log_odds: Floats, move: Floats, *, yeses: Floats, trials: Floats) -> float:
    """Returns the largest of 1, ½, ¼, … of a step that does not lower the likelihood."""

    def log_likelihood(at: Floats) -> float:
        return float(yeses @ at - trials @ np.logaddexp(0, at))

    floor = log_likelihood(log_odds) - SETTLED * len(log_odds)
    share = 1.0
    for _ in range(MAX_HALVINGS):
        if log_likelihood(log_odds + share * move) >= floor:
            break
        share /= 2
    return share
