"""The sections of the standard report that have the adverse-impact tests of one group table."""

from collections.abc import Sequence
from typing import Any

from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.group_sections import Breakdown
from evenhand_warehouse.groups.each_stratum import EachStratum
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures import adverse_impact as declared
from evenhand_warehouse.tables import adverse_impact, stage_tests, strata
from evenhand_warehouse.tables.table import Medium, Table

MAX_STRATA_PRINTED = 20


def tests_sections(breakdown: Breakdown) -> list[Section]:
    """Returns the tests overall and inside any strata, or nothing if the table is not of decisions."""
    table = breakdown.table
    sections = []
    if tests := stage_tests.format_tests(table, breakdown.everyone):
        records = stage_tests.records(table, declared.OVERALL)
        sections.append(_section(adverse_impact.TITLE, tests, records))
    if within := stage_tests.format_tests_within(table):
        records = stage_tests.records(table, declared.WITHIN)
        sections.append(_section(adverse_impact.WITHIN_TITLE, within, records))
    return sections


def strata_sections(table: GroupTable, *, is_a_workbook: bool) -> list[Section]:
    """Returns the worst strata, or for a workbook all.

    A report may have them for one table only: those of a coarser table, less these, could leave a few people.
    """
    every_stratum = EachStratum.of(table)
    if every_stratum is None:
        return []
    worst = strata.format_strata(every_stratum, MAX_STRATA_PRINTED)
    if worst is None:
        return []
    if not worst.rows:
        return [Section(strata.TITLE, worst.conclusions, level=2)]
    if is_a_workbook:
        return [_section(strata.TITLE, worst, every_stratum.to_arrow().to_pylist())]
    left_out = []
    if more := len(strata.rows_for_people(every_stratum)) - len(worst.rows):
        left_out.append(f"These are the first {len(worst.rows)} rows. A workbook has {more:,} more.")
    return [_section(strata.TITLE, worst, [], left_out)]


def _section(
    title: str, table: Table, records: Sequence[dict[str, Any]], last_notes: Sequence[str] = ()
) -> Section:
    table = table.on(Medium.PRINT)
    notes = [*(note.text for note in table.notes), *last_notes]
    return Section(title, table.conclusions, tables=[table], records=records, notes=notes, level=2)
