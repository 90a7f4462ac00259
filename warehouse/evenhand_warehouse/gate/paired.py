"""The change between two models of one run, taken subject by subject."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from evenhand_warehouse import quoting
from evenhand_warehouse.gate.figures import Figure
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.groups.cells import Cells, Group, count_cells
from evenhand_warehouse.groups.clustered import one_side_for_each_cell
from evenhand_warehouse.groups.clusters import clusters_of
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.sums import Summand
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics import intervals
from evenhand_warehouse.statistics.covariances import Influence
from evenhand_warehouse.statistics.tally import divide


class _BothModels(Observations):
    """Each subject's value on one measure, as `now_value` and `base_value`, and likewise any expected one."""

    def __init__(self, before: Observations, after: Observations, measure: Measure) -> None:
        self.noun = after.noun
        self.nouns = after.nouns
        self.weight = after.weight
        self.unit = after.unit
        self.units_are_people = after.units_are_people
        self.pool = after.pool
        self.step = after.step

        def columns(side: str) -> str:
            return f"({measure.value})::DOUBLE AS {side}_value, {measure.expected or 1} AS {side}_expected"

        self._sql = f"""
            FROM (SELECT *, {columns("now")} FROM ({after.everyone}))
            POSITIONAL JOIN (SELECT {columns("base")} FROM ({before.everyone}))
        """
        super().__init__(after.run, after.question)

    @property
    def everyone(self) -> str:
        return self._sql


def paired_changes(
    before: GroupTable, after: GroupTable, requirement: Requirement, *, tail: float
) -> dict[Group | None, Figure]:
    """Returns the change in a rule's measure, and its limits, by group. None is everyone.

    A group is left out unless its measure counts the same members under both models.

    Args:
        before: The base's table.
        after: The candidate's, on the same groups.
        requirement: A rule on a rate or a mean.
        tail: The chance that is left beyond each limit.
    """
    measure = requirement.rule.measure
    measure.refuse_a_median("paired person by person")
    factor = requirement.factor
    both = _BothModels(before.outcomes, after.outcomes, measure)
    if not (both.are_independent or both.people_recur):
        return _changes_by_cluster(both, after.cells.partitions, requirement, tail=tail)
    change = replace(measure, form=Form.MEAN, value=f"now_value - {quoting.number(factor)} * base_value")
    either = replace(change, value="coalesce(now_value, base_value)")

    changes = {}
    for cells, groups in _groups_and_everyone(count_cells(both, after.cells.partitions, [change, either])):
        tally = estimator_of(cells, change).tally
        if measure.form is Form.RATE:
            estimate = intervals.paired_rates(tally, factor, tail)
        else:
            estimate = intervals.student(tally, tail)
        same_members = tally.count == cells[either].count
        figures = np.array(estimate)
        for index in np.flatnonzero(same_members & np.isfinite(figures).all(axis=0)):
            changes[groups[index]] = Figure(*figures[:, index].tolist())
    return changes


def _changes_by_cluster(
    both: _BothModels, partitions: Sequence[Partition], requirement: Requirement, *, tail: float
) -> dict[Group | None, Figure]:
    """Returns the same in pools or for items, with the wider of the limits by pools and by units."""
    measure = requirement.rule.measure
    now = replace(measure, value="now_value", expected="now_expected")
    base = replace(measure, value="base_value", expected="base_expected")
    changes = {}
    for cells, groups in _groups_and_everyone(count_cells(both, partitions, [now, base])):
        summands = [Summand.of(side, cells.weight) for side in (now, base)]
        of_now, of_base = clusters_of(cells, summands).values()
        weights = [one_side_for_each_cell(cells[side]) for side in (now, base)]
        clusterings = []
        if both.pool:
            clusterings.append((of_now.pools, of_base.pools))
        if of_now.units and of_base.units:
            clusterings.append((of_now.units, of_base.units))
        # A row that gains and one that loses are added, so that few changes give no false certainty.
        one_row = np.zeros(len(groups))
        if measure.form is not Form.MEAN:
            one_row = divide(both.step, cells[now].weight)

        margins = []
        for now_entries, base_entries in clusterings:
            after = Influence.of(now_entries, weights[0], block=now_entries.cell)
            before = Influence.of(base_entries, weights[1], block=base_entries.cell)
            margins.append(after.margin_of_change(before, requirement.factor, tail=tail, one_row=one_row))
        change = cells[now].mean - requirement.factor * cells[base].mean
        margin = np.fmax.reduce(margins)
        figures = np.array([change, change - margin, change + margin])
        for index in np.flatnonzero(np.isfinite(figures).all(axis=0)):
            changes[groups[index]] = Figure(*figures[:, index].tolist())
    return changes


def rises_and_falls(
    before: GroupTable, after: GroupTable, measure: Measure
) -> dict[Group, tuple[float, float]]:
    """Returns for how many members of each group a rate or mean rises, and for how many it falls.

    A tied subject counts as the fraction by which its chance changes. A group is left out unless its measure
    counts the same members under both models.
    """
    step = "now_value - base_value"
    if measure.form is not Form.RATE:
        step = f"sign({step})"
    rises = replace(
        measure, form=Form.COUNT, expected="", value=f"CASE WHEN {step} > 0 THEN {step} ELSE 0 END"
    )
    falls = replace(rises, value=f"CASE WHEN {step} < 0 THEN -({step}) ELSE 0 END")
    in_only_one = replace(rises, value="(now_value IS NULL) <> (base_value IS NULL)")
    both = _BothModels(before.outcomes, after.outcomes, measure)
    cells = count_cells(both, after.cells.partitions, [rises, falls, in_only_one])

    counts = {}
    for index in np.flatnonzero(cells[in_only_one].total == 0).tolist():
        counts[cells.group(index)] = (float(cells[rises].total[index]), float(cells[falls].total[index]))
    return counts


def too_few_to_show_a_loss(before: GroupTable, requirement: Requirement, tail: float) -> set[Group | None]:
    """Returns the groups whose rate could fall to 0, and its interval still reach the rule's limit."""
    rule = requirement.rule
    factor = requirement.factor
    if rule.measure.form is not Form.RATE or not rule.sign.startswith(">"):
        return set()
    if before.cells.clustered and not before.cells.people_recur:
        return set()
    too_few = set()
    for cells, groups in _groups_and_everyone(before.cells):
        held = estimator_of(cells, rule.measure).tally
        all_lost = replace(held, total=-factor * held.total, squares=factor**2 * held.squares)
        upper_limits = intervals.paired_rates(all_lost, factor, tail).high
        for group, upper_limit in zip(groups, upper_limits.tolist(), strict=True):
            if rule.allows(upper_limit):
                too_few.add(group)
    return too_few


def _groups_and_everyone(cells: Cells) -> Iterator[tuple[Cells, list[Group | None]]]:
    """Yields the cells with their groups, and then everyone as one cell, whose group is None."""
    yield cells, [cells.group(index) for index in range(len(cells.sizes))]
    yield cells.margin(), [None]
