"""An audit's tabs. Each kind of audit brings its sidebar, its Explore and its Why; the rest are shared."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import (
    adverse_impact,
    after_controls,
    compare,
    contrast,
    group_panels,
    held_constant,
    history,
    more_options,
    parts,
    search,
    sql,
)
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.kind_page import all_pages, page_of
from evenhand_dashboard.pages.panels import Panel, aria
from evenhand_dashboard.pages.tab import Tab
from evenhand_dashboard.state import View
from evenhand_warehouse.kind import kind_of, model_noun
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

EXPLORE = "explore"
COMPARE = "compare"
SQL = "sql"  # it has a page of its own, with no sidebar and no panels


def _all_panels() -> dict[str, Panel]:
    panels = [group_panels.GROUPS, *adverse_impact.PANELS, *search.PANELS, *compare.PANELS, *history.PANELS]
    panels += [held_constant.PANEL, after_controls.PANEL]
    for page in all_pages():
        panels += page.panels
    return {panel.name: panel for panel in panels}


PANELS = _all_panels()


def tabs_of(run: Run) -> dict[str, Tab]:
    """Returns a run's tabs of panels, in order, by their names in a link."""
    page = page_of(run)
    question = "What would a remedy cost?"
    if not kind_of(run).models_are_rivals:
        question = f"How wide is the gap in each {model_noun(run)}?"
    comparing = Tab("Compare", question, compare.layout, compare.settings)
    if not run.manifest.models:  # it stores no model's outcomes, so only Compare has anything to show
        return {COMPARE: comparing}
    return {
        EXPLORE: Tab(
            "Explore", "Who comes off worse, and is it chance?", page.explore, page.explore_settings
        ),
        **{name: tab for name, tab in page.own_tabs.items() if tab.suits(run)},
        "search": Tab("Search", "Is there a group that I did not think of?", search.layout, search.settings),
        "why": Tab("Why", "What accounts for the gap?", page.why, page.why_settings),
        COMPARE: comparing,
        "history": Tab("History", "Is it getting worse?", history.layout),
    }


def _current_tab(run: Run, view: View) -> str:
    names = [*tabs_of(run), SQL]
    tab = view.text("tab")
    if tab is None or tab not in names:
        return names[0]
    return tab


def navigation(run: Run, view: View) -> Any:
    headings = {name: (tab.title, tab.question) for name, tab in tabs_of(run).items()}
    if visitor().is_analyst:
        headings[SQL] = ("SQL", "Ask anything else.")
    links = []
    for name, (title, question) in headings.items():
        href = view.changed({"tab": name}).link
        is_current = name == _current_tab(run, view)
        link = parts.nav_link(title, href, current=is_current, className="tab")
        link.title = question
        links.append(link)
    return html.Nav(links, **aria(label="Tabs"))


def layout(store: Store, run: Run, view: View) -> Any:
    """Lays out the view's tab: the sidebar, the cards beside it, and those that run below it."""
    name = _current_tab(run, view)
    if name == SQL:
        return sql.layout(store, run, view)
    tab = tabs_of(run)[name]
    beside, below = tab.layout(run)
    if name != EXPLORE:  # there the findings say it, and need the room
        beside = [html.H2(tab.question, className="question"), *beside]
    if not run.manifest.models:
        return html.Div(html.Div([*beside, *below], className="column"), className="audit-page alone")
    page = page_of(run)
    other_options = more_options.without_controls(run, page.made_by_hand)
    cards = [*page.sidebar(run), *held_constant.cards(run), *more_options.cards(other_options)]
    sidebar = html.Div(cards, className="column sidebar")
    return html.Div(
        [sidebar, html.Div(beside, className="column"), *below], className=f"audit-page {name}-tab"
    )


def settings(analysis: Analysis) -> Settings:
    """Returns what every control on the view's tab shows."""
    run = analysis.run
    name = _current_tab(run, analysis.view)
    if name == SQL:
        return {}
    shown: Settings = {}
    if run.manifest.models:
        page = page_of(run)
        shown |= contrast.settings(analysis) | held_constant.settings(analysis)
        shown |= more_options.settings(analysis, more_options.without_controls(run, page.made_by_hand))
        shown |= page.settings(analysis)
    return shown | tabs_of(run)[name].settings(analysis)
