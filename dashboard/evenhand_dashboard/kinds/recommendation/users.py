"""The users' side: two attributes crossed, and the spread within each group."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.recommendation.figures.group_spread import group_spread
from evenhand_dashboard.kinds.recommendation.figures.heat_map import MAX_COLUMNS, heat_map
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import evidence_link
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.attributes import groupable_attributes
from evenhand_warehouse.groups.spread import Spread, spreads
from evenhand_warehouse.groups.table import GroupTable, group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.store.run import Run

SIDES = ("cross", "with")  # the controls that choose the heat map's two attributes


def _crossed(analysis: Analysis) -> tuple[str, ...]:
    """Returns the heat map's attributes: those chosen for it, and the best of the rest where none is."""
    chosen = {}
    for side in SIDES:
        if name := analysis.view.text(side):
            chosen[side] = analysis.run.attribute(name, "Cross").name
    spare = [name for name in _best_to_cross(analysis) if name not in chosen.values()]
    crossed = []
    for side in SIDES:
        if side in chosen:
            crossed.append(chosen[side])
        elif spare:
            crossed.append(spare.pop(0))
    return tuple(crossed)


def _best_to_cross(analysis: Analysis) -> list[str]:
    """Returns the attributes that make the groups, then those that would fit the heat map, then the rest."""
    fitting = []
    too_many_values = []
    for attribute in groupable_attributes(analysis.run.manifest):
        if attribute.numeric or attribute.distinct <= MAX_COLUMNS:
            fitting.append(attribute.name)
        else:
            too_many_values.append(attribute.name)
    return list(dict.fromkeys([*analysis.table.cells.attributes, *fitting, *too_many_values]))


def _crossed_table(analysis: Analysis) -> GroupTable:
    by = _crossed(analysis)
    if len(set(by)) < 2:
        raise EvenhandError("Choose two different attributes to cross.")
    question = analysis.question.but(by=by, reference=None, within=())
    return analysis.run.remember(
        ("table", question), lambda: group_table(outcomes_of(analysis.run, question))
    )


def _draw_heat(analysis: Analysis) -> Drawn:
    table = _crossed_table(analysis)
    note = f"{table.tested.title}. Orange is below everyone's, and blue above. A small group is in brackets."
    if table.cells.attributes == analysis.table.cells.attributes:
        return Drawn(heat_map(table, None), note)
    return Drawn(heat_map(table, lambda group: evidence_link(analysis, group, table.tested)), note)


HEAT = Panel(
    name="heat-map",
    title="Two attributes",
    help=[
        "The chosen measure for each pair of values. The colours span only what is here, so a strong one"
        " need not be a large gap, or more than chance. Click a cell to make these the groups, and see"
        " their intervals and tests."
    ],
    draw=_draw_heat,
    numbers=lambda analysis: _crossed_table(analysis).flat_rows(),
    form="content",
    holds_controls=True,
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
            f"The {measure.words} counts {analysis.outcomes.nouns}, so it has no spread to show. Choose"
            " another measure.",
        )
    if not any(_spreads(analysis)):
        return Drawn(None, f"There is no {measure.words} to show, since {measure.undefined}.")
    note = "A box holds the middle half of a group, and its whiskers eight in ten. The diamond is the mean."
    chart = group_spread(_spreads(analysis), measure, analysis.palette)
    return Drawn(chart, note, partial=analysis.palette.partial)


def _spread_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    pairs = zip(analysis.table.rows, _spreads(analysis), strict=True)
    return [{"group": row.group.label, **spread._asdict()} for row, spread in pairs if spread]


SPREAD = Panel(
    name="spread",
    title="Spread within each group",
    help=[
        "A mean can hide that many members get nothing. A box that sits on 0 says that most lists in the"
        " group have nothing that was held out."
    ],
    draw=_draw_spread,
    numbers=_spread_numbers,
    form="content",
)


def cards(run: Run) -> Any:
    """Returns the two panels, side by side."""
    names = [attribute.name for attribute in run.manifest.attributes]
    if len(names) < len(SIDES):
        return SPREAD.card()
    tools = [controls.select(side, side.capitalize(), names, className="inline") for side in SIDES]
    return html.Div(
        [HEAT.card(above=[html.Div(tools, className="toolbar")]), SPREAD.card()], className="pair"
    )


def settings(analysis: Analysis) -> Settings:
    """Returns what the controls of these panels show."""
    return {side: {"value": name} for side, name in zip(SIDES, _crossed(analysis), strict=False)}
