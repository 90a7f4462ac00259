"""Two-sided tests of one group against another, and the correction for making many."""

import numpy as np
from scipy import special

from evenhand_warehouse.statistics import hypergeometric
from evenhand_warehouse.statistics.pairs import TwoMeans
from evenhand_warehouse.statistics.tally import Floats, Tally


def rates_differ(group: Tally, other: Tally) -> Floats:
    """Fisher's exact test. Counts that are not whole are rounded."""
    p_values = []
    for table in hypergeometric.tables_of(group, other):
        if table.size and table.other_size:
            p_values.append(hypergeometric.by_chance(table).no_likelier_than(table.yes))
        else:
            p_values.append(np.nan)
    return np.array(p_values)


def means_differ(group: Tally, other: Tally) -> Floats:
    """The larger of Welch's and Student's p."""
    return TwoMeans.of(group, other).test()


def odds_ratios_differ(group: Tally, other: Tally, old_group: Tally, old_other: Tally) -> tuple[float, float]:
    """The change in one group's log odds ratio, and Woolf's test of it with a half added to each count."""
    sides = (group, other, old_group, old_other)
    if not all(side.count.all() for side in sides):
        return 0.0, np.nan
    counts = np.array([[side.total[0], (side.count - side.total)[0]] for side in sides]) + 0.5
    change = float(np.log(counts[:, 0] / counts[:, 1]) @ [1, -1, -1, 1])
    return change, float(2 * special.ndtr(-abs(change) / np.sqrt((1 / counts).sum())))


def holm(p_values: Floats) -> Floats:
    """Corrects over the tests that could be made; the others stay undefined."""
    # Holm, since it bounds the chance of even one false accusation.
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def holm_against_the_rest(p_values: Floats, groups: Tally) -> Floats:
    """The same for groups that are each tested against all the others. Two groups are one test."""
    return p_values if np.count_nonzero(groups.count) == 2 else holm(p_values)
