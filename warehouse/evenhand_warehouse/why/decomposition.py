"""One gap, split into a part for each control and what is left."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.controls.sample import Sample, sample_of
from evenhand_warehouse.groups.controls.terms import Control
from evenhand_warehouse.groups.estimates import ENDS, plain
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.oaxaca import Oaxaca, Share
from evenhand_warehouse.statistics.pairs import TwoRates
from evenhand_warehouse.statistics.tally import Tally
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.why.units import Units


class CannotSplitError(EvenhandError):
    """A gap has no decomposition. Its message says why, in sentences that can stand in for one."""


class Bounded(NamedTuple):
    """The group's value less the reference's, or some of that, with its limits."""

    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        """Whether it is more than chance."""
        return self.low > 0 or self.high < 0

    def fields(self, name: str) -> dict[str, float | None]:
        return {name + end: figure for end, figure in zip(ENDS, plain(self), strict=True)}


class Part(NamedTuple):
    """What some controls account for. One that is not `determined` is entangled with another's."""

    names: tuple[str, ...]
    figure: Bounded
    is_determined: bool = True


@dataclass(frozen=True)
class Split:
    """A group against the reference, after controls. It holds no rows.

    Attributes:
        gap: The same gap in the group table.
        log: Whether every figure is of natural logs.
        rows: How many of the group's rows it rests on, and how many of the reference's.
        means: The two sides' means among those.
        difference: The first less the second. It is the sum of `explained` and `unexplained`.
        explained: The sum of the parts.
        unexplained: What is left.
        parts: One for each control, in the order named.
        entangled: The sum of the parts that are not determined, if there are any.
    """

    gap: Gap
    log: bool
    rows: tuple[int, int]
    means: tuple[float, float]
    difference: Bounded
    explained: Bounded
    unexplained: Bounded
    parts: tuple[Part, ...]
    entangled: Part | None

    @property
    def units(self) -> Units:
        return Units(self.gap.measure, log=self.log)

    @property
    def leaves_some_out(self) -> bool:
        """Whether it rests on fewer rows than the gap in the group table."""
        return self.rows != _rows_in_the_table(self.gap)

    def share_of(self, figure: Bounded) -> float | None:
        """Returns a figure over the whole gap. A gap that could be 0 has no shares."""
        if not self.difference.is_clear:
            return None
        return round(figure.value / self.difference.value, 9)  # or all of it could pass for more than all

    def fields(self) -> dict[str, Any]:
        """Returns its figures by name. `parts`, and its limits, have one for each control."""
        fields: dict[str, Any] = {"size": self.rows[0], "reference_size": self.rows[1]}
        for name in ("difference", "explained", "unexplained"):
            fields |= getattr(self, name).fields(name)
        fields["explained_share"] = self.share_of(self.explained)
        if self.log:
            fields |= as_ratio(self.unexplained).fields("unexplained_ratio")
        for position, end in enumerate(ENDS):
            fields[f"parts{end}"] = {part.names[0]: part.figure[position] for part in self.parts}
        fields["entangled"] = list(self.entangled.names) if self.entangled else []
        return fields


def what_a_fit_needs(log: bool) -> str:
    return "every control and an amount above 0" if log else "every control"


def as_ratio(in_logs: Bounded) -> Bounded:
    with np.errstate(over="ignore"):
        return Bounded(*np.exp(in_logs).tolist())


def sample_for(table: GroupTable) -> Sample:
    """Reads the rows that every decomposition of a table starts from."""
    measure = table.compared.measure
    if measure.form not in (Form.RATE, Form.MEAN):
        raise CannotSplitError(
            f"Only a gap in a mean or a rate is a sum of parts, and not one in the {measure.words}. Choose"
            f" another {option('measure')}."
        )
    return sample_of(table.outcomes, table.cells, measure)


