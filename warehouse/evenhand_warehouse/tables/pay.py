"""Formats the tables of the pay report, and gives their rows at full precision."""

from collections.abc import Sequence
from typing import Any

from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.measures.declaration import UNDEFINED, Measure
from evenhand_warehouse.pay import words
from evenhand_warehouse.pay.categories import Categories, CategoryGap
from evenhand_warehouse.pay.figures import BASIC, PAY, RECEIVED, Average, GroupPay, PayFigures, measures_of
from evenhand_warehouse.pay.gaps import PayGap
from evenhand_warehouse.pay.sexes import Standing
from evenhand_warehouse.tables.groups import HIDDEN
from evenhand_warehouse.tables.table import Cell, Column, Table, count_cell, text_cell

MARKED = "5% or more"
EMPTY = Cell(None, "")

Record = dict[str, Any]


def format_averages(figures: PayFigures, measure: Measure) -> Table:
    """Returns a row for each group: whom its figures rest on, and its mean and median with their gaps."""
    groups = list(figures.groups.values())
    columns = [_names(figures, list(figures.groups))]
    if measure is RECEIVED:
        counts = [HIDDEN if group.recipients is None else count_cell(group.recipients) for group in groups]
        shares = [HIDDEN if group.recipients is None else _share(group.share_receiving) for group in groups]
        columns += [Column("people", "Got any", counts), Column("share", "Share who did", shares)]
    else:
        columns.append(Column("people", "People", [count_cell(_counted(each, measure)) for each in groups]))
    for name, averages in _both_averages(groups, measure).items():
        gaps = [gap_cell(average.gap) for average in averages]
        columns += [
            Column(name, name.capitalize(), [_amount(average) for average in averages]),
            Column(f"{name}_gap", f"{name.capitalize()} gap", [*gaps[:-1], EMPTY]),  # the reference is last
        ]
    return Table(columns)


def records_of_averages(figures: PayFigures, measure: Measure) -> list[Record]:
    records = []
    for group in figures.groups.values():
        record: Record = {"is_reference": group is figures.reference, "people": _counted(group, measure)}
        if measure is RECEIVED:
            record["recipients"] = group.recipients
            record["receiving_per_cent"] = _times_100(group.share_receiving)
        for name, [average] in _both_averages([group], measure).items():
            record[name] = average.value
            record[f"{name}_gap_per_cent"] = _times_100(average.gap.share)
        record["hidden"] = group.means[measure].hidden
        records.append(flatten(group.group.as_dict(), record))
    return records


def format_bands(figures: PayFigures, measure: Measure) -> Table:
    """Returns each group's share of each quartile band."""
    shares = {row: group.bands[measure] for row, group in figures.groups.items() if measure in group.bands}
    columns = [_names(figures, list(shares))]
    for place, band in enumerate(words.BANDS):
        columns.append(Column(band, f"{band} band", [_share(each[place]) for each in shares.values()]))
    return Table(columns)


def records_of_bands(figures: PayFigures, measure: Measure) -> list[Record]:
    names = [f"{band.lower().replace(' ', '_')}_per_cent" for band in words.BANDS]
    return [
        flatten(group.group.as_dict(), dict(zip(names, map(_times_100, group.bands[measure]), strict=True)))
        for group in figures.groups.values()
        if measure in group.bands
    ]


def format_categories(figures: PayFigures, categories: Categories) -> Table:
    """Returns a row for each category and group, with its gap in each amount."""
    rows = categories.rows
    sides = figures.sides
    names = [Cell(row.category, " · ".join(map(str, row.category.values))) for row in rows]
    columns = [Column("category", " · ".join(categories.attributes), names)]
    people_title = words.name_of(figures, sides.main[0])
    if len(sides.main) > 1:
        people_title = "People"
        groups = [
            EMPTY if row.group is None else text_cell(words.name_of(figures, row.group)) for row in rows
        ]
        columns.append(Column("group", "Group", groups))
    of_the_reference = [count_cell(row.reference_people) for row in rows]
    columns += [
        Column("people", people_title, [count_cell(row.people) for row in rows]),
        Column("reference_people", words.name_of(figures, sides.reference), of_the_reference),
    ]
    for measure in measures_of(figures.workers):
        cells = [_marked(row.gaps[measure]) if row.gaps else EMPTY for row in rows]
        columns.append(Column(measure.name, f"Gap in {words.amount_words(figures, measure)}", cells))
    remarks = [text_cell(_remark(figures, row)) for row in rows]
    if any(remark.text for remark in remarks):
        columns.append(Column("note", "Note", remarks))
    return Table(columns)


def records_of_categories(figures: PayFigures, categories: Categories) -> list[Record]:
    records = []
    for row in categories.rows:
        record: Record = {
            "group": None if row.group is None else figures.cells.group(row.group).label,
            "people": row.people,
            "reference_people": row.reference_people,
        }
        for measure in measures_of(figures.workers):
            gap = row.gaps.get(measure, PayGap())
            record[f"{measure.name}_gap_per_cent"] = _times_100(gap.share)
            record[f"{measure.name}_5_or_more"] = gap.reaches_the_mark
        record["hidden"] = any(gap.hidden for gap in row.gaps.values())
        record["note"] = _remark(figures, row)
        records.append(flatten(row.category.as_dict(), record))
    return records


def gap_cell(gap: PayGap) -> Cell:
    if gap.hidden:
        return HIDDEN
    return Cell(gap.share, words.in_per_cent(gap.share), stands_out=gap.share is not None)


def _marked(gap: PayGap) -> Cell:
    if gap.reaches_the_mark is None:
        return HIDDEN if gap.hidden else Cell(None, UNDEFINED)
    text = HIDDEN.text if gap.share is None else words.beside_the_mark(gap.share)
    if gap.reaches_the_mark:
        return Cell(gap.share, text, marks=(MARKED,), stands_out=True)
    if gap.share is None or words.is_just_under_the_mark(gap.share):
        return Cell(gap.share, text, marks=("under 5%",))
    return Cell(gap.share, text)


def _remark(figures: PayFigures, row: CategoryGap) -> str:
    if row.gaps:
        gap = row.gaps[PAY]
        if gap.reaches_the_mark is not None:
            return ""
        return "Too few to show" if gap.hidden else "No pay on one side"
    if figures.sides.standing is Standing.STATUTORY:
        return "No women" if row.group is None else "No men"
    return "Nobody to compare" if row.group is None else "Nobody of the reference"


def _names(figures: PayFigures, rows: Sequence[int]) -> Column:
    cells = [Cell(figures.cells.group(row), words.name_of(figures, row)) for row in rows]
    if figures.sides.standing is not Standing.STATUTORY:
        cells[-1] = cells[-1]._replace(marks=("reference",))
    return Column("group", " · ".join(figures.cells.attributes), cells)


def _counted(group: GroupPay, measure: Measure) -> int:
    return group.with_pay if measure in (PAY, BASIC) else group.people


def _both_averages(groups: Sequence[GroupPay], measure: Measure) -> dict[str, list[Average]]:
    return {
        "mean": [group.means[measure] for group in groups],
        "median": [group.medians[measure] for group in groups],
    }


def _amount(average: Average) -> Cell:
    return HIDDEN if average.hidden else Cell(average.value, words.as_money(average.value))


def _share(share: float | None) -> Cell:
    return Cell(share, words.in_per_cent(share))


def _times_100(share: float | None) -> float | None:
    return None if share is None else 100 * share
