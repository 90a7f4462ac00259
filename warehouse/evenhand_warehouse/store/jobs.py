"""Work that was asked for in the browser. It waits here until a worker runs it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.database import Database, now

State = Literal["waiting", "running", "cancelling", "done", "failed", "cancelled"]
UNFINISHED = ("waiting", "running", "cancelling")
MAX_WAITING = 50
LOG_SHOWN = 30_000
COLUMNS = "id, name, author, created, state, message, done, finished, request"


@dataclass(frozen=True)
class Job:
    id: int
    name: str
    author: str
    created: str
    state: State
    message: str  # the step that it is on, or how it ended
    done: float | None
    finished: str | None
    request: dict[str, Any]


class Jobs:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self.folder = folder

    def recent(self) -> list[Job]:
        return self._select("removed IS NULL ORDER BY id DESC LIMIT 100")

    def unfinished(self) -> list[Job]:
        return self._select("finished IS NULL ORDER BY id")

    def get(self, job_id: int) -> Job:
        for job in self._select("id = ? AND removed IS NULL", job_id):
            return job
        raise EvenhandError(f"There is no job {job_id}. It may have been removed.")

    def add(self, name: str, request: dict[str, Any], author: str) -> int:
        if len(self.unfinished()) >= MAX_WAITING:
            raise EvenhandError(f"{MAX_WAITING} jobs are waiting already. Cancel one, or try again later.")
        [(job_id,)] = self._database.change(
            "INSERT INTO jobs (name, request, author, created, state, message)"
            " VALUES (?, ?, ?, ?, 'waiting', '') RETURNING id",
            *(name, json.dumps(request), author, now()),
        )
        return int(job_id)

    def start(self, job_id: int) -> bool:
        """False if it was cancelled first."""
        sql = "UPDATE jobs SET state = 'running', message = 'Starting' WHERE id = ? AND state = 'waiting'"
        return bool(self._database.change(f"{sql} RETURNING id", job_id))

    def report(self, job_id: int, step: str, done: float | None) -> None:
        sql = "UPDATE jobs SET message = ?, done = ? WHERE id = ? AND state = 'running'"
        self._database.change(sql, step, done, job_id)

    def cancel(self, job_id: int, by: str) -> None:
        """A waiting job ends at once, and a running one when its worker has been stopped."""
        self._database.change(
            """
            UPDATE jobs SET message = ?, state = iif(state = 'waiting', 'cancelled', 'cancelling'),
                finished = iif(state = 'waiting', ?, NULL)
            WHERE id = ? AND state IN ('waiting', 'running')
            """,
            *(f"Cancelled by {by}.", now(), job_id),
        )

    def finish(self, job_id: int, state: Literal["done", "failed"], message: str) -> None:
        """The first word counts. A job that stored its run is done, whatever became of its worker."""
        with self._database.transaction() as connection:
            job = "WHERE id = ? AND finished IS NULL"
            stored = connection.execute("SELECT 1 FROM runs WHERE job = ?", (job_id,)).fetchall()
            if state == "failed" and stored:
                state, message = "done", "The run was stored."
            if state == "failed":
                connection.execute(
                    f"UPDATE jobs SET state = 'cancelled', finished = ? {job} AND state = 'cancelling'",
                    (now(), job_id),
                )
            connection.execute(
                f"UPDATE jobs SET state = ?, message = ?, finished = ? {job}", (state, message, now(), job_id)
            )

    def log_path(self, job_id: int) -> Path:
        return self.folder / f"{job_id}.log"

    def log(self, job_id: int) -> str:
        """Its end, if it is long."""
        try:
            with self.log_path(job_id).open("rb") as file:
                skipped = file.seek(max(file.seek(0, 2) - LOG_SHOWN, 0))
                return "…" * bool(skipped) + file.read().decode(errors="replace")
        except OSError:
            return ""

    def _select(self, condition: str, *parameters: object) -> list[Job]:
        rows = self._database.rows(f"SELECT {COLUMNS} FROM jobs WHERE {condition}", *parameters)
        return [Job(*row[:-1], request=json.loads(row[-1])) for row in rows]  # type: ignore[misc]
