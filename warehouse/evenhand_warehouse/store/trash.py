"""Removing hides a thing, and can be undone. Only purging deletes it."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.store.catalog import Catalog, Entry
from evenhand_warehouse.store.database import Database, now, writing_to

KINDS = ("upload", "view", "job")  # beside runs; each has a table
REFERENCE = "audit || '@' || number"
RESTORABLE = "removed IS NOT NULL AND purged IS NULL"


@dataclass(frozen=True)
class Removed:
    kind: str
    id: str  # a run goes by its reference
    name: str
    removed: str
    removed_by: str


class Trash:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self._folder = folder

    def all(self) -> list[Removed]:
        """The latest first."""
        parts = [f"SELECT 'run', {REFERENCE}, {REFERENCE}, removed, removed_by FROM runs WHERE {RESTORABLE}"]
        parts += [
            f"SELECT '{kind}', id || '', name, removed, removed_by FROM {kind}s WHERE removed IS NOT NULL"
            for kind in KINDS
        ]
        return [Removed(*row) for row in self._database.rows(" UNION ALL ".join(parts) + " ORDER BY 4 DESC")]

    def remove_runs(self, entries: list[Entry], by: str) -> None:
        moment = now("microseconds")  # shared by one removal, which is undone as a whole
        with self._database.transaction() as connection:
            connection.executemany(
                "UPDATE runs SET removed = ?, removed_by = ? WHERE id = ?",
                [(moment, by, entry.id) for entry in entries],
            )

    def restore_runs(self, reference: str) -> list[str]:
        """`NAME` undoes the audit's latest removal, and `NAME@2` that of its second run."""
        found = self._runs(reference)
        found = [run for run in found if run.removed == found[0].removed]
        with self._database.transaction() as connection:
            for run in found:
                where = f"WHERE {REFERENCE} = ? AND {RESTORABLE}"
                for name, kind in connection.execute(f"SELECT audit, kind FROM runs {where}", [run.id]):
                    if any(entry.kind != kind for entry in Catalog(self._database).history(name)):
                        raise EvenhandError(
                            f"{run.id} is a {kind} run, and {name} is now another kind of audit. Remove that"
                            " one first."
                        )
                connection.execute(f"UPDATE runs SET removed = NULL, removed_by = NULL {where}", [run.id])
        return [run.id for run in found]

    def remove(self, kind: str, key: str, by: str) -> str:
        """Returns its name."""
        busy = " AND finished IS NOT NULL" if kind == "job" else ""
        return self._mark(kind, key, now("microseconds"), by, f"removed IS NULL{busy}")

    def restore(self, kind: str, key: str) -> str:
        return self._mark(kind, key, None, None, "removed IS NOT NULL")

    def purge(self, reference: str | None) -> list[Removed]:
        """An audit's removed runs, with their saved views and jobs; or else everything that was removed."""
        if reference is None and not self._database.path.exists():
            return []
        with self._database.transaction() as connection:
            found = self.all() if reference is None else self._runs(reference)
            for each in found:
                if each.kind == "run":
                    sql = f"UPDATE runs SET purged = ?, subjects = 0, models = '[]' WHERE {REFERENCE} = ?"
                    connection.execute(sql, (now(), each.id))
            purged = "FROM runs WHERE purged IS NOT NULL"
            everything = "removed IS NOT NULL" if reference is None else "false"
            connection.execute(f"DELETE FROM views WHERE {everything} OR run IN (SELECT id {purged})")
            jobs = connection.execute(
                f"DELETE FROM jobs WHERE {everything} OR id IN (SELECT job {purged}) RETURNING id"
            ).fetchall()
            uploads = connection.execute(f"DELETE FROM uploads WHERE {everything} RETURNING id").fetchall()
            runs = connection.execute(f"SELECT id {purged}").fetchall()  # and any that an earlier try left
        with writing_to(self._folder):
            for name in (*(f"jobs/{job}.log" for (job,) in jobs), *(f"uploads/{key}" for (key,) in uploads)):
                (self._folder / name).unlink(missing_ok=True)
            for (run_id,) in runs:
                if (folder := self._folder / "runs" / run_id).exists():
                    shutil.rmtree(folder)
        return found

    def explain_absence(self, reference: str) -> str | None:
        """Why an audit or a run that was once here is not."""
        rows = self._database.rows(
            f"SELECT purged, removed, removed_by FROM runs WHERE removed IS NOT NULL AND (audit = ?1 OR"
            f" lower({REFERENCE}) = lower(?1)) ORDER BY purged IS NOT NULL, removed DESC",
            reference,
        )
        if not rows:
            return None
        purged, removed, by = rows[0]
        if purged:
            return f"{reference} was removed, and deleted for good on {purged[:10]}."
        return (
            f"{reference} was removed by {by} on {removed[:10]}. An analyst can restore it on the Removed"
            f" page, or with: evenhand restore {reference}"
        )

    def _runs(self, reference: str) -> list[Removed]:
        runs = [each for each in self.all() if each.kind == "run"]
        names = dict.fromkeys(name for run in runs for name in (run.id.partition("@")[0], run.id))
        name = choose(reference, names, what="removed audit or run", place=str(self._folder))
        return [run for run in runs if name in (run.id, run.id.partition("@")[0])]

    def _mark(self, kind: str, key: str, moment: str | None, by: str | None, condition: str) -> str:
        kind = choose(kind, KINDS, what="kind of thing", place="Remove")
        sql = f"UPDATE {kind}s SET removed = ?, removed_by = ? WHERE id = ? AND {condition} RETURNING name"
        for (name,) in self._database.change(sql, moment, by, key):
            return str(name)
        raise EvenhandError(f"That {kind} has changed since this page was drawn. Reload it.")
