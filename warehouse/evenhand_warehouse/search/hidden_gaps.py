"""How large a gap a search could have missed."""

from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.search.space import Space, z_scores
from evenhand_warehouse.statistics.tally import Tally


@dataclass(frozen=True)
class Threshold:
    """The values at which a group of some size would be flagged. None is a side on which it could not be."""

    size: int
    at_most: float | None
    at_least: float | None


def thresholds(space: Space, measure: Measure, needed: float) -> list[Threshold]:
    """For the smallest group searched, and the largest of up to half of everyone. `needed` is a |z|."""
    everyone, sizes = space.cells[measure].pooled(), space.tally.count
    if not everyone.variance > 0:  # all have the same outcome, so no gap is hiding
        return []
    chosen = [sizes.argmin()]
    large = np.where(sizes <= everyone.count / 2, sizes, 0).argmax()
    if sizes[large] >= 2 * sizes.min() and sizes[large] <= everyone.count / 2:
        chosen.append(large)

    found = []
    for group in chosen:
        own = space.tally[group]
        possible = _rates(own, everyone) if measure.form is Form.RATE else _means(own, everyone, needed)
        z, values = z_scores(possible, everyone), possible.mean
        if measure.unit:
            z[(values < 0) | (values > 1)] = 0
        at_most = at_least = None
        if measure.harm != "high":
            at_most = max(values[z < -needed].tolist(), default=None)
        if measure.harm != "low":
            at_least = min(values[z > needed].tolist(), default=None)
        found.append(Threshold(int(own.count), at_most, at_least))
    return found


def _rates(own: Tally, everyone: Tally) -> Tally:
    """The group with each number of yeses that it could have, given how many everyone has."""
    totals = np.arange(int(own.count) + 1) * own.weight / own.count
    enough_yeses = totals <= everyone.total + 1e-9
    enough_noes = own.weight - totals <= everyone.weight - everyone.total + 1e-9
    totals = totals[enough_yeses & enough_noes]
    return Tally(own.count, totals, totals, own.weight, own.weight_squares)


def _means(own: Tally, everyone: Tally, needed: float) -> Tally:
    """The group just far enough out on each side, if it varies no more than everyone."""

    def constant(gaps: list[float]) -> Tally:
        means = everyone.mean + np.array(gaps)
        return Tally(own.count, own.weight * means, own.weight * means**2, own.weight, own.weight_squares)

    deviation = float(np.sqrt(everyone.variance))
    [z_of_a_deviation] = z_scores(constant([deviation]), everyone)
    if not z_of_a_deviation:  # the group is everyone
        return constant([])
    gap = deviation * (max(needed, 0) + 1e-6) / z_of_a_deviation
    return constant([-gap, gap])
