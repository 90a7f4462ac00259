"""The document's tables, with the sentences that go with each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evenhand_dashboard.figures import stage_ratios
from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.report.adverse_impact import gaps
from evenhand_dashboard.report.adverse_impact.analysis import Analysis, Look, Part
from evenhand_dashboard.report.adverse_impact.strata import like_with_like
from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.words import (
    capitalised,
    group_name,
    series,
    those,
    without_advice,
)
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.impact_ratio import is_under_four_fifths
from evenhand_warehouse.groups.table import GroupRow, flatten
from evenhand_warehouse.measures import adverse_impact as declared
from evenhand_warehouse.measures.common import IMPACT_RATIO
from evenhand_warehouse.measures.comparison import P_VALUE, RATIO
from evenhand_warehouse.measures.declaration import UNDEFINED
from evenhand_warehouse.tables.groups import HIDDEN
from evenhand_warehouse.tables.table import Cell, Column, Table, count_cell, estimate_cell
from evenhand_warehouse.wording import counted

EMPTY = Cell(None, "")
TESTS = {
    declared.SHORTFALL: "Shortfall",
    declared.Z: "Standard deviations",
    declared.FISHER_P: "Exact test p",
    P_VALUE: "Adjusted p",
}
# What a workbook has of a group that is compared, by the start of each field's name.
COMPARISONS = (
    "ratio",
    "difference",
    "shortfall",
    "z",
    "fisher_",
    "comparison_",
    "significant",
    "compared_with",
)


def tables(analysis: Analysis) -> list[Section]:
    """Returns a subsection for each attribute, and inside it one for each stage."""
    part = analysis.everyone
    with_strata = _whose_strata_are_listed(analysis)
    sections = [Section("Tables", paragraphs=[_key(part)], new_page=True)]
    for attribute in part.outcomes.question.by:
        looks = part.by(attribute)
        title = f"By {attribute}"
        sections.append(_with_a_chart(Section(title, paragraphs=_caveats(looks[-1]), level=2), looks))
        for look in looks:
            sections += of_one_look(look, look.everyone.stage_words, lists_strata=look in with_strata)
    return sections


def _with_a_chart(section: Section, looks: Sequence[Look]) -> Section:
    """Adds each group's ratio at each stage, if there are stages and anything is compared over them all."""
    *stages, whole = looks
    tested = [look for look in stages if look.tested_rows]
    if not tested or not whole.tested_rows:
        return section
    chart = stage_ratios.stage_ratios(
        whole.table,
        [look.table for look in tested],
        Palette.of(whole.table),
        leaving_out={group for look in (*tested, whole) for group in look.without_an_answer},
    )
    return replace(section, figures=[chart], notes=[stage_ratios.KEY])


def _whose_strata_are_listed(analysis: Analysis) -> list[Look]:
    """One list of strata could be subtracted from another, or from a section, and leave a few people."""
    looks = analysis.everyone.tested
    if analysis.suppress <= 1:
        return looks
    if analysis.sections:
        return []
    return [*(gap.look for gap in gaps.gaps_in(looks)), *looks][:1]


def of_one_look(look: Look, title: str, *, lists_strata: bool) -> list[Section]:
    if look.shown is None:
        reason = "Every group here is hidden for privacy." if look.hidden.sql else "Nobody was decided here."
        return [Section(title, [reason], level=3)]
    section = Section(
        title,
        paragraphs=_conclusions(look),
        tables=[_table(look)],
        records=_records(look),
        notes=_notes(look),
        level=3,
        short_title=f"{look.attribute}, {look.name}" if look.place else "",
    )
    return [section, *like_with_like(look, lists_strata=lists_strata)]


def _key(part: Part) -> str:
    outcomes = part.outcomes
    key = (
        "Each group is compared with the table's reference group, and the range under a ratio is its 95%"
        " confidence interval. Four fifths goes by the best rate in the table. Bold marks a group that is"
        " below four fifths, or a gap that is unlikely to be chance. The method explains each column."
    )
    if outcomes.adverse:
        key += (
            " The outcome that is counted here is a harmful one, so a ratio above 1 is against the group."
            " Four fifths, the shortfall and the tests go by those who were spared it."
        )
    return key


def _caveats(look: Look) -> list[str]:
    if look.shown is None:
        return []
    [partition] = look.table.cells.partitions
    caveats = [*look.outcomes.caveats([partition.attribute]), partition.note or ""]
    return [text for caveat in caveats if (text := without_advice(caveat))]


def _conclusions(look: Look) -> list[str]:
    if look.reference is None:
        outcomes = look.outcomes
        return [
            f"No two groups that can be shown have {outcomes.question.min_size:,} {outcomes.nouns} each, so"
            " nothing is concluded either way."
        ]
    found = gaps.gaps_in([look])
    conclusions = [gap.in_full(with_its_stage=False) for gap in found]
    if not any(gap.is_beyond_chance for gap in found):
        lead = "" if found else "No group is below four fifths, and every gap could be chance. "
        conclusions.append(f"{lead}{gaps.ruled_out(look)}")
    return [*conclusions, *(call.sentence for call in look.close_calls)]


