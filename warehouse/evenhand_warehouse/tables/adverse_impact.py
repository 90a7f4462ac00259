"""Formats the adverse-impact tests: each group against the reference, overall and inside strata."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import impact_ratio, sentences
from evenhand_warehouse.groups.adverse_impact import AdverseImpact
from evenhand_warehouse.groups.close_calls import close_calls
from evenhand_warehouse.groups.estimates import ENDS
from evenhand_warehouse.groups.parting_ways import (
    is_corrected,
    only_when_taken_alone,
    where_the_tests_part_ways,
)
from evenhand_warehouse.groups.table import COMPARED_WITH, GroupRow, GroupTable, flatten
from evenhand_warehouse.measures import adverse_impact as declared
from evenhand_warehouse.measures.common import IMPACT_RATIO
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.tables.groups import name_columns
from evenhand_warehouse.tables.table import Cell, Column, Note, Table, estimate_cell, measure_column
from evenhand_warehouse.wording import p_is

TITLE = "Adverse-impact tests"
WITHIN_TITLE = "Adverse-impact tests, like with like"
SHORT_NAMES = {
    declared.Z.name: "standard_deviations",
    declared.FISHER_P.name: "exact_test_p",
    declared.WITHIN_ODDS_RATIO.name: "odds_ratio",
    declared.WITHIN_SHORTFALL.name: "summed_shortfall",
    declared.MANTEL_HAENSZEL_P.name: "mantel_haenszel_p",
}
RATIO_TO_THE_REFERENCE = "ratio_to_reference"
RATIO_MEANING = "The group's rate of the favourable outcome over the reference group's. Four fifths is 0.80."
COUNTED_MEANING = (
    "The strata that have members of both groups, with both outcomes among them. No other can show a gap."
)
AGREEMENT_MEANING = (
    "Whether the odds ratio differs from one stratum to another by more than chance. If it does, the pooled"
    " figures are an average, which can hide a large gap in some. Its p allows for the groups and any stages."
)
BY_EFFECTIVE_SIZE = (
    "So both tests go by the smaller, effective numbers that the groups are worth, and a tool that took the"
    " plain counts would overstate the evidence."
)
MAX_NAMED = 5
MAX_CLOSE_CALLS = 4


def format_tests(table: GroupTable, *, with_close_calls: bool = True) -> Table | None:
    """Returns a row for each group that is compared, or None if there is none or these are not decisions.

    Args:
        table: The figures of the subjects who are shown.
        with_close_calls: Whether to name the verdicts that one person would turn.
    """
    tests = table.adverse_impact
    if tests is None or not len(table.compared.groups):
        return None
    rows = [table.rows[index] for index in table.compared.groups]
    conclusions = where_the_tests_part_ways(table)
    if with_close_calls:
        conclusions += _close_calls(table)
    return Table(
        columns=[*_names(table, rows), _ratios(table, tests), *_measured(rows, declared.OVERALL)],
        notes=[Note(text) for text in _notes(table)],
        conclusions=conclusions,
    )


def format_tests_within(table: GroupTable) -> Table | None:
    """Returns the same groups' tests inside strata, or None as above or if the question has no strata."""
    tests = table.adverse_impact
    if tests is None or tests.stratified is None or not len(table.compared.groups):
        return None
    rows = [table.rows[index] for index in table.compared.groups]
    counted = [Cell(int(count), f"{count:,.0f}") for count in tests.informative_strata]
    alike = table.like_with_like if table.tests_the_decisions else tests.like_with_like()
    assert alike
    agreement = [_agreement(p_value) for p_value in alike.homogeneity_p.tolist()]
    same = sentences.the_same(*tests.stratified.attributes)
    note = (
        f"A stratum is those with {same}. Each group is compared with the reference inside each stratum, and"
        " the results are pooled by Mantel and Haenszel's method. The odds ratio is of odds and not of rates,"
        " so four fifths does not apply to it."
    )
    if is_corrected(table.compared):
        note += " Its interval and its test make no allowance for the other comparisons."

    conclusions = []
    if table.tests_the_decisions:
        parted = (tests.mantel_haenszel_p < ALPHA) & ~alike.compared.contrast.significant
        conclusions = only_when_taken_alone(alike.compared, parted, gap="like-with-like gap")
    return Table(
        columns=[
            *_names(table, rows),
            *_measured(rows, declared.WITHIN),
            Column("strata_counted", "Strata that count", counted, COUNTED_MEANING),
            Column("strata_agree", "Do the strata agree?", agreement, AGREEMENT_MEANING),
        ],
        notes=[Note(note)],
        conclusions=conclusions,
    )


