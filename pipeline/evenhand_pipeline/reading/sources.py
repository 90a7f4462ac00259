"""Reads whatever a user hands over as a table: a file in any known format, or a table in memory."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline import progress
from evenhand_pipeline.reading import conventions, files, glances
from evenhand_pipeline.reading.arff import read_arff
from evenhand_pipeline.reading.columnar import read_feather, read_parquet
from evenhand_pipeline.reading.delimited import read_delimited
from evenhand_pipeline.reading.formats import format_of
from evenhand_pipeline.reading.frames import read_frame
from evenhand_pipeline.reading.json_rows import read_json
from evenhand_pipeline.reading.statistical import read_statistical
from evenhand_pipeline.reading.table import MAX_VALUE_BYTES, Table, joined_places
from evenhand_pipeline.reading.typed import from_objects, typed_table
from evenhand_pipeline.reading.workbooks import read_workbook

__all__ = ["from_objects", "read_batches", "read_table", "typed_table"]

BATCH_BYTES = 2**22


def read_table(source: Any, role: str, usual_names: Collection[str] = ()) -> Table:
    """Reads a whole table. The arguments are those of `read_batches`."""
    batches = read_batches(source, role, usual_names)
    glance = glances.current()
    if glance and isinstance(source, files.File | os.PathLike):
        identity = (source.name, source.sha256) if isinstance(source, files.File) else os.fspath(source)
        key = (identity, role, tuple(usual_names), conventions.current().sheet)
        if key not in glance.tables:
            glance.tables[key] = concatenate(glance.start_of(batches))
        table = glance.lend(glance.tables[key])
    else:
        table = concatenate(batches)
    if conventions.current().no_header and table.untyped:
        return table.headless()
    return table


def read_batches(
    source: Any, role: str, usual_names: Collection[str] = (), *, batch_bytes: int = BATCH_BYTES
) -> Iterator[Table]:
    """Yields a table in one or more batches of rows, each of which knows its own lines.

    Delimited text and Parquet are read from disk a batch at a time. Other sources are one batch. All batches
    have the same columns, and share their notes and faults. Those are complete, and the file is accepted,
    only when the iterator is exhausted: a row of totals, for one, shows only at the end.

    Args:
        source: A path, a `files.File` or `files.Stream`, or a table in memory.
        role: The option that gave it, such as "data". It also picks a sheet, or a file in a zip.
        usual_names: Names of columns, in lower case, that help to tell a header from a title or a comment.
        batch_bytes: Roughly how much of the file a batch holds.
    """
    batches: Iterable[Table]
    if stream := stream_of(source, role):
        batches = _read_file(stream, role, usual_names=usual_names, batch_bytes=batch_bytes)
    else:
        batches = [read_frame(source, role)]
    for batch in batches:
        _refuse_long_values(batch)
        yield batch


def stream_of(source: Any, role: str) -> files.Stream | None:
    """Opens a source that is a file. Pass on the stream in its place, since a pipe can be read only once."""
    if isinstance(source, files.Stream):
        return source
    if isinstance(source, files.File):
        return source.as_stream()
    if isinstance(source, str | os.PathLike):
        progress.report(f"Reading {files.name_of(source)}")
        return files.stream(source, role)
    return None


def concatenate(batches: Iterable[Table]) -> Table:
    """Joins all the batches of a table, and drops the columns that trailing delimiters left empty."""
    tables = list(batches)
    if len(tables) == 1:
        return _without_empty_columns(tables[0])

    categories = joined_categories([table.categories for table in tables])
    whole = replace(tables[0], values=[], place=joined_places(tables), categories=categories)
    pieces = [list(column) for column in zip(*(table.values for table in tables), strict=True)]
    del tables
    for column in pieces:  # one at a time, so that no second copy of the whole table is held
        whole.values.append(pa.concat_arrays(column))
        column.clear()
    return _without_empty_columns(whole)


def _read_file(
    stream: files.Stream, role: str, *, usual_names: Collection[str], batch_bytes: int
) -> Iterable[Table]:
    match format_of(stream):
        case "delimited":
            return read_delimited(stream, usual_names, batch_bytes)
        case "Parquet":
            return read_parquet(stream, batch_bytes)
        case "workbook":
            return read_workbook(stream, role, usual_names)
        case "JSON":
            return [read_json(stream)]
        case "Feather":
            return [read_feather(stream)]
        case "ARFF":
            return [read_arff(stream)]
        case statistical_format:
            return [read_statistical(stream, statistical_format)]


def _refuse_long_values(table: Table) -> None:
    for column in table.columns:
        if not pa.types.is_string(column.values.type):
            continue
        lengths = pc.binary_length(column.values)
        longest = pc.max(lengths).as_py() or 0
        if longest > MAX_VALUE_BYTES:
            raise table.fault(
                pc.index(lengths, longest).as_py(),
                f"{column.name} is over {MAX_VALUE_BYTES:,} bytes long, which is the limit. Cut it.",
            )


def joined_categories(of_batches: list[dict[int, pa.Array | None]]) -> dict[int, pa.Array | None]:
    """Returns a whole table's `categories`, given those of its batches."""
    categories = dict(of_batches[0])
    for index, order in categories.items():
        if order is not None:
            categories[index] = pc.unique(pa.concat_arrays([of_batch[index] for of_batch in of_batches]))
    return categories


def _without_empty_columns(table: Table) -> Table:
    """Drops the columns of a text file or a sheet that have neither a name nor a value."""
    if not table.untyped or all(table.names):
        return table
    kept = [column.index for column in table.columns if column.name or holds_anything(column.values)]
    repeats = []
    for repeat in table.repeated_headers:
        repeats.append(repeat._replace(cells=[repeat.cells[index] for index in kept]))
    return replace(
        table,
        names=[table.names[index] for index in kept],
        values=[table.values[index] for index in kept],
        repeated_headers=repeats,
    )


def holds_anything(values: pa.Array) -> bool:
    return bool(pa.types.is_nested(values.type) or pc.max(pc.binary_length(values)).as_py())
