"""The rows that a regression rests on, and a count of everyone whom it leaves out."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.controls import company
from evenhand_warehouse.groups.controls.afterwards import refuse_one_known_afterwards
from evenhand_warehouse.groups.controls.query import read_rows
from evenhand_warehouse.groups.controls.terms import Control, named_controls
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.design import Block, Category, Design, Number
from evenhand_warehouse.statistics.least_squares import LeastSquares
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers


class Omitted(NamedTuple):
    """Rows that count toward a measure, and not toward its regression. Each is under its first reason."""

    reason: str  # as it follows "because": "tenure is missing"
    by_group: Integers  # for each row of the cells
    members: int  # how many people they are of
    members_by_group: Integers

    @property
    def rows(self) -> int:
        return int(self.by_group.sum())


@dataclass(frozen=True)
class Sample:
    """Its arrays have a value for each row that is kept, in the order of the subjects.

    Attributes:
        controls: What is held constant.
        values: For each control, its numbers, or the codes of its categories in its partition.
        amounts: The measure's value. For a rate it is 0 or 1.
        log: Whether the fit is of their logs.
        weights: All above 0, with a mean of 1 over the rows that were first kept.
        group: The row of the cells.
        person: Where people recur, the person's number.
        position: The row's place among all those that the question keeps, as `Observations.select` has them.
        omitted: Everyone else who counts toward the measure.
    """

    controls: tuple[Control, ...]
    values: tuple[Floats | Integers, ...]
    amounts: Floats
    log: bool
    weights: Floats
    group: Integers
    person: Integers | None
    position: Integers
    omitted: tuple[Omitted, ...]
    _fits: dict[tuple[int, int], LeastSquares] = field(default_factory=dict, init=False, repr=False)

    @property
    def rows(self) -> int:
        return len(self.amounts)

    @cached_property
    def outcome(self) -> Floats:
        """What is fitted."""
        return np.log(self.amounts) if self.log else self.amounts

    @cached_property
    def design(self) -> Design:
        """The controls, with a block for each category and for each power of a number."""
        blocks: list[Block] = []
        for control, values in zip(self.controls, self.values, strict=True):
            blocks += _blocks(control, values)
        return Design.of(blocks, self.rows)

    def blocks_of(self, control: Control) -> range:
        """Returns the places in the design of a control's blocks."""
        widths = [len(each.powers) or 1 for each in self.controls]
        place = self.controls.index(control)
        return range(sum(widths[:place]), sum(widths[: place + 1]))

    def terms_for_groups(self, reference: int, groups: int) -> Category:
        """Returns a column for each of so many rows of the cells. That of the reference is empty."""
        return Category(np.where(self.group == reference, -1, self.group), groups)

    def fit_with_groups(self, reference: int, groups: int) -> LeastSquares:
        """Returns least squares on the controls, and then on those terms. It works out only what is read."""
        if (reference, groups) not in self._fits:
            design = self.design.with_block(self.terms_for_groups(reference, groups))
            self._fits[reference, groups] = LeastSquares(design, self.outcome, self.weights, self.person)
        return self._fits[reference, groups]

    def members(self, rows: Flags) -> int:
        """Returns how many people some rows are of."""
        return _members(self.person, rows)

    def members_in_each(self, codes: Integers) -> Integers:
        """Returns how many people each category has, given each row's code."""
        return np.bincount(_once_for_each_person(codes, self.person))

    def only(self, rows: Flags | Integers) -> Self:
        """Returns some of its rows. Their design is made afresh, and `omitted` stays as it is."""
        return replace(
            self,
            values=tuple(values[rows] for values in self.values),
            amounts=self.amounts[rows],
            weights=self.weights[rows],
            group=self.group[rows],
            person=None if self.person is None else self.person[rows],
            position=self.position[rows],
        )

    def leaving_out(self, rows: Flags, reason: str, *, groups: int) -> Self:
        """Returns it without some rows, which are counted among the omitted of so many groups."""
        if not rows.any():
            return self
        omitted = _omitted(reason, rows, group=self.group, person=self.person, groups=groups)
        return replace(self.only(~rows), omitted=(*self.omitted, omitted))


def _members(person: Integers | None, rows: Flags) -> int:
    if person is None:
        return int(rows.sum())
    return int(np.count_nonzero(np.bincount(person[rows])))


