"""Formats the groups across an audit's runs."""

from dataclasses import replace
from itertools import product
from typing import Any

from evenhand_warehouse import history_gaps
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.history import METHOD, OF_STAGES, History, change_in_words
from evenhand_warehouse.history_gaps import change_p_name
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.tables.stage_column import stage_column
from evenhand_warehouse.tables.table import (
    Cell,
    Column,
    Medium,
    Note,
    Table,
    estimate_cell,
    measure_column,
    size_cell,
)
from evenhand_warehouse.wording import p_is, probability

IN_BRACKETS = "In brackets: the 95% interval, and the adjusted p of the change since the run before."


def format_history(history: History) -> Table:
    """Returns a row for each group and run: its size, its value, and its change since the run before."""
    measure = history.measure
    points = history.points()
    groups = [group for group, _ in points]
    records = [fields for _, fields in points]

    conditions = [Cell(group, group.conditions or "everyone") for group in groups]
    labels = [Cell(group, group.label) for group in groups]
    runs = [Cell(fields["run"], str(fields["run"])) for fields in records]
    sizes = [size_cell(fields["size"], small=fields["small"]) for fields in records]
    values = [estimate_cell(measure, fields, "value") for fields in records]
    changes = [_change(measure, fields) for fields in records]
    tested_changes = [_tested_change(measure, fields) for fields in records]
    p_values = [_p_value(fields["p_adjusted"]) for fields in records]
    columns = [
        Column("group", "Group", conditions, media=Medium.TEXT),
        Column("group", "Group", labels, media=Medium.SCREEN),
        Column("run", "Run", runs),
        Column("size", "Size", sizes),
        Column("value", measure.title, values, short_name=measure.name),
        Column("change", "Change", changes, media=Medium.TEXT),
        Column("change", "Change", tested_changes, media=Medium.SCREEN),
        Column("p_adjusted", "Adjusted p", p_values, media=Medium.TEXT),
    ]
    notes = [Note(METHOD, Medium.TEXT), Note(IN_BRACKETS, Medium.SCREEN)]
    if history.stages:
        stages = [fields[across_stages.STAGE] for fields in records]
        columns.insert(0, stage_column(stages, history.asked.came_from))
    if across_stages.has_stages(history.asked):
        notes.append(Note(OF_STAGES))
    return Table(columns, notes)


def format_reference_gaps(history: History) -> Table:
    """Returns a row for each group and run: its gap from the reference, and the test of that gap's change."""
    parts = [part for part in (history, *history.stages) if part.gaps]
    stages = []
    groups = []
    records = []
    for part in parts:
        assert part.gaps is not None
        for group, run in product(part.gaps.groups, part.gaps.by_run):
            stages.append(part.asked.stage)
            groups.append(group)
            records.append({"run": run, "reference": part.gaps.reference} | part.gaps.fields(run, group))

    references = [Cell(fields["reference"], fields["reference"].conditions) for fields in records]
    columns = [
        Column("group", "Group", [Cell(group, group.conditions) for group in groups]),
        Column("compared_with", "Compared with", references),
        Column("run", "Run", [Cell(fields["run"], str(fields["run"])) for fields in records]),
    ]
    every_gap = [part.gaps for part in parts if part.gaps]
    for gap in every_gap[0].measures:
        p_values = [_p_value(fields.get(change_p_name(gap))) for fields in records]
        columns += [
            measure_column(gap, [estimate_cell(gap, fields) for fields in records]),
            Column(change_p_name(gap), "p of the change", p_values, short_name="p_of_change"),
        ]
    if history.stages:
        columns.insert(0, stage_column(stages, history.asked.came_from))
    return Table(columns, [Note(text) for text in (every_gap[0].basis, history_gaps.METHOD) if text])


def format_gaps(history: History) -> Column:
    """Returns each run's gap between the groups, in the order of the runs."""
    gap = replace(history.measure.as_difference(), signed=False)
    cells = [estimate_cell(gap, snapshot.gap, "gap") for snapshot in history.snapshots]
    return Column("gap", "Highest group minus lowest", cells)


def _change(measure: Measure, fields: dict[str, Any]) -> Cell:
    return Cell(fields["change"], change_in_words(measure, fields), stands_out=bool(fields["significant"]))


def _tested_change(measure: Measure, fields: dict[str, Any]) -> Cell:
    """Returns the change with its p-value, if it was tested."""
    change = _change(measure, fields)
    if fields["p_adjusted"] is None:
        return change
    return change._replace(text=f"{change.text} ({p_is(fields['p_adjusted'])})")


def _p_value(p: float | None) -> Cell:
    if p is None:
        return Cell(None, "")
    return Cell(p, probability(p))
