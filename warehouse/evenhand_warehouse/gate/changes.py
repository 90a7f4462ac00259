"""How each group's figure has changed, since an earlier run or from the base model."""

import math
from dataclasses import dataclass

from scipy import special

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.gate.earlier import BeforeAndAfter
from evenhand_warehouse.gate.figures import Figure, Reading
from evenhand_warehouse.gate.medians import changes_in_medians
from evenhand_warehouse.gate.paired import paired_changes, too_few_to_show_a_loss
from evenhand_warehouse.gate.readings import ALONE, readings
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.statistics.families import reference_tail
from evenhand_warehouse.statistics.intervals import ALPHA

ROUNDING_NOISE = 1e-15


@dataclass(frozen=True)
class Change:
    """One group's change.

    Attributes:
        group: None is the summary.
        figure: The later value minus the earlier, which is first multiplied by any factor of the rule's.
        obstacle: Why it cannot be judged, or None if it can.
        unprovable: Whether even a fall to 0 would be no breach.
    """

    group: Group | None
    before: Reading
    after: Reading
    figure: Figure | None
    obstacle: str | None
    unprovable: bool

    @property
    def lost(self) -> bool:
        """Whether the group could be judged before, and cannot be now."""
        return bool(self.after.obstacle) and not self.before.obstacle


class Changes:
    """A rule's readings in two tables of the same groups."""

    def __init__(self, requirement: Requirement, tables: BeforeAndAfter) -> None:
        self.requirement = requirement
        self.tables = tables
        self._before = readings(requirement, tables.before)
        self._after = readings(requirement, tables.after)

    @property
    def comparable(self) -> int:
        """How many groups can be judged in both tables."""
        in_both = self._before.keys() & self._after.keys()
        return sum(not self._before[group].obstacle and not self._after[group].obstacle for group in in_both)

    def of_each_group(self, *, among: int) -> list[Change]:
        """Returns the change of every group in either table, those of the later one first.

        Args:
            among: How many groups the rule judges in all. One of many will always seem to have slipped, so
                the intervals hold for all of them at once.
        """
        requirement = self.requirement
        measure = requirement.rule.measure
        alpha = ALPHA
        if measure.testable:  # the limits of a gap or a ratio allow for any other stages already
            alpha /= self.tables.after.cells.looks
        tail = reference_tail(among, alpha)
        widening = float(special.ndtri(tail) / special.ndtri(ALPHA / 2))
        if measure.form is Form.RATIO or requirement.compares:  # its limits hold for all the groups already
            widening = 1.0

        paired = {}
        if measure.form is Form.MEDIAN:
            paired = changes_in_medians(self.tables, measure, factor=requirement.factor, tail=tail)
        elif requirement.against_the_base and measure.testable and measure.value:
            paired = paired_changes(self.tables.before, self.tables.after, requirement, tail=tail)
        if requirement.against_the_base and not requirement.of_groups:
            base, outcomes = self.tables.before.outcomes, self.tables.after.outcomes
            if change := outcomes.paired_change(base, measure, factor=requirement.factor, tail=tail):
                paired[None] = Figure(*change)
        unprovable = set()
        if paired:
            unprovable = too_few_to_show_a_loss(self.tables.before, requirement, tail)

        changes = []
        for group in self._after | self._before:
            before = self._before.get(group, self._absent("it had no members"))
            after = self._after.get(group, self._absent("it has no members now"))
            obstacle = self._obstacle(group, before, after, among=among)
            if before.figure and not obstacle:
                _refuse_a_factor_below_zero(requirement, group, before.figure.value)
            figure = None
            if before.figure and after.figure:
                figure = paired.get(group)
                if figure is None:
                    figure = _difference(_times(before.figure, requirement.factor), after.figure, widening)
                if abs(figure.value) < ROUNDING_NOISE:
                    figure = figure._replace(value=0.0)
            changes.append(
                Change(group, before, after, figure=figure, obstacle=obstacle, unprovable=group in unprovable)
            )
        return changes

    def _absent(self, obstacle: str) -> Reading:
        """Returns the reading of a group that a table lacks. Of no members, none were harmed."""
        if self.requirement.counts_the_harmed:
            return Reading(Figure(0, None, None))
        return Reading(None, obstacle)

    def _obstacle(self, group: Group | None, before: Reading, after: Reading, *, among: int) -> str | None:
        if after.obstacle:
            return after.obstacle
        if before.obstacle:
            return f"in {self.tables.before.outcomes.run.entry.reference}, {before.obstacle}"
        if group is None or self.requirement.compares or self.requirement.rule.measure.form is not Form.RATIO:
            return None
        table = self.tables.after
        is_the_named_reference = table.reference is not None and group == table.rows[table.reference].group
        if is_the_named_reference or among < 2:
            return ALONE
        return None


def _refuse_a_factor_below_zero(requirement: Requirement, group: Group | None, earlier: float) -> None:
    if earlier < 0 and requirement.factor != 1:
        whom = group.conditions if group else "everyone"
        raise EvenhandError(
            f"{requirement.place}: the earlier figure for {whom} is {earlier:g}, and a factor turns the slack"
            f" round on one below 0. Give it as an amount, like @{requirement.since}-0.1."
        )


def _times(figure: Figure, factor: float) -> Figure:
    if figure.low is None or figure.high is None:
        return Figure(factor * figure.value, None, None)
    return Figure(factor * figure.value, factor * figure.low, factor * figure.high)


def _difference(before: Figure, after: Figure, widening: float) -> Figure:
    """Returns `after − before`, with limits by Zou and Donner's MOVER that are then widened so many times.

    The two are taken for independent samples, which is cautious where they share their people.
    """
    change = after.value - before.value
    if before.low is None or before.high is None or after.low is None or after.high is None:
        return Figure(change, None, None)
    reach_below = math.hypot(after.value - after.low, before.high - before.value)
    reach_above = math.hypot(after.high - after.value, before.value - before.low)
    return Figure(change, change - widening * reach_below, change + widening * reach_above)
