"""The frame round every page, and which page a link opens."""

from typing import Any
from uuid import uuid4

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, Output, dcc, html

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.theme import FONT
from evenhand_dashboard.pages import home, masthead, parts, sharing, tabs
from evenhand_dashboard.pages.panels import explain
from evenhand_dashboard.pages.readable_text import with_readable_text
from evenhand_dashboard.pages.team import data, jobs, new_audit, removed
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import Workshop
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.store.folder import Store

BLUES = [
    "#eef3fa",
    "#dbe5f3",
    "#b3c8e6",
    "#88a9da",
    "#648fcf",
    "#3a6db5",
    "#22508f",
    "#1c447a",
    "#163865",
    "#102b50",
]
THEME = {"fontFamily": FONT, "primaryColor": "brand", "colors": {"brand": BLUES}, "defaultRadius": "sm"}


def frame() -> Any:
    offline = html.P(
        "The server did not answer, so what you see may be out of date. Reload once it is running.",
        id="offline",
        role="alert",
    )
    page = html.Div(html.P("Loading…", className="home"), id="page")
    notices = [html.Div(id=name, className="notice", role="status") for name in ("notice", "transfer")]
    stores = [dcc.Store(id=name) for name in ("address", "changes", "action", "redraw", "destination")]
    return dmc.MantineProvider(
        [*stores, offline, page, html.Div(notices, id="notices")],
        theme=THEME,
        forceColorScheme="light",
        id="frame",
    )


def page_for(store: Store, workshop: Workshop, view: View) -> list[Any]:
    name = view.text("audit")
    try:
        if name is None:
            return [masthead.outside(view), html.Main(_outside(store, workshop, view))]
        run = store.run(name)
        view = view.changed({"audit": run.entry.reference})
        stores = [
            dcc.Store(id="query", data=view.link),
            dcc.Store(id="pinned", data=run.entry.reference),
            dcc.Store(id="settings"),
            dcc.Store(id="drawing", data=uuid4().hex),
        ]
        main = html.Main([*sharing.banner(store, view), tabs.layout(store, run, view)])
        return [masthead.of_run(store, run, view), main, *stores]
    except Exception as error:
        message = parts.page("This page cannot be opened", explain(error), html.A("See all audits", href="?"))
        return [masthead.outside(view), html.Main(message)]


def _outside(store: Store, workshop: Workshop, view: View) -> Any:
    page = choose(view.text("page") or "audits", masthead.PAGES, what="page", place="This link")
    if page != "audits" and not visitor().is_analyst:
        raise EvenhandError("It is for analysts. Whoever runs this server can change your role.")
    match page:
        case "data":
            return data.layout(store, workshop, view)
        case "new":
            return new_audit.layout(store, workshop, view)
        case "jobs":
            return jobs.layout(view)
        case "removed":
            return removed.layout(store)
    return home.layout(store)


def register(app: Dash, store: Store, workshop: Workshop) -> None:
    def in_browser(function: str, *wiring: Input | Output, **options: bool) -> None:
        app.clientside_callback(ClientsideFunction("evenhand", function), *wiring, **options)

    in_browser("start", Output("address", "data"), Input("frame", "id"))
    in_browser("pinRun", Input("pinned", "data", allow_optional=True), Input("page", "children"))
    in_browser("reopen", Input("redraw", "data"), prevent_initial_call=True)
    in_browser("visit", Input("destination", "data"), prevent_initial_call=True)

    @app.callback(Output("page", "children"), Input("address", "data"), prevent_initial_call=True)
    def open_page(address: dict[str, Any]) -> list[Any]:
        page = page_for(store, workshop, View.from_query(address["query"]))
        return list(with_readable_text(page))
