"""The standard report: findings, each group's figures, the models side by side, and the method."""

from collections.abc import Sequence
from typing import Any

from evenhand_dashboard.report import method
from evenhand_dashboard.report.controls_sections import (
    CONTROLS_IN_ONE_TABLE,
    controls_sections,
    could_be_subtracted,
    gaps_sections,
)
from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.group_sections import (
    Breakdown,
    by_each_attribute,
    groups_section,
    one_attribute_section,
    side_sections,
    without_controls,
)
from evenhand_dashboard.report.headcounts import people_and_rows
from evenhand_dashboard.report.impact_tests import strata_sections, tests_sections
from evenhand_dashboard.report.models_section import models_sections
from evenhand_dashboard.report.options import ReportOptions
from evenhand_dashboard.report.stage_sections import stages_sections
from evenhand_warehouse.disclosure.one_table import Suppression, suppress
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups import after_controls, columns, findings
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.stages import warnings_with_stages
from evenhand_warehouse.groups.table import GroupTable, flatten, group_table
from evenhand_warehouse.kind import kind_of, outcomes_of
from evenhand_warehouse.measures.declaration import UNDEFINED, Form
from evenhand_warehouse.messages import option
from evenhand_warehouse.persons import PERSON_ID
from evenhand_warehouse.tables import controlled
from evenhand_warehouse.tables.groups import WholeGroup, whole_groups
from evenhand_warehouse.tables.records import format_records
from evenhand_warehouse.tables.summary import SummaryFigure, summary_figures, summary_table
from evenhand_warehouse.why import conclusion
from evenhand_warehouse.why.controls import controls_of
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.why.stages import with_stages
from evenhand_warehouse.wording import counted

TITLE = "Fairness audit"
NO_PARTS_OF_A_MEDIAN = (
    "A gap in a median cannot be accounted for, since the medians of parts do not add up to that of the"
    " whole. A report on the mean can say what its gap goes with."
)
MAX_INDIVIDUALS = {".html": 10_000, ".pdf": 2_000, ".docx": 2_000, ".xlsx": 1_000_000}


def sections(everyone: Outcomes, options: ReportOptions) -> tuple[list[str], list[Section]]:
    """Returns the alerts with which the report opens, and its sections."""
    suppression = suppress(everyone, options.suppress)
    outcomes = _without_the_hidden(everyone, suppression)
    alerts = list(suppression.warnings)
    if suppression.hidden:
        the_others = f"{outcomes.size:,}"
        if outcomes.member:
            the_others = outcomes.rows_in_words(outcomes.size)
        too_few = f"under {options.suppress} members"
        if outcomes.measured:
            too_few += f" or under {options.suppress} {outcomes.measured.words}"
        leaving_out = "Every figure and finding"
        if outcomes.stages:
            too_few += " at some stage"
            leaving_out = "Every figure and finding from that stage on, and of the whole process,"
        alerts.append(
            f"The outcomes of {counted(len(suppression.hidden), 'group')}"
            f" ({people_and_rows(everyone, suppression.sql)}) are hidden: those with {too_few},"
            " and any others that it takes to stop subtraction giving them away."
            f" {leaving_out} leaves them out, and is of the other {the_others}, so it can"
            " differ from the dashboard's. A private copy, with suppress at 0, counts all."
        )
    asked = Breakdown(group_table(outcomes), suppression.everyone)
    together = without_controls(asked)
    table = together.table
    singles = by_each_attribute(asked)
    if singles and could_be_subtracted(asked.table):
        singles = by_each_attribute(together)
        alerts.append(CONTROLS_IN_ONE_TABLE)
    summary = outcomes.summarise(table.cells)
    figures = summary_figures(outcomes, summary)
    return alerts, [
        Section("Findings", _findings([*singles, asked]), notes=_warnings(asked, singles)),
        *([_why(table)] if options.why and not asked.table.controlled else []),  # it has the gap's parts
        groups_section("Groups", together, outcomes.charted_measures),
        *side_sections(together),
        *stages_sections(together),
        *tests_sections(together),
        *strata_sections(table, is_a_workbook=options.suffix == ".xlsx"),
        *controls_sections(asked, options),
        *(section for single in singles for section in _of_one_attribute(single)),
        _summary(summary, figures),
        *models_sections(outcomes, options),
        _method(asked.table, table, figures),
    ]


