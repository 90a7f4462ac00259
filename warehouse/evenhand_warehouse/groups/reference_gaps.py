"""Each group's gap from the reference, before and after controls, to set runs or models side by side."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from evenhand_warehouse.errors import joined
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.controls.controlled import Controlled, controlled
from evenhand_warehouse.groups.estimates import ENDS
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import named_reference, written
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.question import Question

NOT_THE_SAME = "Some are left out after controls, so the two gaps are not of just the same people."
ADJUSTED = "adjusted_"


@dataclass(frozen=True)
class ReferenceGaps:
    """One table's comparison, with the figures that `groups` gives for it."""

    compared: Compared
    controlled: Controlled | None = None

    @classmethod
    def unadjusted(cls, outcomes: Outcomes, cells: Cells, reference: Group | None = None) -> Self:
        """Compares the groups with the question's reference, or else this one, or else the best off.

        Raises:
            EvenhandError: If the reference is not among the groups, or is small.
        """
        question = outcomes.question
        measure = outcomes.tested_without_ties
        named = named_reference(cells, question)
        compared = Compared.of(cells, measure, min_size=question.min_size, named=named)
        if named is None and reference is not None:
            row = named_reference(cells, question.but(reference=written(reference)))
            if row != compared.reference:
                compared = Compared.of(cells, measure, min_size=question.min_size, named=row)
        return cls(compared)

    def after_controls(self, outcomes: Outcomes) -> Self:
        """Returns the same with the gaps after the question's controls, if it has any."""
        return replace(self, controlled=controlled(outcomes, self.compared))

    @property
    def reference(self) -> Group | None:
        compared = self.compared
        return None if compared.reference is None else compared.cells.group(compared.reference)

    @property
    def has_ratios(self) -> bool:
        """Whether every group that is compared has one. None has, where a value can be below 0."""
        return bool(np.isfinite(self.compared.ratio.value).all())

    @property
    def leaves_some_out(self) -> bool:
        """Whether a gap after controls rests on fewer than the unadjusted one."""
        after = self.controlled
        return after is not None and any(map(after.left_out_of, range(len(self.compared.groups))))

    def fields(self) -> dict[Group, dict[str, Any]]:
        """Returns the figures of each group that is compared, by their names in the group table."""
        compared = self.compared
        columns = compared.columns(comparison.RATIO.name, comparison.DIFFERENCE)
        columns[comparison.P_VALUE.name] = compared.column(compared.contrast.p_adjusted)
        if self.controlled:
            of_the_table = self.controlled.columns()
            columns |= {name: of_the_table[name] for name in _after_controls()}
        return {
            compared.cells.group(row): {name: column[row] for name, column in columns.items()}
            for row in compared.groups.tolist()
        }


def field_names(*, with_controls: bool) -> list[str]:
    """Returns the keys of a group's `ReferenceGaps.fields`."""
    names = [*_with_limits(comparison.RATIO.name, comparison.DIFFERENCE), comparison.P_VALUE.name]
    return [*names, *_after_controls()] if with_controls else names


def gap_measures(tested: Measure, *, as_ratios: bool, with_controls: bool) -> list[Measure]:
    """Returns the unadjusted gap as a column, and then any after controls."""
    if as_ratios:
        unadjusted, adjusted = comparison.RATIO, comparison.RATIO_AFTER_CONTROLS
    else:
        unadjusted, adjusted = (
            comparison.difference_in(tested),
            comparison.difference_after_controls_in(tested),
        )
    if not with_controls:
        return [unadjusted]
    return [replace(unadjusted, title=f"Unadjusted {unadjusted.words}"), adjusted]


def controls_in_words(question: Question, *, each: str) -> str:
    """Returns sentences on a question's controls, if it has any. `each` is what has a fit, such as a run."""
    if not question.controls:
        return ""
    fit = ", in a fit of logs" if question.log else ""
    return f"The controls are {joined(question.controls)}{fit}. Each {each} has a fit of its own."


def parity_of(gap: Measure) -> float:
    return 1.0 if gap.form is Form.RATIO else 0.0


def p_value_name(gap: Measure) -> str:
    """Returns the field that has a gap's own test."""
    is_adjusted = gap.name.startswith(ADJUSTED)
    return (comparison.P_VALUE_AFTER_CONTROLS if is_adjusted else comparison.P_VALUE).name


def _after_controls() -> list[str]:
    gaps = _with_limits(comparison.RATIO_AFTER_CONTROLS.name, comparison.ADJUSTED_DIFFERENCE)
    return [*gaps, comparison.P_VALUE_AFTER_CONTROLS.name, "adjusted_size"]


def _with_limits(*names: str) -> list[str]:
    limits = []
    for name in names:
        limits += [name + end for end in ENDS]
    return limits
