"""History: the current groups across the audit's runs, and how each run was made."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.elements import tag
from evenhand_dashboard.figures.gap_history import gap_history
from evenhand_dashboard.figures.palette import Swatch
from evenhand_dashboard.figures.rows import group_entry
from evenhand_dashboard.figures.run_history import run_history
from evenhand_dashboard.pages import contrast, parts
from evenhand_dashboard.pages.controls import label_of
from evenhand_dashboard.pages.group_panels import warning_notes
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tab import Cards
from evenhand_dashboard.pages.tables import notes_on_screen, plain_table
from evenhand_warehouse import history_gaps
from evenhand_warehouse.errors import EvenhandError, reworded
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.sentences import at_its_stage
from evenhand_warehouse.history import FURTHER_ABOVE, METHOD, History, history
from evenhand_warehouse.history_changes import NARROWER, WIDER, real_changes, steady_gaps
from evenhand_warehouse.history_gaps import GapHistory, change_p_name
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.tables.history import format_gaps, format_history
from evenhand_warehouse.tables.table import Cell, Medium, Table
from evenhand_warehouse.wording import counted, p_is

MAX_ROWS = 200
CHANGES_IN_VIEW = 3
ONE_RUN = "One run cannot tell. Once later data is audited under the same name, this shows what has changed."
TONES = {
    "worse": "failure",
    "better": "good",
    "changed": "warning",
    FURTHER_ABOVE: "warning",
    WIDER: "failure",
    NARROWER: "good",
}
MAX_LINES = 11  # the coloured groups, and everyone


def _runs(analysis: Analysis) -> tuple[Entry, ...]:
    return tuple(analysis.store.catalog.history(analysis.run.entry.audit))


def _history(analysis: Analysis) -> History:
    key = ("history", _runs(analysis))
    return analysis.remember(key, lambda: history(analysis.store, analysis.outcomes))


def _draw_answer(analysis: Analysis) -> Drawn:
    across_runs = _history(analysis)
    notes = warning_notes(across_runs.warnings)
    if len(across_runs.snapshots) == 1 and len(_runs(analysis)) > 1:
        return Drawn(html.P("No other run can be set beside this one.", className="lead"), notes)
    if len(across_runs.snapshots) == 1:
        return Drawn(html.P([ONE_RUN, " ", _link_to_add_a_run(analysis)], className="lead"), notes)
    changes = _changes_beyond_chance(analysis, across_runs)
    if not changes:
        changes = [html.Li(_no_change(across_runs))]
    in_view = [*changes[:CHANGES_IN_VIEW], _the_gap(across_runs)]
    if across_runs.gaps:  # all that is said of those comes before any group's own value
        of_gaps = min(sum(change.of_a_gap for change in real_changes(across_runs)), CHANGES_IN_VIEW)
        steady = [html.Li(sentence) for sentence in steady_gaps(across_runs)]
        in_view = [*changes[:of_gaps], *steady, *changes[of_gaps:CHANGES_IN_VIEW]]
    lists: list[Any] = [html.Ul(in_view, className="findings")]
    if folded := changes[CHANGES_IN_VIEW:]:
        more = html.Summary(counted(len(folded), "more change"))
        lists.append(html.Details([more, html.Ul(folded, className="findings")], className="more"))
    return Drawn(lists, [*notes, html.P(_link_to_add_a_run(analysis))])


def _link_to_add_a_run(analysis: Analysis) -> Any:
    if not visitor().is_analyst:
        return None
    return html.A("Add a run", href=parts.link_to("new", name=analysis.run.entry.audit))


def _changes_beyond_chance(analysis: Analysis, across_runs: History) -> list[Any]:
    """Returns a list item for each. One at another stage than the view's links to that stage."""
    items = []
    for change in real_changes(across_runs):
        badge = html.Span(change.verdict.capitalize(), className=f"tag {TONES.get(change.verdict, '')}")
        item: list[Any] = [badge, " ", change.sentence]
        if change.stage != across_runs.asked.stage:
            item += [" ", html.A("See that stage", href=analysis.view.changed({"stage": change.stage}).link)]
        items.append(html.Li(item))
    return items


def _the_gap(across_runs: History) -> Any:
    """Returns a list item on the gap in the last two runs, if both have one."""
    before, after = across_runs.snapshots[-2:]
    gaps = format_gaps(across_runs).cells[-2:]
    if any(snapshot.gap[GAP.name] is None for snapshot in (before, after)):
        return None
    sentence = (
        f"The gap between the highest and the lowest group was {gaps[0].with_interval} in run"
        f" {before.entry.number}, and {gaps[1].with_interval} in run {after.entry.number}. That change is not"
        " tested."
    )
    return html.Li(at_its_stage(across_runs.asked, sentence))


