"""The standard report: findings, each group's figures, the models side by side, and the method."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evenhand_dashboard.figures.group_intervals import group_intervals
from evenhand_dashboard.figures.palette import Palette
from evenhand_dashboard.figures.trade_off import trade_off
from evenhand_dashboard.report.document import Section, Table
from evenhand_warehouse.disclosure.one_table import Suppression, suppress
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups import findings
from evenhand_warehouse.groups.comparison import compare, flags_in
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import GroupTable, flatten, group_table
from evenhand_warehouse.kinds import each_model, outcomes_of
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.wording import counted, probability

TITLE = "Fairness audit"
COLUMNS_ON_A_PAGE = 6
MOST_INDIVIDUALS = {".html": 10_000, ".xlsx": 1_000_000}
METHOD = (
    "A finding sets one group against the others, or against the reference. It needs a p-value under 0.05"
    " after Holm's correction for every comparison tried, and for a rate an interval that excludes parity.",
    "Rates have Wilson intervals and Fisher's exact test; means have Student's intervals, and the larger of"
    " Welch's and Student's p. The intervals of gaps and ratios hold for all groups at once.",
    "A finding shows a gap. It does not show its cause, and the absence of one does not show that groups are"
    " treated alike. A dash is a figure that is undefined, which is not the same as 0.",
)


def sections(everyone: Outcomes, least: int) -> tuple[list[str], list[Section]]:
    suppression, outcomes = _shown(everyone, least)
    table = group_table(outcomes)
    hidden = sum(suppression.sizes[group] for group in suppression.hidden)
    privacy = [
        f"The outcomes of {counted(len(suppression.hidden), 'group')}"
        f" ({counted(hidden, outcomes.noun, outcomes.nouns)}) are hidden: those with under {least} members,"
        " and any others that it takes to stop subtraction giving them away. Every figure and finding leaves"
        " them out."
    ] * bool(hidden)
    # These follow from the table. Other attributes would cut across it, and could be subtracted from it.
    singles = [table.cells.margin(place) for place in range(len(table.cells.attributes))]
    summary = outcomes.summarise(table.cells)
    overall = [m for m in outcomes.summary_measures if outcomes.worth_showing(m)]
    meanings = dict.fromkeys(f"{m.title}: {m.meaning}" for m in (*table.shown_measures, *overall))
    return list(suppression.warnings), [
        Section("Findings", findings.find(table, singles).sentences(), notes=[*privacy, *table.warnings]),
        _groups(table, suppression),
        Section("Summary", tables=[_summary(overall, summary)]),
        *_models(outcomes),
        Section("Method", METHOD, notes=list(meanings)),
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


def _groups(table: GroupTable, suppression: Suppression) -> Section:
    shown, outcomes = {row.group: row.fields for row in table.rows}, table.outcomes
    blank = dict.fromkeys(table.rows[0].fields)
    records = [
        flatten(group.as_dict(), shown.get(group, blank | {"size": size}) | {"hidden": group not in shown})
        for group, size in suppression.sizes.items()
    ]
    tests = {"p_adjusted": "Adjusted p"} | (
        {"within_p_adjusted": "Like with like: adjusted p"} if table.stratified else {}
    )

    def part(measures: Sequence[Measure], p_values: dict[str, str]) -> Table:
        rows = [
            [group.label, f"{size:,}", *["hidden"] * (len(measures) + len(p_values))]
            if (fields := shown.get(group)) is None
            else [
                group.label,
                f"{size:,}" + "\nsmall" * fields["small"],
                *(stacked(measure, fields) for measure in measures),
                *("–" if fields[p] is None else probability(fields[p]) for p in p_values),
            ]
            for group, size in suppression.sizes.items()
        ]
        title = " · ".join(table.cells.attributes)
        return Table([title, "Size", *(m.title for m in measures), *p_values.values()], rows, records)

    measures = table.shown_measures
    parts = [measures] if len(measures) <= COLUMNS_ON_A_PAGE else [measures[:4], measures[4:]]
    tables = [part(each, tests if table.tested in each else {}) for each in parts]
    charted = [table.tested, *(m for m in outcomes.charted_measures if m.name != table.tested.name)][:3]
    figures = [group_intervals(table, [measure], Palette.of(table)) for measure in charted]
    return Section("Groups", figures=figures, tables=tables, notes=[table.comparisons])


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
