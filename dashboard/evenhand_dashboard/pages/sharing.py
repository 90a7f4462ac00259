"""Handing on a view: its link, and saving it under a title."""

from collections.abc import Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import html

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.panels import popover
from evenhand_dashboard.state import View
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.views import LONGEST, SavedView


def _shows_query(view: View) -> bool:
    return view.text("tab") == "sql"


def is_query(saved: SavedView) -> bool:
    return _shows_query(View.from_query(saved.link))


def visible(store: Store) -> list[SavedView]:
    """Returns the saved views that the visitor may open."""
    return [saved for saved in store.views.all() if visitor().is_analyst or not is_query(saved)]


def _without_unseen_query(view: View) -> View:
    if _shows_query(view):
        return view
    return view.changed({"sql": None})


def save(store: Store, title: str, note: str, link: str) -> None:
    """Saves the view that a link opens, for the run that it opens now."""
    view = View.from_query(link)
    entry = store.entries(view.text("audit") or "")[-1]
    view = _without_unseen_query(view).changed({"audit": entry.reference})
    store.views.add(title, note, entry, view.link, visitor().name)


def saving(what: str) -> list[Any]:
    """Returns the boxes and the button that save a "view" or a "query". assets/team.js reads the boxes."""
    title = {"maxLength": LONGEST["title"], "required": True}
    return [
        html.H2(f"Save this {what} for the team"),
        html.P("It is listed on the home page, with your name.", className="note"),
        dmc.TextInput(label="Title", name="title", size="xs", inputProps=title),
        dmc.Textarea(label="Note", name="note", size="xs", autosize=True, minRows=2),
        parts.button(f"Save this {what}", style="primary", action="save"),
    ]


def menu(view: View) -> Any:
    about = "The link names this run, so it will still show what you see after later runs."
    if _shows_query(view):
        about += " It holds the query that was last run."
    content = [
        html.H2("Send a link"),
        html.P(about, className="note"),
        parts.button("Copy the link", style="secondary", copy=""),
    ]
    if visitor().is_analyst:
        what = "query" if _shows_query(view) else "view"
        content += [html.Hr(), *saving(what)]
    return popover(html.Button("Share", className="plain"), content)


def _byline(saved: SavedView) -> str:
    return f"Saved by {saved.author} on {saved.created[:10]}, of {saved.reference}"


def banner(store: Store, view: View) -> list[Any]:
    """Returns the title and note of the saved view that this is, if it is one."""
    parameters = sorted(_without_unseen_query(view).pairs)
    for saved in visible(store):
        if sorted(View.from_query(saved.link).pairs) == parameters:
            content = [
                html.B(saved.title),
                html.Span(saved.note),
                html.Span(_byline(saved), className="note"),
            ]
            return [html.Aside(content, className="saved")]
    return []


def listed(views: Sequence[SavedView]) -> Any:
    return html.Ul([_entry(saved) for saved in views], className="entries")


def _entry(saved: SavedView) -> Any:
    byline = f"{_byline(saved)} "
    if is_query(saved):
        byline = f"A query. {byline}"
    footer: list[Any] = [byline]
    if visitor().is_analyst:
        footer.append(parts.button("Remove", about=saved.title, action="remove", kind="view", key=saved.id))
    return html.Li(
        [html.A(saved.title, href=saved.link), html.P(saved.note), html.P(footer, className="byline")]
    )
