"""Reads Parquet and Feather, which is Arrow's own format."""

import base64
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq

from evenhand_pipeline.reading.files import Stream
from evenhand_pipeline.reading.table import Table, places_after
from evenhand_pipeline.reading.typed import typed_table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes

PANDAS_INDEX = "__index_level_0__"  # the name under which pandas saves a frame's unnamed index
VALUE_BYTES = 8  # a rough size, from which to count the rows of a batch
BUFFER_BYTES = 2**16
ARROW_ERRORS = (pa.ArrowException, OSError, UnicodeDecodeError)


def read_parquet(stream: Stream, batch_bytes: int) -> Iterator[Table]:
    """Yields a Parquet file's rows in batches of about `batch_bytes` bytes."""
    notes = Notes()
    row_count = 0
    try:
        with stream.open_for_arrow() as opened:
            parquet = pq.ParquetFile(opened, buffer_size=BUFFER_BYTES, pre_buffer=False)
            categorical_names = _categorical_names(parquet)
            for batch in _record_batches(parquet, batch_bytes):
                columns = []
                for name, column in zip(batch.column_names, batch.columns, strict=True):
                    if name in categorical_names:
                        column = column.dictionary_encode()
                    columns.append(column)
                table = typed_table(stream.name, _names(batch.schema), columns, sha256=stream.sha256)
                yield replace(table, place=places_after(row_count), notes=notes)
                row_count += len(table)
    except ARROW_ERRORS as error:
        raise EvenhandError(f"{stream.name} is not whole Parquet ({error}). Write it again.") from error


def read_feather(stream: Stream) -> Table:
    """Reads Arrow's file format, or its stream format."""
    open_reader = pa.ipc.open_stream
    if stream.head().startswith(b"ARROW1"):
        open_reader = pa.ipc.open_file
    try:
        with stream.open_for_arrow() as opened:
            table = open_reader(opened).read_all()
        table.validate(full=True)  # Arrow trusts the offsets in these files
        return typed_table(stream.name, _names(table.schema), table.columns, sha256=stream.sha256)
    except ARROW_ERRORS as error:
        raise EvenhandError(f"{stream.name} is not whole Feather ({error}). Write it again.") from error


def _record_batches(parquet: pq.ParquetFile, batch_bytes: int) -> Iterator[pa.RecordBatch | pa.Table]:
    if not parquet.metadata.num_rows:
        yield parquet.read()
        return
    row_bytes = VALUE_BYTES * max(parquet.metadata.num_columns, 1)
    yield from parquet.iter_batches(batch_size=max(batch_bytes // row_bytes, 1))


def _categorical_names(parquet: pq.ParquetFile) -> set[str]:
    """Returns the columns that were written as categories. Arrow restores those of text, but not numbers."""
    metadata = parquet.metadata.metadata or {}
    if b"ARROW:schema" not in metadata:
        return set()
    written = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(metadata[b"ARROW:schema"])))
    return {field.name for field in written if pa.types.is_dictionary(field.type)}


def _names(schema: pa.Schema) -> list[str]:
    names = list(schema.names)
    if PANDAS_INDEX in names:
        names[names.index(PANDAS_INDEX)] = ""
    return names
