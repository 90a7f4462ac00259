"""What it would take to bring each group's gap after controls to 0, by one change for all its members."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.controls.sample import Sample
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.why.decomposition import Bounded

MAX_GROUPS_TOLD = 3
AN_AVERAGE = "One change for all closes the average gap, and need not be right for any one person."


@dataclass(frozen=True)
class GroupCost:
    """Its figures are 0 where the group is not behind, and no limit is under 0.

    Attributes:
        rows: How many of the group's rows would change.
        left_out: How many more have an amount, but are not in the fit.
        change: How much each would rise, or fall where higher is worse. With logs it is a share of each.
        cost: The sum of those changes, as the amounts are paid. It is NaN where they are percentages.
        is_clear: Whether the gap is more than chance.
    """

    group: Group
    rows: int
    left_out: int
    change: Bounded
    cost: Bounded
    is_clear: bool

    def fields(self) -> dict[str, Any]:
        return {"size": self.rows, **self.change.fields("change"), **self.cost.fields("cost")}


@dataclass(frozen=True)
class Closing:
    """The cost for each group that has a gap after controls, the greatest first. It holds no rows."""

    outcomes: Outcomes
    log: bool
    reference: Group
    groups: list[GroupCost]

    @property
    def total(self) -> Bounded:
        """The groups' limits all hold together, so their sums are limits too."""
        return Bounded(*np.sum([each.cost for each in self.groups], axis=0).tolist())

    @property
    def is_needed(self) -> bool:
        """Whether any group is behind the reference."""
        return any(each.change.value > 0 for each in self.groups)

    @property
    def has_a_sum(self) -> bool:
        """False where amounts are percentages, which do not add up to a cost."""
        return not self.outcomes.is_a_percentage

    def show_change(self, change: float) -> str:
        return f"{change:.2%}" if self.log else self.outcomes.default_measure.show_gap(change)

    def show(self, amount: float) -> str:
        return self.outcomes.default_measure.show(amount)

    def records(self) -> list[dict[str, Any]]:
        about = {"change_is_a_share": self.log}
        return [{"group": each.group.conditions, **each.fields(), **about} for each in self.groups]

    def sentences(self) -> list[str]:
        behind = [each for each in self.groups if each.change.value > 0]
        if not behind:
            return [
                f"After controls, no group is worse off than those with {self.reference.description}, so"
                " there is no gap to close. To cost a gap the other way, choose another"
                f" {option('reference')}."
            ]
        said = [self._of_a_group(each) for each in behind[:MAX_GROUPS_TOLD]]
        if len(behind) > 1 and self.has_a_sum:
            all_of_them = "both" if len(behind) == 2 else f"all {len(behind):,}"
            said.append(f"For {all_of_them} groups that are behind, it comes to {self._sum(self.total)}.")
        return said

    def notes(self) -> list[str]:
        """Returns what the sum is a sum of."""
        outcomes = self.outcomes
        if not self.has_a_sum:
            return ["These amounts are percentages, so their changes do not add up to a cost.", AN_AVERAGE]
        notes = [
            "The cost is in the amount's own units and period: a year's if the amount is yearly, and an"
            " hour's if it is hourly. It has no arrears or overheads. Its interval is that of the gap."
        ]
        if outcomes.multiplier != "1":
            notes.append(
                "Amounts were scaled by working time. The change is to the scaled amount, and the cost is in"
                " the amount as the file has it, for the time that each works."
            )
        if outcomes.adverse:
            notes.append(
                "Where the amount is a rate and not money, go by the change for each and not by the sum."
            )
        if outcomes.weight:
            notes.append(f"Each row counts for as many {outcomes.nouns} as its weight says.")
        if outcomes.unit:
            notes.append(
                f"It adds up all of each {outcomes.noun}'s rows. If those are of several periods, keep one"
                f" with {option('where')}."
            )
        if left_out := sum(each.left_out for each in self.groups if each.change.value > 0):
            notes.append(
                f"It has nothing for those whom the fit leaves out: {outcomes.rows_in_words(left_out)}."
            )
        return [*notes, AN_AVERAGE]

    def _of_a_group(self, each: GroupCost) -> str:
        outcomes = self.outcomes
        changing = "Lowering" if outcomes.adverse else "Raising"
        change = self.show_change(each.change.value)
        if self.log and outcomes.is_a_percentage:  # or it would be taken for points
            change += " of itself"
        sentence = (
            f"{changing} {outcomes.model.label} by {change} for each of the"
            f" {outcomes.rows_in_words(each.rows)} with {each.group.description} would bring their gap after"
            f" controls to 0."
        )
        if self.has_a_sum:
            sentence += f" That comes to {self._sum(each.cost)}."
        return sentence if each.is_clear else f"{sentence} But that gap could be chance."

    def _sum(self, cost: Bounded) -> str:
        return f"{self.show(cost.value)} ({self.show(cost.low)} to {self.show(cost.high)})"


def has_a_cost(outcomes: Outcomes) -> bool:
    """Returns whether the gaps are in a mean amount. One in a share, as of those who get any, has no cost."""
    return outcomes.multiplier is not None and outcomes.tested.form is Form.MEAN


def cost_of_closing(table: GroupTable, sample: Sample) -> Closing | None:
    """Costs the group table's own gaps after controls, or returns None if it has none.

    Those come from one fit with a term for each group. Adding to all of a group's amounts, or to their logs,
    moves its term by just so much and no other, so the changes close every gap at once.
    """
    assert table.controlled
    assert has_a_cost(table.outcomes)
    outcomes = table.outcomes
    compared = table.controlled.compared
    bases = np.bincount(sample.group, _cost_of_a_unit(outcomes, sample), len(table.rows))
    if outcomes.is_a_percentage:
        bases = np.full(len(table.rows), np.nan)
    rows = np.bincount(sample.group, minlength=len(table.rows))
    costs = []
    for place, row in enumerate(compared.groups):
        change = _change(compared, place, log=sample.log, adverse=outcomes.adverse)
        if change is None:
            continue
        costs.append(
            GroupCost(
                group=compared.group(place),
                rows=int(rows[row]),
                left_out=sum(int(each.by_group[row]) for each in sample.omitted),
                change=change,
                cost=Bounded(*(figure * float(bases[row]) for figure in change)),
                is_clear=bool(compared.contrast.significant[place]),
            )
        )
    if not costs:
        return None
    assert compared.reference is not None
    costs.sort(key=lambda each: (each.change.value == 0, -np.nan_to_num(each.cost.value)))
    return Closing(outcomes, log=sample.log, reference=table.cells.group(compared.reference), groups=costs)


def _cost_of_a_unit(outcomes: Outcomes, sample: Sample) -> Floats:
    """Returns what it costs to add 1 to each row's amount, or with logs, to double it."""
    units = outcomes.select(f"({outcomes.weight or 1} * ({outcomes.multiplier}))::DOUBLE AS units")["units"]
    of_the_sample: Floats = np.asarray(units.to_numpy(), float)[sample.position]
    return of_the_sample * sample.amounts if sample.log else of_the_sample


def _change(compared: Compared, place: int, *, log: bool, adverse: bool) -> Bounded | None:
    if log:
        rises = [1 / ratio - 1 if ratio else math.inf for ratio in sentences.at(compared.ratio, place)]
    else:
        rises = [-difference for difference in sentences.at(compared.contrast.difference, place)]
    if np.isnan(rises).any():
        return None
    value, *limits = (max(0.0, -rise if adverse else rise) for rise in rises)
    return Bounded(value, min(limits), max(limits))
