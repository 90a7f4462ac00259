"""What is being written, so that a killed writer's debris can be told from everything else."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.database import Database

FOLDERS = ("runs", "uploads", "checkpoints")


class Unfinished:
    """A writer holds a lock on a marker. A run that the catalog merely lacks has none, and stays."""

    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self._folder = folder
        self._markers = folder / "unfinished"

    @contextmanager
    def writing(self, kind: str, name: str) -> Iterator[Path]:
        """A path that is deleted afterwards, unless the catalog lists it by then."""
        import filelock

        for folder in (self._markers, self._folder / kind):
            folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(marker := self._markers / f"{kind}.{name}"):
            try:
                yield self._folder / kind / name
            finally:
                with suppress(OSError, EvenhandError):  # the next command will try again
                    self._settle(marker)

    def clear(self) -> None:
        with suppress(OSError, EvenhandError):  # as in a warehouse that is read-only, or of a later format
            for marker in list(self._markers.iterdir()):
                import filelock

                self._database.rows("SELECT 1")
                with suppress(OSError), filelock.FileLock(marker, timeout=0):
                    self._settle(marker)

    def names(self) -> set[str]:
        return {marker.name.partition(".")[2] for marker in self._markers.glob("*")}

    def _settle(self, marker: Path) -> None:
        kind, _, name = marker.name.partition(".")
        if kind not in FOLDERS or not name.isalnum():
            return
        if not self._database.path.exists() and (self._folder / kind / name / "manifest.json").exists():
            return  # the catalog may be away, as during a restore
        if kind == "checkpoints" or not self._database.rows(f"SELECT 1 FROM {kind} WHERE id = ?", name):
            path = self._folder / kind / name
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        marker.unlink(missing_ok=True)
