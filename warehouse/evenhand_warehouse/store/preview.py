"""A draft that answers like a stored run, so that the pipeline can use the group engine."""

from functools import cache
from typing import Self

import duckdb
import pyarrow as pa

from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.progress_bar import without_progress_bar
from evenhand_warehouse.store.remembering import Remembering
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.store.writing import Draft, lay_out


@cache
def _database() -> duckdb.DuckDBPyConnection:
    """Opening one takes longer than a small trial. One thread adds in one order, so that sums repeat."""
    return duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})


class Preview(Run):
    def __init__(self, draft: Draft) -> None:
        self.manifest, tables = lay_out(draft)
        self.entry = Entry("", "the draft", draft.kind, 0, "", len(draft.ids), ())
        Remembering.__init__(self)
        self._database = _database().cursor()  # what it registers, no other cursor sees
        without_progress_bar(self._database)
        for name, table in tables.items():
            self._database.register(name, table)

    @classmethod
    def of_attributes(cls, attributes: dict[str, pa.Array]) -> Self:
        ids = pa.nulls(len(next(iter(attributes.values()))), pa.string())
        return cls(Draft("", ids, attributes, frozenset(), [], [], {}, {}, Provenance([], {}, [])))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._database.close()

    def scan(self, name: str) -> str:
        return name

    def query(self, sql: str) -> pa.Table:
        return self._database.sql(sql).to_arrow_table()
