"""One stored run, opened for reading."""

import glob
import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.manifest import Attribute, Manifest, Model
from evenhand_warehouse.store.progress_bar import without_progress_bar
from evenhand_warehouse.store.remembering import Remembering

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Run(Remembering):
    """A run never changes, so whatever is worked out from it can be remembered."""

    def __init__(self, entry: Entry, folder: Path) -> None:
        super().__init__()
        self.entry = entry
        self.folder = folder
        try:
            stored = (folder / "manifest.json").read_bytes()
        except OSError as error:
            raise self._damaged(f"{folder / 'manifest.json'} cannot be read") from error
        if hashlib.sha256(stored).hexdigest() != entry.manifest_sha256:
            raise self._damaged(f"{folder / 'manifest.json'} is not the file that was stored")
        self.manifest = Manifest.from_json(stored.decode())
        for name in self.manifest.files:
            self._check_file(name)

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.parquet"

    def scan(self, name: str) -> str:
        """One of the run's files, as a table in SQL."""
        self.remember(("whole", name), lambda: self.check_hash(name))
        pattern = quoting.text(glob.escape(str(self.path(name))))
        return f"read_parquet({pattern}, hive_partitioning = false)"

    def query(self, sql: str) -> pa.Table:
        import duckdb

        # A cursor for each query: threads that share a connection get each other's results.
        with self.remember("database", _connect).cursor() as cursor:
            try:
                return cursor.sql(sql).to_arrow_table()
            except duckdb.IOException as error:
                raise self._damaged(str(error).splitlines()[0]) from error

    def attribute(self, name: str, place: str) -> Attribute:
        known = {attribute.name: attribute for attribute in self.manifest.attributes}
        return known[choose(name, known, what="attribute", place=place)]

    def model(self, label: str, place: str) -> Model:
        known = {model.label: model for model in self.manifest.models}
        return known[choose(label, known, what="model", place=place)]

    def check_hash(self, name: str) -> None:
        """DuckDB would read a flipped bit as another number."""
        if sha256_of(self.path(name)) != self.manifest.files[name].sha256:
            raise self._damaged(f"{self.path(name)} is not the file that was stored")

    def _check_file(self, name: str) -> None:
        # POSITIONAL JOIN pads a short file in silence.
        path, expected = self.path(name), self.manifest.files[name]
        try:
            found = (pq.read_metadata(path).num_rows, path.stat().st_size)
        except (OSError, pa.ArrowException) as error:
            raise self._damaged(f"{path} cannot be read") from error
        if found != (expected.rows, expected.size):
            raise self._damaged(f"{path} is not the file that was stored")

    def _damaged(self, fault: str) -> EvenhandError:
        return EvenhandError(
            f"The run {self.entry.reference} is damaged: {fault}. Restore it from a backup, or run the"
            " audit again."
        )


def sha256_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _connect() -> "DuckDBPyConnection":
    import duckdb

    return without_progress_bar(duckdb.connect(config={"autoinstall_known_extensions": False}))
