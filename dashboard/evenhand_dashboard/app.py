"""The app's factory."""

from pathlib import Path

from dash import Dash

from evenhand_dashboard.auth import oidc, sign_in
from evenhand_dashboard.auth.guard import Guard
from evenhand_dashboard.auth.site import Site
from evenhand_dashboard.kinds.ranking import selecting
from evenhand_dashboard.pages import controls, panels, regrouping, reporting, shell, sql, tabs
from evenhand_dashboard.pages.team import actions, data, jobs, new_audit
from evenhand_dashboard.workshop import Workshop
from evenhand_warehouse.store.folder import Store


def create_app(store: Store, workshop: Workshop, site: Site) -> Dash:
    guard = Guard(store, site)
    app = Dash(
        __name__,
        title="evenhand",
        update_title="",
        assets_folder=str(Path(__file__).with_name("assets")),
        routes_pathname_prefix="/",
        requests_pathname_prefix=f"{site.prefix}/",
        suppress_callback_exceptions=True,  # pages bring their components later
        enable_mcp=False,
        csrf_token_name=guard.csrf_cookie,
    )
    app.index_string = app.index_string.replace("<html>", '<html lang="en">')
    app.layout = shell.frame()
    app.server.add_url_rule("/healthz", "healthz", lambda: "ok")
    sign_in.register(app.server, guard)
    if site.provider:
        oidc.register(app.server, guard, site.provider)
    shell.register(app, store, workshop)
    panels.register(app, store, tabs.PANELS)
    controls.register(app, store, tabs.settings)
    regrouping.register(app, store)
    selecting.register(app, store)
    reporting.register(app.server, store)

    guard.watch(app)  # what follows is for analysts alone
    sql.register(app, store)
    actions.register(app, store)
    data.register(app.server, store)
    new_audit.register(app, store, workshop)
    jobs.register(app, store)
    return app
