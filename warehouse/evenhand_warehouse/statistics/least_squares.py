"""Weighted least squares, with errors by the jackknife: HC3 for rows, and CR3 where people recur."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evenhand_warehouse.statistics import jackknife
from evenhand_warehouse.statistics.design import Design
from evenhand_warehouse.statistics.normal_equations import COLLINEAR, NormalEquations
from evenhand_warehouse.statistics.tally import Floats, Integers, divide

ROUNDING = 1e-11  # as a share of the largest outcome


class Spread(NamedTuple):
    """An estimate's standard error, and the degrees of freedom of that."""

    error: float
    freedom: float


@dataclass(frozen=True)
class LeastSquares:
    """A fit of `outcome`.

    Attributes:
        weights: Above 0 in every row.
        person: Where rows repeat people, the number of each row's person.
    """

    design: Design
    outcome: Floats
    weights: Floats
    person: Integers | None = None

    @cached_property
    def equations(self) -> NormalEquations:
        return NormalEquations(self.design, self.weights)

    @cached_property
    def coefficients(self) -> Floats:
        return self.equations.solve(self.design.totals(self.weights * self.outcome))

    @cached_property
    def residuals(self) -> Floats:
        residuals = self.outcome - self.design.times(self.coefficients)
        if np.abs(residuals).max() < ROUNDING * self.scale:  # the fit is exact
            return np.zeros(self.design.rows)
        return residuals

    @cached_property
    def scale(self) -> float:
        """The size of the largest outcome, by which rounding errors go."""
        return float(np.abs(self.outcome).max())

    @property
    def r_squared(self) -> float:
        """The share of the outcome's variance that the fit accounts for."""
        return share_accounted_for(self.outcome, self.residuals, self.weights)

    @property
    def residuals_when_left_out(self) -> Floats:
        """Each row's residual from a fit without it, or without its person. It is 0 if none can be had."""
        return self._jackknife.residuals

    def pull(self, combination: Floats) -> Floats:
        """Returns how much each row's outcome counts toward `combination @ coefficients`."""
        return self.weights * self.design.times(self.equations.solve(combination))

    def influence(self, combination: Floats) -> Floats:
        """Returns each row's part in the error of that estimate. Add them up by person, and then square."""
        return self.pull(combination) * self.residuals_when_left_out

    def spread(self, combination: Floats) -> Spread:
        """Returns the error of `combination @ coefficients`."""
        return self.spread_of(self.pull(combination))

    def spread_of(self, pull: Floats) -> Spread:
        """Returns the error of the estimate that has this pull.

        The degrees of freedom are Satterthwaite's: the number of people of equal pull who would do as well.
        For that, a person's rows are taken to be halfway between independent and all alike.
        """
        influence = self.by_person(pull * self.residuals_when_left_out)
        shares = self.by_person(pull**2) + self.by_person(pull) ** 2
        of_equal_pull = np.nan_to_num(divide(shares.sum() ** 2, shares @ shares))
        freedom = min(float(of_equal_pull) - 1, self.design.rows - self.equations.rank)
        return Spread(float(np.sqrt(influence @ influence)), max(freedom, 1))

    def rests_on_one(self, pull: Floats) -> bool:
        """Returns whether the estimate could not be had without some person. Its error is then unknown."""
        in_equal_weights = pull / np.sqrt(self.weights)
        unseen = self._jackknife.fitted_exactly @ in_equal_weights
        return bool(unseen @ unseen > COLLINEAR * (in_equal_weights @ in_equal_weights))

    def by_person(self, values: Floats) -> Floats:
        """Adds up a value of each row over each person's rows."""
        if self.person is None:
            return values
        return np.bincount(self.person, values).astype(float)

    @cached_property
    def _jackknife(self) -> jackknife.LeftOut:
        if self.person is None:
            return jackknife.by_rows(self.equations, self.residuals)
        return jackknife.by_people(self.equations, self.residuals, self.person)


def share_accounted_for(outcome: Floats, residuals: Floats, weights: Floats) -> float:
    """Returns R², or NaN if the outcome does not vary."""
    if outcome.min() == outcome.max():
        return np.nan
    deviations = outcome - np.average(outcome, weights=weights)
    return float(np.maximum(1 - divide(weights @ residuals**2, weights @ deviations**2), 0))
