"""The standard report: findings, each group's figures, the models side by side, and the method."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evenhand_dashboard.figures.group_intervals import KEY, group_intervals
from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.figures.trade_off import trade_off
from evenhand_dashboard.report.document import Section, Table
from evenhand_dashboard.report.options import ReportOptions
from evenhand_warehouse.disclosure import four_fifths
from evenhand_warehouse.disclosure.hiring import where_ratios_differ
from evenhand_warehouse.disclosure.margins import impact_ratio_among
from evenhand_warehouse.disclosure.one_table import Suppression, suppress
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups import columns, findings
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.comparison import compare, flags_in
from evenhand_warehouse.groups.estimates import ENDS
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import written
from evenhand_warehouse.groups.table import GroupRow, GroupTable, flatten, group_table
from evenhand_warehouse.kind import each_model, outcomes_of
from evenhand_warehouse.measures.comparison import P_VALUE
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.wording import counted

TITLE = "Fairness audit"
COLUMNS_ON_A_PAGE, ROWS_IN_A_CHART = 7, 20
MEASURES_OF_A_MODEL = 6
MAX_INDIVIDUALS = {".html": 10_000, ".xlsx": 1_000_000}
METHOD = (
    "Each table compares its groups with one reference group. A group's ratio, difference, p-value and"
    " finding all come from that one comparison. The intervals and p allow for the number of groups in the"
    " table, so where groups are treated alike, about one table in twenty will still have a finding. A"
    " finding on another measure than the one tested is held to a stricter level.",
    "A rate has Wilson's interval. Two rates are compared by their mid-p limits, combined by Zou and Donner's"
    " method, and by the exact mid-p test. A mean has Student's interval, and two means are compared by the"
    " more cautious of Welch's and Student's methods.",
    "A finding shows a gap. It does not show its cause, and the absence of one does not show that groups are"
    " treated alike. A dash is a figure that is undefined, which is not the same as 0.",
)


def sections(everyone: Outcomes, options: ReportOptions) -> tuple[list[str], list[Section]]:
    suppression, outcomes = _shown(everyone, options.suppress)
    table, alerts = group_table(outcomes), list(suppression.warnings)
    if hidden := everyone.size - outcomes.size:
        alerts.append(
            f"The outcomes of {counted(len(suppression.hidden), 'group')}"
            f" ({counted(hidden, outcomes.noun, outcomes.nouns)}) are hidden: those with under"
            f" {options.suppress} members, and any others that it takes to stop subtraction giving them away."
            f" Every figure and finding leaves them out, and is of the other {outcomes.size:,}, so it can"
            " differ from the dashboard's. A private copy, with suppress at 0, counts all."
        )
    # These follow from the table. Other attributes would cut across it, and could be subtracted from it.
    places = range(len(table.cells.attributes)) if len(table.cells.attributes) > 1 else ()
    singles = [(_by_one_attribute(table, place), suppression.everyone.margin(place)) for place in places]
    overall = [m for m in outcomes.summary_measures if outcomes.worth_showing(m)]
    meanings = dict.fromkeys(f"{m.title}: {m.meaning}" for m in (*columns.shown(table), *overall))
    method = [*METHOD, four_fifths.METHOD] if impact_ratio_among(outcomes.measures) else METHOD
    warnings = [warning for each, _ in singles for warning in each.warnings_of_strata]
    warnings = [warning for warning in (*table.warnings, *warnings) if warning not in outcomes.scope]
    return alerts, [
        Section("Findings", _findings([*singles, (table, suppression.everyone)]), notes=warnings),
        _groups("Groups", table, suppression.everyone, outcomes.charted_measures),
        *(_one_attribute(single, whole) for single, whole in singles),
        Section("Summary", tables=[_summary(overall, outcomes.summarise(table.cells))]),
        *_models(outcomes),
        Section("Method", method, notes=list(meanings)),
    ]


def individuals(everyone: Outcomes, least: int, suffix: str) -> Section:
    _, outcomes = _shown(everyone, least)
    if outcomes.size > MAX_INDIVIDUALS[suffix]:
        raise EvenhandError(
            f"{option('individuals')}: such a file takes {MAX_INDIVIDUALS[suffix]:,} rows, and there are"
            f" {outcomes.size:,}. Narrow them with {option('where')}, or use `evenhand export`."
        )
    attributes = [outcomes.run.attribute(name, option("by")) for name in outcomes.question.by]
    found = outcomes.select(", ".join(["id", *outcomes.individual, *{a.column: 0 for a in attributes}]))
    own = [name for name in ("id", *outcomes.individual) if found[name].null_count < len(found)]
    records = [
        flatten({a.name: row[a.column] for a in attributes}, {name: row[name] for name in own})
        for row in found.to_pylist()
    ]
    rows = [[_plain(value) for value in record.values()] for record in records]
    return Section("Individuals", tables=[Table(list(records[0]), rows, records, prose=True)])


def stacked(measure: Measure, fields: dict[str, Any]) -> str:
    """A figure, with any interval on the line below."""
    limits = measure.show_limits(fields.get(f"{measure.name}_low"), fields.get(f"{measure.name}_high"))
    return f"{measure.show(fields[measure.name])}\n{limits}".strip()


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "–" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)


def _shown(everyone: Outcomes, least: int) -> tuple[Suppression, Outcomes]:
    suppression = suppress(everyone, least)
    return suppression, outcomes_of(everyone.run, everyone.question.but(withheld=suppression.sql))


def _findings(tables: Sequence[tuple[GroupTable, Cells]]) -> list[str]:
    """Those of each table, which is given with the cells that have the hidden too."""
    said = []
    for table, everyone in tables:
        shown, whole = _sizes(table.cells), _sizes(everyone)
        for finding in findings.find(table):
            sentence = finding.sentence
            if finding.group is None and len(tables) > 1:
                sentence = f"By {' and '.join(table.cells.attributes)}: {sentence}"
            if finding.group and (hidden := whole[finding.group] - shown[finding.group]):
                sentence += (
                    f" It leaves out {hidden:,} of that group's {whole[finding.group]:,} members, whose"
                    " hidden outcomes could change it."
                )
            said.append((finding.order, sentence))
    return [sentence for _, sentence in sorted(said, key=lambda each: each[0])]


def _sizes(cells: Cells) -> dict[Group, int]:
    return {cells.group(n): int(size) for n, size in enumerate(cells.sizes)}


def _by_one_attribute(table: GroupTable, place: int) -> GroupTable:
    outcomes, name = table.outcomes, table.cells.attributes[place]
    named = None if table.reference is None else table.rows[table.reference].group
    reference = written(Group((name,), (named.values[place],))) if named else None
    return group_table(outcomes_of(outcomes.run, outcomes.question.but(by=(name,), reference=reference)))


def _one_attribute(table: GroupTable, whole: Cells) -> Section:
    outcomes = table.outcomes
    section = _groups(f"By {table.cells.attributes[0]}", table, whole, [table.tested])
    if not (hidden := int(whole.sizes.sum()) - outcomes.size):
        return section
    lead = (
        f"These figures and intervals leave out {counted(hidden, outcomes.noun, outcomes.nouns)} who are"
        " hidden, so they are not those of the whole groups. A verdict on four fifths is of the whole"
        " group, with the hidden counted in its favour."
    )
    return replace(section, paragraphs=[lead, *section.paragraphs])


def _groups(title: str, table: GroupTable, everyone: Cells, charted: Sequence[Measure]) -> Section:
    """`everyone` has the hidden too."""
    sizes, shown = _sizes(everyone), {row.group: row for row in table.rows}
    absent = {m.name + end for m in table.outcomes.measures if _never_defined(m, table) for end in ENDS}
    names = [name for name in table.rows[0].flat_fields if name not in absent]
    records = []
    for group, size in sizes.items():
        fields = shown[group].flat_fields if group in shown else {"size": size}
        about_hiding = {"hidden": group not in shown, "size_with_hidden": size}
        records.append(flatten(group.as_dict(), {name: fields.get(name) for name in names} | about_hiding))

    tables = []
    for measures in _page_wide_parts(table):
        rows = [
            [group.label, *_cells(table, shown.get(group), size, measures)] for group, size in sizes.items()
        ]
        header = [" · ".join(table.cells.attributes), "Size", *(measure.title for measure in measures)]
        tables.append(Table(header, rows, records))
    palette = Palette.of(table)
    figures = [group_intervals(table, [measure], palette, ROWS_IN_A_CHART) for measure in charted]
    key = KEY
    if len(palette.rows(ROWS_IN_A_CHART)) < len(table.rows):
        key += " A chart has only the largest groups, and those that stand out most."
    verdicts = four_fifths.verdicts(table, everyone)
    return Section(
        title, verdicts, figures, tables, [columns.explanation(table), *where_ratios_differ(table), key]
    )


def _page_wide_parts(table: GroupTable) -> list[list[Measure]]:
    """The columns, split after the comparison if a page cannot hold them all."""
    shown = columns.shown(table)
    if len(shown) <= COLUMNS_ON_A_PAGE:
        return [shown]
    end = shown.index(P_VALUE) + 1
    return [shown[:end], shown[end:]]


def _cells(table: GroupTable, row: GroupRow | None, size: int, measures: Sequence[Measure]) -> list[str]:
    if row is None:
        return [f"{size:,}", *["hidden"] * len(measures)]
    return [
        _size(row.fields, size),
        *("\n".join(columns.cell(table, row, each)).strip() for each in measures),
    ]


def _size(fields: dict[str, Any], with_hidden: int) -> str:
    below = [f"of {with_hidden:,}"] * (fields["size"] < with_hidden) + ["small"] * fields["small"]
    return f"{fields['size']:,}\n{', '.join(below)}".strip()


def _never_defined(measure: Measure, table: GroupTable) -> bool:
    return all(row.fields[measure.name] is None for row in table.rows) and measure not in columns.shown(table)


def _summary(measures: Sequence[Measure], summary: dict[str, Any]) -> Table:
    rows, records = [], []
    for measure in measures:
        value = summary[measure.name]
        for part, figure in value.items() if isinstance(value, dict) else [("", value)]:
            limits = [summary.get(measure.name + end) for end in ("_low", "_high")]
            interval = measure.show_limits(*limits)
            rows.append([f"{measure.title} {part}".strip(), measure.show(figure), interval])
            name = f"{measure.name} {part}".strip()
            records.append({"measure": name, "value": figure, "low": limits[0], "high": limits[1]})
    return Table(["Measure", "Value", "95% interval"], rows, records)


def _models(outcomes: Outcomes) -> list[Section]:
    if len(outcomes.run.manifest.models) < 2:
        return []
    compared = compare(each_model(outcomes.run, outcomes.question))
    if not (compared.quality and compared.fairness):
        return []
    axes = compared.axes()
    measures = list(dict.fromkeys([*axes, *compared.shown]))[:MEASURES_OF_A_MODEL]
    rows = [
        ["\n".join([model, *flags_in(summary)]), *(stacked(measure, summary) for measure in measures)]
        for model, summary in compared.summaries.items()
    ]
    records = [{k: v for k, v in row.items() if not isinstance(v, dict)} for row in compared.rows()]
    table = Table([outcomes.model_noun.capitalize(), *(measure.title for measure in measures)], rows, records)
    lead = f"Every {outcomes.model_noun} of the run, on the same groups."
    return [Section(f"{outcomes.model_noun.capitalize()}s", [lead], [trade_off(compared, *axes)], [table])]
