"""The list of runs. A run exists once its row is committed here, and not before."""

import json
import re
from dataclasses import dataclass, fields
from typing import Any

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


COLUMNS = [column.name for column in fields(Entry)]


class Catalog:
    """The runs of a warehouse. Those that it adds are put down to `job`."""

    def __init__(self, database: Database, job: int | None = None) -> None:
        self._database = database
        self._job = job

    def entries(self, *, removed_too: bool = False) -> list[Entry]:
        """Returns every run that has not been removed, by audit and then oldest first."""
        condition = "removed IS NULL"
        if removed_too:
            condition = "purged IS NULL"
        return self._where(condition)

    def history(self, name: str) -> list[Entry]:
        """Returns an audit's runs, oldest first."""
        if not name.isascii():  # no audit's is, and SQLite refuses a command line's stray bytes
            return []
        return self._where("removed IS NULL AND audit = ?", name)

    def latest(self) -> list[Entry]:
        """Returns the latest run of each audit, by its name."""
        return self._where(
            "(audit, number) IN (SELECT audit, max(number) FROM runs WHERE removed IS NULL GROUP BY audit)"
        )

    def _where(self, condition: str, *parameters: object) -> list[Entry]:
        sql = f"SELECT {', '.join(COLUMNS)} FROM runs WHERE {condition} ORDER BY audit, number"
        return [_read_entry(row) for row in self._database.rows(sql, *parameters)]

    def check_name(self, name: str, kind: str) -> None:
        """Refuses a name that a new run of this kind could not have."""
        if not re.fullmatch(r"[\w-]{1,100}", name, re.ASCII):
            raise EvenhandError(f'"{name}" cannot name an audit. Use up to 100 letters, digits, _ and -.')
        if name.lower() in RESERVED_NAMES:
            raise EvenhandError(f'"{name}" cannot name an audit, since SQL uses it. Choose another name.')
        for entry in self.history(name):
            if entry.kind != kind:
                raise EvenhandError(f'"{entry.audit}" is a {entry.kind} audit. Choose another name.')

    def add(self, name: str, manifest: Manifest, *, run_id: str, manifest_sha256: str) -> Entry:
        """Commits a run whose folder is written, as the next of its audit, and returns its entry."""
        with self._database.transaction() as connection:
            self.check_name(name, manifest.kind)  # again, now that no other writer can take it
            # An audit keeps the letter case of its first run.
            [row] = connection.execute(
                f"""
                INSERT INTO runs
                    (id, audit, kind, number, created, subjects, models, job, manifest_sha256, author)
                SELECT :id, coalesce(min(audit), :audit), :kind, count(*) + 1, :created, :subjects, :models,
                    :job, :manifest_sha256, (SELECT author FROM jobs WHERE id = :job)
                FROM runs WHERE audit = :audit
                RETURNING {", ".join(COLUMNS)}
                """,
                {
                    "id": run_id,
                    "audit": name,
                    "kind": manifest.kind,
                    "created": now(),
                    "subjects": manifest.subjects,
                    "models": json.dumps([model.label for model in manifest.models]),
                    "job": self._job,
                    "manifest_sha256": manifest_sha256,
                },
            ).fetchall()
            # An earlier evenhand cannot read this run. Until one is added, a warehouse keeps its format.
            connection.execute(f"PRAGMA user_version = {manifest.format}")
        return _read_entry(row)


def _read_entry(row: tuple[Any, ...]) -> Entry:
    values = dict(zip(COLUMNS, row, strict=True))
    values["models"] = tuple(json.loads(values["models"]))
    return Entry(**values)
