"""Formats the adverse-impact tests of every stage with those of the whole, which could hide a stage."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from evenhand_warehouse.groups import across_stages, sentences
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.stages import stage_tables
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.tables import adverse_impact
from evenhand_warehouse.tables.groups import whole_groups
from evenhand_warehouse.tables.stage_column import stage_column
from evenhand_warehouse.tables.table import Cell, Column, Note, Table

SCOPE = "on the share who passed: at each stage, of those who came to it, and over the whole."
GAPS_FIRST = Note("Stages with a gap that is more than chance come first.")


def with_its_stages(whole: GroupTable) -> list[GroupTable]:
    """Returns the table of each stage, if the question is about the whole of several, and then its own."""
    return [*stage_tables(whole.outcomes), whole]


def format_tests(
    whole: GroupTable, everyone: Cells | None = None, *, gaps_first: bool = False
) -> Table | None:
    """Returns `adverse_impact.format_tests`, with the rows of any stages before those of the whole.

    `everyone` has the same groups with those whom a report hides. `gaps_first` is for a page that scrolls,
    whose first rows would otherwise be those of a stage with nothing amiss.
    """
    # A verdict on four fifths is of a whole group, and a move among those who are shown says nothing of that.
    are_shown_whole = not any(group.hidden for group in whole_groups(whole, everyone) if group.row)
    format_one = partial(adverse_impact.format_tests, with_close_calls=are_shown_whole)
    return _stacked(whole, format_one, has_a_scope=True, gaps_first=gaps_first)


def format_tests_within(whole: GroupTable, *, gaps_first: bool = False) -> Table | None:
    """Returns `adverse_impact.format_tests_within` likewise."""
    return _stacked(whole, adverse_impact.format_tests_within, has_a_scope=False, gaps_first=gaps_first)


def records(whole: GroupTable, measures: Sequence[Measure]) -> list[dict[str, Any]]:
    """Returns `adverse_impact.records` likewise."""
    if not whole.outcomes.stages:
        return adverse_impact.records(whole, measures)
    found = []
    for table in with_its_stages(whole):
        stage = {across_stages.STAGE: table.outcomes.stage}
        found += adverse_impact.records(table, measures, first=stage)
    return found


def _stacked(
    whole: GroupTable,
    format_one: Callable[[GroupTable], Table | None],
    *,
    has_a_scope: bool,
    gaps_first: bool,
) -> Table | None:
    """`has_a_scope` says whether a table's first note names its reference and outcome, which differ here."""
    if not whole.outcomes.stages:
        return format_one(whole)
    parts = [(table, formatted) for table in with_its_stages(whole) if (formatted := format_one(table))]
    if not parts:
        return None
    is_reordered = gaps_first and any(_has_a_gap(table) for table, _ in parts)
    if is_reordered:
        parts.sort(key=lambda part: not _has_a_gap(part[0]))
    table_of_row = [table for table, formatted in parts for _ in formatted.rows]
    columns = [stage_column([table.outcomes.stage for table in table_of_row], whole.outcomes.came_from)]
    for namesakes in zip(*(formatted.columns for _, formatted in parts), strict=True):
        # If one stage's ratio is not its impact ratio, the heading that claims less must serve for all.
        heading = max(namesakes, key=lambda column: column.name == adverse_impact.RATIO_TO_THE_REFERENCE)
        columns.append(replace(heading, cells=[cell for column in namesakes for cell in column.cells]))

    references = {sentences.reference_of(table.compared) for table, _ in parts}
    against = f"{whole.outcomes.nouns} with {min(references)}"
    if len(references) > 1:
        columns.insert(2 + len(whole.cells.attributes), _references(table_of_row))
        against = "the reference beside it"
    notes = list(parts[0][1].notes)
    if has_a_scope:
        notes[0] = Note(f"Each group is set against {against}, {SCOPE}")
    if is_reordered:
        notes.append(GAPS_FIRST)

    conclusions: list[str] = []
    for table, formatted in parts:
        conclusions += map(partial(sentences.at_its_stage, table.outcomes), formatted.conclusions)
    return Table(columns, notes, conclusions)


def _has_a_gap(table: GroupTable) -> bool:
    return bool(table.compared.contrast.significant.any())


def _references(tables: Sequence[GroupTable]) -> Column:
    cells = []
    for table in tables:
        assert table.compared.reference is not None
        reference = table.cells.group(table.compared.reference)
        cells.append(Cell(reference, reference.label))
    return Column("reference", "Reference", cells, "The group that it is compared with at that stage.")
