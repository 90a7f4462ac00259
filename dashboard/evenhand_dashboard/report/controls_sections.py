"""The sections of a report on gaps after controls, and on what accounts for them, for any template."""

from collections.abc import Sequence

from evenhand_dashboard.figures import controlled_gaps, waterfall
from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.group_sections import Breakdown
from evenhand_dashboard.report.options import ReportOptions
from evenhand_warehouse.groups import after_controls, columns
from evenhand_warehouse.groups.controls.sample import Sample
from evenhand_warehouse.groups.sentences import at_its_stage, paragraph
from evenhand_warehouse.groups.stages import stage_tables, warnings_of_controls_at_stages
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.tables import controlled, decomposition, shortfalls
from evenhand_warehouse.tables.table import Medium, Table
from evenhand_warehouse.why import decomposition_words
from evenhand_warehouse.why.cost import cost_of_closing, has_a_cost
from evenhand_warehouse.why.decomposition import CannotSplitError, decompose, sample_for
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.why.shortfalls import MAX_LISTED
from evenhand_warehouse.why.shortfalls import shortfalls as furthest_from_the_prediction
from evenhand_warehouse.wording import counted

MAX_GAPS_SPLIT = 3
WHAT_IT_COMPARES = (
    "The unadjusted gap compares the groups as they are. The gap after controls compares what a group got"
    " with what it would get on the reference group's terms, given its members' {controls}."
)
OF_THE_SHOWN = "Those whom this report hides are in no fit."
CONTROLS_IN_ONE_TABLE = (
    "The figures after controls leave some people out, so they are given only for the attributes together:"
    " those for each attribute alone could be subtracted from them. For one attribute, write a report by"
    " that alone."
)


def controls_sections(breakdown: Breakdown, options: ReportOptions) -> list[Section]:
    """Returns the gaps before and after controls, and then their parts. Without controls there are none.

    Args:
        breakdown: Its table must already leave out those whom the report hides.
        options: With `individuals`, an amount also gets those furthest from the prediction, and the cost.
    """
    table = breakdown.table
    sections = gaps_sections(table, controlled.TITLE)
    if sections and options.individuals:
        sections += _for_analysts(table, is_a_workbook=options.suffix == ".xlsx")
    return sections


def gaps_sections(table: GroupTable, title: str) -> list[Section]:
    """Returns those of them that have no row about a person."""
    if table.controlled is None:
        return []
    stages = stage_tables(table.outcomes)
    return [_before_and_after(table, title), *_at_each_stage(stages), *_splits([table, *stages])]


def could_be_subtracted(table: GroupTable) -> bool:
    """Returns whether a coarser table after controls, less this one, might tell of a few who are left out."""
    if table.outcomes.question.private_under < 2:
        return False
    for each in [table, *stage_tables(table.outcomes)]:
        if each.controlled:
            fitted = each.controlled.sizes
            if ((fitted > 0) & (fitted < each.cells[each.compared.measure].count)).any():
                return True
    return False


def _before_and_after(table: GroupTable, title: str) -> Section:
    after = table.controlled
    assert after
    if not len(table.compared.groups):
        return Section(title, ["No two groups can be compared, so the gap after controls is not known."])
    basis = [*after.basis, OF_THE_SHOWN] if table.outcomes.question.withheld else after.basis
    lead = at_its_stage(table.outcomes, WHAT_IT_COMPARES.format(controls=after.words))
    chart = controlled_gaps.controlled_gaps(table)
    notes = [*controlled.why_undefined([table]), paragraph([columns.explanation(table), after.method])]
    return Section(
        title,
        paragraphs=[lead, paragraph(basis), after_controls.CAUTION],
        bullets=after.warnings,
        figures=[chart] if chart else [],
        tables=[controlled.format_before_and_after([table])],
        records=controlled.records_of([table]),
        notes=[*notes, controlled_gaps.KEY] if chart else notes,
        short_title=f"After controls, {' and '.join(table.cells.attributes)}",
    )


