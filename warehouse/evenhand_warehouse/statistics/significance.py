"""Two-sided tests of one group against another, and the correction for making many."""

import numpy as np
from scipy import special

from evenhand_warehouse.statistics import hypergeometric
from evenhand_warehouse.statistics.pairs import TwoMeans
from evenhand_warehouse.statistics.tally import Floats, Tally


def rates_differ(group: Tally, other: Tally) -> Floats:
    """Returns the p of Fisher's exact test. Counts that are not whole are rounded."""
    return hypergeometric.p_values(group, other, hypergeometric.Counts.no_likelier_than)


def means_differ(group: Tally, other: Tally) -> Floats:
    """Returns the larger of Welch's and Student's p."""
    return TwoMeans.of(group, other).test()


def odds_ratios_differ(group: Tally, other: Tally, old_group: Tally, old_other: Tally) -> tuple[float, float]:
    """Returns the change in one group's log odds ratio, and the p of Woolf's (1955) test of it.

    A half is added to each count. Each tally has one entry.

    Args:
        group: The group now.
        other: Those that it is compared with now.
        old_group: The group before.
        old_other: Those that it was compared with before.
    """
    sides = (group, other, old_group, old_other)
    if not all(side.count.all() for side in sides):
        return 0.0, np.nan
    counts = np.array([[side.total[0], side.count[0] - side.total[0]] for side in sides]) + 0.5
    yeses, noes = counts.T
    log_odds = np.log(yeses / noes)
    change = float(log_odds @ [1, -1, -1, 1])  # (group − other) − (old group − old other)
    standard_error = np.sqrt((1 / counts).sum())
    return change, float(2 * special.ndtr(-abs(change) / standard_error))


def holm(p_values: Floats) -> Floats:
    """Returns p-values with Holm's (1979) correction, which bounds the chance of even one false accusation.

    It counts the tests that could be made, and the others stay undefined.
    """
    tests = np.count_nonzero(~np.isnan(p_values))
    order = np.argsort(p_values)[:tests]  # NaN sorts last
    tests_left = np.arange(tests, 0, -1)
    never_falling = np.maximum.accumulate(p_values[order] * tests_left)
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(never_falling, 1)
    return adjusted


def holm_against_the_rest(p_values: Floats, groups: Tally, *, looks: int = 1) -> Floats:
    """Returns the same for groups that are each tested against all the others. Two groups are one test.

    If so many `looks` at other tables share the level, Bonferroni's correction for those follows.
    """
    if np.count_nonzero(groups.count) != 2:
        p_values = holm(p_values)
    return np.minimum(p_values * looks, 1)
