"""Each group's odds over the reference's, from an ordinary logit with a term for the group."""

from typing import NamedTuple

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.design import Category, Design
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.logistic import Logistic
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

MAX_REFITS = 10
MAX_LOG_RATIO = 700.0  # beyond it the exponential overflows


class Rows(NamedTuple):
    """What is fitted. The design's last block has a column for each group, and none for the reference."""

    design: Design
    outcome: Floats
    weights: Floats
    person: Integers | None


def odds_ratios(rows: Rows, tail: float) -> Estimate:
    """Returns a ratio for each group, with Wald's limits. It is NaN where the likelihood has no peak in it.

    Rows whose outcome is foretold for certain, as in a job to which nobody was hired, tell nothing of the
    groups. Setting them aside gives the value that the ratio tends to as their own coefficient grows.

    Args:
        rows: Those of the reference and of the groups.
        tail: The chance with which each limit may be wrong.
    """
    columns = np.arange(rows.design.width)[rows.design.columns_of(-1)]
    logs = np.full((3, len(columns)), np.nan)
    fitted = _fit_where_uncertain(rows)
    if fitted is None:
        return Estimate(*logs)
    fit, kept = fitted

    person = None if rows.person is None else rows.person[kept]
    are_plain = person is None and np.ptp(rows.weights) == 0
    jackknife = fit.jackknife(person)
    for place in np.flatnonzero(fit.equations.is_identified[columns]):
        combination = np.zeros(rows.design.width)
        combination[columns[place]] = 1
        margin = -special.ndtri(tail) * np.sqrt(fit.variance_if_right(combination))
        if not are_plain:
            error, freedom = jackknife.spread(combination)
            margin = max(margin, -special.stdtrit(max(freedom, 1), tail) * error)
        logs[:, place] = fit.coefficients[columns[place]] + np.array([0, -margin, margin])
    return Estimate(*np.exp(np.minimum(logs, MAX_LOG_RATIO)))


def _fit_where_uncertain(rows: Rows) -> tuple[Logistic, Flags] | None:
    """Returns a fit in which every coefficient is finite, and the rows that it is of."""
    kept = np.ones(rows.design.rows, bool)
    for _ in range(MAX_REFITS):
        kept = _without_uniform_categories(rows, kept)
        if not kept.any():
            return None
        fit = Logistic.fit(rows.design.only(kept), rows.outcome[kept], rows.weights[kept], penalised=False)
        if not fit.is_separated.any():
            return (fit, kept) if fit.converged else None
        kept[kept] = ~fit.is_separated
    return None


def _without_uniform_categories(rows: Rows, kept: Flags) -> Flags:
    """Drops the categories that have only yeses or only noes. A fit would take many steps to find them."""
    categories = [block for block in rows.design.blocks if isinstance(block, Category)]
    while True:
        uniform = np.zeros(len(kept), bool)
        for category in categories:
            levels = category.codes + 1  # the reference, which has no column, is a category too
            sizes = np.bincount(levels, kept)
            yeses = np.bincount(levels, kept * rows.outcome)
            uniform |= ((yeses == 0) | (yeses == sizes))[levels]
        if not (uniform & kept).any():
            return kept
        kept = kept & ~uniform