def _no_change(across_runs: History) -> str:
    parts = [part for part in (across_runs, *across_runs.stages) if _has_tests(part)]
    if not parts:
        return "No change could be tested, as no group is large enough in two runs in a row."
    where = ""
    if across_stages.has_stages(across_runs.asked):
        stages = [part.asked.stage for part in parts]
        where = f" {across_stages.where(stages, across_runs.asked.came_from)}"
    return (
        f"From one run to the next, no group's {across_runs.measure.words} changed by more than"
        f" chance{where}. A slow slide over many runs could still be hiding."
    )


def _has_tests(across_runs: History) -> bool:
    """Returns whether any change was tested, leaving aside those at its stages."""
    return any(fields["p_value"] is not None for _, fields in across_runs.alone().points())


def _of_the_whole(across_runs: History) -> list[str]:
    """Returns a note for a view that shows the whole alone, if there are stages too."""
    if not across_runs.stages:
        return []
    return [f"This is of all the stages together. To see one, choose it under “{label_of('stage')}”."]


def _draw_chart(analysis: Analysis) -> Drawn:
    across_runs = _history(analysis)
    if len(across_runs.snapshots) == 1:
        return Drawn(None)
    key = ["The dotted line is everyone. A triangle is a change beyond chance, and a square a small group."]
    key = _of_the_whole(across_runs) + key
    if analysis.question.controls:
        key.append("These values are unadjusted.")
    if len(across_runs.groups) > MAX_LINES:
        key.append("Only the coloured groups are drawn. Pin others in Explore.")
    figure = run_history(across_runs, analysis.palette.by_group(analysis.table))
    figure["layout"]["showlegend"] = False  # Plotly's own cannot follow a group
    entries = [group_entry(swatch) for swatch in analysis.palette.swatches if swatch.letter]
    return Drawn(figure, [tag("div", entries, classes="legend"), html.P(" ".join(key))])


def _draw_gaps(analysis: Analysis) -> Drawn:
    across_runs = _history(analysis)
    gaps = across_runs.gaps
    if len(across_runs.snapshots) == 1 or not gaps:
        return Drawn(None)
    swatches = analysis.palette.by_group(analysis.table)
    figure = gap_history(gaps, swatches)
    figure["layout"]["showlegend"] = False
    drawn = [swatches[group] for group in gaps.groups if group in swatches and swatches[group].letter]
    key = [
        *_of_the_whole(across_runs),
        f"Each group's {across_runs.measure.words}, against that of {gaps.reference.label}.",
    ]
    if gaps.basis:
        key += ["A solid line is after controls, and a dashed one is unadjusted.", gaps.basis]
    legend = tag("div", [group_entry(swatch) for swatch in drawn], classes="legend")
    return Drawn(figure, [legend, html.P(" ".join(key))])


def _gaps_side_by_side(gaps: GapHistory) -> list[list[Any]]:
    """Returns a row for each group and each of its gaps, with a cell for each run."""
    rows = []
    for group, gap in product(gaps.groups[:MAX_ROWS], gaps.measures):
        row: list[Any] = [[gap.title, html.Small(f"{group.label} against {gaps.reference.label}")]]
        for run in gaps.by_run:
            fields = gaps.fields(run, group)
            row.append([gap.show_with_limits(fields)])
            if (p := fields[change_p_name(gap)]) is not None:
                words = "changed" if p < ALPHA else "change could be chance"
                row[-1].append(html.Small(f"{words} ({p_is(p)})", className="marked" if p < ALPHA else ""))
        rows.append(row)
    return rows


def _draw_table(analysis: Analysis) -> Drawn:
    across_runs = _history(analysis)
    if len(across_runs.snapshots) == 1:
        return Drawn(None)
    shown = replace(across_runs.alone(), groups=across_runs.groups[:MAX_ROWS])
    table = format_history(shown).on(Medium.SCREEN)
    header: list[Any] = [table.column("value").title]
    for snapshot in across_runs.snapshots:
        header.append([f"Run {snapshot.entry.number}", html.Small(snapshot.model)])
    run_numbers = [snapshot.entry.number for snapshot in across_runs.snapshots]
    swatches = analysis.palette.by_group(analysis.table)
    rows = _runs_side_by_side(table, run_numbers, swatches, counts_rows=analysis.outcomes.member is not None)
    gaps = format_gaps(across_runs)
    rows.append([gaps.title, *(cell.with_interval for cell in gaps.cells)])
    if across_runs.gaps:
        rows += _gaps_side_by_side(across_runs.gaps)
    notes = _of_the_whole(across_runs) + notes_on_screen(table)
    if len(across_runs.groups) > MAX_ROWS:
        notes.insert(0, f"The first {MAX_ROWS} groups are shown, and the CSV has all.")
    return Drawn(plain_table(header, rows), " ".join(notes))


