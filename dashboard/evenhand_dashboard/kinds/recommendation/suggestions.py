"""The first tab of an audit of links, in which people are suggested to people."""

from evenhand_dashboard.kinds.recommendation import users
from evenhand_dashboard.pages import group_panels, outcome_panels
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tab import Cards
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run

MODEL = Panel(
    name="suggester",
    title="Model",
    help=[
        "Some links were held out, in both directions, and a person's suggestions are judged by how many of"
        " their held-out friends they find. Nobody is offered themselves or a present friend."
    ],
    draw=lambda analysis: Drawn(None, outcome_panels.showing(analysis)),
    numbers=lambda analysis: [analysis.summary],
    form="content",
    holds_controls=True,
)
PANELS = (MODEL,)


def explore(run: Run) -> Cards:
    """Returns the cards of the first tab."""
    measures = outcomes_of(run, Question()).measures
    return [*outcome_panels.leading_cards(), users.cards(run)], [group_panels.groups_card(measures)]
