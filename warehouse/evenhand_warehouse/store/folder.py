"""The warehouse as a whole: finds runs by name, and publishes new ones."""

import copy
import os
import uuid
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.accounts import Accounts
from evenhand_warehouse.store.catalog import Catalog, Entry
from evenhand_warehouse.store.checkpoints import Checkpoints
from evenhand_warehouse.store.database import Database
from evenhand_warehouse.store.jobs import Jobs
from evenhand_warehouse.store.remembering import Remembering
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.store.trash import Trash
from evenhand_warehouse.store.unfinished import Unfinished
from evenhand_warehouse.store.uploads import Uploads
from evenhand_warehouse.store.views import SavedViews
from evenhand_warehouse.store.writing import Draft, write_run

DEFAULT_FOLDER = "audits"


class Store(Remembering):
    """A warehouse folder. Nothing is created until something is stored."""

    MAX_REMEMBERED = 32  # open runs

    def __init__(self, folder: str | os.PathLike[str] | None = None, *, job: int | None = None) -> None:
        """Opens the folder, and clears up after any writer that was killed.

        Args:
            folder: Without it, the one that EVENHAND_WAREHOUSE names, or else ./audits.
            job: The job that new runs are put down to.
        """
        super().__init__()
        self.folder = _locate(folder)
        if self.folder.exists() and not self.folder.is_dir():
            raise EvenhandError(f"{self.folder} is a file. Name a folder with {option('warehouse')}.")
        self.database = Database(self.folder / "catalog.sqlite")
        self.unfinished = Unfinished(self.database, self.folder)
        self.unfinished.clear()
        self.catalog = Catalog(self.database, job)
        self.accounts = Accounts(self.database)
        self.uploads = Uploads(self.database, self.folder / "uploads", self.unfinished)
        self.jobs = Jobs(self.database, self.folder / "jobs")
        self.views = SavedViews(self.database)
        self.trash = Trash(self.database, self.folder)
        self.checkpoints = Checkpoints(self.folder / "checkpoints", self.unfinished)

    def latest(self) -> list[Entry]:
        """Returns the latest run of each audit."""
        return self.catalog.latest()

    def audits(self) -> list[dict[str, Any]]:
        """Returns a row that sums up each audit."""
        runs = Counter(entry.audit for entry in self.catalog.entries())
        return [
            {
                "name": entry.audit,
                "kind": entry.kind,
                "subjects": entry.subjects,
                "models": list(entry.models),
                "runs": runs[entry.audit],
                "last_run": entry.created,
            }
            for entry in self.latest()
        ]

    def run(self, reference: str) -> Run:
        """Opens a run. `NAME` is an audit's latest, and `NAME@2` its second."""
        return self.open(self.entries(reference)[-1])

    def entries(self, reference: str) -> list[Entry]:
        """Returns every run of `NAME`, or the one that `NAME@2` is."""
        name, at_sign, number = reference.partition("@")
        matches = [
            entry for entry in self.catalog.history(name) if not at_sign or str(entry.number) == number
        ]
        if matches:
            return matches

        if absence := self.trash.explain_absence(reference):
            raise EvenhandError(absence)
        entries = self.catalog.entries()
        if not entries:
            raise EvenhandError(
                f'{self.folder}: there is no audit "{name}", nor any other. Build one, or name another'
                f" folder with {option('warehouse')}."
            )
        # One of these two refuses, and lists the choices.
        audits = dict.fromkeys(entry.audit for entry in entries)
        name = choose(name, audits, what="audit", place=str(self.folder))
        history = {str(entry.number): entry for entry in entries if entry.audit == name}
        return [history[choose(number, history, what="run", place=reference)]]

    def open(self, entry: Entry) -> Run:
        """Opens a run that the catalog lists."""
        return self.remember(entry.id, lambda: Run(entry, self.folder / "runs" / entry.id))

    def apart(self) -> Self:
        """Returns the same warehouse with no run open, for a sweep that must not push out those in use."""
        other = copy.copy(self)
        other.forget()
        return other

    def publish(self, name: str, draft: Draft) -> Run:
        """Adds a run to an audit's history. Until the last step nothing of it is visible."""
        self.catalog.check_name(name, draft.kind)
        run_id = uuid.uuid4().hex
        try:
            with self.unfinished.writing("runs", run_id) as folder:
                manifest, manifest_sha256 = write_run(folder, draft)
                entry = self.catalog.add(name, manifest, run_id=run_id, manifest_sha256=manifest_sha256)
        except OSError as error:
            raise EvenhandError(
                f"{self.folder}: the run cannot be written ({error.strerror}). Check its permissions and free"
                f" space, or name another folder with {option('warehouse')}."
            ) from error
        return self.open(entry)


def _locate(folder: str | os.PathLike[str] | None) -> Path:
    if not folder:
        folder = os.environ.get("EVENHAND_WAREHOUSE") or DEFAULT_FOLDER
    path = Path(folder)
    with suppress(RuntimeError):  # no such user, so the tilde is part of the name
        path = path.expanduser()
    return path.absolute()
