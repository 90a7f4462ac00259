"""Runs each query in its own process, which is killed on time. DuckDB's own limits do not always hold."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import IO

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.sql.deliveries import Delivery as Delivery
from evenhand_warehouse.sql.limits import Limits
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.folder import Store

# What Python needs to start, and none of the server's secrets.
INHERITED = (
    "PATH",
    "PYTHONPATH",
    "PYTHONHOME",
    "PYTHONUSERBASE",
    "HOME",
    "LD_LIBRARY_PATH",
    "SYSTEMROOT",
    "APPDATA",
    "USERPROFILE",
    "TZ",
)
# Both would otherwise reserve more memory than the cap allows.
FRUGAL = {"ARROW_DEFAULT_MEMORY_POOL": "system", "OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Answer:
    file: IO[bytes]  # temporary, and gone once it is closed
    rows: int
    cuts: list[str]  # each way in which it was cut short


class Queries:
    """Runs the queries of a server's users, a few at a time."""

    def __init__(self, store: Store, limits: Limits | None = None) -> None:
        self._store = store
        self.limits = limits or Limits()
        self._asking: set[str] = set()
        self._lock = threading.Lock()

    def run(self, sql: str, form: Delivery, home: Entry, asker: str) -> Answer:
        """Returns a query's result, or refuses.

        Args:
            sql: The user's query.
            form: The form of the result's file.
            home: The run whose views need no schema before their names.
            asker: Who asks. Each person may have one query running.
        """
        if len(sql) > self.limits.characters:
            raise EvenhandError(f"The query is over {self.limits.characters:,} characters. Shorten it.")
        # The catalog holds the accounts, so the child is told of the runs and never opens it.
        task = {
            "sql": sql,
            "form": form,
            "home": home.id,
            "limits": asdict(self.limits),
            "folder": str(self._store.folder / "runs"),
            "entries": [asdict(entry) for entry in self._store.catalog.entries()],
        }
        output = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
        try:
            with self._turn(asker):
                rows, cuts = self._in_child(json.dumps(task).encode(), output)
        except BaseException:
            output.close()
            raise
        output.seek(0)
        return Answer(output, rows, cuts)

    @contextmanager
    def _turn(self, asker: str) -> Iterator[None]:
        """Takes a turn, or refuses. Nobody queues: each would hold a thread that others need for pages."""
        with self._lock:
            if asker in self._asking:
                raise EvenhandError("Your last query is still running. Try again when it has ended.")
            if len(self._asking) >= self.limits.at_once:
                raise EvenhandError("The server is busy with other people's queries. Try again in a moment.")
            self._asking.add(asker)
        try:
            yield
        finally:
            self._asking.discard(asker)

    def _in_child(self, task: bytes, output: IO[bytes]) -> tuple[int, list[str]]:
        """Has a new process write the result to `output`. Returns its rows, and how it was cut short."""
        inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
        try:
            child = subprocess.run(
                [sys.executable, "-P", "-m", "evenhand_warehouse.sql.child"],
                input=task,
                stdout=output,
                stderr=subprocess.PIPE,
                env=inherited | FRUGAL,
                timeout=self.limits.seconds,
            )
        except subprocess.TimeoutExpired:
            raise EvenhandError(self.limits.too_slow) from None
        try:
            report = json.loads(child.stderr.splitlines()[-1])
        except (IndexError, ValueError):
            raise EvenhandError(
                f"The query's process died, most likely at the limit of {self.limits.megabytes:,} MB of"
                " memory. Narrow it, or use an export."
            ) from None
        if "refusal" in report:
            raise EvenhandError(*report["refusal"])
        return report["rows"], report["cuts"]
