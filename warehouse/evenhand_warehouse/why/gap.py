"""The one gap that is being explained: that between a group and the reference."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.strength import Strength, verdict
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.tally import Tally

NO_GAP = "No two groups are large enough to compare, so there is no gap to account for."
NO_RIVALS = "No two large groups compete for the same places, so there is no gap to account for."
NO_GROUPS = "No attribute makes groups here, so there is no gap to account for."


@dataclass(frozen=True)
class Gap:
    """A group against the reference, with the very figures of its row in the table.

    Attributes:
        table: The groups that were asked about.
        compared: The table's comparison, cut down to this group, which is at place 0.
        aside: Why it is not the group that was asked for, if it is not.
    """

    table: GroupTable
    compared: Compared
    aside: str = ""

    @classmethod
    def of(cls, table: GroupTable, row: int | None = None) -> Self | None:
        """Returns the gap of the group in a row, or else of the worst off. None if no group has one."""
        compared = table.compared
        compared.measure.refuse_a_median("accounted for")
        places = compared.surest_harm_first()
        if not places:
            return None
        for place in places:
            if compared.groups[place] == row:
                return cls(table, _only(compared, place))

        def is_less_telling(place: int) -> tuple[bool, bool]:
            return not compared.contrast.significant[place], not compared.harm[place] > 0

        aside = "" if row is None else _why_not(table, row)
        return cls(table, _only(compared, min(places, key=is_less_telling)), aside)

    @classmethod
    def each_of(cls, table: GroupTable) -> list[Self]:
        """Returns the gap of every group that has one, starting with that which `of` chooses."""
        first = cls.of(table)
        if first is None:
            return []
        compared = table.compared
        others = [place for place in compared.surest_harm_first() if compared.groups[place] != first.row]
        return [first, *(cls(table, _only(compared, place)) for place in others)]

    @property
    def outcomes(self) -> Outcomes:
        return self.table.outcomes

    @property
    def measure(self) -> Measure:
        return self.compared.measure

    @property
    def row(self) -> int:
        """The group's row in the table."""
        return int(self.compared.groups[0])

    @property
    def place_in_the_table(self) -> int:
        """The group's place among all those that the table compares."""
        return int(np.flatnonzero(self.table.compared.groups == self.row)[0])

    @property
    def reference_row(self) -> int:
        assert self.compared.reference is not None
        return self.compared.reference

    @property
    def group(self) -> Group:
        return self.table.cells.group(self.row)

    @property
    def reference(self) -> Group:
        return self.table.cells.group(self.reference_row)

    @property
    def sides(self) -> tuple[Tally, Tally]:
        """The totals of the group and of the reference."""
        tally = self.table.cells[self.measure]
        return tally[self.row], tally[self.reference_row]

    def by_rows(self, tally: Tally) -> Tally:
        """Returns totals of the measure with rows for their weights, where they have what is expected."""
        if self.measure.expected:
            return Tally.unweighted(tally.count, tally.total, tally.squares)
        return tally

    @property
    def asked_within(self) -> tuple[str, ...]:
        """The attributes that the question itself compares within."""
        return self.table.stratified.attributes if self.table.stratified else ()

    @property
    def difference(self) -> tuple[float, float, float]:
        """The group's value less the reference's, and its limits."""
        return sentences.at(self.compared.contrast.difference, 0)

    @property
    def ratio(self) -> tuple[float, float, float]:
        """The group's value over the reference's, and its limits."""
        return sentences.at(self.compared.contrast.ratio, 0)

    @property
    def is_relative(self) -> bool:
        """Whether each value is itself a multiple of what is expected, so that only a ratio reads plainly."""
        return self.measure.form is Form.RELATIVE

    @property
    def strength(self) -> Strength:
        return self.compared.strength(0)

    @property
    def could_be_chance(self) -> bool:
        return self.strength is Strength.UNCLEAR

    @property
    def sentence(self) -> str:
        """The gap in the words of its finding."""
        p_adjusted = float(self.compared.contrast.p_adjusted[0])
        return sentences.paragraph(
            [
                sentences.at_its_stage(self.outcomes, sentences.both_sides(self.outcomes, self.compared, 0)),
                verdict(self.outcomes, self.strength, p_adjusted),
                sentences.who_is_worse_off(self.compared, 0),
            ]
        )


def why_no_gap(table: GroupTable) -> str:
    """Returns what to say of a table for which `Gap.of` has nothing."""
    if not table.cells.attributes:
        return NO_GROUPS
    if table.outcomes.pool and table.cells.eligible(table.outcomes.question.min_size).sum() > 1:
        return NO_RIVALS
    if missing := sentences.too_much_is_missing(table.outcomes, table.cells):
        return f"No two groups can be compared, so there is no gap to account for. {missing}"
    return NO_GAP


def _only(compared: Compared, place: int) -> Compared:
    """Returns one group's comparison. It keeps the family, so its intervals still allow for every group."""
    groups = compared.groups[[place]]
    pair = estimator_of(compared.cells, compared.measure).pair(groups, np.array([compared.reference]))
    return replace(compared, groups=groups, pair=pair, contrast=Contrast.of(pair, compared.family))


def _why_not(table: GroupTable, row: int) -> str:
    if row == table.compared.reference:
        reason = "is the reference group, so it has no gap of its own"
    elif table.cells.incomplete[row]:
        reason = "has a missing value, so it is not compared"
    elif table.outcomes.pool and not table.rows[row].fields["small"]:
        reason = "competes with no other group for a place, so it is not compared"
    else:
        reason = "has too few members to be compared"
    return f"“{table.cells.group(row).label}” {reason}. This is about another group."
