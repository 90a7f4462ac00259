"""Puts the dashboard together."""

from pathlib import Path
from typing import Any

from dash import Dash

from evenhand_dashboard.auth import oidc, sign_in
from evenhand_dashboard.auth.guard import Guard
from evenhand_dashboard.auth.site import Site
from evenhand_dashboard.labels import naming_by_labels
from evenhand_dashboard.pages import controls, drawing, home, regrouping, reporting, shell, sql, tabs
from evenhand_dashboard.pages.team import actions, data, jobs, new_audit
from evenhand_dashboard.report.options import ReportOptions
from evenhand_dashboard.workshop import Workshop
from evenhand_warehouse.asking import question_options
from evenhand_warehouse.messages import naming_options
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.store.folder import Store


def create_app(store: Store, workshop: Workshop, site: Site) -> Dash:
    """Returns the dashboard of a warehouse.

    Args:
        store: The warehouse.
        workshop: Supplies the forms, and checks them.
        site: Where the dashboard is reached, and how people sign in.
    """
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
    app.index_string = shell.document(app.index_string)
    app.layout = shell.frame()
    app.server.add_url_rule("/healthz", "healthz", lambda: "ok")
    sign_in.register(app.server, guard)
    if site.provider:
        oidc.register(app.server, guard, site.provider)
    shell.register(app, store, workshop)
    drawing.register(app.server, store, tabs.PANELS, tabs.settings)
    controls.register(app)
    home.register(app, store)
    regrouping.register(app, store)
    reporting.register(app.server, store)

    guard.watch(app)  # what follows is for analysts alone
    sql.register(app, store)
    actions.register(app, store)
    data.register(app.server, store)
    new_audit.register(app, store, workshop)
    jobs.register(app, store, workshop)
    _name_options_by_label(app, workshop)
    return app


def _name_options_by_label(app: Dash, workshop: Workshop) -> None:
    """Makes every message that is shown while answering a request name options as the pages label them."""
    options = [
        *question_options().values(),
        *SearchOptions.options().values(),
        *ReportOptions.options().values(),
    ]
    for form in workshop.forms.values():
        options += form.options
    naming = naming_by_labels(options)
    answer = app.server.wsgi_app

    def answer_with_labels(environment: Any, start_response: Any) -> Any:
        with naming_options(naming):
            return answer(environment, start_response)

    app.server.wsgi_app = answer_with_labels
