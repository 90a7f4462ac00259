"""Saved views: links to a run, with a title, a note and an author. A saved query is a view of the SQL tab."""

import uuid
from dataclasses import dataclass

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.database import Database, now

LONGEST = {"title": 120, "note": 2_000, "link": 100_000}


@dataclass(frozen=True)
class SavedView:
    id: str
    title: str
    note: str
    link: str
    author: str
    created: str
    reference: str


class SavedViews:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[SavedView]:
        """Returns them, the newest first. Those of a removed run go, and come back, with it."""
        rows = self._database.rows("""
            SELECT views.id, name, note, link, views.author, views.created, audit || '@' || number
            FROM views JOIN runs ON runs.id = run
            WHERE views.removed IS NULL AND runs.removed IS NULL ORDER BY views.rowid DESC
        """)
        return [SavedView(*row) for row in rows]

    def add(self, title: str, note: str, run: Entry, link: str, author: str) -> None:
        """Saves a view, unless its author has saved just the same already.

        Args:
            title: What it is listed as.
            note: Any words on what it shows.
            run: The run that it is of.
            link: The address of the page, from its question mark on.
            author: Who saves it.
        """
        title = " ".join(title.split())
        note = note.strip()
        if not title:
            raise EvenhandError("Give it a title.")
        for what, text in {"title": title, "note": note, "link": link}.items():
            if len(text) > LONGEST[what]:
                raise EvenhandError(f"The {what} is over {LONGEST[what]:,} characters. Shorten it.")
        saved = (title, note, run.id, link, author)
        self._database.change(
            """
            INSERT INTO views (id, created, name, note, run, link, author) SELECT ?, ?, ?, ?, ?, ?, ?
            WHERE NOT EXISTS (
                SELECT 1 FROM views
                WHERE (name, note, run, link, author) = (?, ?, ?, ?, ?) AND removed IS NULL
            )
            """,
            uuid.uuid4().hex,
            now(),
            *saved,
            *saved,
        )
