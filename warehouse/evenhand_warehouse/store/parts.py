"""Writes a table as a list of Parquet files, its parts, and checks that a file is the part that was written.

Every part but a table's last has `ROWS_PER_PART` rows, however the rows arrived. So the tables that have a
row for each subject are aligned: part n of each holds the same subjects.
"""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq

from evenhand_warehouse.store.disk import write_synced
from evenhand_warehouse.store.manifest import Part

ROWS_PER_GROUP = 122_880  # small row groups let DuckDB scan in parallel, and skip by rank
ROWS_PER_PART = 8 * ROWS_PER_GROUP
# Each part's footer holds its file's name, so that two parts of one size cannot change places unnoticed.
NAME_KEY = b"evenhand.part"

# A whole table, or its rows in order as tables or batches of one schema. There must be one, if only empty.
Rows: TypeAlias = pa.Table | Iterable[pa.Table | pa.RecordBatch]


def write_parts(folder: Path, name: str, rows: Rows) -> list[Part]:
    """Writes a table and syncs it, holding little more than one part in memory.

    Args:
        folder: The run's folder.
        name: The table's name, which starts the name of each file.
        rows: Its rows. A table that has none is stored as one empty part, which keeps its columns.
    """
    parts = []
    for number, table in enumerate(_cut(pieces_of(rows), ROWS_PER_PART)):
        parts.append(_write_part(folder / f"{name}.{number}.parquet", table))
    return parts


def pieces_of(rows: Rows) -> Iterator[pa.Table]:
    """Yields the rows as tables, in order, and refuses any whose columns differ from the first's."""
    if isinstance(rows, pa.Table):
        yield rows
        return
    schema = None
    for batch in rows:
        if schema is None:
            schema = batch.schema
        if batch.schema != schema:
            raise ValueError("The batches of a table must all have the same columns and types")
        yield pa.table(batch)
    if schema is None:
        raise ValueError("A table needs one batch at least, if only an empty one, to give its columns")


def looks_like(path: Path, part: Part) -> bool:
    """Returns whether a file has a part's size, rows and name. Only its footer is read.

    Raises:
        OSError, pyarrow.ArrowException: If it is missing, or is not Parquet.
    """
    footer = pq.read_metadata(path)
    written_as = (footer.metadata or {}).get(NAME_KEY)  # tables stored as one file have no name in them
    if written_as is not None and written_as != part.file.encode():
        return False
    return bool(footer.num_rows == part.rows and path.stat().st_size == part.size)


def _cut(pieces: Iterable[pa.Table], size: int) -> Iterator[pa.Table]:
    """Yields the same rows as tables of `size` rows, and then the rest."""
    waiting = []
    waiting_rows = 0
    for piece in pieces:
        waiting.append(piece)
        waiting_rows += piece.num_rows
        while waiting_rows > size:  # a full part waits too, so that the last one is never empty
            joined = pa.concat_tables(waiting)
            yield joined.slice(0, size)
            waiting = [joined.slice(size)]
            waiting_rows -= size
    yield pa.concat_tables(waiting)


def _write_part(path: Path, table: pa.Table) -> Part:
    text_columns = [column.name for column in table.schema if pa.types.is_string(column.type)]
    sink = pa.BufferOutputStream()
    pq.write_table(
        table.replace_schema_metadata({NAME_KEY: path.name}),
        sink,
        row_group_size=ROWS_PER_GROUP,
        use_dictionary=[name for name in text_columns if name != "id"],  # ids never repeat
        write_page_checksum=True,
    )
    content = memoryview(sink.getvalue())
    write_synced(path, content)
    sha256 = hashlib.sha256(content).hexdigest()
    return Part(file=path.name, rows=table.num_rows, size=len(content), sha256=sha256)
