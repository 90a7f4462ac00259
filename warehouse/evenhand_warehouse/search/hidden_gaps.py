"""How large a gap a search could have missed."""

from dataclasses import dataclass, replace

import numpy as np

from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.search.space import Space, z_scores
from evenhand_warehouse.statistics.tally import Flags, Floats, Tally

ROUNDING = 1e-9
Z_MARGIN = 1e-6  # by which a mean is put beyond the z that is needed


@dataclass(frozen=True)
class Threshold:
    """The values at which a group of some size would be flagged. None is a side on which it could not be."""

    size: int
    at_most: float | None
    at_least: float | None


def thresholds(space: Space, measure: Measure, needed: float) -> list[Threshold]:
    """Returns those of the smallest group searched, and of the largest of up to half of everyone.

    Args:
        space: The groups that were searched.
        measure: The rate or mean that was searched.
        needed: The |z| that a flagged group exceeds.
    """
    everyone = space.cells[measure].pooled()
    if not everyone.variance > 0:  # all have the same outcome, so no gap is hiding
        return []
    sizes = space.tally.count
    groups = smallest_and_largest(sizes, is_up_to_half=sizes <= everyone.count / 2)
    return [_threshold(space.tally[group], everyone, measure=measure, needed=needed) for group in groups]


def smallest_and_largest(sizes: Floats, *, is_up_to_half: Flags) -> list[int]:
    """Returns the smallest group, and the largest of those that are up to half of everyone."""
    groups = [int(sizes.argmin())]
    sizes_up_to_half = np.where(is_up_to_half, sizes, 0)
    if sizes_up_to_half.max() >= 2 * sizes.min():  # or it would tell little more than the smallest
        groups.append(int(sizes_up_to_half.argmax()))
    return groups


def _threshold(group: Tally, everyone: Tally, *, measure: Measure, needed: float) -> Threshold:
    possible = _rates(group, everyone) if measure.form is Form.RATE else _means(group, everyone, needed)
    z = z_scores(possible, everyone)
    values = possible.mean
    if measure.unit:
        z[(values < 0) | (values > 1)] = 0
    at_most = None
    if measure.harm != "high":
        at_most = max(values[z < -needed].tolist(), default=None)
    at_least = None
    if measure.harm != "low":
        at_least = min(values[z > needed].tolist(), default=None)
    return Threshold(int(group.count), at_most, at_least)


def _rates(group: Tally, everyone: Tally) -> Tally:
    """Returns the group with each number of yeses that it could have, given how many everyone has."""
    totals = np.arange(int(group.count) + 1) * group.weight / group.count
    enough_yeses = totals <= everyone.total + ROUNDING
    enough_noes = group.weight - totals <= everyone.weight - everyone.total + ROUNDING
    totals = totals[enough_yeses & enough_noes]
    return replace(group, total=totals, squares=totals)


def _means(group: Tally, everyone: Tally, needed: float) -> Tally:
    """Returns the group just far enough out on each side, if it varies no more than everyone."""

    def constant(gaps: list[float]) -> Tally:
        means = everyone.mean + np.array(gaps)
        return replace(group, total=group.weight * means, squares=group.weight * means**2)

    deviation = float(np.sqrt(everyone.variance))
    [z_of_a_deviation] = z_scores(constant([deviation]), everyone)
    if not z_of_a_deviation:  # the group is everyone
        return constant([])
    gap = deviation * (max(needed, 0) + Z_MARGIN) / z_of_a_deviation
    return constant([-gap, gap])
