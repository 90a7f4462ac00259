"""A group and its reference in each stratum: how many of each are there, and how they fare."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.groups.within import Stratified
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import divide
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.why.holding import Held, can_be_banded, divided

MAX_AMOUNTS_SHOWN = 12
BANDS_SHOWN = "q6"


@dataclass(frozen=True)
class Side:
    """One of the two groups, in one stratum.

    Attributes:
        count: Its rows there that count toward the measure.
        members: How many members those are. It is the same, unless one can have several rows.
        share: Their share of the whole group.
        value: Their rate or mean. None if there are none.
    """

    count: int
    members: int
    share: float
    value: float | None

    @classmethod
    def in_each_stratum(cls, gap: Gap, stratified: Stratified, row: int) -> list[Self]:
        """Returns the group in a row of the table, in each of the strata."""
        is_member = stratified.group == row
        strata = int(stratified.stratum.max()) + 1
        tally = stratified.cells[gap.measure][is_member].added_up(stratified.stratum[is_member], strata)
        members = np.minimum(stratified.members_by_stratum(row), tally.count)
        weights = gap.by_rows(tally).weight
        shares = weights / weights.sum()
        return [
            cls(int(tally.count[number]), int(members[number]), share=float(shares[number]), value=value)
            for number, value in enumerate(plain(tally.mean))
        ]


@dataclass(frozen=True)
class Stratum:
    """Those who are alike.

    Attributes:
        label: What they share.
        code: The code of their level in the last of the attributes.
        own: The group among them.
        other: The reference among them.
        share_of_total: Their share of the measure's total over all groups: for a rate, of all its yeses.
    """

    label: str
    code: int
    own: Side
    other: Side
    share_of_total: float

    def record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"stratum": self.label}
        for name, side in (("group", self.own), ("reference", self.other)):
            record |= {f"{name}_size": side.count, f"{name}_share": side.share, f"{name}_value": side.value}
        return record


def for_reading(gap: Gap, held: Held) -> Held:
    """Returns the same attributes, with any amount of many values in a few bands."""
    cuts = dict(held.cuts)
    for name in held.attributes:
        attribute = gap.outcomes.run.attribute(name, option("within"))
        if name not in cuts and can_be_banded(gap.outcomes, attribute, over=MAX_AMOUNTS_SHOWN):
            cuts[name] = BANDS_SHOWN
    return replace(held, cuts=tuple(cuts.items()))


def strata_of(gap: Gap, held: Held) -> list[Stratum]:
    """Returns each stratum that holds anyone, in the order of the attributes' values."""
    stratified = divided(gap.outcomes, gap.table.cells, held, [gap.measure])
    tally = stratified.cells[gap.measure]
    own = Side.in_each_stratum(gap, stratified, gap.row)
    other = Side.in_each_stratum(gap, stratified, gap.reference_row)
    totals = tally.added_up(stratified.stratum).total
    shares_of_total = divide(totals, totals.sum())
    _, first_cells = np.unique(stratified.stratum, return_index=True)
    strata = []
    for number, cell in enumerate(first_cells.tolist()):
        values = stratified.cells.group(cell).values[-len(held.attributes) :]
        stratum = Stratum(
            label=_label(Group(stratified.attributes, values)),
            code=int(stratified.cells.codes[cell, -1]),
            own=own[number],
            other=other[number],
            share_of_total=float(shares_of_total[number]),
        )
        strata.append(stratum)
    return strata


def _label(values: Group) -> str:
    """Returns a stratum's name. One attribute's value needs no more, under a heading that names it."""
    first, *rest = values.values
    if first and not rest:
        return first
    return values.label
