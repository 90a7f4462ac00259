"""The users' side: two attributes crossed, and the spread within each group."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.recommendation.figures.group_spread import group_spread
from evenhand_dashboard.kinds.recommendation.figures.heat_map import MAX_COLUMNS, heat_map
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.outcome_panels import scroll_hint
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.attributes import groupable_attributes
from evenhand_warehouse.groups.spread import Spread, spreads
from evenhand_warehouse.groups.table import GroupTable, group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.store.run import Run

SIDES = ("cross", "with")


def _crossed(analysis: Analysis) -> tuple[str, ...]:
    """Those chosen, else those ticked, else the first that make sense."""
    run, view = analysis.run, analysis.view
    first, second = (view.text(side) and run.attribute(view.text(side) or "", "Cross").name for side in SIDES)
    few_valued_first = sorted(
        groupable_attributes(run.manifest), key=lambda a: not a.numeric and a.distinct > MAX_COLUMNS
    )
    spare = [
        name
        for name in dict.fromkeys([*analysis.table.cells.attributes, *(a.name for a in few_valued_first)])
        if name not in (first, second)
    ]
    return tuple(filter(None, (name or (spare.pop(0) if spare else None) for name in (first, second))))


def _crossed_table(analysis: Analysis) -> GroupTable:
    if len(set(by := _crossed(analysis))) < 2:
        raise EvenhandError("Choose two different attributes to cross.")
    question = analysis.question.but(by=by, reference=None, within=())
    return analysis.run.remember(
        ("table", question), lambda: group_table(outcomes_of(analysis.run, question))
    )


def _draw_heat(analysis: Analysis) -> Drawn:
    table = _crossed_table(analysis)
    note = f"{table.tested.title}. Orange is below everyone's, and blue above. A small group is in brackets."
    return Drawn(heat_map(table), note)


HEAT = Panel(
    "heat-map",
    "Two attributes",
    [
        "The chosen measure for each pair of values. The colours span only what is here, so a strong one"
        " need not be a large gap, or more than chance. Click a cell to make these the groups, and see"
        " their intervals and tests."
    ],
    _draw_heat,
    lambda analysis: _crossed_table(analysis).flat_rows(),
)


def _spreads(analysis: Analysis) -> list[Spread | None]:
    return analysis.remember(
        "spreads", lambda: spreads(analysis.outcomes, analysis.table.cells, analysis.table.tested)
    )


def _draw_spread(analysis: Analysis) -> Drawn:
    measure = analysis.table.tested
    if measure.form is Form.RATE:
        return Drawn(
            None,
            f"The {measure.words} counts users, so it has no spread to show. Choose another measure.",
        )
    if not any(_spreads(analysis)):
        return Drawn(None, f"There is no {measure.words} to show, since {measure.undefined}.")
    note = "A box holds the middle half of a group, and its whiskers eight in ten. The diamond is the mean."
    chart = group_spread(_spreads(analysis), measure, analysis.palette)
    return Drawn(chart, f"{note} {scroll_hint(chart)}".strip())


SPREAD = Panel(
    "spread",
    "Spread within each group",
    [
        "A mean can hide that many members get nothing. A box that sits on 0 says that most lists in the"
        " group have no held-out item."
    ],
    _draw_spread,
    lambda analysis: [
        {"group": row.group.label, **spread._asdict()}
        for row, spread in zip(analysis.table.rows, _spreads(analysis), strict=True)
        if spread
    ],
)


def cards(run: Run) -> Any:
    names = [attribute.name for attribute in run.manifest.attributes]
    tools = html.Div([controls.select(side, side.capitalize(), names) for side in SIDES], className="row")
    return html.Div([HEAT.card(above=[tools]), SPREAD.card()], className="pair")


def settings(analysis: Analysis) -> Settings:
    return {side: {"value": name} for side, name in zip(SIDES, _crossed(analysis), strict=False)}
