"""The standard report: findings, each group's figures, the models side by side, and the method."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evenhand_dashboard.figures.group_intervals import KEY, group_intervals
from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.figures.trade_off import trade_off
from evenhand_dashboard.report import four_fifths
from evenhand_dashboard.report.document import Section, Table
from evenhand_warehouse.disclosure.margins import impact_ratio_among, impact_ratios
from evenhand_warehouse.disclosure.one_table import Suppression, suppress
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups import findings
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.comparison import compare, flags_in
from evenhand_warehouse.groups.estimates import ENDS
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import written
from evenhand_warehouse.groups.table import GroupTable, flatten, group_table
from evenhand_warehouse.kinds import each_model, outcomes_of
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.wording import counted, probability

TITLE = "Fairness audit"
COLUMNS_ON_A_PAGE, ROWS_IN_A_CHART = 6, 20
MOST_INDIVIDUALS = {".html": 10_000, ".xlsx": 1_000_000}
METHOD = (
    "A finding sets one group against the others, or against the reference. It needs a p-value under 0.05"
    " after Holm's correction for every comparison tried, and for a rate an interval that excludes parity. A"
    " table's adjusted p allows only for its own groups, so the two can differ.",
    "Rates have Wilson intervals and Fisher's exact test; means have Student's intervals, and the larger of"
    " Welch's and Student's p. The intervals of gaps and ratios hold for all groups at once.",
    "A finding shows a gap. It does not show its cause, and the absence of one does not show that groups are"
    " treated alike. A dash is a figure that is undefined, which is not the same as 0.",
)


def sections(everyone: Outcomes, least: int) -> tuple[list[str], list[Section]]:
    suppression, outcomes = _shown(everyone, least)
    table = group_table(outcomes)
    hidden = everyone.size - outcomes.size
    privacy = [
        f"The outcomes of {counted(len(suppression.hidden), 'group')}"
        f" ({counted(hidden, outcomes.noun, outcomes.nouns)}) are hidden: those with under {least} members,"
        " and any others that it takes to stop subtraction giving them away. Every figure and finding leaves"
        f" them out, and is of the other {outcomes.size:,}. A private copy, with suppress at 0, counts all."
    ] * bool(hidden)
    places = range(len(table.cells.attributes))
    summary = outcomes.summarise(table.cells)
    overall = [m for m in outcomes.summary_measures if outcomes.worth_showing(m)]
    meanings = dict.fromkeys(f"{m.title}: {m.meaning}" for m in (*table.shown_measures, *overall))
    has_ratios = bool(impact_ratio_among(outcomes.measures))
    return [*suppression.warnings, *privacy], [
        Section("Findings", _findings(table, suppression.everyone), notes=table.warnings),
        _groups("Groups", table, suppression.everyone, outcomes.charted_measures),
        *(_one_attribute(table, suppression.everyone, place) for place in places if len(places) > 1),
        Section("Summary", tables=[_summary(overall, summary)]),
        *_models(outcomes),
        Section("Method", [*METHOD, *[four_fifths.METHOD] * has_ratios], notes=list(meanings)),
    ]


def individuals(everyone: Outcomes, least: int, suffix: str) -> Section:
    _, outcomes = _shown(everyone, least)
    if outcomes.size > MOST_INDIVIDUALS[suffix]:
        raise EvenhandError(
            f"--individuals: such a file takes {MOST_INDIVIDUALS[suffix]:,} rows, and there are"
            f" {outcomes.size:,}. Narrow them with --where, or use `evenhand export`."
        )
    attributes = [outcomes.run.attribute(name, "--by") for name in outcomes.question.by]
    found = outcomes.select(", ".join(["id", *outcomes.individual, *{a.column: 0 for a in attributes}]))
    own = [name for name in ("id", *outcomes.individual) if found[name].null_count < len(found)]
    records = [
        flatten({a.name: row[a.column] for a in attributes}, {name: row[name] for name in own})
        for row in found.to_pylist()
    ]
    rows = [[_plain(value) for value in record.values()] for record in records]
    return Section("Individuals", tables=[Table(list(records[0]), rows, records, prose=True)])


def stacked(measure: Measure, fields: dict[str, Any]) -> str:
    return measure.show_with_limits(fields).replace(" (", "\n").removesuffix(")")


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "–" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)


def _shown(everyone: Outcomes, least: int) -> tuple[Suppression, Outcomes]:
    suppression = suppress(everyone, least)
    return suppression, outcomes_of(everyone.run, replace(everyone.question, withheld=suppression.sql))


def _findings(table: GroupTable, everyone: Cells) -> list[str]:
    places = range(len(table.cells.attributes))
    # These follow from the table. Other attributes would cut across it, and could be subtracted from it.
    singles = [table.cells.margin(place) for place in places]
    found = findings.find(table, singles)
    shown, whole = _sizes(*singles), _sizes(*map(everyone.margin, places))
    said = found.sentences()
    for n, group in enumerate(finding.group for finding in found.found):
        if hidden := whole.get(group, 0) - shown.get(group, 0):
            said[n] += (
                f" It leaves out {hidden:,} of that group's {whole[group]:,} members, whose hidden outcomes"
                " could change it."
            )
    return said


def _sizes(*tables: Cells) -> dict[Group, int]:
    return {cells.group(n): int(size) for cells in tables for n, size in enumerate(cells.sizes)}


def _one_attribute(table: GroupTable, everyone: Cells, place: int) -> Section:
    outcomes, name = table.outcomes, table.cells.attributes[place]
    named = None if table.reference is None else table.rows[table.reference].group
    reference = written(Group((name,), (named.values[place],))) if named else None
    own = group_table(outcomes_of(outcomes.run, replace(outcomes.question, by=(name,), reference=reference)))
    whole = everyone.margin(place)
    section = _groups(f"By {name}", own, whole, [own.tested])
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
    sizes = _sizes(everyone)
    shown = {row.group: row.fields for row in table.rows}
    absent = {m.name + end for m in table.outcomes.measures if _never_defined(m, table) for end in ENDS}
    names = [name for name in table.rows[0].fields if name not in absent]
    records = [
        flatten(
            group.as_dict(),
            {name: shown.get(group, {"size": size}).get(name) for name in names}
            | {"hidden": group not in shown, "size_with_hidden": size},
        )
        for group, size in sizes.items()
    ]
    tests = {"p_value": "p", "p_adjusted": "Adjusted p"} | (
        {"within_p_adjusted": "Like with like: adjusted p"} if table.stratified else {}
    )

    def part(measures: Sequence[Measure], p_values: dict[str, str]) -> Table:
        rows = [
            [group.label, f"{size:,}", *["hidden"] * (len(measures) + len(p_values))]
            if (fields := shown.get(group)) is None
            else [
                group.label,
                _size(fields, size),
                *(stacked(measure, fields) for measure in measures),
                *("–" if fields[p] is None else probability(fields[p]) for p in p_values),
            ]
            for group, size in sizes.items()
        ]
        first = " · ".join(table.cells.attributes)
        return Table([first, "Size", *(m.title for m in measures), *p_values.values()], rows, records)

    measures = table.shown_measures
    parts = [measures] if len(measures) <= COLUMNS_ON_A_PAGE else [measures[:4], measures[4:]]
    tables = [part(each, tests if table.tested in each else {}) for each in parts]
    palette = Palette.of(table)
    figures = [group_intervals(table, [measure], palette, ROWS_IN_A_CHART) for measure in charted]
    key = KEY
    if len(palette.rows(ROWS_IN_A_CHART)) < len(table.rows):
        key += " A chart has only the largest groups, and those that stand out most."
    verdicts = four_fifths.under_four_fifths(impact_ratios(table, everyone))
    return Section(title, verdicts, figures, tables, [table.comparisons, key])


def _size(fields: dict[str, Any], with_hidden: int) -> str:
    below = [f"of {with_hidden:,}"] * (fields["size"] < with_hidden) + ["small"] * fields["small"]
    return f"{fields['size']:,}\n{', '.join(below)}".strip()


def _never_defined(measure: Measure, table: GroupTable) -> bool:
    return all(row.fields[measure.name] is None for row in table.rows) and measure not in table.shown_measures


def _summary(measures: Sequence[Measure], summary: dict[str, Any]) -> Table:
    rows, records = [], []
    for measure in measures:
        value = summary[measure.name]
        for part, figure in value.items() if isinstance(value, dict) else [("", value)]:
            limits = [summary.get(measure.name + end) for end in ("_low", "_high")]
            interval = "" if limits[0] is None else " to ".join(map(measure.show, limits))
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
    measures = list(dict.fromkeys([*axes, *compared.shown]))[:COLUMNS_ON_A_PAGE]
    rows = [
        ["\n".join([model, *flags_in(summary)]), *(stacked(measure, summary) for measure in measures)]
        for model, summary in compared.summaries.items()
    ]
    records = [{k: v for k, v in row.items() if not isinstance(v, dict)} for row in compared.rows()]
    table = Table(["Model", *(measure.title for measure in measures)], rows, records)
    lead = "Every model of the run, on the same groups."
    return [Section("Models", [lead], [trade_off(compared, *axes)], [table])]
