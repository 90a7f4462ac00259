"""Work that was asked for in the browser. It waits here until a worker runs it."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.database import Database, now

State = Literal["waiting", "running", "cancelling", "done", "failed", "cancelled"]
UNFINISHED = ("waiting", "running", "cancelling")
MAX_WAITING = 50
MAX_LOG_BYTES_SHOWN = 30_000


@dataclass(frozen=True)
class Job:
    id: int
    name: str
    author: str
    created: str
    state: State
    message: str  # the step that it is on, or how it ended
    done: float | None  # the share of that step, if it is known
    finished: str | None
    request: dict[str, Any]


@dataclass(frozen=True)
class Product:
    """A run or an upload that a job made."""

    kind: Literal["run", "upload"]
    name: str  # a run goes by its reference
    removed: str | None
    removed_by: str | None


COLUMNS = [column.name for column in fields(Job)]


class Jobs:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self.folder = folder

    def recent(self) -> list[Job]:
        return self._select("removed IS NULL ORDER BY id DESC LIMIT 100")

    def unfinished(self) -> list[Job]:
        return self._select("finished IS NULL ORDER BY id")

    def last_request(self, name: str) -> dict[str, Any]:
        """Returns what was asked of the last job that finished an audit of this name, or nothing."""
        jobs = self._select("name = ? AND state = 'done' ORDER BY id DESC LIMIT 1", name)
        return jobs[0].request if jobs else {}

    def get(self, job_id: int) -> Job:
        jobs = self._select("id = ? AND removed IS NULL", job_id)
        if not jobs:
            raise EvenhandError(f"There is no job {job_id}. It may have been removed.")
        return jobs[0]

    def add(self, name: str, request: dict[str, Any], author: str) -> int:
        """Puts a job at the end of the queue, and returns its id."""
        if len(self.unfinished()) >= MAX_WAITING:
            raise EvenhandError(f"{MAX_WAITING} jobs are waiting already. Cancel one, or try again later.")
        [(job_id,)] = self._database.change(
            "INSERT INTO jobs (name, request, author, created, state, message)"
            " VALUES (?, ?, ?, ?, 'waiting', '') RETURNING id",
            name,
            json.dumps(request),
            author,
            now(),
        )
        return int(job_id)

    def start(self, job_id: int) -> bool:
        """Marks a waiting job as running. Returns False if it was cancelled first."""
        sql = "UPDATE jobs SET state = 'running', message = 'Starting' WHERE id = ? AND state = 'waiting'"
        return bool(self._database.change(f"{sql} RETURNING id", job_id))

    def report(self, job_id: int, step: str, done: float | None) -> None:
        """Records the step that a running job is on, and any share of it that is done."""
        sql = "UPDATE jobs SET message = ?, done = ? WHERE id = ? AND state = 'running'"
        self._database.change(sql, step, done, job_id)

    def cancel(self, job_id: int, by: str) -> None:
        """Ends a waiting job at once. A running one ends when its worker has been stopped."""
        self._database.change(
            """
            UPDATE jobs SET message = ?, state = iif(state = 'waiting', 'cancelled', 'cancelling'),
                finished = iif(state = 'waiting', ?, NULL)
            WHERE id = ? AND state IN ('waiting', 'running')
            """,
            f"Cancelled by {by}.",
            now(),
            job_id,
        )

    def finish(self, job_id: int, state: Literal["done", "failed"], message: str) -> None:
        """Records how a job ended, unless that is recorded already.

        A job that stored its run is done, whatever became of its worker. One that fails while it is being
        cancelled is cancelled.
        """
        with self._database.transaction() as connection:
            if_unfinished = "WHERE id = ? AND finished IS NULL"
            stored_runs = connection.execute("SELECT 1 FROM runs WHERE job = ?", (job_id,)).fetchall()
            if state == "failed" and stored_runs:
                state = "done"
                message = "The run was stored."
            if state == "failed":
                connection.execute(
                    f"UPDATE jobs SET state = 'cancelled', finished = ? {if_unfinished}"
                    " AND state = 'cancelling'",
                    (now(), job_id),
                )
            connection.execute(
                f"UPDATE jobs SET state = ?, message = ?, finished = ? {if_unfinished}",
                (state, message, now(), job_id),
            )

    def record_uploads(self, job_id: int, upload_ids: Sequence[str]) -> None:
        """Records the uploads that a job has generated. A run records its job itself."""
        request = self.get(job_id).request | {"generated": list(upload_ids)}
        self._database.change("UPDATE jobs SET request = ? WHERE id = ?", json.dumps(request), job_id)

    def products(self, jobs: Sequence[Job]) -> dict[int, list[Product]]:
        """Returns what each of these jobs made, by its id, with anything that has been removed since."""
        uploads = {}
        for upload_id, *facts in self._database.rows("SELECT id, name, removed, removed_by FROM uploads"):
            uploads[upload_id] = Product("upload", *facts)
        made: dict[int, list[Product]] = {}
        for job in jobs:
            made[job.id] = [uploads[key] for key in job.request.get("generated", ()) if key in uploads]
        runs = "SELECT job, audit || '@' || number, removed, removed_by FROM runs WHERE job IS NOT NULL"
        for job_id, *facts in self._database.rows(runs):
            if job_id in made:
                made[job_id].append(Product("run", *facts))
        return made

    def log_path(self, job_id: int) -> Path:
        return self.folder / f"{job_id}.log"

    def log(self, job_id: int) -> str:
        """Returns a job's log, or its end if it is long."""
        try:
            with self.log_path(job_id).open("rb") as file:
                size = file.seek(0, os.SEEK_END)
                skipped = max(size - MAX_LOG_BYTES_SHOWN, 0)
                file.seek(skipped)
                text = file.read().decode(errors="replace")
        except OSError:
            return ""
        if skipped:
            _, _, whole_lines = text.partition("\n")  # half a path could not be told for one, and hidden
            return f"…\n{whole_lines}"
        return text

    def _select(self, condition: str, *parameters: object) -> list[Job]:
        jobs = []
        sql = f"SELECT {', '.join(COLUMNS)} FROM jobs WHERE {condition}"
        for row in self._database.rows(sql, *parameters):
            values = dict(zip(COLUMNS, row, strict=True))
            values["request"] = json.loads(values["request"])
            jobs.append(Job(**values))
        return jobs