def _at_each_stage(stages: Sequence[GroupTable]) -> list[Section]:
    if len(stages) < 2 or not controlled.lines_of(stages):
        return []
    lead = "Each stage has a fit of its own, to the members of its reference group who came to it."
    fits = [
        at_its_stage(stage.outcomes, stage.controlled.fit.sentence)
        for stage in stages
        if stage.controlled and stage.controlled.fit
    ]
    section = Section(
        "Each stage, after controls",
        paragraphs=[lead],
        bullets=warnings_of_controls_at_stages(stages),
        tables=[controlled.format_before_and_after(stages)],
        records=controlled.records_of(stages),
        notes=[*controlled.why_undefined(stages), *fits],
        level=2,
    )
    return [section]


def _splits(tables: Sequence[GroupTable]) -> list[Section]:
    """Splits the surest gaps, before controls or after. If none is more than chance, it splits the worst."""
    gaps = [gap for table in tables for gap in Gap.each_of(table) if _is_real(gap)]
    if not gaps:
        gaps = Gap.each_of(tables[0])[:1]
    sections = [_split(gap) for gap in gaps[:MAX_GAPS_SPLIT]]
    if more := gaps[MAX_GAPS_SPLIT:]:
        unsplit = f"This report does not split {counted(len(more), 'further gap')}. `evenhand explain` does."
        sections.append(Section("", [unsplit]))
    return sections


def _is_real(gap: Gap) -> bool:
    assert gap.table.controlled
    after = gap.table.controlled.compared
    return not gap.could_be_chance or bool(after.contrast.significant[after.groups == gap.row].any())


def _split(gap: Gap) -> Section:
    whose = f"{gap.group.label} against {gap.reference.label}"
    if gap.outcomes.stage is not None and gap.outcomes.looks > 1:
        whose += f", at “{gap.outcomes.stage}”"
    title = f"{decomposition.TITLE}: {whose}"
    try:
        split = decompose(gap)
    except CannotSplitError as error:
        return Section(title, [str(error)], level=2)
    conclusion = decomposition_words.conclude(split)
    table = decomposition.format_decomposition(split).on(Medium.PRINT)
    return Section(
        title,
        paragraphs=[conclusion.headline],
        bullets=[claim.sentence for claim in conclusion.claims],
        figures=[waterfall.waterfall(split)],
        tables=[table],
        records=decomposition.records_of(split),
        notes=[*_notes_of(table), waterfall.KEY],
        level=2,
        short_title=f"Parts, {whose}",
    )


def _for_analysts(table: GroupTable, *, is_a_workbook: bool) -> list[Section]:
    """Returns the cost of closing what is left of a gap in an amount, and the people who are furthest out."""
    if not has_a_cost(table.outcomes):
        return []
    sample = sample_for(table)
    return [*_cost(table, sample), *_people(table, sample, None if is_a_workbook else MAX_LISTED)]


def _cost(table: GroupTable, sample: Sample) -> list[Section]:
    closing = cost_of_closing(table, sample)
    if closing is None:
        return []
    costs = shortfalls.format_cost(closing).on(Medium.PRINT)
    section = Section(
        shortfalls.COST_TITLE,
        paragraphs=closing.sentences(),
        tables=[costs],
        records=closing.records(),
        notes=_notes_of(costs),
        level=2,
        short_title="Cost",
    )
    return [section]


def _people(table: GroupTable, sample: Sample, most: int | None) -> list[Section]:
    listed = furthest_from_the_prediction(table, sample, most)
    if listed is None:
        return []
    caution, *notes = shortfalls.notes_on(listed, shown=len(listed.rows))
    section = Section(
        shortfalls.PEOPLE_TITLE,
        paragraphs=[caution],
        tables=[shortfalls.format_shortfalls(listed, MAX_LISTED)] if listed.count else [],
        records=listed.records(),
        notes=notes,
        level=2,
        short_title="Furthest from the prediction",
    )
    return [section]


def _notes_of(table: Table) -> list[str]:
    return [note.text for note in table.notes]
