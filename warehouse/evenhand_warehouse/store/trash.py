"""Removing hides a thing, and can be undone. Only purging deletes it."""

import shutil
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.store.catalog import Catalog, Entry
from evenhand_warehouse.store.database import Database, now
from evenhand_warehouse.store.disk import writing_to

TABLES = {"upload": "uploads", "view": "views", "job": "jobs"}  # of what can be removed, beside runs
REFERENCE = "audit || '@' || number"
RESTORABLE = "removed IS NOT NULL AND purged IS NULL"
PURGED_RUNS = "FROM runs WHERE purged IS NOT NULL"


@dataclass(frozen=True)
class Removed:
    kind: str  # "run", or a key of TABLES
    id: str  # a run goes by its reference
    name: str
    removed: str
    removed_by: str


class Trash:
    """The runs, uploads, saved views and jobs that were removed."""

    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self._folder = folder

    def all(self) -> list[Removed]:
        """Returns all that can be restored, the latest removal first."""
        queries = [
            f"SELECT 'run', {REFERENCE}, {REFERENCE}, removed, removed_by FROM runs WHERE {RESTORABLE}"
        ]
        for kind, table in TABLES.items():
            queries.append(
                f"SELECT '{kind}', CAST(id AS TEXT), name, removed, removed_by FROM {table}"
                " WHERE removed IS NOT NULL"
            )
        rows = self._database.rows(" UNION ALL ".join(queries) + " ORDER BY removed DESC")
        return [Removed(*row) for row in rows]

    def remove_runs(self, entries: list[Entry], by: str) -> None:
        """Hides these runs. `by` names who removed them."""
        moment = now("microseconds")  # shared by one removal, which is undone as a whole
        with self._database.transaction() as connection:
            connection.executemany(
                "UPDATE runs SET removed = ?, removed_by = ? WHERE id = ?",
                [(moment, by, entry.id) for entry in entries],
            )

    def restore_runs(self, reference: str) -> list[str]:
        """Undoes the latest removal of `NAME`, or that of the run `NAME@2`. Returns the runs' references."""
        removed_runs = self._removed_runs(reference)
        latest_removal = removed_runs[0].removed
        references = [run.id for run in removed_runs if run.removed == latest_removal]
        with self._database.transaction() as connection:
            for run_reference in references:
                self._restore_run(connection, run_reference)
        return references

    def remove(self, kind: str, key: str, by: str) -> str:
        """Hides an upload, a saved view or a finished job, and returns its name.

        Args:
            kind: "upload", "view" or "job".
            key: Its id.
            by: Who removes it.
        """
        condition = "removed IS NULL"
        if kind == "job":
            condition += " AND finished IS NOT NULL"
        return self._mark(kind, key, condition=condition, moment=now("microseconds"), by=by)

    def restore(self, kind: str, key: str) -> str:
        """Undoes `remove`, and returns the thing's name."""
        return self._mark(kind, key, condition="removed IS NOT NULL", moment=None, by=None)

    def purge(self, reference: str | None) -> list[Removed]:
        """Deletes for good, and returns what was in the trash of it.

        Args:
            reference: An audit or run whose removed runs go, with their saved views and jobs. With None,
                everything that was removed goes.
        """
        everything = reference is None
        if everything and not self._database.path.exists():
            return []
        with self._database.transaction() as connection:
            purged = self.all() if reference is None else self._removed_runs(reference)
            connection.executemany(
                f"UPDATE runs SET purged = ?, subjects = 0, models = '[]' WHERE {REFERENCE} = ?",
                [(now(), thing.id) for thing in purged if thing.kind == "run"],
            )
            files = self._delete_rows(connection, everything=everything)
            run_ids = connection.execute(f"SELECT id {PURGED_RUNS}").fetchall()  # with any that a try left
        with writing_to(self._folder):
            for file in files:
                file.unlink(missing_ok=True)
            for (run_id,) in run_ids:
                folder = self._folder / "runs" / run_id
                if folder.exists():
                    shutil.rmtree(folder)
        return purged

    def explain_absence(self, reference: str) -> str | None:
        """Returns why an audit or a run that was once here is not, or None if it never was."""
        rows = self._database.rows(
            f"""
            SELECT purged, removed, removed_by FROM runs
            WHERE removed IS NOT NULL AND (audit = ?1 OR lower({REFERENCE}) = lower(?1))
            ORDER BY purged IS NOT NULL, removed DESC
            """,
            reference,
        )
        if not rows:
            return None
        purged, removed, by = rows[0]
        if purged:
            return f"{reference} was removed, and deleted for good on {_day(purged)}."
        return (
            f"{reference} was removed by {by} on {_day(removed)}. An analyst can restore it on the Removed"
            f" page, or with: evenhand restore {reference}"
        )

    def _removed_runs(self, reference: str) -> list[Removed]:
        """Returns the removed runs of `NAME`, or the one that `NAME@2` is, the latest removal first."""
        runs_by_name: dict[str, list[Removed]] = {}
        for thing in self.all():
            if thing.kind == "run":
                audit, _, _ = thing.id.partition("@")
                runs_by_name.setdefault(audit, []).append(thing)
                runs_by_name[thing.id] = [thing]
        name = choose(reference, runs_by_name, what="removed audit or run", place=str(self._folder))
        return runs_by_name[name]

    def _restore_run(self, connection: sqlite3.Connection, reference: str) -> None:
        where = f"WHERE {REFERENCE} = ? AND {RESTORABLE}"
        for name, kind in connection.execute(f"SELECT audit, kind FROM runs {where}", [reference]):
            if any(entry.kind != kind for entry in Catalog(self._database).history(name)):
                raise EvenhandError(
                    f"{reference} is a {kind} run, and {name} is now another kind of audit. Remove that one"
                    " first."
                )
        connection.execute(f"UPDATE runs SET removed = NULL, removed_by = NULL {where}", [reference])

    def _delete_rows(self, connection: sqlite3.Connection, *, everything: bool) -> list[Path]:
        """Deletes purged runs' views and jobs, or all that was removed too. Returns the files that remain."""
        connection.execute(f"DELETE FROM views WHERE run IN (SELECT id {PURGED_RUNS})")
        jobs = connection.execute(
            f"DELETE FROM jobs WHERE id IN (SELECT job {PURGED_RUNS}) RETURNING id"
        ).fetchall()
        uploads = []
        if everything:
            connection.execute("DELETE FROM views WHERE removed IS NOT NULL")
            jobs += connection.execute("DELETE FROM jobs WHERE removed IS NOT NULL RETURNING id")
            uploads = connection.execute(
                "DELETE FROM uploads WHERE removed IS NOT NULL RETURNING id"
            ).fetchall()
        logs = [self._folder / "jobs" / f"{job_id}.log" for (job_id,) in jobs]
        return logs + [self._folder / "uploads" / upload_id for (upload_id,) in uploads]

    def _mark(self, kind: str, key: str, *, condition: str, moment: str | None, by: str | None) -> str:
        """Records when and by whom a thing was removed, if it meets the condition. Returns its name."""
        kind = choose(kind, TABLES, what="kind of thing", place="Remove")
        sql = f"UPDATE {TABLES[kind]} SET removed = ?, removed_by = ? WHERE id = ? AND {condition}"
        changed = self._database.change(f"{sql} RETURNING name", moment, by, key)
        if not changed:
            raise EvenhandError(f"That {kind} has changed since this page was drawn. Reload it.")
        [(name,)] = changed
        return str(name)


def _day(moment: str) -> str:
    day, _, _ = moment.partition("T")
    return day
