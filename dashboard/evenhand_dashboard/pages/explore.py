"""Explore: the page that each kind of audit brings."""

from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.ranking import page as ranking
from evenhand_warehouse.store.run import Run

PAGES = {"ranking": ranking}
PANELS = {panel.name: panel for page in PAGES.values() for panel in page.PANELS}


def layout(run: Run) -> Any:
    return PAGES[run.manifest.kind].layout(run)


def settings(analysis: Analysis) -> Settings:
    found: Settings = PAGES[analysis.run.manifest.kind].settings(analysis)
    return found
