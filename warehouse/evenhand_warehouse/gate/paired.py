"""The change between two models of one run, taken subject by subject."""

from dataclasses import replace
from typing import Any

import numpy as np

from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.groups.cells import Cells, Group, count_cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.quoting import number
from evenhand_warehouse.statistics import intervals


class _BothModels(Outcomes):
    """Each subject's value on one measure, as `now_value` and `base_value`."""

    def __init__(self, before: Outcomes, after: Outcomes, measure: Measure) -> None:
        self.noun, self.nouns, self.weight = after.noun, after.nouns, after.weight  # type: ignore[misc]
        self._sql = f"""
            FROM (SELECT *, ({measure.value})::DOUBLE AS now_value FROM ({after.everyone}))
            POSITIONAL JOIN (SELECT ({measure.value})::DOUBLE AS base_value FROM ({before.everyone}))
        """
        super().__init__(after.run, after.question)

    @property
    def everyone(self) -> str:
        return self._sql

    @property
    def title(self) -> str:
        return "a change"

    def summarise(self, cells: Cells) -> dict[str, Any]:
        return {}


def paired_changes(
    before: GroupTable, after: GroupTable, measure: Measure, factor: float, tail: float
) -> dict[Group | None, tuple[float, float, float]]:
    """With its limits, for each group whose measure counts the same members under both. None is everyone."""
    change = replace(measure, form=Form.MEAN, value=f"now_value - {number(factor)} * base_value")
    either = replace(change, value="coalesce(now_value, base_value)")
    both = _BothModels(before.outcomes, after.outcomes, measure)
    cells = count_cells(both, after.cells.partitions, [change, either])
    found: dict[Group | None, tuple[float, float, float]] = {}
    for part, groups in ((cells, [row.group for row in after.rows]), (cells.margin(), [None])):
        tally = part[change]
        is_rate = measure.form is Form.RATE
        figures = np.array(
            intervals.paired_rates(tally, factor, tail) if is_rate else intervals.student(tally, tail)
        )
        same_members = (tally.count == part[either].count) & np.isfinite(figures).all(axis=0)
        found |= {groups[n]: tuple(figures[:, n].tolist()) for n in np.flatnonzero(same_members)}
    return found


def too_few_to_show_a_loss(before: GroupTable, requirement: Requirement, tail: float) -> set[Group | None]:
    """The groups whose rate could fall to 0, and its interval still reach the rule's limit."""
    rule, factor = requirement.rule, requirement.factor
    if rule.measure.form is not Form.RATE or not rule.sign.startswith(">"):
        return set()
    found: set[Group | None] = set()
    for part, groups in ((before.cells, [row.group for row in before.rows]), (before.cells.margin(), [None])):
        held = part[rule.measure]
        all_lost = replace(held, total=-factor * held.total, squares=factor**2 * held.squares)
        kindest = intervals.paired_rates(all_lost, factor, tail).high
        found |= {group for group, end in zip(groups, kindest.tolist(), strict=True) if rule.allows(end)}
    return found
