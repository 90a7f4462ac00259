"""An audit's tabs. Each kind of audit brings its sidebar and its Explore; Search and Compare are shared."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import compare, contrast, group_panels, search
from evenhand_dashboard.pages.classification import page as classification
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import aria
from evenhand_dashboard.pages.ranking import page as ranking
from evenhand_dashboard.pages.recommendation import page as recommendation
from evenhand_dashboard.state import View
from evenhand_warehouse.store.run import Run

KINDS = {"ranking": ranking, "classification": classification, "recommendation": recommendation}
SHARED = {"search": search, "compare": compare}
PANELS = {panel.name: panel for page in (*KINDS.values(), *SHARED.values()) for panel in page.PANELS}
PANELS[group_panels.GROUPS.name] = group_panels.GROUPS


def _tab(view: View) -> str:
    return tab if (tab := view.text("tab") or "") in SHARED else "explore"


def navigation(view: View) -> Any:
    links = [
        html.A(
            tab.capitalize(),
            href=view.changed({"tab": tab}).link,
            className="tab",
            **aria(current=str(tab == _tab(view)).lower()),
        )
        for tab in ("explore", *SHARED)
    ]
    return html.Nav(links, **aria(label="Tabs"))


def layout(run: Run, view: View) -> Any:
    """A tab gives the cards that stand beside the sidebar, and those that run below it."""
    kind, tab = KINDS[run.manifest.kind], _tab(view)
    beside, below = SHARED[tab].layout(run) if tab in SHARED else kind.explore(run)
    columns = [html.Div(kind.sidebar(run), className="column"), html.Div(beside, className="column")]
    return html.Div([*columns, *below], className="audit-page")


def settings(analysis: Analysis) -> Settings:
    tab = _tab(analysis.view)
    if not analysis.run.manifest.models:  # an experiment that has only trials to show
        return compare.settings(analysis)
    pages = [contrast, KINDS[analysis.run.manifest.kind], *([SHARED[tab]] if tab in SHARED else [])]
    return {name: props for page in pages for name, props in page.settings(analysis).items()}
