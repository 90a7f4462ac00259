"""Each group's gap from one reference across an audit's runs, and which changes in it exceed chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import SmallReferenceError, written
from evenhand_warehouse.groups.reference_gaps import (
    NOT_THE_SAME,
    ReferenceGaps,
    controls_in_words,
    field_names,
    gap_measures,
)
from evenhand_warehouse.groups.table import COMPARED_WITH
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.significance import holm

METHOD = (
    "Each gap is against the same reference group in every run. A change in one is tested from the two runs'"
    " intervals, allowing for every gap and run here."
)


class Measured(NamedTuple):
    """One run's outcomes, and its groups."""

    outcomes: Outcomes
    cells: Cells


@dataclass(frozen=True)
class GapHistory:
    """The gaps of the same groups in several runs.

    Attributes:
        measures: The unadjusted gap, and then any after controls. They are ratios where all runs have those.
        by_run: For each run's number, oldest first, the fields of each group that is compared in it.
        basis: A sentence on any controls.
    """

    reference: Group
    measures: list[Measure]
    by_run: dict[int, dict[Group, dict[str, Any]]]
    basis: str
    warnings: list[str]

    @property
    def groups(self) -> list[Group]:
        groups: dict[Group, None] = {}
        for of_a_run in reversed(self.by_run.values()):
            groups |= dict.fromkeys(of_a_run)
        return list(groups)

    def fields(self, run: int, group: Group) -> dict[str, Any]:
        """Returns a group's figures in a run. All are None if it is not compared there."""
        names = [
            COMPARED_WITH,
            *field_names(with_controls=bool(self.basis)),
            *map(change_p_name, self.measures),
        ]
        return dict.fromkeys(names) | self.by_run[run].get(group, {})


def change_p_name(gap: Measure) -> str:
    """Returns the field that tests a gap's change since the run before."""
    return f"{gap.name}_change_p_adjusted"


def follows_gaps(asked: Outcomes) -> bool:
    """Returns whether a history of this question has gaps from a reference, beside each group's own value."""
    question = asked.question
    return bool(question.controls or question.reference or kind_of(asked.run).levels_drift)


def gap_history(asked: Measured, others: Sequence[Measured]) -> GapHistory | None:
    """Compares each run's groups with the reference of the run that was asked, if that has one."""
    outcomes = asked.outcomes
    try:
        own = ReferenceGaps.unadjusted(*asked).after_controls(outcomes)
    except SmallReferenceError:
        if outcomes.stage is None:
            raise
        return None  # too few of the reference came to this stage
    reference = own.reference
    if reference is None or not len(own.compared.groups):
        return None

    warnings = list(own.controlled.warnings) if own.controlled else []
    gaps = {outcomes.run.entry.number: own}
    for other in others:
        entry = other.outcomes.run.entry
        lacking = "no gaps"
        try:
            gaps[entry.number] = ReferenceGaps.unadjusted(*other, reference)
            lacking = "no gaps after controls"
            gaps[entry.number] = gaps[entry.number].after_controls(other.outcomes)
        except EvenhandError as error:
            warnings.append(" ".join([f"{entry.reference} has {lacking}.", *error.lines]))
        if entry.number in gaps and (after := gaps[entry.number].controlled):
            warnings += [f"In {entry.reference}: {each}" for each in after.warnings if each not in warnings]

    as_ratios = all(each.has_ratios for each in gaps.values())
    measures = gap_measures(outcomes.tested, as_ratios=as_ratios, with_controls=own.controlled is not None)
    numbers = sorted(each.outcomes.run.entry.number for each in (asked, *others))
    by_run = {number: _fields(gaps.get(number), own) for number in numbers}
    tails = {number: each.compared.family.tail for number, each in gaps.items()}
    _fill_in_changes(by_run, measures, tails=tails, looks=outcomes.looks)
    basis = controls_in_words(outcomes.question, each="run")
    if any(each.leaves_some_out for each in gaps.values()):
        basis += f" {NOT_THE_SAME}"
    return GapHistory(reference, measures, by_run=by_run, basis=basis, warnings=warnings)


def _fields(gaps: ReferenceGaps | None, of_the_asked: ReferenceGaps) -> dict[Group, dict[str, Any]]:
    """A group that is one of the asked run's but for its letter case is taken for it."""
    if gaps is None:
        return {}
    assert of_the_asked.reference is not None
    compared_with = {COMPARED_WITH: written(of_the_asked.reference)}
    spellings = {group.conditions.casefold(): group for group in of_the_asked.fields()}
    return {
        spellings.get(group.conditions.casefold(), group): compared_with | fields
        for group, fields in gaps.fields().items()
    }


def _fill_in_changes(
    by_run: dict[int, dict[Group, dict[str, Any]]],
    measures: list[Measure],
    *,
    tails: dict[int, float],
    looks: int,
) -> None:
    """Tests each gap against that of the run before, with Holm's correction over all of them."""
    tested = []
    p_values = []
    for earlier, later in pairwise(by_run):
        for group in by_run[earlier].keys() & by_run[later].keys():
            before, after = by_run[earlier][group], by_run[later][group]
            for gap in measures:
                if before.get(gap.name) is None or after.get(gap.name) is None:
                    continue
                change = after[gap.name] - before[gap.name]
                error = math.hypot(
                    _error(before, gap.name, upward=change > 0, tail=tails[earlier]),
                    _error(after, gap.name, upward=change < 0, tail=tails[later]),
                )
                if error > 0:
                    tested.append((after, change_p_name(gap)))
                    p_values.append(2 * special.ndtr(-abs(change) / error))
    adjusted = np.minimum(holm(np.array(p_values, float)) * looks, 1)
    for (fields, name), p_adjusted in zip(tested, adjusted.tolist(), strict=True):
        fields[name] = p_adjusted


def _error(fields: dict[str, Any], name: str, *, upward: bool, tail: float) -> float:
    """Returns the standard error that one side of an interval implies, as Zou and Donner's MOVER takes it."""
    limit = fields[f"{name}_high" if upward else f"{name}_low"]
    if limit is None:
        return math.inf
    return float(abs(limit - fields[name]) / -special.ndtri(tail))
