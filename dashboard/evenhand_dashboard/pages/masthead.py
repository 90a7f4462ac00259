"""The bar at the top of every page."""

from typing import Any

from dash import html

from evenhand_dashboard.auth.sessions import Person, visitor
from evenhand_dashboard.pages import history, parts, report_dialog, sharing, tabs
from evenhand_dashboard.pages.panels import aria, popover
from evenhand_dashboard.state import View
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted

PAGES = {"audits": "Audits", "new": "New audit", "data": "Data", "jobs": "Jobs", "removed": "Removed"}


def outside(view: View) -> Any:
    """Returns the bar of a page that shows no audit."""
    current = None
    if not view.text("audit"):
        current = view.text("page") or "audits"
    links = []
    for page, title in PAGES.items():
        if page == "audits":
            links.append(parts.nav_link(title, "?", current=page == current))
        elif visitor().is_analyst:
            links.append(parts.nav_link(title, parts.link_to(page), current=page == current))
    return _bar(html.Nav(links, **aria(label="Pages")), html.Span(className="origin"))


def of_run(store: Store, run: Run, view: View) -> Any:
    """Returns the bar of an audit's page."""
    entry = run.entry
    heading: list[Any] = [
        html.H1(entry.audit, title=entry.audit),
        html.Span(f"run {entry.number}", className="kind"),
    ]
    latest = store.catalog.history(entry.audit)[-1]
    if latest != entry:
        href = view.changed({"audit": latest.reference}).link
        heading.append(html.A(f"Latest: {latest.number}", href=href, className="newer"))
    origin = run.manifest.provenance.origin
    actions = [
        _about_menu(run),
        html.A("Reset", href=view.reset().link, className="reset", **aria(label="Reset the view")),
        sharing.menu(view),
        report_dialog.button(run),
    ]
    return _bar(
        html.Div(heading, className="audit-name"),
        tabs.navigation(run, view),
        html.Span(origin, className="origin", title=origin),
        html.Div(actions, className="actions"),
    )


def _about_menu(run: Run) -> Any:
    entry = run.entry
    made = f"Run {entry.number} of {entry.audit}, made {parts.when(entry.created)}"
    if entry.author:
        made += f" by {entry.author}"
    note_count = ""
    if notes := run.manifest.provenance.notes:
        note_count = f" ({counted(len(notes), 'note')})"
    button = html.Button(f"About{note_count}", className="plain", **aria(label=f"About this run{note_count}"))
    return popover(button, [html.P(f"{made}."), *history.story(run)])


def _account_menu(person: Person) -> Any:
    button = html.Button(person.name, className="plain person", **aria(label=f"Account of {person.name}"))
    sign_out = parts.button("Sign out", style="secondary", leave="")
    return popover(button, [html.P(f"Signed in as {person.name}, {person.role}."), sign_out])


def _bar(*content: Any) -> Any:
    children = [html.A("evenhand", href="?", className="brand"), *content]
    if visitor().signed_in:
        children.append(_account_menu(visitor()))
    return html.Header(children, className="masthead")
