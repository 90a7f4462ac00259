"""The page that serves any kind of audit, and how a kind's own page is found."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import controls, group_panels, outcome_panels, why
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tab import Cards, Tab
from evenhand_warehouse import registry
from evenhand_warehouse.kind import kind_of, outcomes_of
from evenhand_warehouse.store.run import Run

MODEL = Panel(
    name="any-model",
    title="Model",
    help=["Choose among the models of this audit. Every view follows."],
    draw=lambda analysis: Drawn(None, outcome_panels.showing(analysis)),
    numbers=lambda analysis: [analysis.summary],
    form="content",
    holds_controls=True,
)


class Page:
    """What a kind of audit shows. A kind that wants more has a subclass in its `page.py`, as `PAGE`.

    Attributes:
        panels: Every panel that it may lay out.
        made_by_hand: The kind's own options that it has controls for. The others get the usual control.
    """

    panels: Sequence[Panel] = (MODEL, *outcome_panels.PANELS, *why.PANELS)
    made_by_hand: Sequence[str] = ()

    @property
    def own_tabs(self) -> Mapping[str, Tab]:
        """Any tabs that no other kind has, by their names in a link. They follow the first."""
        return {}

    def sidebar(self, run: Run) -> list[Any]:
        """Returns the cards that every tab has on its left."""
        own_controls = []
        if kind_of(run).measures_against_a_base:
            label = controls.label_of("base")
            own_controls.append(controls.select("base", label, run.entry.models, **controls.clearable(label)))
        return outcome_panels.sidebar(run, MODEL, *own_controls)

    def explore(self, run: Run) -> Cards:
        """Returns the cards of the first tab."""
        measures = outcomes_of(run, kind_of(run).question()).measures
        return outcome_panels.leading_cards(), [group_panels.groups_card(measures)]

    def settings(self, analysis: Analysis) -> Settings:
        """Returns what the controls of the sidebar show."""
        settings = outcome_panels.settings(analysis)
        settings["base"] = {"value": analysis.question.base}
        return settings

    def explore_settings(self, analysis: Analysis) -> Settings:
        """Returns what any controls of its own on the first tab show."""
        return {}

    def why(self, run: Run) -> Cards:
        """Returns the cards that say what accounts for a gap."""
        return why.layout(run)

    def why_settings(self, analysis: Analysis) -> Settings:
        """Returns what any controls on those cards show."""
        return why.settings(analysis)

    def compare(self, run: Run, chart: Any, table: Any) -> Cards:
        """Lays out the tab that compares models, given its two shared cards."""
        return [chart], [table]

    def compare_settings(self, analysis: Analysis) -> Settings:
        """Returns what any controls of its own on that tab show."""
        return {}

    def model_order(self, analysis: Analysis) -> Sequence[str]:
        """Returns the order in which models get their marks, if other charts there must agree with it."""
        return ()


@cache
def _page_named(kind: str) -> Page:
    module = registry.module_of(kind, "evenhand_dashboard.kinds", "page")
    if module is None:
        return Page()
    page: Page = module.PAGE
    return page


def page_of(run: Run) -> Page:
    kind_of(run)  # refuses a kind from a later version
    return _page_named(run.manifest.kind)


def all_pages() -> list[Page]:
    return [_page_named(kind) for kind in registry.KINDS]
