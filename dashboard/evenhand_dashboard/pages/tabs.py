"""An audit's tabs. Each kind of audit brings its sidebar and its Explore; the rest are shared."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import (
    compare,
    contrast,
    group_panels,
    history,
    more_options,
    parts,
    search,
    sql,
)
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.kind_page import all_pages, page_of
from evenhand_dashboard.pages.panels import Panel, aria
from evenhand_dashboard.state import View
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

SHARED = {"search": search, "compare": compare, "history": history}
TITLES = {"explore": "Explore", "search": "Search", "compare": "Compare", "history": "History", "sql": "SQL"}


def _all_panels() -> dict[str, Panel]:
    panels = [group_panels.GROUPS]
    for page in all_pages():
        panels += page.panels
    for tab in SHARED.values():
        panels += tab.PANELS
    return {panel.name: panel for panel in panels}


PANELS = _all_panels()


def _current_tab(view: View) -> str:
    tab = view.text("tab")
    if tab is None or tab not in TITLES:
        return "explore"
    return tab


def navigation(view: View) -> Any:
    links = []
    for tab, title in TITLES.items():
        if tab == "sql" and not visitor().is_analyst:
            continue
        href = view.changed({"tab": tab}).link
        links.append(parts.nav_link(title, href, current=tab == _current_tab(view), className="tab"))
    return html.Nav(links, **aria(label="Tabs"))


def layout(store: Store, run: Run, view: View) -> Any:
    """Lays out the view's tab: the sidebar, the cards beside it, and those that run below it."""
    page = page_of(run)
    tab = _current_tab(view)
    if tab == "sql":
        return sql.layout(store, run, view)
    if tab in SHARED:
        beside, below = SHARED[tab].layout(run)
    else:
        beside, below = page.explore(run)
    other_options = more_options.without_controls(run, page.made_by_hand)
    sidebar = [*page.sidebar(run), *more_options.cards(other_options)]
    columns = [html.Div(sidebar, className="column"), html.Div(beside, className="column")]
    return html.Div([*columns, *below], className="audit-page")


def settings(analysis: Analysis) -> Settings:
    """Returns what every control on the view's tab shows."""
    run = analysis.run
    tab = _current_tab(analysis.view)
    if tab == "sql":
        return {}
    if not run.manifest.models:  # it stores no model's outcomes, so only Compare has anything to show
        return compare.settings(analysis)
    shown = contrast.settings(analysis)
    page = page_of(run)
    shown |= more_options.settings(analysis, more_options.without_controls(run, page.made_by_hand))
    shown |= page.settings(analysis)
    if tab in SHARED:
        shown |= SHARED[tab].settings(analysis)
    return shown
