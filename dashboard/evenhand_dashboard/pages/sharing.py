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


def is_query(saved: SavedView) -> bool:
    return View.from_query(saved.link).text("tab") == "sql"


def visible(store: Store) -> list[SavedView]:
    return [saved for saved in store.views.all() if visitor().is_analyst or not is_query(saved)]


def _essential(view: View) -> View:
    return view if view.text("tab") == "sql" else view.changed({"sql": None})


def save(store: Store, title: str, note: str, link: str) -> list[Any]:
    view = View.from_query(link)
    entry = store.entries(view.text("audit") or "")[-1]
    view = _essential(view).changed({"audit": entry.reference})
    store.views.add(title, note, entry, view.link, visitor().name)
    return [f"Saved “{title.strip()}”. It is listed on the home page."]


def saving(what: str) -> list[Any]:
    """assets/team.js reads the two boxes."""
    return [
        dmc.TextInput(label="Title", name="title", size="xs", inputProps={"maxLength": LONGEST["title"]}),
        dmc.Textarea(label="Note", name="note", size="xs", autosize=True, minRows=2),
        parts.button(f"Save this {what}", style="primary", action="save"),
    ]


def menu(view: View) -> Any:
    content = [
        html.P("The link names this run, so it will still show what you see after later runs."),
        parts.button("Copy the link", style="secondary", copy=""),
        *(saving("query" if view.text("tab") == "sql" else "view") if visitor().is_analyst else []),
    ]
    return popover(html.Button("Share", className="plain"), content)


def _byline(saved: SavedView) -> str:
    return f"Saved by {saved.author} on {saved.created[:10]}, of {saved.reference}"


def banner(store: Store, view: View) -> list[Any]:
    """A saved view's note, for as long as the reader changes nothing."""
    same = [
        s for s in visible(store) if sorted(View.from_query(s.link).pairs) == sorted(_essential(view).pairs)
    ]
    return [
        html.Aside(
            [html.B(s.title), html.Span(s.note), html.Span(_byline(s), className="note")], className="saved"
        )
        for s in same[:1]
    ]


def listed(views: Sequence[SavedView]) -> Any:
    items = [
        html.Li(
            [
                html.A(saved.title, href=saved.link),
                html.P(saved.note),
                html.P(
                    [
                        f"{'A query. ' * is_query(saved)}{_byline(saved)} ",
                        *[
                            parts.button(
                                "Remove", about=saved.title, action="remove", kind="view", key=saved.id
                            )
                        ]
                        * visitor().is_analyst,
                    ],
                    className="byline",
                ),
            ]
        )
        for saved in views
    ]
    return html.Ul(items, className="entries")
