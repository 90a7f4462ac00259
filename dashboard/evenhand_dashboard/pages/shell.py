"""The frame round every page, and which page a link opens."""

from typing import Any
from urllib.parse import quote
from uuid import uuid4

import dash_mantine_components as dmc
from dash import ALL, ClientsideFunction, Dash, Input, Output, State, dcc, html

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.theme import FONT
from evenhand_dashboard.pages import home, masthead, parts, sharing, tabs
from evenhand_dashboard.pages.panels import aria, explain
from evenhand_dashboard.pages.readable_text import with_readable_text
from evenhand_dashboard.pages.team import data, jobs, new_audit, removed
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import Workshop
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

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
THEME = {
    "fontFamily": FONT,
    "primaryColor": "brand",
    "colors": {"brand": BLUES},
    "defaultRadius": 6,
    # A list's options are drawn only when it opens, since a wide table has hundreds in each.
    "components": {"Combobox": {"defaultProps": {"keepMounted": False}}},
}
# In the page itself, since Chromium asks for a linked icon again at each change of address.
ICON = (
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><rect width='16' height='16' rx='3'"
    " fill='#14233c'/><path d='M3 4h10v3H3zM3 9h10v3H3z' fill='#7fb2ff'/></svg>"
)


def document(template: str) -> str:
    """Returns Dash's HTML with a language and an icon."""
    icon = f'<link rel="icon" href="data:image/svg+xml,{quote(ICON)}">'
    return template.replace("<html>", '<html lang="en">').replace("{%favicon%}", icon)


def frame() -> Any:
    """Returns what stays in the browser from one page to the next."""
    offline = html.P(
        "The server did not answer, so what you see may be out of date. Reload once it is running.",
        id="offline",
        role="alert",
    )
    page = html.Div(html.P("Loading…", className="home"), id="page")
    notices = [html.Div(id=name, className="notice", role="status") for name in ("notice", "transfer")]
    stores = [dcc.Store(id=name) for name in ("address", "changes", "destination")]
    # The scripts in assets/ fill these two.
    following = html.Div(id="following", role="status")
    tip = html.Div(id="tip", **aria(hidden="true"))
    return dmc.MantineProvider(
        [*stores, offline, page, html.Div(notices, id="notices"), following, tip],
        theme=THEME,
        forceColorScheme="light",
        id="frame",
    )


def page_for(store: Store, workshop: Workshop, view: View, arrived: View | None = None) -> list[Any]:
    """Returns the page that a link opens, or one that says why it cannot.

    Args:
        store: The warehouse.
        workshop: Supplies the forms.
        view: The link.
        arrived: The link before assets/address.js tidied it, by which a saved view is known.
    """
    audit = view.text("audit")
    try:
        if audit is None:
            return [masthead.outside(view), html.Main(_outside(store, workshop, view))]
        return _audit_page(store, view.run_in(store), view=view, arrived=arrived or view)
    except Exception as error:
        message = parts.page("This page cannot be opened", explain(error), html.A("See all audits", href="?"))
        return [masthead.outside(view), html.Main(message)]


def _audit_page(store: Store, run: Run, *, view: View, arrived: View) -> list[Any]:
    reference = run.entry.reference
    view = view.changed({"audit": reference})
    banner = sharing.banner(store, arrived.changed({"audit": reference}))
    drawing = uuid4().hex  # tells this page from the last, even if both have one address
    marked: dict[str, Any] = {"data-drawing": drawing}
    alert = html.Div(id="alert", role="status")
    return [
        masthead.of_run(store, run, view),
        html.Main([*banner, alert, tabs.layout(store, run, view)], key=drawing, **marked),
        dcc.Store(id="query", data=view.link),
        dcc.Store(id="run", data={"reference": reference, "by": view.grouped_by(run), "drawing": drawing}),
        dcc.Store(id="drawing", data=drawing),
    ]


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
    def in_browser(function: str, *wiring: Input | Output | State, **options: bool) -> None:
        app.clientside_callback(ClientsideFunction("evenhand", function), *wiring, **options)

    in_browser("openPage", Output("address", "data"), Input("frame", "id"))
    in_browser(
        "runOpened",
        Input("run", "data", allow_optional=True),
        Input("page", "children"),
        State({"control": ALL}, "id"),
        State({"switch": ALL}, "id"),
    )
    in_browser("visit", Input("destination", "data"), prevent_initial_call=True)

    @app.callback(Output("page", "children"), Input("address", "data"), prevent_initial_call=True)
    def open_page(address: dict[str, Any]) -> list[Any]:
        view = View.from_query(address["query"])
        arrived = View.from_query(address.get("arrived", address["query"]))
        page = page_for(store, workshop, view=view, arrived=arrived)
        return list(with_readable_text(page))
