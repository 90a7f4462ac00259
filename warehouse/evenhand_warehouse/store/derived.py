"""A stored run seen with other subjects, so that the group engine can be asked about them."""

from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from evenhand_warehouse.store.manifest import Manifest
from evenhand_warehouse.store.parts import pieces_of
from evenhand_warehouse.store.remembering import Remembering
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.store.writing import Draft, lay_out


class DerivedRun(Run):
    """A run whose subjects and outcomes were worked out from a stored one, and are only in memory.

    It has that run's name, number and provenance. Like any run, threads may share it.

    Attributes:
        stored: The run that it was worked out from.
    """

    def __init__(self, stored: Run, draft: Draft) -> None:
        Remembering.__init__(self)  # and not Run's, which reads a folder
        self.stored = stored
        self.entry = stored.entry
        self.folder = stored.folder
        manifest, tables = lay_out(draft)
        self.manifest: Manifest = replace(
            manifest, libraries=stored.manifest.libraries, format=stored.manifest.format
        )
        self._tables = {name: pa.concat_tables(pieces_of(rows)) for name, rows in tables.items()}

    def scan(self, name: str, part: int | None = None) -> str:
        if part not in (None, 0):
            raise IndexError(f"A derived run's table has no part {part}")
        return name

    def query_with(self, sql: str, tables: Mapping[str, pa.Table]) -> pa.Table:
        return self.stored.query_with(sql, {**self._tables, **tables})


def as_stored(run: Run) -> Run:
    """Returns the run itself, or the one that it was derived from."""
    if isinstance(run, DerivedRun):
        return run.stored
    return run
