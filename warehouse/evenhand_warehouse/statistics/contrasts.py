"""One comparison: its ratio, its difference and its test, which cannot disagree."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.statistics.intervals import ALPHA, Estimate
from evenhand_warehouse.statistics.pairs import Pair
from evenhand_warehouse.statistics.tally import Flags, Floats


@dataclass(frozen=True)
class Contrast:
    """For each group. It is `significant` just when its intervals exclude parity and p is under 0.05."""

    ratio: Estimate
    difference: Estimate
    p_value: Floats
    p_adjusted: Floats
    significant: Flags
    # Limits that are each right 19 times in 20, with no correction: they serve a claim about all groups.
    one_sided_ratio: Estimate
    one_sided_difference: Estimate

    @classmethod
    def of(cls, pair: Pair, family: Family, test: Floats | None = None) -> Self:
        """Compares each group of a pair with its other.

        p is the larger of the test's and the level at which the intervals touch parity. Where it is not
        significant, the intervals stretch to parity.

        Args:
            pair: The two sides.
            family: The comparisons that must hold together.
            test: P-values that stand in for those of the pair's own test.
        """
        if test is None:
            test = pair.test()
        p_value = pair.level_at_parity(test)
        p_adjusted = family.adjusted(p_value)
        ratio = pair.ratio(family.tail)
        difference = pair.difference(family.tail)
        excludes_parity = (difference.low > 0) | (difference.high < 0)
        significant = (p_adjusted < ALPHA) & excludes_parity
        return cls(
            ratio=_stretched(ratio, to=1, where=~significant),
            difference=_stretched(difference, to=0, where=~significant),
            p_value=p_value,
            p_adjusted=np.where(significant, p_adjusted, np.maximum(p_adjusted, ALPHA)),
            significant=significant,
            one_sided_ratio=pair.ratio(ALPHA),
            one_sided_difference=pair.difference(ALPHA),
        )


def _stretched(estimate: Estimate, *, to: float, where: Flags) -> Estimate:
    """Returns the estimate with the chosen intervals widened until they hold `to`."""
    low = np.where(where, np.minimum(estimate.low, to), estimate.low)
    high = np.where(where, np.maximum(estimate.high, to), estimate.high)
    return Estimate(estimate.value, low, high)
