"""Why: what accounts for a gap, for any kind of audit."""

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.search import PROXIES
from evenhand_dashboard.pages.tab import Cards
from evenhand_warehouse.store.run import Run

PANELS = (PROXIES,)


def layout(run: Run) -> Cards:
    return [PROXIES.card()], []


def settings(analysis: Analysis) -> Settings:
    return {}
