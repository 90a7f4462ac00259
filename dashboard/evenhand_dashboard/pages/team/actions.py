"""What an analyst's buttons do. Each says what it did, and offers the way back."""

from collections.abc import Mapping
from typing import Any

import flask
from dash import Dash

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import sharing
from evenhand_dashboard.pages.panels import explain
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.readable import readable
from evenhand_warehouse.store.folder import Store

MAX_JOB_DIGITS = 11


def _act(store: Store, sent: Mapping[str, str]) -> dict[str, Any]:
    """Does what a button asks. Returns any `words` that say so, and what an `undo` would restore."""
    kind = sent.get("kind", "")
    key = sent.get("key", "")
    match sent.get("action"):
        case "save":
            title = sent.get("title", "")
            sharing.save(store, title=title, note=sent.get("note", ""), link=sent.get("link", ""))
            return {"words": readable(f"Saved “{title.strip()}”. It is listed on the home page.")}
        case "remove":
            name = _remove(store, kind, key)
            return {"words": readable(f"Removed {name}."), "undo": {"kind": kind, "key": key}}
        case "restore":
            return {"words": readable(f"Restored {_restore(store, kind, key)}.")}
        case "cancel" if kind == "job" and key.isdecimal() and len(key) <= MAX_JOB_DIGITS:
            store.jobs.cancel(int(key), visitor().name)
            return {}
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
    server: flask.Flask = app.server

    @server.post("/action")
    def act() -> flask.Response:
        sent = flask.request.form
        try:
            return flask.jsonify(_act(store, sent))
        except Exception as error:
            return flask.jsonify(words=explain(error), failed=True)
