"""What was removed, and can still be restored."""

from typing import Any

from dash import html

from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.tables import plain_table
from evenhand_warehouse.store.folder import Store


def layout(store: Store) -> Any:
    rows = [
        [
            each.name,
            each.kind,
            each.removed_by,
            parts.when(each.removed),
            parts.button("Restore", about=each.name, action="restore", kind=each.kind, key=each.id),
        ]
        for each in store.trash.all()
    ]
    table = plain_table(["Name", "Kind", "Removed by", "When", "Undo"], rows, prose=True)
    return parts.page(
        "Removed",
        "These are hidden from every page and query. They stay on the server until whoever runs it deletes"
        " them for good, with evenhand purge.",
        html.Div(table if rows else "Nothing has been removed.", className="card"),
    )
