"""Two-sided tests of one group against another, and the correction for making many."""

import numpy as np
from scipy import special

from evenhand_warehouse.statistics.tally import Floats, Tally, divide


def rates_differ(group: Tally, other: Tally) -> Floats:
    """Fisher's exact test. Counts that are not whole are rounded."""
    tables = (
        np.rint(np.broadcast_arrays(group.successes, group.effective, other.successes, other.effective))
        .astype(int)
        .T
    )
    return np.array([_fisher(*table) for table in tables.tolist()], dtype=float)


def _fisher(yes: int, size: int, other_yes: int, other_size: int) -> float:
    # scipy.stats has this, but takes a second to import and a millisecond or more for each table.
    if not size or not other_size:
        return np.nan
    everyone, all_yes = size + other_size, yes + other_yes
    expected = size * all_yes / everyone
    reach = 40 * np.sqrt(expected * other_size / everyone) + 1000  # beyond it the terms underflow
    first = max(0, all_yes - other_size, int(expected - reach))
    last = min(size, all_yes, int(expected + reach))
    if not first <= yes <= last:
        return 0.0
    k = np.arange(first, last, dtype=float)
    steps = np.log((all_yes - k) * (size - k) / ((k + 1) * (other_size - all_yes + k + 1)))
    logs = np.concatenate([[0.0], np.cumsum(steps)])
    chances = np.exp(logs - logs.max())
    return float(chances[logs <= logs[yes - first] + 1e-7].sum() / chances.sum())


def means_differ(group: Tally, other: Tally) -> Floats:
    """The larger of Welch's and Student's p.

    Welch's alone is too eager when a small group of skewed values happens to vary little.
    """
    gap = np.abs(group.lead_over(other))
    a, b = divide(group.variance, group.effective), divide(other.variance, other.effective)
    welch_freedom = divide(
        (a + b) ** 2, divide(a**2, group.effective - 1) + divide(b**2, other.effective - 1)
    )
    freedom = group.effective + other.effective - 2
    pooled = divide((group.effective - 1) * group.variance + (other.effective - 1) * other.variance, freedom)
    student_error = np.sqrt(pooled * (divide(1, group.effective) + divide(1, other.effective)))
    welch = special.stdtr(welch_freedom, -divide(gap, np.sqrt(a + b)))
    student = special.stdtr(freedom, -divide(gap, student_error))
    # Between two constants there is no t, only the chance that the values fall so cleanly apart.
    splits = special.binom(group.effective + other.effective, group.effective)
    constants = np.where(gap > 0, np.minimum(divide(2, splits), 1), 1)
    return np.where(a + b == 0, constants, 2 * np.maximum(welch, student))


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
