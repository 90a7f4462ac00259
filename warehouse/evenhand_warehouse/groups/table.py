"""The group table: every measure for every group, and each group's comparison with the reference."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evenhand_warehouse.groups import estimates, table_warnings
from evenhand_warehouse.groups.adverse_impact import AdverseImpact, favourable_rate, measures_for_strata
from evenhand_warehouse.groups.cells import Cells, Group, count_cells
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.controls.controlled import Controlled, controlled
from evenhand_warehouse.groups.estimates import ENDS, plain
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.reference import named_reference, unidentified, written
from evenhand_warehouse.groups.within import AgainstTheRest, LikeWithLike, Stratified, stratify
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.significance import holm_against_the_rest
from evenhand_warehouse.statistics.tally import Floats

UNTESTED = "it is the reference, or one side has too few values"
IS_THE_REFERENCE = "it is the reference"
COMPARED_WITH = "compared_with"
# The fields that are undefined for the reference itself, or for a group that is not compared.
COMPARING = {
    comparison.RATIO.name,
    comparison.P_VALUE.name,
    comparison.ADJUSTED_RATIO.name,
    comparison.ADJUSTED_DIFFERENCE,
    comparison.ADJUSTED_P_VALUE.name,
}

Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class GroupRow:
    """One group's figures.

    Attributes:
        compared_with: The reference, or None if the group is not compared.
        fields: The figures by name. None is undefined.
        undefined: Why a figure is undefined, by its name.
    """

    group: Group
    compared_with: Group | None
    fields: dict[str, Any]
    undefined: dict[str, str]

    @property
    def is_reference(self) -> bool:
        return self.compared_with == self.group

    @property
    def flat_fields(self) -> dict[str, Any]:
        """The fields and the reference as text, for CSV, Arrow and workbooks."""
        reference = written(self.compared_with) if self.compared_with else None
        return self.fields | {COMPARED_WITH: reference}


@dataclass(frozen=True)
class GroupTable:
    """The answer to a question about groups.

    Attributes:
        rows: One for each row of the cells.
        reference: The row that the user named as the reference, if any. `compared` has the one in use.
        compared: Each group against the reference, on the measure tested.
        stratified: The groups in their strata, if the question has any.
        like_with_like: The comparison inside those strata.
        adverse_impact: The tests of the favourable outcome, if this is a table of decisions.
        controlled: The comparison after controls, if the question has any.
    """

    outcomes: Outcomes
    cells: Cells
    rows: list[GroupRow]
    reference: int | None
    compared: Compared
    stratified: Stratified | None
    like_with_like: LikeWithLike | None
    warnings_of_strata: list[str]
    adverse_impact: AdverseImpact | None
    controlled: Controlled | None = None

    @property
    def warnings(self) -> list[str]:
        return [
            *table_warnings.about_the_groups(self.outcomes, self.cells),
            *table_warnings.about_the_reference(self.outcomes, self.compared),
            *self.warnings_of_strata,
            *(self.controlled.warnings if self.controlled else ()),
        ]

    @property
    def tested(self) -> Measure:
        return self.outcomes.tested

    @property
    def tests_the_decisions(self) -> bool:
        """Whether the table's own comparison is of the outcome that the adverse-impact tests are of."""
        return self.adverse_impact is not None and self.tested.name == self.outcomes.default_measure.name

    def summary(self) -> dict[str, Any]:
        """Returns the figures that belong to no one group."""
        return self.outcomes.summarise(self.cells) | {"ratio_ruled_out": self.compared.worst_ratio}

    def flat_rows(self) -> list[dict[str, Any]]:
        """Returns the rows with their attributes as columns."""
        return [flatten(row.group.as_dict(), row.flat_fields) for row in self.rows]


