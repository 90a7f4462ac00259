"""A gap in a mean after controls: weighted least squares with a term for each group."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.controls.adjustment import Adjustment, Fit, closeness_in_words
from evenhand_warehouse.groups.controls.sample import Sample
from evenhand_warehouse.statistics.adjusted_pairs import TermsOfAmounts, TermsOfLogs
from evenhand_warehouse.statistics.design import Category
from evenhand_warehouse.statistics.least_squares import ROUNDING, LeastSquares
from evenhand_warehouse.statistics.tally import Flags, Floats, divide
from evenhand_warehouse.wording import percent

CLOSE_FIT = 0.7
POOR_FIT = 0.3
FLATTERY = 0.05  # how far mere numbers of terms must raise R² for that to be said
RESTS_ON_ONE = "the comparison would rest on a single person, which leaves no way to allow for chance"
OF_AMOUNTS = (
    "After controls, the difference is the group's term in a least-squares fit, and the ratio is its mean"
    " over that mean without the difference."
)
OF_LOGS = (
    "After controls, the ratio comes from the group's term in a least-squares fit of logs, and the difference"
    " is what that ratio comes to at the group's mean."
)


class _Term(NamedTuple):
    """One group's part of `Terms`."""

    term: float = math.nan
    error: float = math.nan
    freedom: float = math.nan
    mean: float = math.nan
    mean_error: float = math.nan
    correlation: float = math.nan
    min_p: float = 0


def adjust(sample: Sample, compared: Compared) -> Adjustment:
    """Fits all the groups at once, so that a control counts for the same in each."""
    assert compared.reference is not None
    fit = sample.fit_with_groups(compared.reference, len(compared.cells.sizes))
    first_column = fit.design.columns_of(-1).start
    is_reference = sample.group == compared.reference
    terms = []
    no_figure = {}
    for place, row in enumerate(compared.groups):
        term = _term(
            sample, fit, column=first_column + row, members=sample.group == row, reference=is_reference
        )
        if math.isnan(term.term):
            no_figure[place] = RESTS_ON_ONE
        terms.append(term)

    pair = TermsOfLogs if sample.log else TermsOfAmounts
    return Adjustment(
        pair=pair(*np.array(terms).T),
        fit=_goodness(fit, log=sample.log),
        dropped=dropped_terms(sample, fit.equations.kept),
        no_figure=no_figure,
        method=OF_LOGS if sample.log else OF_AMOUNTS,
    )


def _term(sample: Sample, fit: LeastSquares, *, column: int, members: Flags, reference: Flags) -> _Term:
    if not fit.equations.is_identified[column]:
        return _Term()
    combination = np.zeros(fit.design.width)
    combination[column] = 1
    pull = fit.pull(combination)
    if fit.rests_on_one(pull):
        return _Term()

    term = float(fit.coefficients[column])
    if abs(term) < ROUNDING * fit.scale:  # where the fit is exact, rounding must not make a gap
        term = 0.0
    error, freedom = fit.spread_of(pull)
    mean, moves_of_mean = _mean(sample, fit, members)
    mean_error = float(np.sqrt(moves_of_mean @ moves_of_mean))
    covariance = moves_of_mean @ fit.by_person(pull * fit.residuals_when_left_out)
    correlation = float(np.clip(np.nan_to_num(divide(covariance, error * mean_error)), -1, 1))
    min_p = 0.0
    if error == 0:
        splits = special.binom(sample.members(members | reference), sample.members(members))
        min_p = min(2 / splits, 1)
    return _Term(term, error, freedom, mean=mean, mean_error=mean_error, correlation=correlation, min_p=min_p)


def _mean(sample: Sample, fit: LeastSquares, members: Flags) -> tuple[float, Floats]:
    """Returns a group's mean amount, and how far each person moves it."""
    shares = sample.weights * members
    shares /= shares.sum()
    mean = float(shares @ sample.amounts)
    moves = divide(fit.by_person(shares * (sample.amounts - mean)), 1 - fit.by_person(shares))
    return mean, np.nan_to_num(moves)


def dropped_terms(sample: Sample, kept: Flags) -> list[str]:
    """Names the controls that a fit dropped in whole or in part. `kept` has a flag for each coefficient."""
    design = sample.design
    dropped = []
    for control in sample.controls:
        for place, name in zip(sample.blocks_of(control), control.terms, strict=True):
            block = design.blocks[place]
            columns = int(kept[design.columns_of(place)].sum())
            if place == design.absorbed_at:  # one of its levels stands for the intercept
                columns -= 1
            possible = 1
            if isinstance(block, Category):
                possible = int(np.count_nonzero(np.bincount(block.codes))) - 1
            if columns == 0:
                dropped.append(name)
            elif columns < possible:
                dropped.append(f"{possible - columns:,} of the categories of {name}")
    return dropped


def _goodness(fit: LeastSquares, *, log: bool) -> Fit:
    r_squared = fit.r_squared
    if math.isnan(r_squared):
        return Fit(
            "r_squared", r_squared, "Everyone has the same amount, so there is nothing to account for."
        )
    spare_rows = fit.design.rows - fit.equations.rank
    if not spare_rows:
        return Fit("r_squared", math.nan, "There are as many terms as rows, so any amounts would be fitted.")
    what = "the variation in logs" if log else "the variation"
    sentence = f"With the groups, the controls account for {percent(r_squared)} of {what} (R²)"

    allowing_for_terms = max(1 - (1 - r_squared) * (fit.design.rows - 1) / spare_rows, 0)
    if r_squared - allowing_for_terms > FLATTERY:
        sentence += f", or {percent(allowing_for_terms)} allowing for their number"
    words = closeness_in_words(allowing_for_terms, close=CLOSE_FIT, poor=POOR_FIT)
    return Fit("r_squared", r_squared, f"{sentence}: {words}.")
