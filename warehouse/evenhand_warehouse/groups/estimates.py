"""A measure's value and interval for each group, whatever its form."""

import math
from typing import Any

import numpy as np

from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics import extremes, intervals, significance
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.families import Family, all_pairs_tail
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.pairs import TwoMeans, TwoRates
from evenhand_warehouse.statistics.tally import Flags, Floats, Tally, divide

ENDS = ("", "_low", "_high")


def estimate(outcomes: Outcomes, cells: Cells, measure: Measure) -> tuple[Floats, ...]:
    """The values, then their lower and upper limits if the measure has them. Ratios are `ratios`."""
    match measure.form:
        case Form.RATE | Form.MEAN:
            return rate_or_mean(measure, cells[measure])
        case Form.SHARE:
            return (divide(cells[measure].total, cells[measure].total.sum()),)
        case Form.WHOLE:
            return outcomes.whole_column(measure, cells)
        case Form.DERIVED if measure.formula:
            return measure.formula(*(cells[part] for part in measure.parts))
    return (cells[measure].total,)


def rate_or_mean(measure: Measure, tally: Tally) -> Estimate:
    if measure.form is Form.RATE:
        return intervals.wilson(tally)
    mean = intervals.student(tally)
    return Estimate(*np.clip(mean, 0, 1)) if measure.unit else mean


def highest(tally: Tally, eligible: Flags) -> int | None:
    rates = np.where(eligible, np.nan_to_num(tally.mean), 0)
    return int(rates.argmax()) if rates.any() else None


def ratios(
    tally: Tally,
    eligible: Flags,
    reference: int | None,
    *,
    rivals: Flags | None = None,
    others: Tally | None = None,
) -> Estimate:
    """Each rate over the reference's, or else over the highest of the `rivals`, which are the eligible.

    The rates to compare with are taken from `others`, if it is given.
    """
    eligible = eligible & (tally.weight > 0)
    rivals = eligible if rivals is None else eligible & rivals
    others = tally if others is None else others
    against = highest(others, rivals) if reference is None else reference
    if against is None or not others.total[against]:
        return Estimate(*np.full((3, len(eligible)), np.nan))
    if reference is None:
        tail = all_pairs_tail(int(eligible.sum()))
        low, high = extremes.ratio_to_highest(tally, others, np.flatnonzero(rivals), tail)
    else:
        pair = TwoRates(tally, others[[reference] * len(eligible)])
        _, low, high = Contrast.of(pair, Family(int(eligible.sum()), all_pairs=False)).ratio
        low[reference] = high[reference] = 1
    return Estimate(tally.mean / others.mean[against], low, high)


def pairing(measure: Measure) -> extremes.Pairing:
    return TwoRates if measure.form is Form.RATE else TwoMeans.of


def p_values(measure: Measure, own: Tally, other: Tally) -> Floats:
    return (significance.rates_differ if measure.form is Form.RATE else significance.means_differ)(own, other)


def gap(cells: Cells, measure: Measure, min_size: int, alpha: float = intervals.ALPHA) -> tuple[float, ...]:
    """Highest minus lowest among the eligible groups, with its limits."""
    tally = cells[measure][cells.eligible(min_size) & (cells[measure].weight > 0)]
    if len(tally.count) < 2:
        return (math.nan,) * 3
    return extremes.largest_gap(tally, pairing(measure), alpha)


def plain(values: Any, *, whole: bool = False) -> list[Any]:
    """As Python's own numbers, with None for undefined."""
    values = np.asarray(values, float)
    if whole and np.array_equal(values, np.rint(values)):
        return [int(value) for value in values]
    return [value if math.isfinite(value) else None for value in values.tolist()]


def with_limits(name: str, figures: Any) -> dict[str, float | None]:
    return {name + end: value for end, value in zip(ENDS, plain(np.ravel(figures)), strict=False)}
