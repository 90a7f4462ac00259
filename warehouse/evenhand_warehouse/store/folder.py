"""The warehouse as a whole: finds runs by name, and publishes new ones."""

import os
import uuid
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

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


class Store(Remembering):
    MAX_REMEMBERED = 32  # open runs

    def __init__(self, folder: str | os.PathLike[str] | None = None, *, job: int | None = None) -> None:
        """`job` is the one that new runs are put down to."""
        super().__init__()
        self.folder = Path(folder or os.environ.get("EVENHAND_WAREHOUSE") or "audits")
        with suppress(RuntimeError):  # no such user, so the tilde is part of the name
            self.folder = self.folder.expanduser()
        self.folder = self.folder.absolute()
        if self.folder.exists() and not self.folder.is_dir():
            raise EvenhandError(f"{self.folder} is a file. Name a folder with {option('warehouse')}.")
        self.database = database = Database(self.folder / "catalog.sqlite")
        self.unfinished = Unfinished(database, self.folder)
        self.unfinished.clear()
        self.catalog = Catalog(database, job)
        self.accounts = Accounts(database)
        self.uploads = Uploads(database, self.folder / "uploads", self.unfinished)
        self.jobs = Jobs(database, self.folder / "jobs")
        self.views = SavedViews(database)
        self.trash = Trash(database, self.folder)
        self.checkpoints = Checkpoints(self.folder / "checkpoints", self.unfinished)

    def latest(self) -> list[Entry]:
        """The latest run of each audit."""
        return list({entry.audit: entry for entry in self.catalog.entries()}.values())

    def audits(self) -> list[dict[str, Any]]:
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
        """`NAME` is an audit's latest run, and `NAME@2` its second."""
        return self.open(self.entries(reference)[-1])

    def entries(self, reference: str) -> list[Entry]:
        """Every run of `NAME`, or the one that `NAME@2` is."""
        name, _, number = reference.partition("@")
        entries = self.catalog.entries()
        if found := [e for e in entries if reference.lower() in (e.audit.lower(), e.reference.lower())]:
            return found
        if absence := self.trash.explain_absence(reference):
            raise EvenhandError(absence)
        if not entries:
            raise EvenhandError(
                f'{self.folder}: there is no audit "{name}", nor any other. Build one, or name another'
                f" folder with {option('warehouse')}."
            )
        name = choose(name, dict.fromkeys(e.audit for e in entries), what="audit", place=str(self.folder))
        history = {str(entry.number): entry for entry in entries if entry.audit == name}
        return [history[choose(number, history, what="run", place=reference)]]

    def open(self, entry: Entry) -> Run:
        return self.remember(entry.id, lambda: Run(entry, self.folder / "runs" / entry.id))

    def publish(self, name: str, draft: Draft) -> Run:
        """Adds a run to an audit's history. Until the last step nothing of it is visible."""
        self.catalog.check_name(name, draft.kind)
        run_id = uuid.uuid4().hex
        try:
            with self.unfinished.writing("runs", run_id) as folder:
                self.catalog.add(name, run_id, write_run(folder, draft))
        except OSError as error:
            raise EvenhandError(
                f"{self.folder}: the run cannot be written ({error.strerror}). Check its permissions and free"
                f" space, or name another folder with {option('warehouse')}."
            ) from error
        entry = self._entry(run_id)
        assert entry is not None
        return self.open(entry)

    def _entry(self, run_id: str) -> Entry | None:
        return next((entry for entry in self.catalog.entries() if entry.id == run_id), None)
