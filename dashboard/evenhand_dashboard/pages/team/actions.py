"""What an analyst's buttons do. Each says what it did, and offers the way back."""

from collections.abc import Mapping
from typing import Any
from uuid import uuid4

from dash import Dash, Input, Output, html, no_update

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import parts, sharing
from evenhand_dashboard.pages.panels import explain
from evenhand_dashboard.pages.readable_text import with_readable_text
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.store.folder import Store

MAX_JOB_DIGITS = 11


def _act(store: Store, sent: Mapping[str, Any]) -> list[Any]:
    """Does what a button asks, and returns the notice that says so, if one is needed."""

    def text(name: str) -> str:
        return str(sent.get(name) or "")

    kind = text("kind")
    key = text("key")
    match sent["action"]:
        case "save":
            sharing.save(store, title=text("title"), note=text("note"), link=text("link"))
            return [html.P(f"Saved “{text('title').strip()}”. It is listed on the home page.")]
        case "remove":
            name = _remove(store, kind, key)
            return [html.P(f"Removed {name}."), parts.button("Undo", action="restore", kind=kind, key=key)]
        case "restore":
            return [html.P(f"Restored {_restore(store, kind, key)}.")]
        case "cancel" if kind == "job" and key.isdecimal() and len(key) <= MAX_JOB_DIGITS:
            store.jobs.cancel(int(key), visitor().name)
            return []
    raise EvenhandError("There is no such action. Reload the page.")


def _remove(store: Store, kind: str, key: str) -> str:
    """Returns the name of what it removed."""
    if kind == "run":
        store.trash.remove_runs(store.entries(key), visitor().name)
        return key
    return store.trash.remove(kind, key, visitor().name)


def _restore(store: Store, kind: str, key: str) -> str:
    """Returns the name of what it restored."""
    if kind == "run":
        return listing(store.trash.restore_runs(key))
    return store.trash.restore(kind, key)


def register(app: Dash, store: Store) -> None:
    @app.callback(
        Output("notice", "children"),
        Output("redraw", "data"),
        Input("action", "data"),
        prevent_initial_call=True,
    )
    def act(sent: dict[str, Any]) -> tuple[Any, Any]:
        close = parts.button("Close", close="")
        try:
            notice = _act(store, sent)
        except Exception as error:
            return [parts.failure(explain(error)), close], no_update
        if notice:
            notice.append(close)
        return with_readable_text(notice), uuid4().hex