def _notes(look: Look) -> list[str]:
    notes = []
    if look.reference and look.everyone.question.reference and look.table.reference is None:
        notes.append(
            "Too few of the named reference group can be shown here, so the reference is"
            f" {those(look.outcomes, look.reference.group)}."
        )
    if look.hidden.in_part:
        labels = series(group.label for group in look.hidden.in_part)
        notes.append(f"People who are hidden for privacy are left out of the figures for {labels}.")
    return notes


def _table(look: Look) -> Table:
    outcomes = look.outcomes
    rows = look.table.rows
    rate = look.table.tested
    columns = [Column("group", capitalised(look.attribute), [group_name(row.group) for row in rows])]

    def add(name: str, title: str, cells: Sequence[Cell]) -> None:
        columns.append(Column(name, title, cells))

    noun = outcomes.row_nouns if outcomes.member else outcomes.nouns
    add("size", capitalised(noun), [_size(look, row) for row in rows])
    add("selected", _selected(look), [count_cell(row.fields["selected"]) for row in rows])
    add(rate.name, "Rate", [Cell(row.fields[rate.name], rate.show(row.fields[rate.name])) for row in rows])
    add(RATIO.name, RATIO.title, [_ratio(look, row) for row in rows])
    if look.reference:
        add("four_fifths", "Four fifths", [_four_fifths(look, row) for row in rows])
        for measure, title in TESTS.items():
            cells = [estimate_cell(measure, row.fields) if row in look.tested_rows else EMPTY for row in rows]
            if measure is P_VALUE:
                cells = [
                    _in_bold_if(cell, row.fields["significant"])
                    for cell, row in zip(cells, rows, strict=True)
                ]
            add(measure.name, title, cells)
    return _with_the_hidden(columns, look.hidden.groups)


def _size(look: Look, row: GroupRow) -> Cell:
    outcomes = look.outcomes
    if not outcomes.member:
        return count_cell(row.fields["size"])
    return count_cell(row.fields["size"], counted(row.fields[outcomes.members_field], "person", "people"))


def _selected(look: Look) -> str:
    if look.outcomes.adverse:
        return "Harmful outcome"
    return "Passed" if look.outcomes.stage else "Selected"


def _in_bold_if(cell: Cell, stands_out: bool) -> Cell:
    return cell._replace(stands_out=stands_out)


def _ratio(look: Look, row: GroupRow) -> Cell:
    if row is look.reference:
        return Cell(1.0, "reference")
    if row in look.tested_rows:
        return estimate_cell(RATIO, row.fields)
    return Cell(None, UNDEFINED, marks=("no answer" if row.group in look.without_an_answer else "too few",))


def _four_fifths(look: Look, row: GroupRow) -> Cell:
    if row is not look.reference and row not in look.tested_rows:
        return EMPTY
    ratio = look.impact_ratio(row.group)
    if ratio is None:
        return Cell(None, UNDEFINED)
    if ratio == 1:
        return Cell(ratio, "best rate")
    marks = () if look.ratio_is_the_impact_ratio(row) else (f"{IMPACT_RATIO.show(ratio)} of best",)
    is_under = bool(is_under_four_fifths(ratio))
    return Cell(ratio, "below" if is_under else "not below", marks=marks, stands_out=is_under)


def _with_the_hidden(columns: Sequence[Column], hidden: Sequence[Group]) -> Table:
    """Adds a row for each hidden group. It has no size, since that at one stage tells of the one before."""
    names, first, *others = columns
    return Table(
        [
            replace(names, cells=[*names.cells, *map(group_name, hidden)]),
            replace(first, cells=[*first.cells, *[HIDDEN] * len(hidden)]),
            *(replace(column, cells=[*column.cells, *[EMPTY] * len(hidden)]) for column in others),
        ]
    )


def _records(look: Look) -> list[dict[str, Any]]:
    """Returns the table at full precision. As in print, a group that is not compared has only its counts."""
    outcomes = look.outcomes
    counts = ["size", "selected", look.table.tested.name]
    if outcomes.member:
        counts.insert(0, outcomes.members_field)
    records = []
    for row in look.table.rows:
        is_compared = row is look.reference or row in look.tested_rows
        figures = {name: value for name, value in row.flat_fields.items() if name.startswith(COMPARISONS)}
        figures[IMPACT_RATIO.name] = look.impact_ratio(row.group)
        if not is_compared:
            figures = dict.fromkeys(figures)
        fields = {name: row.fields[name] for name in counts} | figures
        records.append(flatten(row.group.as_dict(), fields | {"hidden": False}))
    empty = dict.fromkeys(fields)
    return records + [flatten(group.as_dict(), empty | {"hidden": True}) for group in look.hidden.groups]
