"""An audit's tabs. Each kind of audit brings its sidebar and its Explore; the rest are shared."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.kinds.classification import page as classification
from evenhand_dashboard.kinds.ranking import page as ranking
from evenhand_dashboard.kinds.recommendation import page as recommendation
from evenhand_dashboard.pages import compare, contrast, group_panels, history, search, sql
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import aria
from evenhand_dashboard.state import View
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

KINDS = {"ranking": ranking, "classification": classification, "recommendation": recommendation}
SHARED = {"search": search, "compare": compare, "history": history}
TITLES = {"explore": "Explore", "search": "Search", "compare": "Compare", "history": "History", "sql": "SQL"}
PANELS = {panel.name: panel for page in (*KINDS.values(), *SHARED.values()) for panel in page.PANELS}
PANELS[group_panels.GROUPS.name] = group_panels.GROUPS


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
    kind, tab = KINDS[run.manifest.kind], _tab(view)
    if tab == "sql":
        return sql.layout(store, run, view)
    if tab == "compare":
        beside, below = compare.layout(run, getattr(kind, "COMPARING", ()))
    else:
        beside, below = SHARED[tab].layout(run) if tab in SHARED else kind.explore(run)
    columns = [html.Div(kind.sidebar(run), className="column"), html.Div(beside, className="column")]
    return html.Div([*columns, *below], className="audit-page")


def settings(analysis: Analysis) -> Settings:
    tab = _tab(analysis.view)
    if tab == "sql":
        return {}
    if not analysis.run.manifest.models:  # an experiment that has only trials to show
        return compare.settings(analysis)
    pages = [contrast, KINDS[analysis.run.manifest.kind], *([SHARED[tab]] if tab in SHARED else [])]
    return {name: props for page in pages for name, props in page.settings(analysis).items()}
