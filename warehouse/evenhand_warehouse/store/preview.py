"""A draft that answers like a stored run, so that the pipeline can use the group engine."""

import threading
from typing import Self

import pyarrow as pa

from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.connections import new_cursor
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.parts import pieces_of
from evenhand_warehouse.store.remembering import Remembering
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.store.writing import Draft, lay_out


class Preview(Run):
    """A run that is only in memory, where each table is one part. Use it in a `with` block."""

    def __init__(self, draft: Draft) -> None:
        Remembering.__init__(self)  # and not Run's, which reads a folder
        self.manifest, tables = lay_out(draft)
        self.entry = Entry(
            id="",
            audit="the draft",
            kind=draft.kind,
            number=0,
            created="",
            subjects=len(draft.ids),
            models=(),
        )
        self._one_at_a_time = threading.Lock()  # threads must not share the cursor at once
        self._cursor = new_cursor(one_thread=True)
        for name, rows in tables.items():
            self._cursor.register(name, pa.concat_tables(pieces_of(rows)))

    @classmethod
    def of_attributes(cls, attributes: dict[str, pa.Array]) -> Self:
        """Returns a preview of subjects who have these attributes, and no ids or outcomes."""
        first_attribute = next(iter(attributes.values()))
        draft = Draft(
            kind="",
            ids=pa.nulls(len(first_attribute), pa.string()),
            attributes=attributes,
            derived=frozenset(),
            sensitive=[],
            models=[],
            tables={},
            facts={},
            provenance=Provenance(inputs=[], options={}, notes=[]),
        )
        return cls(draft)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._cursor.close()
        self.forget()

    def scan(self, name: str, part: int | None = None) -> str:
        if part not in (None, 0):
            raise IndexError(f"A preview's table has no part {part}")
        return name

    def query(self, sql: str) -> pa.Table:
        with self._one_at_a_time:
            return self._cursor.sql(sql).to_arrow_table()
