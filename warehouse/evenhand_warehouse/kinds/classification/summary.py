"""A classifier's headline gaps. Small groups, and those with a missing value, set none of them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.statistics.extremes import largest_distance
from evenhand_warehouse.statistics.intervals import ALPHA

if TYPE_CHECKING:
    from evenhand_warehouse.kinds.classification.outcomes import Decisions

UNDEFINED = (np.nan,) * 3
RATES = {
    "demographic_parity": ["selection_rate"],
    "equal_opportunity": ["tpr"],
    "equalized_odds": ["tpr", "fpr"],
}


def gaps(decisions: "Decisions", cells: Cells) -> dict[str, Any]:
    least = decisions.question.min_size

    def difference(name: str, alpha: float) -> tuple[float, ...]:
        return estimates.gap(cells, decisions.measure(name), least, alpha)

    def distance(name: str, alpha: float) -> tuple[float, ...]:
        tally = cells[decisions.measure(name)]
        eligible = cells.eligible(least) & (tally.weight > 0)
        return largest_distance(tally, eligible, alpha) if eligible.sum() > 1 else UNDEFINED

    def larger(of: Callable[[str, float], tuple[float, ...]], rates: list[str]) -> Any:
        # If either is undefined, so is the larger of the two.
        return np.max([of(rate, ALPHA / len(rates)) for rate in rates], axis=0)

    selected = cells[decisions.measure("selection_rate")]
    eligible = cells.eligible(least) & (selected.weight > 0)
    ratio = (
        np.array(estimates.ratios(selected, eligible, None))[:, eligible].min(axis=1)
        if eligible.sum() > 1
        else UNDEFINED
    )
    figures = {f"{name}_difference": larger(difference, rates) for name, rates in RATES.items()}
    figures |= {"demographic_parity_ratio": ratio}
    figures |= {f"{name}_distance": larger(distance, rates) for name, rates in RATES.items()}
    return {
        key: value
        for name, three in figures.items()
        for key, value in estimates.with_limits(name, three).items()
    }