def flatten(values: Mapping[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
    """Returns a group's values and its fields as one row. An attribute with a field's name is renamed."""
    flat: dict[str, Any] = {}
    for attribute, value in values.items():
        name = attribute
        while name.casefold() in fields or (name != attribute and name in values):
            name += "_attribute"
        flat[name] = value
    return flat | fields


def asked_cells(outcomes: Outcomes) -> Cells:
    """Counts the groups that the question asks for. If it names no attributes, everyone is one group."""
    grouping = Grouping(outcomes.run, outcomes.question)
    attributes = dict.fromkeys(outcomes.run.attribute(name, option("by")) for name in outcomes.question.by)
    partitions = [grouping.in_order(attribute) for attribute in attributes]
    return count_cells(outcomes, partitions, [*outcomes.measures, *outcomes.finding_measures])


def group_table(outcomes: Outcomes) -> GroupTable:
    """Measures the groups that the question asks for, and compares them."""
    tested = outcomes.tested
    cells = asked_cells(outcomes)
    named = named_reference(cells, outcomes.question)
    compared = Compared.of(
        cells, outcomes.tested_without_ties, min_size=outcomes.question.min_size, named=named
    )
    stratified = stratify(outcomes, cells, [tested, compared.measure, *measures_for_strata(outcomes)])

    columns = _measured(outcomes, cells, named) | _tested_against_the_rest(cells, tested, named)
    if stratified:
        like_with_like = stratified.like_with_like(compared)
        columns |= _within_columns(stratified.against_the_rest(tested, named))
        columns |= _comparison_columns(compared) | _like_with_like_columns(like_with_like)
        warnings = table_warnings.about_the_strata(
            outcomes, crude=compared, stratified=stratified, alike=like_with_like
        )
    else:
        like_with_like = None
        columns |= _comparison_columns(compared)
        warnings = []

    rows = _rows(compared, columns, _why_undefined(outcomes, has_strata=stratified is not None))
    if after_controls := controlled(outcomes, compared):
        rows = _with_the_controls(rows, after_controls)
    adverse_impact = None
    if favourable := favourable_rate(outcomes):
        adverse_impact = AdverseImpact(compared, favourable, stratified)
        rows = _with_the_tests(rows, adverse_impact)
    return GroupTable(
        outcomes=outcomes,
        cells=cells,
        rows=rows,
        reference=named,
        compared=compared,
        stratified=stratified,
        like_with_like=like_with_like,
        warnings_of_strata=warnings,
        adverse_impact=adverse_impact,
        controlled=after_controls,
    )


def _why_undefined(outcomes: Outcomes, *, has_strata: bool) -> dict[str, str]:
    """Returns for each field the reason to give if it is undefined."""
    tested = outcomes.tested
    reasons = {"p_value": UNTESTED}
    measures = [*outcomes.measures, comparison.RATIO, comparison.difference_in(tested), comparison.P_VALUE]
    if has_strata:
        reasons["within_p_value"] = UNTESTED
        measures += [
            comparison.WITHIN_RATIO,
            comparison.ADJUSTED_RATIO,
            comparison.ADJUSTED_P_VALUE,
            comparison.adjusted_difference_in(tested),
        ]
    return reasons | {measure.name: measure.undefined for measure in measures}


def _rows(compared: Compared, columns: Columns, reasons: dict[str, str]) -> list[GroupRow]:
    cells = compared.cells
    rows = []
    for index in range(len(cells.sizes)):
        fields = {name: values[index] for name, values in columns.items()}
        compared_with = None
        if compared.reference is not None and fields[comparison.DIFFERENCE] is not None:
            compared_with = cells.group(compared.reference)

        undefined = {name: reason for name, reason in reasons.items() if fields[name] is None}
        for name in COMPARING & undefined.keys():
            if compared_with is None:
                undefined[name] = comparison.NOT_COMPARED
            elif index == compared.reference:
                undefined[name] = IS_THE_REFERENCE
        rows.append(GroupRow(cells.group(index), compared_with, fields=fields, undefined=undefined))
    return rows


def _with_the_tests(rows: list[GroupRow], tests: AdverseImpact) -> list[GroupRow]:
    columns = tests.columns()
    reasons = tests.why_undefined()
    return [_extended(row, columns, index=index, reasons=reasons) for index, row in enumerate(rows)]


def _with_the_controls(rows: list[GroupRow], after: Controlled) -> list[GroupRow]:
    columns = after.columns()
    usual = {measure.name: measure.undefined for measure in after.measures}
    no_figure = {int(after.compared.groups[place]): reason for place, reason in after.no_figure.items()}
    extended = []
    for index, row in enumerate(rows):
        reasons = dict.fromkeys(usual, no_figure[index]) if index in no_figure else usual
        extended.append(_extended(row, columns, index=index, reasons=reasons))
    return extended


def _extended(row: GroupRow, columns: Columns, *, index: int, reasons: dict[str, str]) -> GroupRow:
    """Returns a row with its fields of more columns, which compare it with the reference."""
    fields = {name: values[index] for name, values in columns.items()}
    undefined = {name: reason for name, reason in reasons.items() if fields[name] is None}
    if row.compared_with is None:
        undefined = dict.fromkeys(undefined, comparison.NOT_COMPARED)
    elif row.is_reference:
        undefined = dict.fromkeys(undefined, IS_THE_REFERENCE)
    return replace(row, fields=row.fields | fields, undefined=row.undefined | undefined)


def _measured(outcomes: Outcomes, cells: Cells, named: int | None) -> Columns:
    min_size = outcomes.question.min_size
    columns = {"size": plain(cells.sizes, whole=True)}
    if not outcomes.are_independent:
        columns[outcomes.members_field] = plain(cells.members, whole=True)
    columns["small"] = (cells.members < min_size).tolist()
    for measure in outcomes.measures:
        figures: tuple[Floats, ...]
        if measure.form is Form.RATIO:
            figures = estimates.ratios(
                estimator_of(cells, measure),
                cells.eligible(min_size),
                named,
                rivals=~unidentified(cells),
                precedence=cells.precedence,
                looks=cells.looks,
            )
        else:
            figures = estimates.estimate(outcomes, cells, measure)
        for end, values in zip(ENDS, figures, strict=False):
            columns[measure.name + end] = plain(values, whole=measure.form is Form.COUNT)
    return columns


def _tested_against_the_rest(cells: Cells, measure: Measure, named: int | None) -> Columns:
    """Tests each group against the named reference, or else against everyone else or its pools."""
    estimator = estimator_of(cells, measure)
    p_values = estimator.p_values(named)
    p_adjusted = holm_against_the_rest(p_values, estimator.tally, looks=cells.looks)
    return {"p_value": plain(p_values), "p_adjusted": plain(p_adjusted)}


def _comparison_columns(compared: Compared) -> Columns:
    significant = np.zeros(len(compared.cells.sizes), bool)
    significant[compared.groups] = compared.contrast.significant
    return {
        **compared.columns(comparison.RATIO.name, comparison.DIFFERENCE),
        "comparison_p_value": compared.column(compared.contrast.p_value),
        comparison.P_VALUE.name: compared.column(compared.contrast.p_adjusted),
        "significant": significant.tolist(),
    }


def _like_with_like_columns(alike: LikeWithLike) -> Columns:
    compared = alike.compared
    return {
        **compared.columns(comparison.ADJUSTED_RATIO.name, comparison.ADJUSTED_DIFFERENCE),
        comparison.ADJUSTED_P_VALUE.name: compared.column(compared.contrast.p_adjusted),
        "within_homogeneity_p": compared.column(alike.homogeneity_p),
    }


def _within_columns(within: AgainstTheRest) -> Columns:
    columns = {}
    for end, values in zip(ENDS, within.ratio, strict=True):
        columns[comparison.WITHIN_RATIO.name + end] = plain(values)
    return columns | {
        "within_difference": plain(within.difference),
        "within_p_value": plain(within.p_value),
        "within_p_adjusted": plain(within.p_adjusted),
        "within_unmatched": plain(within.unmatched, whole=True),
        "within_reversed": within.reversed.tolist(),
    }
