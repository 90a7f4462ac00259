"""Sets a long table aside as it is read, so that only one of its columns need be in memory at a time.

Many of the reader's rules are about a whole column, such as its decimal mark or its commonest spelling. They
hold as they are for a column that is fetched from here.
"""

import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

import pyarrow as pa

from evenhand_pipeline.reading import conventions, files, glances
from evenhand_pipeline.reading.numbers import SAMPLE_ROWS, clear_decimal_marks
from evenhand_pipeline.reading.sources import (
    concatenate,
    holds_anything,
    joined_categories,
    read_batches,
    read_table,
)
from evenhand_pipeline.reading.table import Column, Table, joined_places
from evenhand_warehouse.errors import EvenhandError, TooLargeError
from evenhand_warehouse.store.manifest import Input

MAX_BYTES_IN_MEMORY = 2**25
MAX_COLUMN_BYTES = 2**31 - 1  # Arrow's limit for one array of text


class Spool:
    """A table that has been read to its end.

    Args:
        batches: Its rows.
        file: An empty file to keep them in.

    Attributes:
        head: Its first rows, with the notes and the places of all. Find a column here, and fetch it `whole`.
        rows: How many it has.
    """

    def __init__(self, batches: Iterable[Table], file: IO[bytes]) -> None:
        self._file = file
        self._extents: list[list[tuple[int, int]]] = []  # for each batch and column, its start and length
        self._categories: list[dict[int, pa.Array | None]] = []
        self._first_batches: list[Table] = []
        self.rows = 0

        unread = iter(batches)
        first_two = list(islice(unread, 2))
        if len(first_two) == 1:  # all of it is in memory already
            self.head = concatenate(first_two)
            self.rows = len(self.head)
            return
        place = joined_places(map(self._set_aside, chain(first_two, unread)))
        first_rows = zip(*(batch.values for batch in self._first_batches), strict=True)
        self.head = replace(
            first_two[0],
            values=[pa.concat_arrays(pieces) for pieces in first_rows],
            place=place,
            categories=joined_categories(self._categories),
        )
        clear_decimal_marks(self.head)  # while there are other columns to learn them from

    @property
    def columns(self) -> list[Column]:
        """The columns of `head`, but for those that trailing delimiters left with no name and no value."""
        if not self.head.untyped:
            return self.head.columns
        return [each for each in self.head.columns if each.name or holds_anything(self.whole(each).values)]

    def whole(self, column: Column) -> Column:
        """Returns one of the columns of `head` with all of its rows."""
        if not self._extents:
            return column
        pa.default_memory_pool().release_unused()  # what the column before it took
        pieces = [self._fetch(*extents[column.index]) for extents in self._extents]
        if pa.types.is_string(pieces[0].type) and sum(piece.nbytes for piece in pieces) > MAX_COLUMN_BYTES:
            raise TooLargeError(f"{column.where} holds over 2 GB of text, which is the limit. Leave it out.")
        values = [pa.nulls(self.rows)] * len(self.head.names)
        values[column.index] = pa.concat_arrays(pieces)
        del pieces
        pa.default_memory_pool().release_unused()
        return Column(replace(self.head, values=values), column.index)

    def as_input(self, role: str) -> Input:
        return replace(self.head.as_input(role), rows=self.rows)

    def _set_aside(self, batch: Table) -> Table:
        if self.rows < SAMPLE_ROWS:
            self._first_batches.append(batch)
        self.rows += len(batch)
        self._categories.append(batch.categories)
        self._extents.append([self._store(values) for values in batch.values])
        return batch

    def _store(self, values: pa.Array) -> tuple[int, int]:
        piece = pa.record_batch({"values": values})
        sink = pa.BufferOutputStream()
        options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        with pa.ipc.new_stream(sink, piece.schema, options=options) as writer:
            writer.write_batch(piece)
        try:
            return self._file.tell(), self._file.write(sink.getvalue())
        except OSError as error:
            raise EvenhandError(
                f"{tempfile.gettempdir()}: a long table cannot be kept there while it is read"
                f" ({error.strerror}). Free some space, or name another folder in the variable TMPDIR."
            ) from error

    def _fetch(self, start: int, length: int) -> pa.Array:
        self._file.seek(start)
        return pa.ipc.open_stream(files.for_arrow(self._file.read(length))).read_next_batch()[0]


@contextmanager
def spooled(batches: Iterable[Table]) -> Iterator[Spool]:
    """Reads the batches, or as many as a form glances at. The file has no name, and goes with the block."""
    glance = glances.current()
    if glance and not glance.whole:
        batches = [glance.lend(concatenate(glance.start_of(batches)))]
    with tempfile.SpooledTemporaryFile(MAX_BYTES_IN_MEMORY) as file:
        yield Spool(batches, file)


def batches_for_a_spool(source: Any, role: str, usual_names: Collection[str]) -> Iterable[Table]:
    """Returns the rows that `read_table` would, in batches where it can."""
    if conventions.current().no_header:  # a first row that comes again is restored only to a whole table
        return [read_table(source, role, usual_names)]
    return read_batches(source, role, usual_names)
