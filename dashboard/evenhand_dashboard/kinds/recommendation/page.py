"""The page, and the sidebar that its other tabs share."""

from collections.abc import Mapping
from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.recommendation import items, side_groups, suggestions, users
from evenhand_dashboard.pages import group_panels, outcome_panels, why
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.kind_page import Page
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tab import Cards, Tab
from evenhand_warehouse.kinds.recommendation.facts import RunFacts
from evenhand_warehouse.kinds.recommendation.measures import GROUP_MEASURES
from evenhand_warehouse.kinds.recommendation.sides import side_of_run
from evenhand_warehouse.store.run import Run

MODEL = Panel(
    name="recommender",
    title="Model",
    help=[
        "Some of each user's interactions were held out, and a model's list is judged by how many of them"
        " it finds. That shows how well it foresees what people did, which is not all that they might have"
        " liked."
    ],
    draw=lambda analysis: Drawn(None, outcome_panels.showing(analysis)),
    numbers=lambda analysis: [analysis.summary],
    form="content",
    holds_controls=True,
)


class RecommendationPage(Page):
    """The groups of users on the first tab, and the items on the next."""

    panels = (
        MODEL,
        *outcome_panels.PANELS,
        *why.PANELS,
        users.HEAT,
        users.SPREAD,
        *items.PANELS,
        *side_groups.PANELS,
        *suggestions.PANELS,
    )
    made_by_hand = ("side",)

    @property
    def own_tabs(self) -> Mapping[str, Tab]:
        return {"items": items.TAB}

    def sidebar(self, run: Run) -> list[Any]:
        if side_of_run(run) != "users":
            return outcome_panels.sidebar(run, side_groups.MODEL, side_groups.chooser(run))
        if RunFacts.of(run.manifest).links:
            return outcome_panels.sidebar(run, suggestions.MODEL)
        return outcome_panels.sidebar(run, MODEL, side_groups.chooser(run))

    def settings(self, analysis: Analysis) -> Settings:
        return super().settings(analysis) | {"side": {"value": side_of_run(analysis.run)}}

    def explore(self, run: Run) -> Cards:
        if side_of_run(run) != "users":
            return side_groups.cards(run)
        if RunFacts.of(run.manifest).links:
            return suggestions.explore(run)
        return [*outcome_panels.leading_cards(), users.cards(run)], [group_panels.groups_card(GROUP_MEASURES)]

    def explore_settings(self, analysis: Analysis) -> Settings:
        if side_of_run(analysis.run) != "users":
            return {}
        return users.settings(analysis)


PAGE = RecommendationPage()