def records(
    table: GroupTable, measures: Sequence[Measure], first: Mapping[str, Any] | None = None
) -> list[dict[str, Any]]:
    """Returns some of the tests of each group that is compared, after any `first` fields."""
    if table.adverse_impact is None:
        return []
    names = ["size", COMPARED_WITH]
    for measure in measures:
        names += [measure.name + end for end in ENDS]
    first = first or {}
    found = []
    for index in table.compared.groups:
        row = table.rows[index]
        fields = row.flat_fields
        figures = {name: fields[name] for name in names if name in fields}
        found.append({**first, **flatten(row.group.as_dict(), {**first, **figures})})
    return found


def the_outcome(table: GroupTable) -> str:
    """Returns what the tests are on, as in "the share who were hired"."""
    outcomes = table.outcomes
    words = outcomes.rate_words(outcomes.default_measure)
    if words is None:
        return "the rate of the favourable outcome"
    if outcomes.adverse:
        return f"the favourable outcome, which is not to be among those who {words.outcome}"
    return f"the share who {words.outcome}"


def measured_column(measure: Measure, cells: Sequence[Cell]) -> Column:
    """Returns the column of a test, with a heading for the terminal that people can read."""
    return replace(measure_column(measure, cells), short_name=SHORT_NAMES.get(measure.name, ""))


def _notes(table: GroupTable) -> list[str]:
    outcomes = table.outcomes
    compared = table.compared
    reference = f"{outcomes.nouns} with {sentences.reference_of(compared)}"
    scope = f"Each group is set against {reference}, on {the_outcome(table)}"
    if not table.tests_the_decisions:
        scope += f", and not on the {table.tested.words} that the group table tests"
    counting = outcomes.row_nouns if outcomes.member else "members"
    how_to_read = (
        f"The shortfall is how many more of the group's {counting} would have had the favourable outcome, had"
        " both groups had their joint rate; a minus is a surplus. Standard deviations below 0 mean that the"
        " group fares worse, and 2 or more either way is the usual mark of more than chance. The exact test"
        " is Fisher's, two-sided, and its usual mark is a p under 0.05."
    )
    if is_corrected(compared):
        how_to_read += " Both take one pair of groups alone, with no allowance for the other comparisons."
    notes = [sentences.at_its_stage(outcomes, f"{scope}."), how_to_read]
    if table.cells.weight:
        notes.append(
            "The rates are weighted, and the shortfall is in rows of the file at those rates."
            f" {BY_EFFECTIVE_SIZE} Whether one person could turn a verdict is not checked."
        )
    elif outcomes.member:
        notes.append(
            f"One {outcomes.noun} can have several {counting}, which are not independent. {BY_EFFECTIVE_SIZE}"
            " Whether a single outcome could turn a verdict is checked only for four fifths."
        )
    return notes


def _close_calls(table: GroupTable) -> list[str]:
    calls = close_calls(table)
    said = [call.sentence for call in calls[:MAX_CLOSE_CALLS]]
    if the_rest := dict.fromkeys(call.group.label for call in calls[MAX_CLOSE_CALLS:]):
        said.append(f"One person could also turn a verdict for: {listing(the_rest, MAX_NAMED)}.")
    return said


def _names(table: GroupTable, rows: Sequence[GroupRow]) -> list[Column]:
    return name_columns(table.cells.attributes, [row.group for row in rows])


def _ratios(table: GroupTable, tests: AdverseImpact) -> Column:
    """The ratio is called the impact ratio only where the verdict on four fifths has the same reference."""
    cells = []
    for ratio in tests.ratio.tolist():
        if np.isnan(ratio):
            cells.append(Cell(None, IMPACT_RATIO.show(None), why_undefined=declared.NONE_IN_THE_REFERENCE))
        else:
            cells.append(Cell(ratio, IMPACT_RATIO.show(ratio)))
    if impact_ratio.other_reference(table, tests.measure):
        return Column(RATIO_TO_THE_REFERENCE, "Ratio to the reference", cells, RATIO_MEANING)
    return Column(IMPACT_RATIO.name, IMPACT_RATIO.title, cells, RATIO_MEANING)


def _measured(rows: Sequence[GroupRow], measures: Sequence[Measure]) -> list[Column]:
    columns = []
    for measure in measures:
        cells = []
        for row in rows:
            cell = estimate_cell(measure, row.fields)
            cells.append(cell._replace(why_undefined=row.undefined.get(measure.name, "")))
        columns.append(measured_column(measure, cells))
    return columns


def _agreement(p_value: float) -> Cell:
    if np.isnan(p_value):
        return Cell(None, "too little to tell")
    if p_value < ALPHA:
        return Cell(p_value, f"no, they differ ({p_is(p_value)})", stands_out=True)
    return Cell(p_value, f"no sign that they differ ({p_is(p_value)})")
