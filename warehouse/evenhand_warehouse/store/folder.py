"""The warehouse as a whole: finds runs by name, and publishes new ones."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.store.catalog import Catalog, Entry
from evenhand_warehouse.store.checkpoints import Checkpoints
from evenhand_warehouse.store.memo import Memo
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.store.writing import Draft, write_run


class Store:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = Path(folder or os.environ.get("EVENHAND_WAREHOUSE") or "audits")
        with suppress(RuntimeError):  # no such user, so the tilde is part of the name
            self.folder = self.folder.expanduser()
        self.folder = self.folder.absolute()
        if self.folder.exists() and not self.folder.is_dir():
            raise EvenhandError(f"{self.folder} is a file. Name a folder with --warehouse.")
        self.catalog = Catalog(self.folder / "catalog.sqlite")
        self.checkpoints = Checkpoints(self.folder / "checkpoints")
        self._opened = Memo(32)

    def latest(self) -> list[Entry]:
        """The latest run of each audit."""
        return list({entry.audit: entry for entry in self.catalog.entries()}.values())

    def audits(self) -> list[dict[str, Any]]:
        return [
            {
                "name": entry.audit,
                "kind": entry.kind,
                "subjects": entry.subjects,
                "models": list(entry.models),
                "runs": entry.number,
                "last_run": entry.created,
            }
            for entry in self.latest()
        ]

    def run(self, reference: str) -> Run:
        """`NAME` is an audit's latest run, and `NAME@2` its second."""
        name, at, number = reference.partition("@")
        entries = self.catalog.entries()
        if not entries:
            raise EvenhandError(
                f'{self.folder}: there is no audit "{name}", nor any other. Build one, or name another'
                " folder with --warehouse."
            )
        names = dict.fromkeys(entry.audit for entry in entries)
        name = choose(name, names, what="audit", place=str(self.folder))
        history = {str(entry.number): entry for entry in entries if entry.audit == name}
        wanted = choose(number, history, what="run", place=reference) if at else list(history)[-1]
        return self.open(history[wanted])

    def open(self, entry: Entry) -> Run:
        return self._opened.get(entry.id, lambda: Run(entry, self.folder / "runs" / entry.id))

    def publish(self, name: str, draft: Draft) -> Run:
        """Adds a run to an audit's history. Until the last step nothing of it is visible."""
        self.catalog.check_name(name, draft.kind)
        run_id = uuid.uuid4().hex
        folder = self.folder / "runs" / run_id
        try:
            self.catalog.add(name, run_id, write_run(folder, draft))
        except BaseException as error:
            # An interrupt can arrive just after the commit, and then the run must stay.
            if self._entry(run_id) is None:
                shutil.rmtree(folder, ignore_errors=True)
            if isinstance(error, OSError):
                raise EvenhandError(
                    f"{self.folder}: the run cannot be written ({error.strerror}). Free some space, or name"
                    " another folder with --warehouse."
                ) from error
            raise
        entry = self._entry(run_id)
        assert entry is not None
        return self.open(entry)

    def _entry(self, run_id: str) -> Entry | None:
        return next((entry for entry in self.catalog.entries() if entry.id == run_id), None)
