"""The bar at the top of every page."""

from typing import Any

from dash import html

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import history, parts, reporting, sharing, tabs
from evenhand_dashboard.pages.panels import aria, popover
from evenhand_dashboard.state import View
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted

PAGES = {"audits": "Audits", "new": "New audit", "data": "Data", "jobs": "Jobs", "removed": "Removed"}


def outside(view: View) -> Any:
    current = None if view.text("audit") else view.text("page") or "audits"
    links = [
        html.A(
            title,
            href="?" if page == "audits" else parts.link_to(page),
            **aria(current=str(page == current).lower()),
        )
        for page, title in PAGES.items()
        if visitor().is_analyst or page == "audits"
    ]
    return _bar(html.Nav(links, **aria(label="Pages")), html.Span(className="spacer"))


def of_run(store: Store, run: Run, view: View) -> Any:
    entry, provenance = run.entry, run.manifest.provenance
    latest = store.catalog.history(entry.audit)[-1]
    newer = html.A(
        f"Latest: {latest.number}", href=view.changed({"audit": latest.reference}).link, className="newer"
    )
    made = f"Run {entry.number} of {entry.audit}, made {parts.when(entry.created)}"
    story = [html.P(f"{made}{f' by {entry.author}' * bool(entry.author)}."), *history.story(run)]
    notes = f" ({counted(len(provenance.notes), 'note')})" if provenance.notes else ""
    return _bar(
        html.H1(entry.audit, title=entry.audit),
        html.Span(f"run {entry.number}", className="kind"),
        *[newer] * (latest != entry),
        tabs.navigation(view),
        html.Span(provenance.origin, className="origin", title=provenance.origin),
        html.Span(className="spacer"),
        popover(
            html.Button(f"About{notes}", className="plain", **aria(label=f"About this run{notes}")), story
        ),
        html.A("Reset", href=view.reset().link, className="reset", **aria(label="Reset the view")),
        sharing.menu(view),
        reporting.menu(run),
    )


def _bar(*content: Any) -> Any:
    person = visitor()
    account = popover(
        html.Button(person.name, className="plain person", **aria(label=f"Account of {person.name}")),
        [
            html.P(f"Signed in as {person.name}, {person.role}."),
            parts.button("Sign out", style="secondary", leave=""),
        ],
    )
    brand = html.A("evenhand", href="?", className="brand")
    return html.Header([brand, *content, *[account] * person.signed_in], className="masthead")
