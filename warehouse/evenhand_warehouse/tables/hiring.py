"""Formats a table of a hiring audit."""

from evenhand_warehouse.disclosure import four_fifths
from evenhand_warehouse.disclosure.hiring import Category, HiringTable
from evenhand_warehouse.disclosure.margins import Ratio
from evenhand_warehouse.errors import listing
from evenhand_warehouse.measures.common import IMPACT_RATIO, SELECTION_RATE
from evenhand_warehouse.tables.groups import HIDDEN
from evenhand_warehouse.tables.table import Cell, Column, Note, Table, count_cell, estimate_cell, text_cell
from evenhand_warehouse.wording import counted

REFERENCE_RATIO = Cell(1.0, IMPACT_RATIO.show(1), marks=("reference",))


def format_hiring(table: HiringTable, *, count_title: str, rate_title: str) -> Table:
    """Returns a row for each category: its applicants, those selected, their rate and its impact ratio.

    Args:
        table: The figures.
        count_title: The heading of those selected.
        rate_title: The heading of their rate.
    """
    counts = []
    rates = []
    ratios = []
    remarks = []
    for category in table.categories:
        if category.is_hidden:
            counts.append(HIDDEN)
            rates.append(HIDDEN)
            ratios.append(HIDDEN)
            remarks.append(text_cell(""))
            continue
        counts.append(count_cell(category.figures["selected"]))
        rates.append(estimate_cell(SELECTION_RATE, category.figures))
        if category.group == table.reference:
            ratios.append(REFERENCE_RATIO)
        else:
            ratios.append(estimate_cell(IMPACT_RATIO, category.figures))
        remarks.append(text_cell(note_on(category)))

    labels = [Cell(category.group, category.group.label) for category in table.categories]
    columns = [
        Column("label", " · ".join(table.attributes), labels),
        *_sizes(table),
        Column("selected", count_title, counts),
        Column(SELECTION_RATE.name, rate_title, rates),
        Column(IMPACT_RATIO.name, IMPACT_RATIO.title, ratios),
        Column("note", "Note", remarks),
    ]
    return Table(columns, [Note(text) for text in _notes(table)], _verdicts(table))


def _sizes(table: HiringTable) -> list[Column]:
    """Returns the number of applicants and, where one can apply several times, that of applications too."""
    rows = [_size(category.applicants) for category in table.categories]
    if not table.people_recur:
        return [Column("applicants", "Applicants", rows)]
    people = [_size(category.people) for category in table.categories]
    return [Column("applicants", "Applicants", people), Column("applications", "Applications", rows)]


def _size(count: int | None) -> Cell:
    return HIDDEN if count is None else count_cell(count)


def note_on(category: Category) -> str:
    """Returns why a category has no ratio, if it is hidden or small."""
    if category.is_hidden:
        return "hidden"
    if not category.is_large:
        return "under 2%"
    return ""


def _with_a_ratio(table: HiringTable) -> list[Category]:
    return [category for category in table.categories if category.figures["impact_ratio"] is not None]


def _verdicts(table: HiringTable) -> list[str]:
    ratios = {}
    for category in _with_a_ratio(table):
        # A category that is shown has no hidden members, so its ratio is known exactly.
        ratio = category.figures["impact_ratio"]
        upper_limit = category.figures["impact_ratio_high"] or 1
        ratios[category.group] = Ratio(at_least=ratio, at_most=ratio, upper_limit=upper_limit)
    verdicts = four_fifths.under_four_fifths(ratios)
    hidden = [each.group.label for each in table.categories if each.is_hidden and each.is_large]
    if not hidden or table.reference is None:
        return verdicts
    caution = (
        f"This table is incomplete, since it hides {listing(hidden)}. A hidden category may have a higher"
        " rate, which would lower every ratio. Only those shown are compared."
    )
    return [caution, *verdicts]


def _notes(table: HiringTable) -> list[str]:
    if table.reference is None:
        notes = ["No category can be the reference, so there are no ratios."]
    else:
        notes = [f"Ratios compare with {table.reference.label}."]
    compared = len(_with_a_ratio(table))
    if compared > 2:
        notes.append(
            f"The ratios' intervals are widened to allow for chance among all {compared} categories. A test"
            " of one pair alone could find a gap where they reach 1."
        )
    if table.has_its_own_reference:
        notes.append(
            "The dashboard and the standard report compare with another category, the one with the best rate"
            " that we can be sure of, so their ratios differ from these."
        )
    unknown = "their number is hidden, since it would tell how a few fared at the stage before"
    if table.unknown is not None:
        unknown = counted(table.unknown, "application" if table.people_recur else "applicant")
    return [*notes, f"Unknown {' or '.join(table.attributes)}, and so not in this table: {unknown}."]
