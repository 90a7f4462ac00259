"""What is being written, so that a killed writer's debris can be told from everything else."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.database import Database
from evenhand_warehouse.store.manifest import MANIFEST_FILE

FOLDERS = ("runs", "uploads", "checkpoints")  # the catalog has a table for each of the first two


class Unfinished:
    """A writer holds a lock on a marker. A run that the catalog merely lacks has none, and stays."""

    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self._folder = folder
        self._markers = folder / "unfinished"

    @contextmanager
    def writing(self, kind: str, name: str) -> Iterator[Path]:
        """Yields a path to write. It is deleted afterwards, unless the catalog lists it by then.

        Args:
            kind: One of `FOLDERS`.
            name: A new id, of letters and digits.
        """
        import filelock

        for folder in (self._markers, self._folder / kind):
            folder.mkdir(parents=True, exist_ok=True)
        marker = self._markers / f"{kind}.{name}"
        with filelock.FileLock(marker):
            try:
                yield self._folder / kind / name
            finally:
                with suppress(OSError, EvenhandError):  # the next command will try again
                    self._settle(marker)

    def clear(self) -> None:
        """Deletes what killed writers left, and leaves living writers alone."""
        with suppress(OSError, EvenhandError):  # as in a warehouse that is read-only, or of a later format
            markers = list(self._markers.iterdir())
            if not markers:
                return
            import filelock

            self._database.rows("SELECT 1")  # which refuses a later format, before anything is touched
            for marker in markers:
                with suppress(OSError), filelock.FileLock(marker, timeout=0):
                    self._settle(marker)

    def names(self) -> set[str]:
        """Returns the ids of whatever is being written, or was when its writer was killed."""
        return {marker.name.partition(".")[2] for marker in self._markers.glob("*")}

    def _settle(self, marker: Path) -> None:
        """Deletes a marker, and what it marks unless the catalog lists that."""
        kind, _, name = marker.name.partition(".")
        if kind not in FOLDERS or not name.isalnum():
            return
        path = self._folder / kind / name
        if not self._database.path.exists() and (path / MANIFEST_FILE).exists():
            return  # the catalog may be away, as during a restore
        if not self._is_listed(kind, name):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
        marker.unlink(missing_ok=True)

    def _is_listed(self, kind: str, name: str) -> bool:
        if kind == "checkpoints":  # a finished one has been renamed
            return False
        return bool(self._database.rows(f"SELECT 1 FROM {kind} WHERE id = ?", name))
