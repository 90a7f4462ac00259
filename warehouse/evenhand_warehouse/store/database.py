"""The SQLite file that holds everything but the runs' own data."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.disk import writing_to
from evenhand_warehouse.store.manifest import FORMAT_VERSION

REMOVABLE = "removed TEXT, removed_by TEXT"
TABLES = (
    # A purged run keeps its row, so that no later run takes its number and its links.
    f"""runs (
        id TEXT PRIMARY KEY, audit TEXT NOT NULL COLLATE NOCASE, kind TEXT NOT NULL,
        number INTEGER NOT NULL, created TEXT NOT NULL, subjects INTEGER NOT NULL, models TEXT NOT NULL,
        manifest_sha256 TEXT NOT NULL, author TEXT, job INTEGER, purged TEXT, {REMOVABLE},
        UNIQUE (audit, number)
    )""",
    f"""uploads (
        id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, size INTEGER NOT NULL,
        sha256 TEXT NOT NULL, origin TEXT NOT NULL, author TEXT NOT NULL, created TEXT NOT NULL, {REMOVABLE}
    )""",
    f"""jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, request TEXT NOT NULL,
        author TEXT NOT NULL, created TEXT NOT NULL, state TEXT NOT NULL, message TEXT NOT NULL, done REAL,
        finished TEXT, {REMOVABLE}
    )""",
    f"""views (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, note TEXT NOT NULL, run TEXT NOT NULL REFERENCES runs,
        link TEXT NOT NULL, author TEXT NOT NULL, created TEXT NOT NULL, {REMOVABLE}
    )""",
    "accounts (name TEXT PRIMARY KEY COLLATE NOCASE, role TEXT NOT NULL, password_hash TEXT NOT NULL)",
)


class CatalogError(EvenhandError):
    """The catalog is damaged, locked or out of space."""


def now(timespec: str = "seconds") -> str:
    """Returns the time in UTC as the catalog keeps it, such as 2026-01-31T09:30:00Z."""
    return datetime.now(UTC).isoformat(timespec=timespec).replace("+00:00", "Z")


class Database:
    """Connects for each use, so that threads and processes can share it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        """Returns a query's rows. A warehouse that does not exist yet has none, and is not created."""
        if not self.path.exists():
            return []
        with self._connect() as connection:
            if self._version(connection) == 0:  # its tables are not made yet
                return []
            return connection.execute(sql, parameters).fetchall()

    def change(self, sql: str, *parameters: object) -> list[Any]:
        """Runs one statement in a transaction of its own, and returns any rows that it gives."""
        with self.transaction() as connection:
            return connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Yields the only connection that may write. Its changes are committed if the block ends well."""
        with self._connect(create=True) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE")
            if self._version(connection) == 0:
                for table in TABLES:
                    connection.execute(f"CREATE TABLE {table}")
                connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            yield connection
            connection.execute("COMMIT")

    @contextmanager
    def _connect(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        if create:
            with writing_to(self.path.parent):
                self.path.parent.mkdir(parents=True, exist_ok=True)
        # The default rollback journal stays: WAL cannot be read from a read-only folder.
        try:
            with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as connection:
                yield connection
        except sqlite3.Error as error:
            raise CatalogError(
                f"{self.path}: the catalog cannot be used ({error}). Check the folder's permissions and"
                " free space, or restore it from a backup."
            ) from error

    def _version(self, connection: sqlite3.Connection) -> int:
        """Returns the warehouse's format, or 0 for an empty file. Refuses a later format than ours."""
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise EvenhandError(
                f"{self.path.parent}: this warehouse has format {version}, and this evenhand reads up to"
                f" format {FORMAT_VERSION}. Upgrade evenhand to open it."
            )
        return version
