"""Formats the small tables that a kind of audit shows after its group table."""

from evenhand_warehouse.groups.table import GroupRow, GroupTable
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.measures.side_table import SideTable
from evenhand_warehouse.tables.groups import name_columns
from evenhand_warehouse.tables.table import Cell, Column, Note, Table, estimate_cell, text_cell


def format_side_tables(table: GroupTable) -> dict[str, Table]:
    """Returns each by its title."""
    return {side.title: _format(table, side) for side in table.outcomes.side_tables(table.cells)}


def _format(table: GroupTable, side: SideTable) -> Table:
    lines = [(part, row) for part in side.parts for row in table.rows]
    columns = []
    if side.part:
        columns.append(Column(side.part.name, side.part.title, [text_cell(part) for part, _ in lines]))
    columns += name_columns(table.cells.attributes, [row.group for _, row in lines])
    for place, heading in enumerate(side.headings):
        cells = [_cell(side.parts[part][place], row) for part, row in lines]
        columns.append(Column(heading.name, heading.title, cells, intervals_in_text=heading.intervals))
    return Table(columns, notes=[Note(text) for text in side.notes])


def _cell(measure: Measure, row: GroupRow) -> Cell:
    return estimate_cell(measure, row.fields)._replace(why_undefined=row.undefined.get(measure.name, ""))
