"""Formats each group's gap before controls beside its gap after them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from evenhand_warehouse.groups import across_stages, columns
from evenhand_warehouse.groups.estimates import ENDS
from evenhand_warehouse.groups.reference import written
from evenhand_warehouse.groups.table import COMPARED_WITH, GroupRow, GroupTable, flatten
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.tables.table import (
    Cell,
    Column,
    Table,
    count_cell,
    estimate_cell,
    measure_column,
    text_cell,
)

TITLE = "Before and after controls"
WHOLE = "All stages"
SIZES = ("size", "adjusted_size")


class Line(NamedTuple):
    """A group in one table."""

    table: GroupTable
    row: GroupRow

    @property
    def stage(self) -> str:
        outcomes = self.table.outcomes
        return across_stages.label(outcomes.stage, outcomes.came_from) if outcomes.stage else WHOLE


def lines_of(tables: Sequence[GroupTable]) -> list[Line]:
    """Returns the groups that stand on either side of a comparison."""
    return [Line(table, row) for table in tables for row in table.rows if row.compared_with]


def format_before_and_after(tables: Sequence[GroupTable]) -> Table:
    """Returns a row for each group of one table, or of each stage's, which must have controls."""
    lines = lines_of(tables)
    labels = [Cell(row.group, row.group.label) for _, row in lines]
    names = [Column("label", " · ".join(tables[0].cells.attributes), labels)]
    measures = _paired(tables[0])
    if len(tables) > 1:
        names.insert(0, Column("stage", "Stage", [text_cell(line.stage) for line in lines]))
        measures = [
            measure for measure in measures if measure.name != comparison.ODDS_RATIO_AFTER_CONTROLS.name
        ]
    in_the_fit = Column("adjusted_size", "In the fit", [_in_the_fit(line) for line in lines])
    figures = [
        measure_column(measure, [_cell(row, measure, names_the_reference=place == 0) for _, row in lines])
        for place, measure in enumerate(measures)
    ]
    return Table([*names, in_the_fit, *figures])


def records_of(tables: Sequence[GroupTable]) -> list[dict[str, Any]]:
    """Returns the same rows with every figure of both comparisons, at full precision."""
    controlled = tables[0].controlled
    assert controlled
    names = [*SIZES, tables[0].tested.name]
    names += [name + end for name in (comparison.RATIO.name, comparison.DIFFERENCE) for end in ENDS]
    names += [comparison.P_VALUE.name, *controlled.columns()]
    records = []
    for line in lines_of(tables):
        assert line.row.compared_with
        fields = {"stage": line.stage} if len(tables) > 1 else {}
        fields[COMPARED_WITH] = written(line.row.compared_with)
        figures = {name: line.row.fields.get(name) for name in names}
        records.append(flatten(line.row.group.as_dict(), fields | figures))
    return records


def why_undefined(tables: Sequence[GroupTable]) -> list[str]:
    """Returns a sentence for each reason why a figure is a dash."""
    groups: dict[tuple[str, str], list[str]] = {}
    for line in lines_of(tables):
        table, row = line
        if row.is_reference:
            continue
        label = row.group.label if len(tables) == 1 else f"{row.group.label} ({line.stage})"
        if reason := row.undefined.get(comparison.ADJUSTED_DIFFERENCE):
            groups.setdefault(("figure after controls", reason), []).append(label)
            continue
        for measure in _paired(table):
            if reason := row.undefined.get(measure.name):
                groups.setdefault((measure.words, reason), []).append(label)
    return [
        f"There is no {what} for {'; '.join(labels)}, since {reason}."
        for (what, reason), labels in groups.items()
    ]


def _paired(table: GroupTable) -> list[Measure]:
    """Returns the table's columns, with each figure after controls beside the same one before them."""
    shown = {measure.name: measure for measure in columns.comparing(table)}
    pairs = {
        comparison.RATIO.name: comparison.RATIO_AFTER_CONTROLS.name,
        comparison.DIFFERENCE: comparison.ADJUSTED_DIFFERENCE,
    }
    measures = []
    for before, after in pairs.items():
        if before in shown:
            unadjusted = shown.pop(before)
            measures += [replace(unadjusted, title=f"{unadjusted.title}, unadjusted"), shown.pop(after)]
    del shown[comparison.P_VALUE.name]
    return [*measures, *shown.values()]


def _in_the_fit(line: Line) -> Cell:
    table, row = line
    fitted = row.fields["adjusted_size"]
    everyone = int(table.cells[table.compared.measure].count[table.rows.index(row)])
    return count_cell(fitted) if fitted == everyone else count_cell(fitted, f"of {everyone:,}")


def _cell(row: GroupRow, measure: Measure, *, names_the_reference: bool) -> Cell:
    if row.is_reference:
        return Cell(row.fields.get(measure.name), "reference" if names_the_reference else "")
    return estimate_cell(measure, row.fields)._replace(why_undefined=row.undefined.get(measure.name, ""))
