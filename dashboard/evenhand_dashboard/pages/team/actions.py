"""What an analyst's buttons do. Each says what it did, and offers the way back."""

from typing import Any
from uuid import uuid4

from dash import Dash, Input, Output, html, no_update

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import parts, sharing
from evenhand_dashboard.pages.panels import explain
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.store.folder import Store


def act(store: Store, action: str, kind: str, key: str) -> list[Any]:
    by = visitor().name
    match action, kind:
        case "remove", "run":
            store.trash.remove_runs(store.entries(key), by)
            return [f"Removed {key}.", parts.button("Undo", action="restore", kind=kind, key=key)]
        case "remove", _:
            name = store.trash.remove(kind, key, by)
            return [f"Removed {name}.", parts.button("Undo", action="restore", kind=kind, key=key)]
        case "restore", "run":
            return [f"Restored {listing(store.trash.restore_runs(key))}."]
        case "restore", _:
            return [f"Restored {store.trash.restore(kind, key)}."]
        case "cancel", "job" if key.isdecimal() and len(key) < 12:
            store.jobs.cancel(int(key), by)
            return []
    raise EvenhandError("There is no such action. Reload the page.")


def register(app: Dash, store: Store) -> None:
    @app.callback(
        Output("notice", "children"),
        Output("redraw", "data"),
        Input("action", "data"),
        prevent_initial_call=True,
    )
    def do(sent: dict[str, Any]) -> tuple[Any, Any]:
        try:
            if sent["action"] == "save":
                said = sharing.save(store, *(str(sent.get(part) or "") for part in ("title", "note", "link")))
            else:
                said = act(store, *(str(sent.get(part)) for part in ("action", "kind", "key")))
        except Exception as error:
            return [parts.failure(explain(error)), parts.button("Close", close="")], no_update
        return said and [html.P(said[0]), *said[1:], parts.button("Close", close="")], uuid4().hex
