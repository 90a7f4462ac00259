"""Formats the table of each group at each stage."""

from collections.abc import Sequence

from evenhand_warehouse.disclosure import four_fifths
from evenhand_warehouse.disclosure.margins import impact_ratios
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.stages import MORE_IF_EVEN, AtStage, worst_stages
from evenhand_warehouse.measures.comparison import (
    P_VALUE,
    P_VALUE_AFTER_CONTROLS,
    RATIO,
    RATIO_AFTER_CONTROLS,
)
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.tables.table import (
    Cell,
    Column,
    Note,
    Table,
    count_cell,
    estimate_cell,
    size_cell,
)

LOSES_MOST = "loses most"
IF_EVEN = (
    "how many more of the group would have been selected in the end, had it passed that stage at the"
    " reference's rate and fared as it did at the later ones"
)


def format_stages(at_stages: Sequence[AtStage]) -> Table:
    """Returns a row for each group at each stage."""
    rate = at_stages[0].table.tested
    came_from = at_stages[0].table.outcomes.came_from
    worst = worst_stages(at_stages)
    attributes = " · ".join(at_stages[0].table.cells.attributes)
    fields = [each.row.fields for each in at_stages]
    columns = [
        Column(
            "stage",
            "Stage",
            [Cell(each.stage, across_stages.label(each.stage, came_from)) for each in at_stages],
        ),
        Column("group", attributes, [Cell(each.row.group, each.row.group.label) for each in at_stages]),
        Column(
            "size",
            "Decided",
            [size_cell(row["size"], small=row["small"]) for row in fields],
            "Those who came to the stage, and passed or failed it.",
            short_name="decided",
        ),
        Column("selected", "Passed", [count_cell(row["selected"]) for row in fields], short_name="passed"),
        Column(
            rate.name,
            "Pass rate",
            [estimate_cell(rate, row) for row in fields],
            short_name="rate",
            intervals_in_text=False,
        ),
        Column(RATIO.name, RATIO.title, [_comparing(each, RATIO) for each in at_stages], RATIO.meaning),
        Column(
            P_VALUE.name,
            P_VALUE.title,
            [_comparing(each, P_VALUE) for each in at_stages],
            P_VALUE.meaning,
            short_name="p",
        ),
        Column(
            MORE_IF_EVEN,
            "More selected if even",
            [_more_if_even(each, is_worst=worst.get(each.row.group) is each) for each in at_stages],
            f"{IF_EVEN.capitalize()}.",
        ),
    ]
    if at_stages[0].table.controlled:
        columns[-1:-1] = [
            _after_controls(at_stages, RATIO_AFTER_CONTROLS, short_name="ratio_after_controls"),
            _after_controls(at_stages, P_VALUE_AFTER_CONTROLS, short_name="p_after_controls"),
        ]
    if any(each.undecided for each in at_stages):
        undecided = [count_cell(each.undecided) for each in at_stages]
        meaning = "Those who came to the stage and got no decision there. No rate counts them."
        columns.insert(2, Column("undecided", "No decision", undecided, meaning))
    note = f"The last column is {IF_EVEN}. It is given only for a gap that is more than chance."
    return Table(columns, notes=[Note(note)], conclusions=_under_four_fifths(at_stages))


def _after_controls(at_stages: Sequence[AtStage], measure: Measure, *, short_name: str) -> Column:
    cells = []
    for each in at_stages:
        p_value = each.row.fields[P_VALUE_AFTER_CONTROLS.name]
        is_significant = p_value is not None and p_value < ALPHA
        cells.append(_comparing(each, measure)._replace(stands_out=is_significant))
    return Column(measure.name, measure.title, cells, measure.meaning, short_name=short_name)


def _under_four_fifths(at_stages: Sequence[AtStage]) -> list[str]:
    """Returns the verdicts of the stages at which some group is under four fifths."""
    verdicts = []
    for table in {each.stage: each.table for each in at_stages}.values():
        if four_fifths.under_four_fifths(impact_ratios(table, table.cells), may_clear=False):
            verdicts += four_fifths.verdicts(table, table.cells)
    return verdicts


def _comparing(each: AtStage, measure: Measure) -> Cell:
    row = each.row
    if row.is_reference:
        return Cell(row.fields[measure.name], "reference" if measure == RATIO else "")
    cell = estimate_cell(measure, row.fields)
    return cell._replace(
        why_undefined=row.undefined.get(measure.name, ""), stands_out=row.fields["significant"]
    )


def _more_if_even(each: AtStage, *, is_worst: bool) -> Cell:
    if not each.is_a_real_loss:
        return Cell(each.more_if_even, "")
    marks = (LOSES_MOST,) if is_worst else ()
    if each.more_if_even is None:
        return Cell(None, RATIO.show(None), marks=marks, why_undefined="nobody was decided at the last stage")
    return Cell(each.more_if_even, f"{each.more_if_even:,.1f}", marks=marks)
