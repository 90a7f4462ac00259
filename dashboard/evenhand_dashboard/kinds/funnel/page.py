"""The page of a funnel: the answer, every stage by group, and the groups at the stage in view."""

from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.funnel import findings, funnel, stage_choice
from evenhand_dashboard.pages import adverse_impact, after_controls, contrast, group_panels, outcome_panels
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.kind_page import Page
from evenhand_dashboard.pages.tab import Cards
from evenhand_warehouse.kinds.funnel.measures import GROUP_MEASURES
from evenhand_warehouse.store.run import Run


class FunnelPage(Page):
    made_by_hand = ("stage",)
    panels = (*Page.panels, stage_choice.PANEL, findings.PANEL, funnel.PANEL)

    def sidebar(self, run: Run) -> list[Any]:
        return [stage_choice.card(run), outcome_panels.attributes_card(run)]

    def explore(self, run: Run) -> Cards:
        beside = [findings.PANEL.card(), funnel.PANEL.card(above=[contrast.toolbar(with_measure=False)])]
        return beside, [
            outcome_panels.DOTS.card(),
            after_controls.PANEL.card(),
            group_panels.groups_card(GROUP_MEASURES),
            *adverse_impact.cards(),
        ]

    def settings(self, analysis: Analysis) -> Settings:
        return stage_choice.settings(analysis)


PAGE = FunnelPage()
