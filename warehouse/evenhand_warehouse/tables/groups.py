"""Formats the group table."""

from dataclasses import replace
from typing import NamedTuple

from evenhand_warehouse.disclosure import four_fifths
from evenhand_warehouse.disclosure.hiring import where_ratios_differ
from evenhand_warehouse.groups import columns
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.table import GroupRow, GroupTable
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.tables.table import (
    Cell,
    Column,
    Medium,
    Note,
    Table,
    count_cell,
    estimate_cell,
    measure_column,
)

HIDDEN = Cell(None, "hidden")
# A table is read by people, and "adjusted" would mean two things in it.
SHORT_NAMES = {
    "comparison_p_adjusted": "p",
    "adjusted_ratio": "like_with_like_ratio",
    "adjusted_difference": "like_with_like_difference",
    "adjusted_ratio_p_value": "like_with_like_p",
}
SHORT_NAMES_WITH_CONTROLS = SHORT_NAMES | {
    "adjusted_ratio": "ratio_after_controls",
    "adjusted_difference": "difference_after_controls",
    "adjusted_ratio_p_value": "p_after_controls",
    "adjusted_odds_ratio": "odds_ratio_after_controls",
}


class WholeGroup(NamedTuple):
    """A group, of whose members a report may hide some or all."""

    group: Group
    size: int  # with the hidden
    row: GroupRow | None  # the figures of those who are shown, if anybody is

    @property
    def hidden(self) -> int:
        """How many of its members are hidden."""
        if self.row is None:
            return self.size
        return self.size - int(self.row.fields["size"])


def whole_groups(table: GroupTable, everyone: Cells | None = None) -> list[WholeGroup]:
    """Returns every group in order, hidden or not. The arguments are those of `format_groups`."""
    if everyone is None:
        return [WholeGroup(row.group, row.fields["size"], row) for row in table.rows]
    rows = {row.group: row for row in table.rows}
    groups = []
    for index, size in enumerate(everyone.sizes):
        group = everyone.group(index)
        groups.append(WholeGroup(group, int(size), rows.get(group)))
    return groups


def format_groups(table: GroupTable, everyone: Cells | None = None) -> Table:
    """Returns a row for each group: its name, its size, and the measures that are worth showing.

    Args:
        table: The figures of the subjects who are shown.
        everyone: The same groups with those whom a report hides. Of them, only the sizes are shown.
    """
    groups = whole_groups(table, everyone)
    measures = [_measured(table, groups, measure) for measure in columns.shown(table)]
    notes = [columns.explanation(table), *columns.about_the_controls(table), *where_ratios_differ(table)]
    return Table(
        columns=[
            *name_columns(table.cells.attributes, [whole.group for whole in groups]),
            *_sizes(table, groups, everyone or table.cells),
            *measures,
        ],
        notes=[Note(text) for text in notes],
        conclusions=four_fifths.verdicts(table, everyone or table.cells),
    )


def name_columns(attributes: tuple[str, ...], groups: list[Group]) -> list[Column]:
    """Returns one column of labels for a page, and a column for each attribute for a terminal."""
    labels = [Cell(group, group.label) for group in groups]
    names = [Column("label", " · ".join(attributes) or "Group", labels, media=Medium.PAGES)]
    for position, attribute in enumerate(attributes):
        values = [group.values[position] for group in groups]
        cells = [Cell(value, value or MISSING) for value in values]
        names.append(Column(attribute, attribute, cells, media=Medium.TEXT))
    return names


def _sizes(table: GroupTable, groups: list[WholeGroup], everyone: Cells) -> list[Column]:
    """Returns the number of members and, where one can have several rows, that of rows too."""
    outcomes = table.outcomes
    if not outcomes.member:
        sizes = [_members(whole, "size", whole.size) for whole in groups]
        return [Column("size", "Size", sizes, "Members of the group.")]
    name = outcomes.members_field
    members = [
        _members(whole, name, int(count)) for whole, count in zip(groups, everyone.members, strict=True)
    ]
    rows = [_count(whole, "size", whole.size) for whole in groups]
    about_rows = f"The group's {outcomes.row_nouns}. One {outcomes.noun} can have several."
    return [
        Column(name, outcomes.nouns.capitalize(), members, "Members of the group, each counted once."),
        Column("size", outcomes.row_nouns.capitalize(), rows, about_rows),
    ]


def _members(whole: WholeGroup, field: str, with_the_hidden: int) -> Cell:
    """A group is small by its members, so theirs is the count that has the mark."""
    if whole.row and whole.row.fields["small"]:
        return _count(whole, field, with_the_hidden, "small")
    return _count(whole, field, with_the_hidden)


def _count(whole: WholeGroup, field: str, with_the_hidden: int, *marks: str) -> Cell:
    if whole.row is None:
        return count_cell(with_the_hidden)
    shown = whole.row.fields[field]
    if shown < with_the_hidden:
        return count_cell(shown, f"of {with_the_hidden:,}", *marks)
    return count_cell(shown, *marks)


def _measured(table: GroupTable, groups: list[WholeGroup], measure: Measure) -> Column:
    comparing = columns.comparing(table)
    compares = measure in comparing
    cells = []
    for whole in groups:
        row = whole.row
        if row is None:
            cells.append(HIDDEN)
            continue
        if compares and row.is_reference:  # it is named once, and is not compared with itself
            text = "reference" if measure == comparing[0] else ""
            cell = Cell(row.fields[measure.name], text)
        else:
            cell = estimate_cell(measure, row.fields)
        if reason := row.undefined.get(measure.name):
            cell = cell._replace(why_undefined=reason)
        cells.append(cell)
    # A difference of amounts is long, and the ratio beside it has the same interval in fewer figures.
    is_long = compares and measure.decimals is not None and table.tested.goes_by_per_cent
    has_room = (compares or measure == table.tested) and not is_long
    column = measure_column(measure, cells, intervals_in_text=has_room)
    short_names = SHORT_NAMES_WITH_CONTROLS if table.controlled else SHORT_NAMES
    return replace(column, short_name=short_names.get(measure.name, ""))
