"""The page: FairRankVis's views, linked."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import controls, group_panels
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.ranking import answers, attributes, moves, selecting
from evenhand_warehouse.measures.ranking import GROUP_MEASURES, SUMMARY_MEASURES
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted


def _draw_findings(analysis: Analysis) -> Drawn:
    selection = answers.selection(analysis)
    items = group_panels.finding_items(analysis, 3 if selection.base == selection.model else 2)
    summary = analysis.remember("summary", lambda: selection.summarise(analysis.table.cells))
    if selection.base != selection.model:
        sentence = (
            f"{selection.model.label} and {selection.base.label} share {counted(summary['overlap'], 'node')}"
            f" in {selection.name}. Under {selection.model.label}, {summary['promoted']:,} rank higher,"
            f" {summary['demoted']:,} lower and {summary['unchanged']:,} the same. "
        )
        link = analysis.view.changed({"promoted": "1", "demoted": "1"}).link + "#rank-mapping"
        items.append(html.Li([sentence, html.A("See who moves", href=link)]))
    figures = [
        html.Span([f"{measure.title} ", html.B(f"{summary[measure.name]:.3f}")], title=measure.meaning)
        for measure in SUMMARY_MEASURES
        if isinstance(summary[measure.name], float) and selection.worth_showing(measure)
    ]
    body = html.Div(
        [html.Ul(items, className="findings"), html.Div(figures, className="figures")], className="split"
    )
    return Drawn(body, group_panels.warnings(analysis))


FINDINGS = Panel(
    "findings",
    "Findings",
    [
        *group_panels.FINDINGS_HELP,
        "Chance means attributes shuffled over this fixed network. Linked nodes rise together, so a finding"
        " may not hold in another network.",
        *(f"{m.title}: {m.meaning}" for m in SUMMARY_MEASURES if m.name in ("kendall_tau", "ndkl")),
    ],
    _draw_findings,
    group_panels.finding_numbers,
    "content",
)
GROUPS = group_panels.groups_panel("groups", GROUP_MEASURES)

PANELS = (
    FINDINGS,
    GROUPS,
    selecting.PANEL,
    attributes.CHOICE,
    attributes.SETS,
    attributes.HISTOGRAMS,
    moves.MAPPING,
    moves.PROPORTION,
    moves.GROUP_SHIFT,
)


def layout(run: Run) -> Any:
    tested = {measure.name: measure.title for measure in GROUP_MEASURES if measure.testable}
    table_tools = [
        controls.select("measure", "Test", tested, className="inline"),
        controls.number("min_size", "Small is under", className="inline"),
    ]
    return html.Div(
        [
            html.Div([selecting.card(run), attributes.choice_card(run)], className="sidebar"),
            FINDINGS.card(),
            moves.mapping_card(),
            html.Div([moves.proportion_card(), moves.shift_card()], className="charts"),
            GROUPS.card(tools=table_tools),
            html.Div([attributes.SETS.card(), attributes.HISTOGRAMS.card()], className="pair"),
        ],
        className="explore ranking",
    )


def settings(analysis: Analysis) -> Settings:
    return {
        **selecting.settings(analysis),
        **attributes.settings(analysis),
        **moves.settings(analysis),
        "measure": {"value": analysis.question.measure or analysis.outcomes.default_measure.name},
        "min_size": {"value": analysis.question.min_size, "min": 1},
    }
