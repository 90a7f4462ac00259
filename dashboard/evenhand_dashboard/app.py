"""The app's factory."""

from pathlib import Path

from dash import Dash

from evenhand_dashboard.pages import controls, panels, regrouping, shell, tabs
from evenhand_dashboard.pages.ranking import selecting
from evenhand_warehouse.store.folder import Store


def create_app(store: Store) -> Dash:
    app = Dash(
        __name__,
        title="evenhand",
        update_title="",
        assets_folder=str(Path(__file__).with_name("assets")),
        suppress_callback_exceptions=True,  # pages bring their components later
        enable_mcp=False,
    )
    app.index_string = app.index_string.replace("<html>", '<html lang="en">')
    app.server.add_url_rule("/healthz", "healthz", lambda: "ok")
    app.layout = shell.frame()
    shell.register(app, store)
    panels.register(app, store, tabs.PANELS)
    controls.register(app, store, tabs.settings)
    regrouping.register(app, store)
    selecting.register(app, store)
    return app
