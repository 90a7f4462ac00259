"""The frame round every page, and which page a link opens."""

from typing import Any
from uuid import uuid4

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, Output, dcc, html

from evenhand_dashboard.figures.theme import FONT
from evenhand_dashboard.pages import home, tabs
from evenhand_dashboard.pages.panels import explain, popover
from evenhand_dashboard.state import View
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted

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
    stores = [dcc.Store(id=name) for name in ("address", "changes")]
    return dmc.MantineProvider([*stores, offline, page], theme=THEME, forceColorScheme="light", id="frame")


def page_for(store: Store, view: View) -> list[Any]:
    name = view.text("audit")
    try:
        if name is None:
            return [_masthead(), html.Main(home.layout(store))]
        run = store.run(name)
        stores = [
            dcc.Store(id="query", data=view.link),
            dcc.Store(id="settings"),
            dcc.Store(id="drawing", data=uuid4().hex),
        ]
        return [_masthead(*_about(run, view)), html.Main(tabs.layout(run, view)), *stores]
    except Exception as error:
        message = [
            html.H1("This page cannot be opened"),
            html.P(explain(error)),
            html.A("See all audits", href="?"),
        ]
        return [_masthead(), html.Main(message, className="home")]


def _masthead(*parts: Any) -> Any:
    return html.Header([html.A("evenhand", href="?", className="brand"), *parts], className="masthead")


def _about(run: Run, view: View) -> list[Any]:
    manifest, entry = run.manifest, run.entry
    provenance = manifest.provenance
    story = [
        html.P(f"Run {entry.number} of {entry.audit}, made {home.when(entry)}. {provenance.origin}"),
        *(
            html.P(f"{i.role.capitalize()}: {i.name}, {counted(i.rows, 'row')}, SHA-256 {i.sha256[:12]}…")
            for i in provenance.inputs
        ),
        *(html.P(note, className="warning") for note in provenance.notes),
    ]
    notes = f" ({counted(len(provenance.notes), 'note')})" if provenance.notes else ""
    return [
        html.H1(entry.audit),
        html.Span(f"run {entry.number}", className="kind"),
        tabs.navigation(view),
        html.Span(provenance.origin, className="origin", title=provenance.origin),
        popover(html.Button(f"About this run{notes}", className="plain"), story),
        html.A("Reset the view", href=view.reset().link),
    ]


def register(app: Dash, store: Store) -> None:
    app.clientside_callback(
        ClientsideFunction("evenhand", "start"), Output("address", "data"), Input("frame", "id")
    )

    @app.callback(Output("page", "children"), Input("address", "data"), prevent_initial_call=True)
    def open_page(query: str) -> list[Any]:
        return page_for(store, View.from_query(query))
