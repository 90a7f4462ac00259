"""What was removed, and can still be restored."""

from typing import Any

from dash import html

from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.team import things
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.trash import Removed

KINDS = {"run": "Run of an audit", "upload": "File", "view": "Saved view", "job": "Job"}


def layout(store: Store) -> Any:
    content = things.none_yet(
        "Nothing has been removed", "What you remove waits here, in case you want it back."
    )
    if removals := store.trash.all():
        content = things.listed([_row(removal) for removal in removals])
    return parts.page(
        "Removed",
        "These are hidden from every page and query. They stay on the server until whoever runs it deletes"
        " them for good.",
        content,
    )


def _row(removal: Removed) -> Any:
    restore = parts.button(
        "Restore", style="secondary", about=removal.name, action="restore", kind=removal.kind, key=removal.id
    )
    return things.row(
        [removal.name, html.Span(KINDS[removal.kind], className="tag")],
        html.P(f"Removed by {removal.removed_by} on {parts.when(removal.removed)}", className="note"),
        tools=[restore],
    )
