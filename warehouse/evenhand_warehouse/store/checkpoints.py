"""Finished pieces of long work, kept beside the runs until a run holds them."""

import json
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.disk import write_synced
from evenhand_warehouse.store.unfinished import Unfinished


class Checkpoints:
    """Each is a table and some facts that JSON can hold, under a key that names the work."""

    def __init__(self, folder: Path, unfinished: Unfinished) -> None:
        self._unfinished = unfinished
        self.folder = folder

    def prepare(self) -> None:
        """Fails now, and not after the first piece of work, if the folder cannot be made."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._unwritable(error) from error

    def load(self, key: str) -> tuple[Any, pa.Table] | None:
        """Returns the facts and table that were saved. A damaged one is missing: its work is done again."""
        try:
            with pq.ParquetFile(self._path(key), page_checksum_verification=True) as file:
                table = file.read()
            facts = json.loads(table.schema.metadata[b"facts"])
            return facts, table.replace_schema_metadata()
        except (OSError, ValueError, KeyError, TypeError, pa.ArrowException):
            return None

    def save(self, key: str, facts: Any, table: pa.Table) -> None:
        """Keeps a finished piece of work, whole or not at all."""
        with_facts = table.replace_schema_metadata({"facts": json.dumps(facts)})
        sink = pa.BufferOutputStream()
        pq.write_table(with_facts, sink, write_page_checksum=True)
        try:
            with self._unfinished.writing("checkpoints", uuid.uuid4().hex) as partial:
                write_synced(partial, memoryview(sink.getvalue()))
                partial.replace(self._path(key))
        except OSError as error:
            raise self._unwritable(error) from error

    def discard(self, keys: Iterable[str]) -> None:
        for key in keys:
            with suppress(OSError):
                self._path(key).unlink()

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.parquet"

    def _unwritable(self, error: OSError) -> EvenhandError:
        return EvenhandError(
            f"{self.folder} cannot be written ({error.strerror}). Free some space, or name another folder"
            f" with {option('warehouse')}."
        )
