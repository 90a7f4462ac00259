"""The section of a report that shows one group table, from which some people may be hidden."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from evenhand_dashboard.figures.group_intervals import KEY, group_intervals
from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.report.document import Section
from evenhand_warehouse.groups import columns
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.estimates import ENDS
from evenhand_warehouse.groups.reference import written
from evenhand_warehouse.groups.table import GroupTable, flatten, group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.measures.comparison import P_VALUE
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.tables.groups import format_groups, whole_groups
from evenhand_warehouse.tables.side_tables import format_side_tables
from evenhand_warehouse.tables.table import Medium, Table

MAX_MEASURES_ON_A_PAGE = 7
MAX_ROWS_IN_A_CHART = 20


class Breakdown(NamedTuple):
    """The subjects in groups by some attributes."""

    table: GroupTable  # of those who are shown
    everyone: Cells  # with the hidden too


def by_each_attribute(breakdown: Breakdown) -> list[Breakdown]:
    """Returns the same subjects by each of the attributes alone, if there are several.

    These follow from the table. Other attributes would cut across it, and could be subtracted from it.
    """
    table = breakdown.table
    outcomes = table.outcomes
    if len(table.cells.attributes) < 2:
        return []
    singles = []
    for position, name in enumerate(table.cells.attributes):
        reference = None
        if table.reference is not None:
            value = table.rows[table.reference].group.values[position]
            reference = written(Group((name,), (value,)))
        question = outcomes.question.but(by=(name,), reference=reference)
        single = group_table(outcomes_of(outcomes.run, question))
        singles.append(Breakdown(single, breakdown.everyone.margin(position)))
    return singles


def without_controls(breakdown: Breakdown) -> Breakdown:
    """Returns the same groups with only their unadjusted figures."""
    outcomes = breakdown.table.outcomes
    if not outcomes.question.controls:
        return breakdown
    plain = outcomes_of(outcomes.run, outcomes.question.without_controls())
    return Breakdown(group_table(plain), breakdown.everyone)


def side_sections(breakdown: Breakdown) -> list[Section]:
    """Returns a section for each of the small tables that follow the group table, as of quartile bands."""
    sections = []
    for title, table in format_side_tables(breakdown.table).items():
        printed = table.on(Medium.PRINT)
        notes = [note.text for note in printed.notes]
        sections.append(Section(title, tables=[printed], records=_values(printed), notes=notes, level=2))
    return sections


def _values(table: Table) -> list[dict[str, Any]]:
    """Returns a table's numbers at full precision, and its other cells as they read."""
    return [
        {
            column.name: cell.value if isinstance(cell.value, int | float | None) else cell.text
            for column, cell in zip(table.columns, row, strict=True)
        }
        for row in table.rows
    ]


def groups_section(title: str, breakdown: Breakdown, charted: Sequence[Measure]) -> Section:
    """Returns the verdicts on four fifths, a chart of each measure in `charted`, and the table."""
    table = breakdown.table
    formatted = format_groups(table, breakdown.everyone).on(Medium.PRINT)
    palette = Palette.of(table)
    key = KEY
    if len(palette.rows(MAX_ROWS_IN_A_CHART)) < len(table.rows):
        key += " A chart has only the largest groups, and those that stand out most."
    return Section(
        title,
        paragraphs=formatted.conclusions,
        figures=[group_intervals(table, [measure], palette, MAX_ROWS_IN_A_CHART) for measure in charted],
        tables=_page_wide_parts(formatted, has_rows=bool(table.outcomes.member)),
        records=_records(breakdown),
        notes=[*(note.text for note in formatted.notes), key],
    )


def one_attribute_section(breakdown: Breakdown) -> Section:
    """Returns the section for one attribute, whose groups may each have some hidden members."""
    table = breakdown.table
    outcomes = table.outcomes
    section = groups_section(f"By {table.cells.attributes[0]}", breakdown, [table.tested])
    hidden = int(breakdown.everyone.sizes.sum()) - outcomes.size
    if not hidden:
        return section
    relative_pronoun = "that" if outcomes.member else "who"
    lead = (
        f"These figures and intervals leave out {outcomes.rows_in_words(hidden)} {relative_pronoun} are"
        " hidden, so they are not those of the whole groups. A verdict on four fifths is of the whole"
        " group, with the hidden counted in its favour."
    )
    return replace(section, paragraphs=[lead, *section.paragraphs])


def _page_wide_parts(table: Table, *, has_rows: bool) -> list[Table]:
    """Returns the table, split after the comparison if a page cannot hold all of its columns."""
    leading = 3 if has_rows else 2  # the labels, the members and any rows
    sizes, measures = table.columns[:leading], table.columns[leading:]
    if len(measures) <= MAX_MEASURES_ON_A_PAGE:
        return [table]
    split = [column.name for column in measures].index(P_VALUE.name) + 1
    return [Table([*sizes, *measures[:split]]), Table([*sizes, *measures[split:]])]


def _records(breakdown: Breakdown) -> list[dict[str, Any]]:
    """Returns each group's figures. A hidden group has only its size."""
    names = _fields_worth_keeping(breakdown.table)
    records = []
    outcomes = breakdown.table.outcomes
    groups = whole_groups(breakdown.table, breakdown.everyone)
    for whole, members in zip(groups, breakdown.everyone.members, strict=True):
        fields = {"size": whole.size, outcomes.members_field: int(members)}
        if whole.row:
            fields = whole.row.flat_fields
        figures = {name: fields.get(name) for name in names}
        figures |= {"hidden": whole.row is None, "size_with_hidden": whole.size}
        if outcomes.member:
            figures[f"{outcomes.members_field}_with_hidden"] = int(members)
        records.append(flatten(whole.group.as_dict(), figures))
    return records


def _fields_worth_keeping(table: GroupTable) -> list[str]:
    """Returns the names of a row's fields, less the measures that no group has and no table shows."""
    shown = columns.shown(table)
    left_out: set[str] = set()
    for measure in table.outcomes.measures:
        is_never_defined = all(row.fields[measure.name] is None for row in table.rows)
        if is_never_defined and measure not in shown:
            left_out.update(measure.name + end for end in ENDS)
    return [name for name in table.rows[0].flat_fields if name not in left_out]