def individuals(everyone: Outcomes, options: ReportOptions) -> Section:
    """Returns a row for each subject who is not hidden, with its attributes and its own outcomes."""
    outcomes = _without_the_hidden(everyone, suppress(everyone, options.suppress))
    max_rows = MAX_INDIVIDUALS[options.suffix]
    if outcomes.size > max_rows:
        raise EvenhandError(
            f"{option('individuals')}: such a file takes {max_rows:,} rows, and there are"
            f" {outcomes.size:,}. Narrow them with {option('where')}, write a workbook (.xlsx), or use"
            " `evenhand export`."
        )
    attributes = [outcomes.run.attribute(name, option("by")) for name in outcomes.question.by]
    attribute_columns = dict.fromkeys(attribute.column for attribute in attributes)
    own_columns = ["id", *outcomes.individual]
    if PERSON_ID in outcomes.select("*", "LIMIT 0").column_names:
        own_columns.insert(1, PERSON_ID)
    in_order = ""
    if outcomes.pool:  # so that each list can be read from the top
        in_order = f"ORDER BY {', '.join([outcomes.pool, *outcomes.individual, 'id'])}"
    subjects = outcomes.select(", ".join([*own_columns, *attribute_columns]), in_order)
    filled = [name for name in own_columns if subjects[name].null_count < len(subjects)]
    records = []
    for subject in subjects.to_pylist():
        values = {attribute.name: subject[attribute.column] for attribute in attributes}
        records.append(flatten(values, {name: subject[name] for name in filled}))
    # A workbook shows the records alone, and may have a million of them.
    printed = [] if options.suffix == ".xlsx" else records
    table = format_records(list(records[0]), printed, missing=UNDEFINED)
    return Section("Individuals", tables=[table], records=records, prose=True)


def _of_one_attribute(single: Breakdown) -> list[Section]:
    plain = without_controls(single)
    [attribute] = plain.table.cells.attributes
    return [
        one_attribute_section(plain),
        *side_sections(plain),
        *stages_sections(plain),
        *tests_sections(plain),
        *gaps_sections(single.table, f"By {attribute}, before and after controls"),
    ]


def _without_the_hidden(everyone: Outcomes, suppression: Suppression) -> Outcomes:
    question = everyone.question.but(withheld=suppression.sql, withheld_by_stage=suppression.sql_by_stage)
    return outcomes_of(everyone.run, question)


def _findings(breakdowns: Sequence[Breakdown]) -> list[str]:
    """Returns the findings of every table, the weightiest first."""
    ordered = []
    for table, everyone in breakdowns:
        groups = {whole.group: whole for whole in whole_groups(table, everyone)}
        for finding in findings.find(table):
            sentence = finding.sentence
            if sentence == after_controls.CAUTION and table is not breakdowns[-1].table:
                continue
            if finding.group is not None:
                sentence += _about_hidden_members(table.outcomes, groups[finding.group])
            elif len(breakdowns) > 1 and sentence != after_controls.CAUTION:
                sentence = f"By {' and '.join(table.cells.attributes)}: {sentence}"
            ordered.append((finding.order, sentence))
    ordered.sort(key=lambda pair: pair[0])
    return [sentence for _, sentence in ordered]


def _why(table: GroupTable) -> Section:
    """Returns the conclusion on the worst-off group. It has no strata, whose rows may be of a few people."""
    title = "What the gap goes with"
    if table.tested.form is Form.MEDIAN:
        return Section(title, [NO_PARTS_OF_A_MEDIAN])
    if sentences := kind_of(table.outcomes.run).account_of_the_gap(table):
        return Section(title, sentences)
    gap = Gap.of(table)
    if gap is None:
        return Section(title, with_stages(conclusion.without_a_gap(table), table).sentences())
    controls = controls_of(gap)
    sentences = with_stages(conclusion.conclude(gap, controls), table).sentences()
    return Section(title, sentences, notes=conclusion.what_was_not_tried(controls))


def _about_hidden_members(outcomes: Outcomes, whole: WholeGroup) -> str:
    """Returns a sentence to add to a finding, if some members of its group are hidden."""
    if not whole.hidden:
        return ""
    counting = "rows" if outcomes.member else "members"
    return (
        f" It leaves out {whole.hidden:,} of that group's {whole.size:,} {counting}, whose hidden outcomes"
        " could change it."
    )


def _warnings(asked: Breakdown, singles: Sequence[Breakdown]) -> list[str]:
    """Returns the tables' warnings, less those with which the report has opened, and those of controls."""
    table = without_controls(asked).table
    warnings = warnings_with_stages(table)
    if asked.table.controlled and asked.table.controlled.warnings:
        warnings.append(f"The figures after controls have cautions of their own, under “{controlled.TITLE}”.")
    for single in singles:
        warnings += single.table.warnings_of_strata
    return [warning for warning in warnings if warning not in table.outcomes.scope + table.outcomes.alerts]


def _summary(summary: dict[str, Any], figures: list[SummaryFigure]) -> Section:
    records = []
    for figure in figures:
        low = summary.get(f"{figure.measure.name}_low")
        high = summary.get(f"{figure.measure.name}_high")
        records.append({"measure": figure.name, "value": figure.cell.value, "low": low, "high": high})
    return Section("Summary", tables=[summary_table(figures)], records=records)


def _method(asked: GroupTable, unadjusted: GroupTable, summary: list[SummaryFigure]) -> Section:
    outcomes = asked.outcomes
    only_charted = [measure for measure in outcomes.charted_measures if not outcomes.worth_showing(measure)]
    measures = [*columns.shown(unadjusted), *columns.shown(asked), *only_charted]
    measures += [figure.measure for figure in summary]
    meanings = dict.fromkeys(f"{measure.title}: {measure.meaning}" for measure in measures)
    return Section("Method", method.paragraphs(outcomes), notes=list(meanings))