def _runs_side_by_side(
    table: Table, run_numbers: list[int], swatches: Mapping[Group, Swatch], *, counts_rows: bool
) -> list[list[Any]]:
    """Turns a row for each group and run into a row for each group, with a cell for each run."""
    rows: dict[Group, list[Any]] = {}
    for group, run, size, value, change in table.rows:
        if group.value not in rows:
            name = group_entry(swatches[group.value]) if group.value in swatches else group.text
            rows[group.value] = [name, *("nobody" for _ in run_numbers)]
        if counts_rows:  # or they would pass for people
            size = size._replace(text=counted(size.value, "row"))
        rows[group.value][1 + run_numbers.index(run.value)] = _in_one_run(value, size, change)
    return list(rows.values())


def _in_one_run(value: Cell, size: Cell, change: Cell) -> list[Any]:
    members = ", ".join([f"of {size.text}", *size.marks])
    class_name = "marked" if change.stands_out else ""
    return [value.with_interval, html.Small(members), html.Small(change.text, className=class_name)]


def story(run: Run, *, folded: bool = False) -> list[Any]:
    """Returns how a run was made: its origin, its inputs, its command and its notes.

    Args:
        run: The run.
        folded: Whether its notes are a click away.
    """
    provenance = run.manifest.provenance
    paragraphs: list[Any] = []
    if provenance.origin:
        paragraphs.append(html.P(provenance.origin))
    for file in provenance.inputs:
        rows = counted(file.rows, "row")
        name = reworded(file.name)  # one that was given on a command line may be a path on the server
        paragraphs.append(html.P(f"{file.role.capitalize()}: {name}, {rows}, SHA-256 {file.sha256[:12]}…"))
    if provenance.command:
        paragraphs.append(html.Code(reworded(shlex.join(provenance.command))))
    notes = warning_notes([reworded(str(note)) for note in provenance.notes])
    if folded and notes:
        return [*paragraphs, html.Details([html.Summary(counted(len(notes), "note")), *notes])]
    return paragraphs + notes


def _draw_runs(analysis: Analysis) -> Drawn:
    header = ["Run", "Made", "How"]
    if visitor().is_analyst:
        header.append("Remove")
    rows = [_run_row(analysis, entry) for entry in reversed(_runs(analysis))]
    return Drawn(plain_table(header, rows, prose=True))


def _run_row(analysis: Analysis, entry: Entry) -> list[Any]:
    try:
        how = story(analysis.store.open(entry), folded=True)
    except EvenhandError as error:
        how = [parts.failure(str(error))]
    link = html.A(f"Run {entry.number}", href=analysis.view.changed({"audit": entry.reference}).link)
    state = "open now" if entry == analysis.run.entry else ""
    row: list[Any] = [
        [link, html.Small(state)],
        [parts.when(entry.created), html.Small(entry.author)],
        html.Div(how, className="note"),
    ]
    if visitor().is_analyst:
        remove = parts.button(
            "Remove", about=entry.reference, action="remove", kind="run", key=entry.reference
        )
        row.append(remove)
    return row


def _run_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return [
        {
            "run": entry.number,
            "created": entry.created,
            "author": entry.author,
            "subjects": entry.subjects,
            "models": entry.models,
        }
        for entry in _runs(analysis)
    ]


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return _history(analysis).flat_rows()


BINS = "Every run is cut at the bins of the run that is open, so the groups stay the same."
ANSWER = Panel(
    "changes-found",
    "What has changed",
    [BINS, METHOD],
    draw=_draw_answer,
    numbers=_numbers,
    form="content",
    role="leading",
)
CHART = Panel(
    "across-runs",
    "Groups across runs",
    ["A line is a group, with 95% intervals. A triangle marks a change that exceeds chance.", BINS, METHOD],
    draw=_draw_chart,
    numbers=_numbers,
)
GAPS = Panel(
    "gaps-across-runs",
    "Gaps across runs",
    ["A line is a group's gap from the reference group, with 95% intervals.", BINS, history_gaps.METHOD],
    draw=_draw_gaps,
    numbers=_numbers,
)
CHANGES = Panel(
    "changes-by-run", "Changes", [BINS, METHOD], draw=_draw_table, numbers=_numbers, form="content"
)
RUNS = Panel(
    "runs",
    "How each run was made",
    ["A run never changes. Its inputs' hashes tell whether a file is the one that it was made from."],
    draw=_draw_runs,
    numbers=_run_numbers,
    form="content",
)
PANELS = (ANSWER, GAPS, CHART, CHANGES, RUNS)


def layout(run: Run) -> Cards:
    tools = contrast.toolbar(with_strata=False)
    charts = [GAPS.card(), CHART.card(above=[tools])]
    if kind_of(run).levels_drift:
        charts = [GAPS.card(above=[tools]), CHART.card()]
    return [ANSWER.card(), *charts, CHANGES.card(), RUNS.card()], []
