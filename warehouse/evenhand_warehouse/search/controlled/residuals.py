"""What the controls leave of each row's outcome, and how much that would vary with no gap."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse, special

from evenhand_warehouse.groups.controls.sample import Sample
from evenhand_warehouse.statistics.least_squares import LeastSquares, share_accounted_for
from evenhand_warehouse.statistics.logistic import MIN_VARIANCE, Logistic
from evenhand_warehouse.statistics.normal_equations import NormalEquations
from evenhand_warehouse.statistics.tally import NOISE, Floats, Integers, divide

MAX_LEVERAGE = 0.9  # beyond it a residual is too near 0 to be scaled back up
MAX_BANDS = 10  # of rows that are expected to vary alike
MIN_ROWS_IN_A_BAND = 100
SHIFTING_STEPS = 8


@dataclass(frozen=True)
class Residuals:
    """A fit of the controls alone: least squares for an amount, and a logit for a rate.

    Attributes:
        equations: The fit's information matrix. Its weights are the rows' own, times p(1 − p) for a rate.
        values: Each row's outcome, less what the controls predict.
        deviations: The standard deviation that each would have in a row of any group with the same controls.
        leverage: How much of its own outcome the fit takes from each row, or from its person.
        log_odds: For a rate, what the controls predict.
    """

    sample: Sample
    equations: NormalEquations
    values: Floats
    deviations: Floats
    leverage: Floats
    log_odds: Floats | None = None

    @classmethod
    def of_an_amount(cls, sample: Sample) -> Self:
        fit = LeastSquares(sample.design, sample.outcome, sample.weights, sample.person)
        leverage = _leverage(fit.equations, sample.person)
        rounding = NOISE * sample.outcome.std()
        deviations = np.maximum(_deviations_of_amounts(fit, leverage), rounding)
        return cls(sample, fit.equations, values=fit.residuals, deviations=deviations, leverage=leverage)

    @classmethod
    def of_a_rate(cls, sample: Sample) -> Self:
        fit = Logistic.fit(sample.design, sample.outcome, sample.weights, penalised=False)
        leverage = _leverage(fit.equations, sample.person)
        return cls(
            sample,
            fit.equations,
            values=fit.residuals,
            deviations=np.sqrt(fit.variances / (1 - leverage)),
            leverage=leverage,
            log_odds=sample.design.times(fit.coefficients),
        )

    @property
    def r_squared(self) -> float:
        """The share of the outcome's variance that the controls account for. It is NaN if there is none."""
        return share_accounted_for(self.sample.outcome, self.values, self.sample.weights)

    @cached_property
    def columns(self) -> sparse.csr_array:
        """The design as one matrix, in the order of the coefficients."""
        design = self.sample.design
        levels = one_in_each_row(design.absorbed.codes, design.absorbed.width)
        return sparse.csr_array(sparse.hstack([levels, design.others]))

    @cached_property
    def correlation(self) -> float:
        """That between two rows of one person, from 0 to 1."""
        person = self.sample.person
        if person is None:
            return 0.0

        def over_pairs(values: Floats) -> float:
            return float(np.sum(np.bincount(person, values) ** 2) - values @ values)

        shown = over_pairs(self.values / np.sqrt(1 - self.leverage))
        return float(np.clip(np.nan_to_num(divide(shown, over_pairs(self.deviations))), 0, 1))

    def inside(self, context: Integers) -> Self:
        """Returns a rate's residuals once each context, as numbered for each row, has its own odds too.

        A test allows for one more term as if the fit were straight. A logit is not, so a context that matters
        much would otherwise seem to matter more for those whose chances are near a half.
        """
        assert self.log_odds is not None
        sample = self.sample
        log_odds = self.log_odds
        for _ in range(SHIFTING_STEPS):
            chances = special.expit(log_odds)
            excess = np.bincount(context, sample.weights * (sample.outcome - chances))
            information = np.bincount(context, sample.weights * chances * (1 - chances))
            step = np.clip(np.nan_to_num(divide(excess, information)), -1, 1)
            log_odds = log_odds + step[context]

        chances = special.expit(log_odds)
        variances = np.maximum(chances * (1 - chances), MIN_VARIANCE)
        fit = LeastSquares(sample.design, (sample.outcome - chances) / variances, sample.weights * variances)
        return replace(
            self,
            equations=fit.equations,
            values=fit.residuals * variances,
            deviations=np.sqrt(variances / (1 - self.leverage)),
            log_odds=log_odds,
        )


def one_in_each_row(columns: Integers, width: int, values: Floats | None = None) -> sparse.csr_array:
    """Returns a matrix whose rows each have one entry, which is 1 unless values are given."""
    if values is None:
        values = np.ones(len(columns))
    return sparse.csr_array((values, columns, np.arange(len(columns) + 1)), shape=(len(columns), width))


def _leverage(equations: NormalEquations, person: Integers | None) -> Floats:
    """A person's is the sum of their rows', which is exact where those have the same controls."""
    leverage = equations.leverage
    if person is not None:
        leverage = np.bincount(person, leverage)[person].astype(float)
    return np.minimum(leverage, MAX_LEVERAGE)


def _deviations_of_amounts(fit: LeastSquares, leverage: Floats) -> Floats:
    """Returns the standard deviation in each row's band, where bands go by the spread that controls predict.

    A row's band goes by a fit to the other half of the rows, or the bands would sort rows by their own luck.
    """
    design = fit.design
    sizes = np.abs(fit.residuals) / np.sqrt(1 - leverage)
    person = np.arange(design.rows) if fit.person is None else fit.person
    in_first_half = (np.random.default_rng(0).random(person.max() + 1) < 0.5)[person]
    excess = sizes - sizes.mean()  # so that a category which one half lacks is taken for a usual one
    predicted = np.zeros(design.rows)
    for half in (in_first_half, ~in_first_half):
        equations = NormalEquations(design, half.astype(float))
        predicted[~half] = design.times(equations.solve(design.totals(half * excess)))[~half]

    bands = int(np.clip(design.rows // MIN_ROWS_IN_A_BAND, 1, MAX_BANDS))
    band = np.searchsorted(np.quantile(predicted, np.arange(1, bands) / bands), predicted)
    variances = divide(np.bincount(band, fit.residuals**2), np.bincount(band, 1 - leverage))
    return np.asarray(np.sqrt(variances[band]))
