"""The page of a log of ranked lists: the answer, each position against the pools, and any one query."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.queries import findings, lists, opened_query, positions
from evenhand_dashboard.pages import contrast, group_panels, outcome_panels
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.kind_page import Page
from evenhand_dashboard.pages.tab import Cards
from evenhand_warehouse.kind import kind_of, outcomes_of
from evenhand_warehouse.store.run import Run


class QueriesPage(Page):
    made_by_hand = ("top",)
    panels = (*Page.panels, lists.PANEL, lists.CHOICE, findings.PANEL, positions.PANEL, opened_query.PANEL)

    def sidebar(self, run: Run) -> list[Any]:
        return [lists.card(run), lists.attributes_card(run)]

    def explore(self, run: Run) -> Cards:
        all_queries = [
            outcome_panels.DOTS.card(tools=[contrast.measure(className="inline")]),
            positions.PANEL.card(),
        ]
        views = html.Div(
            [html.Div(all_queries, className="column"), opened_query.card(run)], className="query-views"
        )
        measures = outcomes_of(run, kind_of(run).question()).measures
        table = group_panels.groups_card(measures, contrast.toolbar(with_measure=False))
        return [findings.PANEL.card(), views], [table]

    def settings(self, analysis: Analysis) -> Settings:
        return lists.settings(analysis)

    def explore_settings(self, analysis: Analysis) -> Settings:
        return opened_query.settings(analysis)


PAGE = QueriesPage()
