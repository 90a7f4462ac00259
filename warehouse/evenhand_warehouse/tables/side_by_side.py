"""Formats every model's gaps, side by side."""

from evenhand_warehouse.groups.reference_gaps import ADJUSTED, NOT_THE_SAME, p_value_name
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.side_by_side import Line, SideBySide
from evenhand_warehouse.tables.table import (
    Cell,
    Column,
    Medium,
    Note,
    Table,
    count_cell,
    estimate_cell,
    text_cell,
)
from evenhand_warehouse.wording import p_is, probability

ONE_AT_A_TIME = (
    "The 95% intervals and p allow for the number of groups, and are those of each {noun} alone. Whether two"
    " {noun}s' gaps differ is not tested."
)


def format_side_by_side(sides: SideBySide) -> Table:
    """Returns a row for each model and group: both sides' values, and the gap before and after controls."""
    lines = sides.lines
    measure = lines[0].measure
    columns = [
        Column(sides.noun, sides.noun.capitalize(), [text_cell(line.model) for line in lines]),
        Column(
            "group", "Group", [Cell(line.group, line.group.conditions) for line in lines], media=Medium.TEXT
        ),
        Column("group", "Group", [Cell(line.group, line.group.label) for line in lines], media=Medium.PAGES),
        Column("size", "Size", [count_cell(line.fields["size"]) for line in lines]),
        Column(
            measure.name, measure.title, _values(lines, "value"), measure.meaning, intervals_in_text=False
        ),
        Column(
            "reference",
            f"Reference ({sides.reference.label})",
            _values(lines, "reference_value"),
            intervals_in_text=False,
        ),
    ]
    if sides.has_ratios:
        columns += _gaps(sides, as_ratios=True)
    if any(line.fields["ratio"] is None or line.measure.of_percentages for line in lines):
        columns += _gaps(sides, as_ratios=False)
    notes = [Note(sides.controls)] if sides.controls else []
    if sides.controls and any(line.fields["adjusted_size"] < line.fields["size"] for line in lines):
        sizes = [count_cell(line.fields["adjusted_size"]) for line in lines]
        about = "How many of the group the figure after controls rests on."
        columns.append(Column("adjusted_size", "Size after controls", sizes, about))
        notes.append(Note(NOT_THE_SAME))
    return Table(columns, [*notes, Note(ONE_AT_A_TIME.format(noun=sides.noun))])


def _values(lines: list[Line], name: str) -> list[Cell]:
    return [estimate_cell(line.measure, line.fields, name) for line in lines]


def _gaps(sides: SideBySide, *, as_ratios: bool) -> list[Column]:
    """Each model's differences read in its own units."""
    lines = sides.lines
    columns = []
    for of_each_line in zip(*(sides.gaps(line, as_ratios=as_ratios) for line in lines), strict=True):
        gap = of_each_line[0]
        cells = [estimate_cell(own, line.fields) for own, line in zip(of_each_line, lines, strict=True)]
        p_values = [line.fields[p_value_name(gap)] for line in lines]
        on_pages = [_with_its_test(cell, line, gap) for cell, line in zip(cells, lines, strict=True)]
        columns += [
            Column(gap.name, gap.title, cells, gap.meaning, media=Medium.TEXT),
            Column(
                "p", "p", [Cell(p, "" if p is None else probability(p)) for p in p_values], media=Medium.TEXT
            ),
            Column(gap.name, gap.title, on_pages, gap.meaning, media=Medium.PAGES),
        ]
    return columns


def _with_its_test(cell: Cell, line: Line, gap: Measure) -> Cell:
    p = line.fields[p_value_name(gap)]
    if cell.value is None or p is None:
        return cell._replace(why_undefined=line.no_figure if gap.name.startswith(ADJUSTED) else "")
    return cell._replace(marks=(p_is(p),))
