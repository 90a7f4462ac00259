"""Draws an explanation's table, in which a click follows a group or a node."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.rows import group_entry
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tables import notes_on_screen, result_table
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.kinds.ranking.why.exhibit import GROUP, NODE, DoesNotHoldError, Exhibit
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.tables.table import Cell

MAX_ROWS = 100
COLUMNS_OF_NODES = (NODE.name, "other_id")

Draw = Callable[[Analysis], Drawn]


def if_it_holds(draw: Draw) -> Draw:
    """Wraps a panel's drawing, so that it takes no room if its explanation does not hold for this view."""

    def draw_or_nothing(analysis: Analysis) -> Drawn:
        try:
            return draw(analysis)
        except DoesNotHoldError:
            return Drawn(None)

    return draw_or_nothing


def draw_exhibit(analysis: Analysis, exhibit: Exhibit) -> Drawn:
    """Draws an exhibit's first rows over its remarks."""
    swatches = analysis.palette.by_group(analysis.table)
    records = exhibit.records
    if exhibit.columns[0] == GROUP:  # the coloured groups come first
        records = sorted(records, key=lambda record: not swatches[record[GROUP.name]].letter)
    table = replace(exhibit, records=records[:MAX_ROWS]).formatted()
    marks = {}
    for column in table.columns:
        if column.name == GROUP.name:
            marks[column.name] = [_group_mark(cell, swatches) for cell in column.cells]
        elif column.name in COLUMNS_OF_NODES:
            marks[column.name] = [_node_mark(cell.value) for cell in column.cells]
    notes = notes_on_screen(table)
    if len(records) > MAX_ROWS:
        notes.append(f"The first {MAX_ROWS} rows are shown, and the CSV has all.")
    body = result_table(table, marks) if records else None
    return Drawn(body, [tag("p", note) for note in notes])


def _group_mark(cell: Cell, swatches: Mapping[Group, Swatch]) -> Any:
    if not isinstance(cell.value, Group):  # the filter leaves its node out
        return cell.text
    return group_entry(swatches.get(cell.value, Swatch(cell.text)))


def _node_mark(node_id: str) -> Element:
    return tag(
        "button", tag("span", shortened(node_id)), classes="entry node-id", type="button", data_node=node_id
    )


def table_panel(
    name: str, title: str, help: Sequence[str], exhibit_of: Callable[[Analysis], Exhibit]
) -> Panel:
    """Returns a panel that shows one exhibit as a table."""
    return Panel(
        name,
        title,
        help,
        draw=if_it_holds(lambda analysis: draw_exhibit(analysis, exhibit_of(analysis))),
        numbers=lambda analysis: exhibit_of(analysis).flat_rows(),
        form="content",
        role="why",
    )