def _once_for_each_person(codes: Integers, person: Integers | None) -> Integers:
    if person is None:
        return codes
    people = person.max() + 1
    return np.asarray(np.unique(codes * people + person) // people)


def _omitted(reason: str, rows: Flags, *, group: Integers, person: Integers | None, groups: int) -> Omitted:
    of_members = _once_for_each_person(group[rows], None if person is None else person[rows])
    return Omitted(
        reason=reason,
        by_group=np.bincount(group[rows], minlength=groups),
        members=_members(person, rows),
        members_by_group=np.bincount(of_members, minlength=groups),
    )


def _blocks(control: Control, values: Floats | Integers) -> list[Block]:
    if control.partition:
        return [Category(values.astype(np.int64, copy=False), control.partition.missing_code)]
    numbers = values.astype(float)
    if 1 in control.powers:  # then centring changes no fit, and keeps a year apart from its square
        numbers = _standardised(numbers)
    else:
        numbers /= np.abs(numbers).max(initial=0) or 1
    return [Number(_standardised(numbers**power)) for power in control.powers]


def _standardised(numbers: Floats) -> Floats:
    if not len(numbers) or numbers.min() == numbers.max():
        return np.zeros(len(numbers))
    numbers = numbers / np.abs(numbers).max()  # or a square could overflow
    return np.asarray((numbers - numbers.mean()) / numbers.std())


def sample_of(outcomes: Observations, cells: Cells, measure: Measure) -> Sample:
    """Reads the rows that have the measure, a group and every control of the question.

    Args:
        outcomes: The subjects' rows.
        cells: Their groups. With no attributes, everyone is one group.
        measure: A rate or a mean.
    """
    question = outcomes.question
    controls = named_controls(outcomes.run, question, outcomes.other_outcomes)
    table = read_rows(outcomes, cells, measure, controls)
    amounts = _numbers(table["fitted_value"])
    weights = _numbers(table["fitted_weight"])
    group = cells.locate(table)
    person = np.asarray(table["fitted_person"], np.int64) if outcomes.unit else None

    reasons = {"their group is not known": cells.incomplete[group], "their weight is 0": weights == 0}
    values: list[Floats | Integers] = []
    for place, control in enumerate(controls):
        column = table[f"control{place}"]
        if control.partition:
            values.append(control.partition.codes(column))
            is_missing = values[-1] == control.partition.missing_code
        else:
            values.append(_numbers(column))
            is_missing = ~np.isfinite(values[-1])
        if measure.form is Form.RATE:
            refuse_one_known_afterwards(control.name, is_missing=is_missing, outcomes=amounts)
        reasons[f"{control.name} is missing"] = is_missing
    if question.log:
        reasons["their amount is 0, which has no log"] = amounts == 0
        reasons["their amount is below 0, which has no log"] = amounts < 0

    kept = ~np.isnan(amounts)
    omitted = []
    for reason, applies in reasons.items():
        rows = kept & applies
        if rows.any():
            omitted.append(_omitted(reason, rows, group=group, person=person, groups=len(cells.sizes)))
        kept &= ~applies
    if question.private_under:
        # Those who are known to add nothing to a total neither need cover nor give it.
        secret = ~kept & ~np.isnan(amounts) & (weights > 0) & ~(question.log & (amounts == 0))
        for reason, rows in company.more_to_leave_out(
            secret, values, kept=kept, group=group, person=person, people=question.private_under
        ).items():
            omitted.append(_omitted(reason, rows, group=group, person=person, groups=len(cells.sizes)))
            kept &= ~rows
    if not kept.any():
        because = " or ".join(each.reason for each in omitted) or f"none has the {measure.words}"
        remedy = "Choose fewer controls."
        if question.log and not (amounts > 0).any():
            remedy = f"Leave out {option('log')}."
        raise EvenhandError(f"{option('controls')}: nobody is left, because {because}. {remedy}")

    return Sample(
        controls=controls,
        values=tuple(values),
        amounts=amounts,
        log=question.log,
        weights=weights / weights[kept].mean(),
        group=group,
        person=person,
        position=np.arange(len(amounts)),
        omitted=tuple(omitted),
    ).only(kept)


def _numbers(column: pa.ChunkedArray) -> Floats:
    """Returns NaN for null."""
    return np.asarray(column.to_numpy(), float)
