"""An audit's tabs. Each kind of audit brings its sidebar and its Explore; the rest are shared."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import compare, contrast, group_panels, history, search, sql
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.kind_page import all_pages, page_of
from evenhand_dashboard.pages.panels import aria
from evenhand_dashboard.state import View
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

SHARED = {"search": search, "compare": compare, "history": history}
TITLES = {"explore": "Explore", "search": "Search", "compare": "Compare", "history": "History", "sql": "SQL"}
PANELS = {
    panel.name: panel
    for panels in (
        *(page.panels for page in all_pages()),
        *(tab.PANELS for tab in SHARED.values()),
        [group_panels.GROUPS],
    )
    for panel in panels
}


def _tab(view: View) -> str:
    return tab if (tab := view.text("tab") or "") in TITLES else "explore"


def navigation(view: View) -> Any:
    links = [
        html.A(
            title,
            href=view.changed({"tab": tab}).link,
            className="tab",
            **aria(current=str(tab == _tab(view)).lower()),
        )
        for tab, title in TITLES.items()
        if tab != "sql" or visitor().is_analyst
    ]
    return html.Nav(links, **aria(label="Tabs"))


def layout(store: Store, run: Run, view: View) -> Any:
    """A tab gives the cards that stand beside the sidebar, and those that run below it."""
    page, tab = page_of(run), _tab(view)
    if tab == "sql":
        return sql.layout(store, run, view)
    beside, below = SHARED[tab].layout(run) if tab in SHARED else page.explore(run)
    columns = [html.Div(page.sidebar(run), className="column"), html.Div(beside, className="column")]
    return html.Div([*columns, *below], className="audit-page")


def settings(analysis: Analysis) -> Settings:
    tab = _tab(analysis.view)
    if tab == "sql":
        return {}
    if not analysis.run.manifest.models:  # an experiment that has only trials to show
        return compare.settings(analysis)
    shown = contrast.settings(analysis) | page_of(analysis.run).settings(analysis)
    if tab in SHARED:
        shown |= SHARED[tab].settings(analysis)
    return shown
