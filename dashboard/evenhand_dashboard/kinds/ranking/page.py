"""A ranking's page: FairRankVis's views, linked, and the sidebar that its other tabs share."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.ranking import answers, attributes, moves, network, selecting, trade_offs, why
from evenhand_dashboard.pages import contrast, group_panels
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.kind_page import Page
from evenhand_dashboard.pages.tab import Cards
from evenhand_warehouse.kinds.ranking.measures import GROUP_MEASURES
from evenhand_warehouse.store.run import Run

FINDINGS = group_panels.findings_panel(
    "findings",
    [
        "Chance means attributes shuffled over this fixed network. Linked nodes rise together, so a finding"
        " may not hold in another network.",
        "With two models, findings name the groups that gain and lose rank. Where no move is more than"
        " chance, they only describe the steadiest: that of the group whose members agree most. A few nodes"
        " can make a longer bar in Group shift.",
    ],
)


class RankingPage(Page):
    made_by_hand = ("top", "ranks", "cohort", "divergence")
    panels = (
        FINDINGS,
        selecting.PANEL,
        attributes.CHOICE,
        attributes.SETS,
        attributes.HISTOGRAMS,
        moves.MAPPING,
        moves.PROPORTION,
        moves.GROUP_SHIFT,
        network.PANEL,
        *why.PANELS,
        *trade_offs.PANELS,
    )

    def sidebar(self, run: Run) -> list[Any]:
        return [selecting.card(run), attributes.choice_card(run)]

    def explore(self, run: Run) -> Cards:
        centre = html.Div([FINDINGS.card(), moves.mapping_card()], className="column")
        charts = [*network.cards(run), moves.proportion_card(), moves.shift_card()]
        beside = [html.Div([centre, html.Div(charts, className="column")], className="moves")]
        sets = html.Div([attributes.SETS.card(), attributes.HISTOGRAMS.card()], className="pair")
        return beside, [group_panels.groups_card(GROUP_MEASURES, contrast.toolbar()), sets]

    def why(self, run: Run) -> Cards:
        return why.layout(run)

    def why_settings(self, analysis: Analysis) -> Settings:
        return why.settings(analysis)

    def explore_settings(self, analysis: Analysis) -> Settings:
        return moves.settings(analysis) | network.settings(analysis)

    def settings(self, analysis: Analysis) -> Settings:
        divergence = {"value": answers.selection(analysis).divergence}
        return {**selecting.settings(analysis), "divergence": divergence}

    def compare(self, run: Run, chart: Any, table: Any) -> Cards:
        return trade_offs.layout(chart, table)


PAGE = RankingPage()
