"""A classifier's headline gaps. Small groups, and those with a missing value, set none of them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.kinds.classification.predictions import Predictions
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.extremes import largest_distance
from evenhand_warehouse.statistics.intervals import ALPHA

WithLimits = tuple[float, ...]  # a value, its lower limit and its upper limit
Gap = Callable[[Cells, Measure, int, float], WithLimits]  # of a rate, given the minimum size and alpha

UNDEFINED = (np.nan, np.nan, np.nan)
# The rates that each criterion of fairness would have equal in all groups.
CRITERIA = {
    "demographic_parity": ["selection_rate"],
    "equal_opportunity": ["tpr"],
    "equalized_odds": ["tpr", "fpr"],
}


def headline_gaps(decisions: Predictions, cells: Cells) -> dict[str, Any]:
    """Returns each criterion's difference and distance, and the ratio of selection rates, with limits."""
    min_size = decisions.question.min_size
    differences: dict[str, Any] = {}
    distances: dict[str, Any] = {}
    for criterion, names in CRITERIA.items():
        rates = [decisions.measure(name) for name in names]
        difference = _largest(estimates.gap, rates, cells=cells, min_size=min_size)
        distance = _largest(_distance_from_everyone, rates, cells=cells, min_size=min_size)
        differences |= estimates.with_limits(f"{criterion}_difference", difference)
        distances |= estimates.with_limits(f"{criterion}_distance", distance)
    ratio = _lowest_ratio(cells, decisions.measure("selection_rate"), min_size)
    return differences | estimates.with_limits("demographic_parity_ratio", ratio) | distances


def _largest(gap: Gap, rates: Sequence[Measure], *, cells: Cells, min_size: int) -> WithLimits:
    """Returns the largest of the rates' gaps, which is undefined if any of them is."""
    alpha = ALPHA / len(rates)  # Bonferroni's correction
    return tuple(np.max([gap(cells, rate, min_size, alpha) for rate in rates], axis=0))


def _distance_from_everyone(cells: Cells, rate: Measure, min_size: int, alpha: float) -> WithLimits:
    tally = cells[rate]
    eligible = cells.eligible(min_size) & (tally.weight > 0)
    if eligible.sum() < 2:
        return UNDEFINED
    return largest_distance(estimator_of(cells, rate), eligible, alpha)


def _lowest_ratio(cells: Cells, rate: Measure, min_size: int) -> WithLimits:
    tally = cells[rate]
    eligible = cells.eligible(min_size) & (tally.weight > 0)
    if eligible.sum() < 2:
        return UNDEFINED
    ratios_to_highest = np.array(
        estimates.ratios(estimator_of(cells, rate), eligible, None, precedence=cells.precedence)
    )
    return tuple(ratios_to_highest[:, eligible].min(axis=1))
