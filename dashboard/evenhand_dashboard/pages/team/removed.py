"""What was removed, and can still be restored."""

from typing import Any

from dash import html

from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.tables import plain_table
from evenhand_warehouse.store.folder import Store


def layout(store: Store) -> Any:
    rows = [
        [
            removal.name,
            removal.kind,
            removal.removed_by,
            parts.when(removal.removed),
            parts.button("Restore", about=removal.name, action="restore", kind=removal.kind, key=removal.id),
        ]
        for removal in store.trash.all()
    ]
    content: Any = "Nothing has been removed."
    if rows:
        content = plain_table(["Name", "Kind", "Removed by", "When", "Undo"], rows, prose=True)
    return parts.page(
        "Removed",
        "These are hidden from every page and query. They stay on the server until whoever runs it deletes"
        " them for good, with evenhand purge.",
        html.Div(content, className="card"),
    )
