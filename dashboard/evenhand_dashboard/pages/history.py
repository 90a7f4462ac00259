"""History: the current groups across the audit's runs, and how each run was made."""

import shlex
from dataclasses import replace
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.run_history import run_history
from evenhand_dashboard.pages import contrast, parts
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import warning_notes
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tables import plain_table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.history import METHOD, History, change_in_words, history
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted, p_is

MAX_ROWS = 200


def _history(analysis: Analysis) -> History:
    entries = tuple(analysis.store.catalog.history(analysis.run.entry.audit))
    return analysis.remember(("history", entries), lambda: history(analysis.store, analysis.outcomes))


def _draw_chart(analysis: Analysis) -> Drawn:
    found = _history(analysis)
    marked = sum(bool(fields["significant"]) for _, fields in found.points())
    said = (
        f"{counted(marked, 'change exceeds', 'changes exceed')} chance."
        if marked
        else "No change exceeds chance."
    )
    if len(found.snapshots) == 1:
        said = (
            "There is one run to show. Build the audit again under the same name, and each run is added here."
        )
    figure = run_history(found, analysis.palette.by_group(analysis.table))
    some = [html.P("Only the coloured groups are drawn. Pin others in Explore.")] * (len(found.groups) > 11)
    return Drawn(figure, [html.P(said, className="found"), *some, *warning_notes(found.warnings)])


def _draw_table(analysis: Analysis) -> Drawn:
    found = _history(analysis)
    measure = found.measure

    def cell(fields: dict[str, Any] | None) -> Any:
        if fields is None:
            return "nobody"
        tested = "" if fields["p_adjusted"] is None else f" ({p_is(fields['p_adjusted'])})"
        return [
            measure.show_with_limits(fields, "value"),
            html.Small(f"of {fields['size']:,}{', small' if fields['small'] else ''}"),
            html.Small(
                change_in_words(measure, fields) + tested, className="marked" if fields["significant"] else ""
            ),
        ]

    rows = [
        [g.label, *(cell(each.fields.get(g)) for each in found.snapshots)] for g in found.groups[:MAX_ROWS]
    ]
    gap = replace(measure.as_difference(), signed=False)
    gaps = [gap.show_with_limits(each.gap, "gap") for each in found.snapshots]
    header = [[f"Run {each.entry.number}", html.Small(each.model)] for each in found.snapshots]
    table = plain_table([measure.title, *header], [*rows, ["Highest group minus lowest", *gaps]])
    note = "In brackets: the 95% interval, and the adjusted p of the change since the run before."
    if len(found.groups) > MAX_ROWS:
        note = f"The first {MAX_ROWS} groups are shown, and the CSV has all. {note}"
    return Drawn(table, note)


def story(run: Run, *, folded: bool = False) -> list[Any]:
    provenance = run.manifest.provenance
    notes = warning_notes([str(note) for note in provenance.notes])
    return [
        *([html.P(provenance.origin)] if provenance.origin else []),
        *(
            html.P(f"{i.role.capitalize()}: {i.name}, {counted(i.rows, 'row')}, SHA-256 {i.sha256[:12]}…")
            for i in provenance.inputs
        ),
        *([html.Code(shlex.join(provenance.command))] if provenance.command else []),
        *([html.Details([html.Summary(counted(len(notes), "note")), *notes])] if folded and notes else notes),
    ]


def _draw_runs(analysis: Analysis) -> Drawn:
    def row(entry: Entry) -> list[Any]:
        try:
            how = story(analysis.store.open(entry), folded=True)
        except EvenhandError as error:
            how = [parts.failure(str(error))]
        link = html.A(f"Run {entry.number}", href=analysis.view.changed({"audit": entry.reference}).link)
        remove = parts.button(
            "Remove", about=entry.reference, action="remove", kind="run", key=entry.reference
        )
        return [
            [link, html.Small("open now" if entry == analysis.run.entry else "")],
            [parts.when(entry.created), html.Small(entry.author)],
            html.Div(how, className="note"),
            *[remove] * visitor().is_analyst,
        ]

    rows = [row(entry) for entry in reversed(analysis.store.catalog.history(analysis.run.entry.audit))]
    return Drawn(plain_table(["Run", "Made", "How", *["Remove"] * visitor().is_analyst], rows, prose=True))


def _run_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return [
        {
            "run": e.number,
            "created": e.created,
            "author": e.author,
            "subjects": e.subjects,
            "models": e.models,
        }
        for e in analysis.store.catalog.history(analysis.run.entry.audit)
    ]


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return _history(analysis).flat_rows()


BINS = "Every run is cut at the bins of the run that is open, so the groups stay the same."
CHART = Panel(
    "across-runs",
    "Groups across runs",
    ["A line is a group, with 95% intervals. A triangle marks a change that exceeds chance.", BINS, METHOD],
    _draw_chart,
    _numbers,
)
CHANGES = Panel("changes-by-run", "Changes", [BINS, METHOD], _draw_table, _numbers, "content")
RUNS = Panel(
    "runs",
    "How each run was made",
    ["A run never changes. Its inputs' hashes tell whether a file is the one that it was made from."],
    _draw_runs,
    _run_numbers,
    "content",
)
PANELS = (CHART, CHANGES, RUNS)


def layout(run: Run) -> tuple[list[Any], list[Any]]:
    tools = html.Div([contrast.measure(), contrast.min_size()], className="row")
    return [CHART.card(above=[tools]), CHANGES.card()], [RUNS.card()]


def settings(analysis: Analysis) -> Settings:
    return {}
