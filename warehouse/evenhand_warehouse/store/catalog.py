"""The list of runs. A run exists once its row is committed here, and not before."""

import hashlib
import json
import re
from dataclasses import dataclass

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.database import Database, now
from evenhand_warehouse.store.manifest import Manifest

RESERVED_NAMES = {"main", "information_schema", "pg_catalog", "temp", "system", "memory"}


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
    author: str | None = None  # these two are known of a run that was started in the dashboard
    job: int | None = None
    manifest_sha256: str = ""

    @property
    def reference(self) -> str:
        return f"{self.audit}@{self.number}"


class Catalog:
    def __init__(self, database: Database, job: int | None = None) -> None:
        self._database = database
        self._job = job

    def entries(self, *, removed_too: bool = False) -> list[Entry]:
        """Every run that has not been removed, by audit and then oldest first."""
        rows = self._database.rows(
            "SELECT models, author, job, manifest_sha256, id, audit, kind, number, created, subjects FROM"
            f" runs WHERE {'purged' if removed_too else 'removed'} IS NULL ORDER BY audit, number"
        )
        return [
            Entry(
                run_id, audit, kind, number, created, subjects, tuple(json.loads(models)), author, job, sha256
            )
            for models, author, job, sha256, run_id, audit, kind, number, created, subjects in rows
        ]

    def history(self, name: str) -> list[Entry]:
        return [entry for entry in self.entries() if entry.audit.lower() == name.lower()]

    def check_name(self, name: str, kind: str) -> None:
        """Refuses a name that a new run of this kind could not have."""
        if not re.fullmatch(r"[\w-]{1,100}", name, re.ASCII):
            raise EvenhandError(f'"{name}" cannot name an audit. Use up to 100 letters, digits, _ and -.')
        if name.lower() in RESERVED_NAMES:
            raise EvenhandError(f'"{name}" cannot name an audit, since SQL uses it. Choose another name.')
        for entry in self.history(name):
            if entry.kind != kind:
                raise EvenhandError(f'"{entry.audit}" is a {entry.kind} audit. Choose another name.')

    def add(self, name: str, run_id: str, manifest: Manifest) -> None:
        models = json.dumps([model.label for model in manifest.models])
        sha256 = hashlib.sha256(manifest.to_json().encode()).hexdigest()
        with self._database.transaction() as connection:
            self.check_name(name, manifest.kind)  # again, now that no other writer can take it
            connection.execute(
                """
                INSERT INTO runs
                    (id, audit, kind, number, created, subjects, models, job, manifest_sha256, author)
                SELECT ?1, coalesce(min(audit), ?2), ?3, count(*) + 1, ?4, ?5, ?6, ?7, ?8,
                    (SELECT author FROM jobs WHERE id = ?7)
                FROM runs WHERE audit = ?2
                """,
                (run_id, name, manifest.kind, now(), manifest.subjects, models, self._job, sha256),
            )
            # An earlier evenhand cannot read this run. Until one is added, a warehouse keeps its format.
            connection.execute(f"PRAGMA user_version = {manifest.format}")
