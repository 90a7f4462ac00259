"""The group table: every measure for every group, with intervals and tests."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_warehouse.groups.cells import Cells, Group, count_cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics import contrasts, intervals, significance
from evenhand_warehouse.statistics.intervals import Interval
from evenhand_warehouse.statistics.tally import Flags, Floats, Tally, divide
from evenhand_warehouse.wording import counted


@dataclass(frozen=True)
class GroupRow:
    group: Group
    fields: dict[str, Any]  # None is undefined
    undefined: dict[str, str]  # why, by measure


@dataclass(frozen=True)
class GroupTable:
    outcomes: Outcomes
    cells: Cells
    rows: list[GroupRow]
    tested: Measure
    reference: Group | None  # whom the ratios compare with
    warnings: list[str]

    @property
    def shown_measures(self) -> list[Measure]:
        return [m for m in self.outcomes.measures if m == self.tested or self.outcomes.worth_showing(m)]

    @property
    def comparisons(self) -> str:
        """Whom each column compares with."""
        highest = f" ({self.reference.label})" if self.reference else ""
        return (
            f"The impact ratio compares a group with the highest{highest}. The p-value compares its"
            f" {self.tested.title.lower()} with everyone else's, and the adjusted one allows for the number"
            " of groups. Intervals are 95%."
        )

    def flat_rows(self) -> list[dict[str, Any]]:
        """With attributes as columns, for CSV and Arrow."""
        fields = {name.casefold() for name in self.rows[0].fields}
        names: list[str] = []
        for attribute in self.cells.attributes:
            name = attribute
            while name.casefold() in fields or (name != attribute and name in self.cells.attributes):
                name += "_attribute"
            names.append(name)
        return [dict(zip(names, row.group.values, strict=True)) | row.fields for row in self.rows]


@dataclass(frozen=True)
class _Column:
    values: Floats
    interval: Interval | None = None
    undefined: str | None = None
    reference: int | None = None


def group_table(outcomes: Outcomes) -> GroupTable:
    """With no attributes in the question, everyone is one group."""
    question = outcomes.question
    tested = outcomes.testable(question.measure) if question.measure else outcomes.default_measure
    grouping = Grouping(outcomes.run, question)
    by = dict.fromkeys(outcomes.run.attribute(name, "--by") for name in question.by)
    partitions = [grouping.of(attribute) for attribute in by]
    cells = count_cells(outcomes, partitions, [*outcomes.measures, *outcomes.finding_measures])
    small = cells.sizes < question.min_size
    eligible = ~small & ~cells.incomplete

    fields: dict[str, list[Any]] = {"size": _plain(cells.sizes, whole=True), "small": small.tolist()}
    reasons, reference = {}, None
    for measure in outcomes.measures:
        column = _measure(measure, cells[measure], eligible)
        reasons[measure.name] = column.undefined or measure.undefined
        fields[measure.name] = _plain(column.values, whole=measure.form is Form.COUNT)
        if column.interval:
            fields[f"{measure.name}_low"], fields[f"{measure.name}_high"] = map(_plain, column.interval)
        if column.reference is not None:
            reference = cells.group(column.reference)
    test = significance.rates_differ if tested.form is Form.RATE else significance.means_differ
    p_values = test(cells[tested], cells[tested].everyone_else())
    fields["p_value"], fields["p_adjusted"] = _plain(p_values), _plain(significance.holm(p_values))
    reasons["p_value"] = "too few values, or too little variation, on one side of the comparison"

    rows = []
    for index in range(len(cells.sizes)):
        own = {name: values[index] for name, values in fields.items()}
        rows.append(
            GroupRow(cells.group(index), own, {n: why for n, why in reasons.items() if own[n] is None})
        )
    notes = [partition.note for partition in partitions if partition.note]
    warnings = [*outcomes.warnings, *notes, *_set_aside(outcomes, cells, small)]
    return GroupTable(outcomes, cells, rows, tested, reference, warnings)


def _measure(measure: Measure, tally: Tally, eligible: Flags) -> _Column:
    match measure.form:
        case Form.RATE:
            return _Column(tally.mean, intervals.wilson(tally))
        case Form.MEAN:
            return _Column(tally.mean, intervals.student(tally))
        case Form.SHARE:
            return _Column(divide(tally.total, tally.total.sum()))
        case Form.RATIO:
            return _ratio(tally, eligible & (tally.count > 0))
    return _Column(tally.total)


def _ratio(tally: Tally, eligible: Flags) -> _Column:
    if not tally.total[eligible].any():
        nothing = np.full(len(eligible), np.nan)
        why = "no group that is large enough to be the reference has a rate above 0"
        return _Column(nothing, Interval(nothing, nothing), why)
    highest = int(np.argmax(np.where(eligible, tally.mean, -1)))
    interval = contrasts.ratio_to_highest(tally, eligible)
    return _Column(tally.mean / tally.mean[highest], interval, reference=highest)


def _plain(values: Floats, *, whole: bool = False) -> list[Any]:
    if whole and np.array_equal(values, np.rint(values)):
        return [int(value) for value in values]
    return [value if math.isfinite(value) else None for value in values.tolist()]


def _set_aside(outcomes: Outcomes, cells: Cells, small: Flags) -> list[str]:
    kinds = {
        f"fewer than {outcomes.question.min_size} members": small,
        "a missing value": cells.incomplete,
    }
    return [
        f"{counted(int(groups.sum()), 'group has', 'groups have')} {kind}"
        f" ({counted(int(cells.sizes[groups].sum()), outcomes.noun)}): shown, but never the reference or a"
        " finding."
        for kind, groups in kinds.items()
        if groups.any()
    ]
