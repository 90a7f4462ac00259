"""For analysts: what closing a gap in amounts would cost, and who is furthest from their prediction."""

from collections.abc import Callable
from typing import Any

import flask
from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.guard import refusal
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.elements import tag
from evenhand_dashboard.pages.group_panels import unbroken
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tables import notes_on_screen, result_table
from evenhand_dashboard.pages.why_gap import sample_in_view
from evenhand_warehouse.tables.shortfalls import COST_TITLE, PEOPLE_TITLE, format_cost, format_shortfalls
from evenhand_warehouse.why.cost import Closing, cost_of_closing, has_a_cost
from evenhand_warehouse.why.shortfalls import shortfalls

FOR_ANALYSTS = "Only an analyst may see this."
COST_HELP = (
    "It is one change for every member of a group that is behind: the same amount for each, or with logs the"
    " same percentage. After it, the group's gap after controls would be 0.",
    "It closes an average, and says nothing of what anyone is owed. Other controls would give another cost.",
)
PEOPLE_HELP = (
    "Everyone, in any group, is set against what the controls predict for a member of the reference group who"
    " is otherwise alike. Those furthest on the harmful side come first. The CSV has all on that side, with"
    " their controls.",
    "Someone who is alone in a category, such as a job, has no prediction. In a small category, a person's"
    " own amount pulls the prediction toward it.",
    "Only analysts see this list.",
)


def _for_analysts(
    name: str,
    title: str,
    help: tuple[str, ...],
    *,
    draw: Callable[[Analysis], Drawn],
    numbers: Callable[[Analysis], list[dict[str, Any]]],
) -> Panel:
    """Returns a panel of amounts after controls, which viewers are refused. Elsewhere it takes no room."""

    def applies(analysis: Analysis) -> bool:
        return bool(analysis.question.controls) and has_a_cost(analysis.outcomes)

    def draw_if_allowed(analysis: Analysis) -> Drawn:
        if not applies(analysis):
            return Drawn(None)
        return draw(analysis) if visitor().is_analyst else Drawn(None, FOR_ANALYSTS)

    def numbers_if_allowed(analysis: Analysis) -> list[dict[str, Any]]:
        if not applies(analysis):
            return []
        if not visitor().is_analyst:
            flask.abort(refusal(403, FOR_ANALYSTS))
        return numbers(analysis)

    return Panel(name, title, help, draw_if_allowed, numbers_if_allowed, form="content", role="why")


def _closing(analysis: Analysis) -> Closing | None:
    return analysis.remember("cost", lambda: cost_of_closing(analysis.table, sample_in_view(analysis)))


def _draw_cost(analysis: Analysis) -> Drawn:
    closing = _closing(analysis)
    if closing is None:
        return Drawn(None)
    if not closing.is_needed:
        return Drawn(None, closing.sentences())
    table = format_cost(closing)
    said = [tag("p", unbroken(sentence), classes="lead-in") for sentence in closing.sentences()]
    return Drawn([*said, result_table(table)], " ".join(notes_on_screen(table)))


def _cost_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    closing = _closing(analysis)
    return closing.records() if closing else []


def _draw_people(analysis: Analysis) -> Drawn:
    listed = analysis.remember("shortfalls", lambda: shortfalls(analysis.table, sample_in_view(analysis)))
    if listed is None:
        return Drawn(None)
    table = format_shortfalls(listed)
    caution, *notes = notes_on_screen(table)
    if not listed.count:
        return Drawn(None, " ".join(notes))
    groups = {
        column.name: [html.Span(cell.text, className="group-name") for cell in column.cells]
        for column in table.columns
        if column.name == "group"
    }
    return Drawn([tag("p", caution, classes="lead-in"), result_table(table, groups)], " ".join(notes))


def _people_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    listed = shortfalls(analysis.table, sample_in_view(analysis), most=None)
    return listed.records() if listed else []


COST = _for_analysts("cost-of-closing", COST_TITLE, COST_HELP, draw=_draw_cost, numbers=_cost_numbers)
PEOPLE = _for_analysts("shortfalls", PEOPLE_TITLE, PEOPLE_HELP, draw=_draw_people, numbers=_people_numbers)
