"""The section of the standard report that has each group at each stage."""

from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.group_sections import Breakdown
from evenhand_warehouse.groups.stages import MORE_IF_EVEN, groups_at_stages, stage_tables
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.tables.stages import format_stages
from evenhand_warehouse.tables.table import Medium

OF_THE_SHOWN = "These figures and verdicts leave out the hidden, from the stage at which they are too few."


def stages_sections(breakdown: Breakdown) -> list[Section]:
    """Returns it if the table is of the whole of several stages, and else nothing."""
    outcomes = breakdown.table.outcomes
    at_stages = groups_at_stages(stage_tables(outcomes))
    if not at_stages:
        return []
    table = format_stages(at_stages).on(Medium.PRINT)
    notes = [note.text for note in table.notes]
    if outcomes.question.withheld:
        notes.append(OF_THE_SHOWN)
    records = []
    for each in at_stages:
        of_the_stage = {"stage": each.stage, "undecided": each.undecided, MORE_IF_EVEN: each.more_if_even}
        records.append(flatten(each.row.group.as_dict(), of_the_stage | each.row.flat_fields))
    title = f"Each stage, by {' and '.join(breakdown.table.cells.attributes)}"
    return [Section(title, table.conclusions, tables=[table], records=records, notes=notes, level=2)]