def decompose(gap: Gap, sample: Sample | None = None) -> Split:
    """Splits a gap by the controls of its question.

    Args:
        gap: It may be of any group that the table compares.
        sample: That of `sample_for`, if it is at hand.

    Raises:
        CannotSplitError: If too few have every control, or the controls give the group away.
    """
    sample = sample or sample_for(gap.table)
    both = sample.only((sample.group == gap.row) | (sample.group == gap.reference_row))
    _refuse_too_few(gap, both)
    _refuse_what_the_table_does(gap)
    in_group = both.group == gap.row
    oaxaca = Oaxaca.of(both.design, both.outcome, in_group=in_group, weights=both.weights, person=both.person)
    _refuse_what_is_not_determined(gap, oaxaca)
    tail = gap.compared.family.tail

    def part_of(*controls: Control) -> Part:
        share = oaxaca.part([block for control in controls for block in both.blocks_of(control)])
        names = tuple(control.name for control in controls)
        return Part(names, with_limits(share, oaxaca.freedom, tail), share.is_determined)

    rows = int(in_group.sum()), int((~in_group).sum())
    by_its_error = with_limits(oaxaca.difference(), oaxaca.freedom_of_the_difference, tail)
    unexplained = with_limits(oaxaca.unexplained(), oaxaca.freedom, tail)
    difference = by_its_error
    if rows == _rows_in_the_table(gap) and not both.log:
        difference = Bounded(*gap.difference)
    elif gap.measure.form is Form.RATE:
        difference = _difference_of_rates(gap, oaxaca)
    if gap.measure.form is Form.RATE:
        unexplained = _allowing_for_few_events(unexplained, exact=difference, by_its_error=by_its_error)

    parts = tuple(part_of(control) for control in both.controls)
    entangled = [each for each, part in zip(both.controls, parts, strict=True) if not part.is_determined]
    return Split(
        gap=gap,
        log=both.log,
        rows=rows,
        means=oaxaca.means,
        difference=difference,
        explained=part_of(*both.controls).figure,
        unexplained=unexplained,
        parts=parts,
        entangled=part_of(*entangled) if entangled else None,
    )


def _rows_in_the_table(gap: Gap) -> tuple[int, int]:
    own, other = gap.sides
    return int(own.count), int(other.count)


def _refuse_too_few(gap: Gap, both: Sample) -> None:
    question = gap.outcomes.question
    least = max(question.min_size, question.private_under, 2)
    for row, group in ((gap.row, gap.group), (gap.reference_row, gap.reference)):
        if both.members(both.group == row) < least:
            needs = what_a_fit_needs(both.log)
            raise CannotSplitError(
                f"Fewer than {least:,} {gap.outcomes.nouns} with {group.description} have {needs}, so the gap"
                " cannot be split."
            )


def _refuse_what_the_table_does(gap: Gap) -> None:
    controlled = gap.table.controlled
    if controlled and (reason := controlled.no_figure.get(gap.place_in_the_table)):
        raise CannotSplitError(
            f"The gap of those with {gap.group.description} cannot be split, since {reason}."
        )


def _refuse_what_is_not_determined(gap: Gap, oaxaca: Oaxaca) -> None:
    sides = f"those with {gap.group.description} and those with {gap.reference.description}"
    if not oaxaca.is_possible:
        raise CannotSplitError(
            f"The controls alone tell apart {sides}. Nobody has anyone alike on the other side, so the gap"
            " cannot be split. Leave out the control that gives the group away."
        )
    if oaxaca.rests_on_one or not min(oaxaca.freedom, oaxaca.freedom_of_the_difference) > 0:
        raise CannotSplitError(
            f"Too few among {sides} are alike in the controls to allow for chance, so the gap cannot be"
            " split. Choose fewer controls."
        )


def with_limits(share: Share, freedom: float, tail: float) -> Bounded:
    margin = float(-special.stdtrit(freedom, tail)) * share.error
    return Bounded(share.value, share.value - margin, share.value + margin)


def _difference_of_rates(gap: Gap, oaxaca: Oaxaca) -> Bounded:
    """Compares the rates of fewer rows than the table has, in its way. A person counts as one row."""
    sides = []
    for rate, people in zip(oaxaca.means, oaxaca.effective_people, strict=True):
        yeses = np.array([rate * people])
        sides.append(Tally.unweighted(np.array([people]), yeses, yeses))
    return Bounded(*sentences.at(Contrast.of(TwoRates(*sides), gap.compared.family).difference, 0))


def _allowing_for_few_events(left: Bounded, *, exact: Bounded, by_its_error: Bounded) -> Bounded:
    """Widens what is left by as much as the exact limits of the whole gap are wider than normal ones.

    A group in which nobody was selected has no variance, so that a gap would seem far surer than it is.
    """
    normal = by_its_error.high - by_its_error.value
    margin = left.high - left.value
    below, above = (
        math.sqrt(margin**2 + max((limit - exact.value) ** 2 - normal**2, 0))
        for limit in (exact.low, exact.high)
    )
    return Bounded(left.value, left.value - below, left.value + above)
