"""The SQLite catalog. A run exists once its row is committed here, and not before."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.manifest import FORMAT_VERSION, Manifest

RESERVED_NAMES = {"main", "information_schema", "pg_catalog", "temp", "system", "memory"}

TABLES = (
    "CREATE TABLE audits (name TEXT PRIMARY KEY COLLATE NOCASE, kind TEXT NOT NULL)",
    """CREATE TABLE runs (
        id TEXT PRIMARY KEY,
        audit TEXT NOT NULL COLLATE NOCASE REFERENCES audits (name),
        number INTEGER NOT NULL,
        created TEXT NOT NULL,
        subjects INTEGER NOT NULL,
        models TEXT NOT NULL,
        UNIQUE (audit, number)
    )""",
)


@dataclass(frozen=True)
class Entry:
    """A run as the catalog lists it."""

    id: str
    audit: str
    kind: str
    number: int
    created: str
    subjects: int
    models: tuple[str, ...]

    @property
    def reference(self) -> str:
        return f"{self.audit}@{self.number}"


class Catalog:
    def __init__(self, path: Path) -> None:
        self.path = path

    def entries(self) -> list[Entry]:
        """Every run, by audit and then oldest first."""
        if not self.path.exists():
            return []
        with self._connect() as connection:
            if self._version(connection) == 0:
                return []
            rows = connection.execute(
                "SELECT id, name, kind, number, created, subjects, models FROM runs JOIN audits ON audit ="
                " name ORDER BY name, number"
            ).fetchall()
        return [Entry(*row[:-1], models=tuple(json.loads(row[-1]))) for row in rows]  # type: ignore[misc]

    def check_name(self, name: str, kind: str) -> None:
        """Refuses a name that a new run of this kind could not have."""
        if not re.fullmatch(r"[\w-]{1,100}", name, re.ASCII):
            raise EvenhandError(f'"{name}" cannot name an audit. Use up to 100 letters, digits, _ and -.')
        if name.lower() in RESERVED_NAMES:
            raise EvenhandError(f'"{name}" cannot name an audit, since SQL uses it. Choose another name.')
        for entry in self.entries():
            if entry.audit.lower() == name.lower() and entry.kind != kind:
                raise EvenhandError(f'"{entry.audit}" is a {entry.kind} audit. Choose another name.')

    def add(self, name: str, run_id: str, manifest: Manifest) -> None:
        created = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        models = json.dumps([model.label for model in manifest.models])
        with self._connect() as connection:
            connection.execute("BEGIN IMMEDIATE")
            if self._version(connection) == 0:
                for table in TABLES:
                    connection.execute(table)
                connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            connection.execute("INSERT OR IGNORE INTO audits VALUES (?, ?)", (name, manifest.kind))
            connection.execute(
                "INSERT INTO runs SELECT ?, ?, count(*) + 1, ?, ?, ? FROM runs WHERE audit = ?",
                (run_id, name, created, manifest.subjects, models, name),
            )
            connection.execute("COMMIT")

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        # The default rollback journal stays: WAL cannot be read from a read-only folder.
        try:
            with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as connection:
                yield connection
        except sqlite3.Error as error:
            raise EvenhandError(
                f"{self.path}: the catalog cannot be used ({error}). Check the folder's permissions and"
                " free space, or restore it from a backup."
            ) from error

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise EvenhandError(
                f"{self.path.parent}: this warehouse has format {version}, and this evenhand reads up to"
                f" format {FORMAT_VERSION}. Upgrade evenhand to open it."
            )
        return version
