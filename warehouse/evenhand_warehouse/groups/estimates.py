"""A measure's value and interval for each group, whatever its form."""

import math
from typing import Any, Protocol

import numpy as np

from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.estimators import estimator_of, tallies_of_parts
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics import extremes, intervals
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.estimator import Estimator
from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, Tally, divide

# What follows a measure's name in the fields for its value, its lower limit and its upper limit.
ENDS = ("", "_low", "_high")


class HasWholeColumns(Protocol):
    """Whatever can work out the measures that do not add up. Every `Outcomes` is one."""

    def whole_column(self, measure: Measure, cells: Cells) -> tuple[Floats, ...]: ...


def estimate(outcomes: HasWholeColumns, cells: Cells, measure: Measure) -> tuple[Floats, ...]:
    """Returns each group's value, then the lower and upper limits if the measure has them.

    A ratio needs a reference, so it comes from `ratios`.
    """
    match measure.form:
        case Form.RATE | Form.MEAN | Form.MEDIAN | Form.RELATIVE:
            return estimator_of(cells, measure).estimate()
        case Form.SHARE:
            totals = cells[measure].total
            return (divide(totals, totals.sum()),)
        case Form.WHOLE | Form.P_VALUE:
            return outcomes.whole_column(measure, cells)
        case Form.DERIVED if measure.formula:
            return measure.formula(*tallies_of_parts(cells, measure))
    return (cells[measure].total,)


def highest(tally: Tally, eligible: Flags, precedence: Integers | None = None) -> int | None:
    """Returns the eligible group with the highest rate, or None if none has a rate above 0.

    Of equals it is the first, or the first by the cells' `precedence` if that is given.
    """
    rates = np.where(eligible, np.nan_to_num(tally.mean), 0)
    if not rates.any():
        return None
    return int(_by_precedence(rates == rates.max(), precedence)[0])


def _by_precedence(chosen: Flags, precedence: Integers | None) -> Integers:
    rows = np.flatnonzero(chosen)
    if precedence is None:
        return rows
    return rows[np.argsort(precedence[rows])]


def ratios(
    estimator: Estimator,
    eligible: Flags,
    reference: int | None,
    *,
    rivals: Flags | None = None,
    precedence: Integers | None = None,
    looks: int = 1,
) -> Estimate:
    """Returns each group's rate over the reference's, or else over the highest.

    Args:
        estimator: That of the rate.
        eligible: The groups that the intervals must hold for, all at once.
        reference: The group that the user named, if any.
        rivals: The groups that may be the highest, if not all of the eligible may.
        precedence: That of the cells, which settles a tie for the highest.
        looks: That of the cells: how many tables the intervals must hold for, all at once.
    """
    eligible = eligible & estimator.can_be_compared
    if rivals is None:
        rivals = eligible
    rivals = rivals & eligible
    others = estimator.of_others

    against = reference
    if against is None:
        against = highest(others, rivals)
    if against is None or not others.total[against] or not estimator.can_be_compared[against]:
        return Estimate(*np.full((3, len(eligible)), np.nan))

    family = Family(int(eligible.sum()), all_pairs=reference is None, strictness=looks)
    if reference is None:
        rival_rows = _by_precedence(rivals, precedence)
        low, high = extremes.ratio_to_highest(estimator, rival_rows, family.tail)
    else:
        pair = estimator.pair(np.arange(len(eligible)), np.full(len(eligible), reference))
        _, low, high = Contrast.of(pair, family).ratio
        low[reference] = 1
        high[reference] = 1
    figures = np.array([estimator.tally.mean / others.mean[against], low, high])
    return Estimate(*np.where(estimator.can_be_compared, figures, np.nan))


def gap(cells: Cells, measure: Measure, min_size: int, alpha: float = intervals.ALPHA) -> tuple[float, ...]:
    """Returns the highest value minus the lowest among the eligible groups, and its limits."""
    estimator = estimator_of(cells, measure)
    has_a_value = estimator.can_be_compared if cells.clustered else estimator.tally.weight > 0
    groups = np.flatnonzero(cells.eligible(min_size) & has_a_value)
    if len(groups) < 2:
        return math.nan, math.nan, math.nan
    return extremes.largest_gap(estimator, groups, alpha / cells.looks)


def plain(values: Any, *, whole: bool = False) -> list[Any]:
    """Returns numbers as Python's own, with None for undefined. With `whole`, as `int` if all can be."""
    values = np.asarray(values, float)
    if whole and np.array_equal(values, np.rint(values)):
        return [int(value) for value in values]
    return [value if math.isfinite(value) else None for value in values.tolist()]


def with_limits(name: str, figures: Any) -> dict[str, float | None]:
    """Returns one value, and its limits if it has them, as fields: `name`, `name_low` and `name_high`."""
    return {name + end: value for end, value in zip(ENDS, plain(np.ravel(figures)), strict=False)}
