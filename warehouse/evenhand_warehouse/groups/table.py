"""The group table: every measure for every group, and each group's comparison with the reference."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_warehouse.groups import estimates, table_warnings
from evenhand_warehouse.groups.cells import Cells, Group, count_cells
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.estimates import ENDS, plain
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.reference import named_reference, unidentified, written
from evenhand_warehouse.groups.within import AgainstTheRest, LikeWithLike, Stratified, stratify
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.significance import holm_against_the_rest

UNTESTED = "it is the reference, or one side has too few values"
COMPARED_WITH = "compared_with"
COMPARING = {
    "ratio",
    "comparison_p_adjusted",
    "adjusted_ratio",
    "adjusted_difference",
    "adjusted_ratio_p_value",
}

Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class GroupRow:
    group: Group
    compared_with: Group | None
    fields: dict[str, Any]  # None is undefined
    undefined: dict[str, str]  # why, by measure

    @property
    def is_reference(self) -> bool:
        return self.compared_with == self.group

    @property
    def flat_fields(self) -> dict[str, Any]:
        """With the reference as text, for CSV, Arrow and workbooks."""
        return self.fields | {COMPARED_WITH: written(self.compared_with) if self.compared_with else None}


@dataclass(frozen=True)
class GroupTable:
    outcomes: Outcomes
    cells: Cells
    rows: list[GroupRow]
    reference: int | None  # the row that the user named
    compared: Compared
    stratified: Stratified | None
    like_with_like: LikeWithLike | None
    warnings_of_strata: list[str]

    @property
    def warnings(self) -> list[str]:
        return [*table_warnings.about_the_groups(self.outcomes, self.cells), *self.warnings_of_strata]

    @property
    def tested(self) -> Measure:
        return self.outcomes.tested

    def summary(self) -> dict[str, Any]:
        return self.outcomes.summarise(self.cells) | {"ratio_ruled_out": self.compared.worst_ratio}

    def flat_rows(self) -> list[dict[str, Any]]:
        return [flatten(row.group.as_dict(), row.flat_fields) for row in self.rows]


def flatten(values: dict[str, str | None], fields: dict[str, Any]) -> dict[str, Any]:
    """With attributes as columns, for CSV and Arrow. One that clashes with a field is renamed."""
    flat: dict[str, Any] = {}
    for attribute, value in values.items():
        name = attribute
        while name.casefold() in fields or (name != attribute and name in values):
            name += "_attribute"
        flat[name] = value
    return flat | fields


def asked_cells(outcomes: Outcomes) -> Cells:
    """With no attributes in the question, everyone is one group."""
    grouping = Grouping(outcomes.run, outcomes.question)
    by = dict.fromkeys(outcomes.run.attribute(name, option("by")) for name in outcomes.question.by)
    return count_cells(
        outcomes, [grouping.of(a) for a in by], [*outcomes.measures, *outcomes.finding_measures]
    )


def group_table(outcomes: Outcomes) -> GroupTable:
    question, tested, cells = outcomes.question, outcomes.tested, asked_cells(outcomes)
    named = named_reference(cells, question)
    compared = Compared.of(cells, outcomes.tested_without_ties, min_size=question.min_size, named=named)
    stratified = stratify(outcomes, cells, [tested, compared.measure])

    columns = _measured(outcomes, cells, named) | _tested_against_the_rest(cells, tested, named)
    explained = [*outcomes.measures, comparison.RATIO, comparison.difference_in(tested), comparison.P_VALUE]
    reasons = {"p_value": UNTESTED}
    like_with_like, warnings = None, []
    if stratified:
        columns |= _within_columns(stratified.against_the_rest(tested, named))
        reasons["within_p_value"] = UNTESTED
    columns |= _comparison_columns(compared)
    if stratified:
        like_with_like = stratified.like_with_like(compared)
        columns |= _like_with_like_columns(like_with_like)
        explained += [comparison.WITHIN_RATIO, comparison.ADJUSTED_RATIO, comparison.ADJUSTED_P_VALUE]
        explained.append(comparison.adjusted_difference_in(tested))
        warnings = table_warnings.about_the_strata(outcomes, compared, stratified, like_with_like)
    reasons |= {measure.name: measure.undefined for measure in explained}
    rows = _rows(compared, columns, reasons)
    return GroupTable(outcomes, cells, rows, named, compared, stratified, like_with_like, warnings)


def _rows(compared: Compared, columns: Columns, reasons: dict[str, str]) -> list[GroupRow]:
    cells, rows = compared.cells, []
    for index in range(len(cells.sizes)):
        fields = {name: values[index] for name, values in columns.items()}
        undefined = {name: why for name, why in reasons.items() if fields[name] is None}
        compared_with = None
        if compared.reference is not None and fields["difference"] is not None:
            compared_with = cells.group(compared.reference)
        for name in COMPARING & undefined.keys():
            if compared_with is None:
                undefined[name] = comparison.NOT_COMPARED
            elif index == compared.reference:
                undefined[name] = "it is the reference"
        rows.append(GroupRow(cells.group(index), compared_with, fields, undefined))
    return rows


def _measured(outcomes: Outcomes, cells: Cells, named: int | None) -> Columns:
    min_size = outcomes.question.min_size
    columns = {"size": plain(cells.sizes, whole=True), "small": (cells.sizes < min_size).tolist()}
    for measure in outcomes.measures:
        if measure.form is Form.RATIO:
            eligible, identified = cells.eligible(min_size), ~unidentified(cells)
            figures: Any = estimates.ratios(cells[measure], eligible, named, rivals=identified)
        else:
            figures = estimates.estimate(outcomes, cells, measure)
        for end, values in zip(ENDS, figures, strict=False):
            columns[measure.name + end] = plain(values, whole=measure.form is Form.COUNT)
    return columns


def _tested_against_the_rest(cells: Cells, measure: Measure, named: int | None) -> Columns:
    tally = cells[measure]
    p_values = estimates.p_values(measure, tally, tally.everyone_else() if named is None else tally[[named]])
    if named is not None:
        p_values[named] = np.nan
    return {"p_value": plain(p_values), "p_adjusted": plain(holm_against_the_rest(p_values, tally))}


def _comparison_columns(compared: Compared) -> Columns:
    significant = np.zeros(len(compared.cells.sizes), bool)
    significant[compared.groups] = compared.contrast.significant
    return {
        **compared.columns(comparison.RATIO.name, "difference"),
        "comparison_p_value": compared.column(compared.contrast.p_value),
        comparison.P_VALUE.name: compared.column(compared.contrast.p_adjusted),
        "significant": significant.tolist(),
    }


def _like_with_like_columns(alike: LikeWithLike) -> Columns:
    compared = alike.compared
    return {
        **compared.columns(comparison.ADJUSTED_RATIO.name, "adjusted_difference"),
        comparison.ADJUSTED_P_VALUE.name: compared.column(compared.contrast.p_adjusted),
        "within_homogeneity_p": compared.column(alike.homogeneity_p),
    }


def _within_columns(within: AgainstTheRest) -> Columns:
    ratio = zip(ENDS, within.ratio, strict=True)
    return {
        **{comparison.WITHIN_RATIO.name + end: plain(values) for end, values in ratio},
        "within_difference": plain(within.difference),
        "within_p_value": plain(within.p_value),
        "within_p_adjusted": plain(within.p_adjusted),
        "within_unmatched": plain(within.unmatched, whole=True),
        "within_reversed": within.reversed.tolist(),
    }
