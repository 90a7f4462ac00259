"""One stored run, opened for reading."""

import glob
import hashlib
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import TypeVar

import pyarrow as pa

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.long_names import as_named_in
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.connections import new_cursor
from evenhand_warehouse.store.disk import sha256_of
from evenhand_warehouse.store.manifest import MANIFEST_FILE, Attribute, Manifest, Model, Part
from evenhand_warehouse.store.parts import looks_like
from evenhand_warehouse.store.remembering import RecentlyUsed, Remembering

T = TypeVar("T")
MAX_RUNS_REMEMBERING = 32  # in the whole process
_remembering = RecentlyUsed(MAX_RUNS_REMEMBERING)


class DamagedRunError(EvenhandError):
    """A run's file is missing, or is not the one that was stored. `fault` says which, without the advice."""

    def __init__(self, *lines: str, fault: str = "") -> None:
        super().__init__(*lines)
        self.fault = fault


class Run(Remembering):
    """A run never changes, so whatever is worked out from it can be remembered.

    Opening it checks its manifest's hash and each part's footer. A part's hash is checked when it is first
    scanned. A pickled run holds no rows, and reads the same folder again.

    It holds no file, connection or thread, so there is nothing to close. Only the runs that were used last
    keep their answers, and any other works them out again when it is asked.
    """

    def __init__(self, entry: Entry, folder: Path) -> None:
        super().__init__()
        self.entry = entry
        self.folder = folder
        self.manifest = self._read_manifest()
        for parts in self.manifest.tables.values():
            for part in parts:
                self._check_footer(part)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        _remembering.note(self)
        return super().remember(key, compute)

    def forget(self) -> None:
        # Answers refer back to their run, so without this only a full garbage collection would free them.
        _remembering.discard(self)
        super().forget()

    def paths(self, name: str) -> list[Path]:
        """Returns the files of a table's parts, in the order of their rows."""
        return [self.folder / part.file for part in self.manifest.tables[name]]

    def scan(self, name: str, part: int | None = None) -> str:
        """Returns SQL for the rows of a stored table, in their order.

        Args:
            name: The table's name, such as "subjects".
            part: The number of the one part to read, from 0. Without it, all are read.
        """
        parts = self.manifest.tables[name]
        if part is not None:
            parts = [parts[part]]
        self.remember(("hashes", name, part), lambda: self._check_hashes(parts))
        # The files are listed, since a pattern would put part 10 before part 2.
        files = ", ".join(quoting.text(glob.escape(str(self.folder / stored.file))) for stored in parts)
        return f"read_parquet([{files}], hive_partitioning = false)"

    def query(self, sql: str) -> pa.Table:
        """Runs SQL that evenhand wrote. Users' own SQL goes through `sql/`, which can open no file."""
        return self.query_with(sql, {})

    def query_with(self, sql: str, tables: Mapping[str, pa.Table]) -> pa.Table:
        """Like `query`, for SQL that also reads these tables by their names."""
        import duckdb

        with new_cursor() as cursor:
            for name, table in tables.items():
                cursor.register(name, table)
            try:
                return cursor.sql(sql).to_arrow_table()
            except duckdb.IOException as error:
                raise self._damaged(str(error).splitlines()[0]) from error

    def attribute(self, name: str, place: str) -> Attribute:
        """Returns the attribute of a name, or refuses. `place` says where the name was given."""
        known = {attribute.name: attribute for attribute in self.manifest.attributes}
        return known[choose(as_named_in(known, name), known, what="attribute", place=place)]

    def model(self, label: str, place: str) -> Model:
        """Returns the model of a label, or refuses. `place` says where the label was given."""
        known = {model.label: model for model in self.manifest.models}
        return known[choose(as_named_in(known, label), known, what="model", place=place)]

    def check_table(self, name: str) -> None:
        """Reads every byte of a table's parts, and refuses if any has changed."""
        self._check_hashes(self.manifest.tables[name])

    def _read_manifest(self) -> Manifest:
        path = self.folder / MANIFEST_FILE
        try:
            content = path.read_bytes()
        except OSError as error:
            raise self._damaged(f"{path} cannot be read") from error
        if hashlib.sha256(content).hexdigest() != self.entry.manifest_sha256:
            raise self._damaged(f"{path} is not the file that was stored")
        return Manifest.from_json(content.decode())

    def _check_hashes(self, parts: list[Part]) -> None:
        # DuckDB would read a flipped bit as another number.
        for part in parts:
            path = self.folder / part.file
            if sha256_of(path) != part.sha256:
                raise self._damaged(f"{path} is not the file that was stored")

    def _check_footer(self, part: Part) -> None:
        # POSITIONAL JOIN pads a short file in silence.
        path = self.folder / part.file
        try:
            as_stored = looks_like(path, part)
        except (OSError, pa.ArrowException) as error:
            raise self._damaged(f"{path} cannot be read") from error
        if not as_stored:
            raise self._damaged(f"{path} is not the file that was stored")

    def _damaged(self, fault: str) -> DamagedRunError:
        return DamagedRunError(
            f"The run {self.entry.reference} is damaged: {fault}. Restore it from a backup, or run the"
            " audit again.",
            fault=fault,
        )
