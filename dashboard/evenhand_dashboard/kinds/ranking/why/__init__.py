"""A ranking's Why: the conclusion, then links, score, other attributes, every group, and single nodes."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.ranking.why.every_group import CUT_OFFS, HOMOPHILY, LIKE_DEGREE, ORDER
from evenhand_dashboard.kinds.ranking.why.one_gap import DEGREES, OF_THE_GAP, PARTNERS
from evenhand_dashboard.kinds.ranking.why.score import FLOWS, SCORE_SOURCES
from evenhand_dashboard.kinds.ranking.why.single_nodes import MOVERS, NODE_RANKS, NODE_SOURCES, PAIRS
from evenhand_dashboard.pages import controls, why
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Panel
from evenhand_dashboard.pages.tab import Cards
from evenhand_warehouse.kinds.ranking.facts import RunFacts
from evenhand_warehouse.store.run import Run

PANELS = (
    OF_THE_GAP.conclusion,
    OF_THE_GAP.controls,
    OF_THE_GAP.strata,
    DEGREES,
    PARTNERS,
    SCORE_SOURCES,
    FLOWS,
    CUT_OFFS,
    HOMOPHILY,
    LIKE_DEGREE,
    ORDER,
    NODE_RANKS,
    NODE_SOURCES,
    MOVERS,
    PAIRS,
)


def pair(*panels: Panel) -> Any:
    """Returns the panels' cards side by side."""
    return html.Div([panel.card() for panel in panels], className="pair")


def _part(title: str, *content: Any) -> Any:
    """Returns cards under a heading, which takes no room if they take none."""
    return html.Div([html.H2(title, className="part-title"), *content], className="column part")


def layout(run: Run) -> Cards:
    tables = html.Div([pair(HOMOPHILY, LIKE_DEGREE), ORDER.card()], className="column")
    folded = html.Details([html.Summary("Every group's figures, as tables"), tables], className="more part")
    node = controls.text("node", "Node", placeholder="Its id", className="inline")
    one_node = html.Div([NODE_RANKS.card(tools=[node]), NODE_SOURCES.card()], className="pair")
    further = [
        _part("Does it hold at other cut-offs?", CUT_OFFS.card(), folded),
        _part("What of single nodes?", one_node, pair(MOVERS, PAIRS)),
    ]
    conclusion = why.conclusion_card(OF_THE_GAP)
    other_attributes = why.other_attributes(OF_THE_GAP)
    if not RunFacts.of(run.manifest).has_graph:  # the nodes' attributes are then the main evidence
        return [conclusion, other_attributes, FLOWS.card()], further
    beside = [conclusion, pair(DEGREES, PARTNERS), pair(SCORE_SOURCES, FLOWS)]
    return beside, [_part("Does it go with anything else?", other_attributes), *further]


def settings(analysis: Analysis) -> Settings:
    return why.settings(analysis, OF_THE_GAP) | {"node": {"value": analysis.view.text("node") or ""}}
