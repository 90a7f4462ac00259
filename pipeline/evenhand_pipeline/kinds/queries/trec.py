"""Reads TREC's two formats, a run and its qrels, as tables.

Neither has a header or quotation marks. Any run of spaces and tabs parts the fields, as in trec_eval.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import conventions, dialect
from evenhand_pipeline.reading.casts import first
from evenhand_pipeline.reading.files import Stream
from evenhand_pipeline.reading.formats import format_of
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.sources import BATCH_BYTES, stream_of
from evenhand_pipeline.reading.spool import spooled
from evenhand_pipeline.reading.table import Table, places_on
from evenhand_pipeline.reading.text import BLOCK_BYTES, Block, Text
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.wording import counted


class Layout(NamedTuple):
    title: str
    names: tuple[str, ...]


RUN = Layout("a TREC run", ("query", "Q0", "id", "rank", "score", "tag"))
QRELS = Layout("TREC's qrels", ("query", "iteration", "id", "relevance"))


def layout_of(stream: Stream | None) -> Layout | None:
    """Tells by a file's first line whether it is a run, qrels or neither."""
    if stream is None or format_of(stream) != "delimited":
        return None
    fields = _first_fields(Text(stream.name, stream.open, Notes()))
    is_number = [re.match(NUMBER, field) is not None for field in fields]
    has_q0 = len(fields) > 1 and fields[1].upper() == "Q0"
    if conventions.current().no_header and not has_q0 and fields[1:2] != ["0"]:  # the user names its columns
        return None
    if len(fields) == len(QRELS.names) and is_number[-1]:
        return QRELS
    if len(fields) == len(RUN.names) and is_number[3] and is_number[4]:
        return RUN
    if has_q0 and any(is_number):  # so that a faulty first line is refused as a run's
        return RUN
    return None


def trec_batches(stream: Stream, layout: Layout) -> Iterator[Table]:
    """Yields a file's rows in batches, with the layout's names for its columns."""
    notes = Notes()
    empty = Table(
        name=stream.name,
        names=list(layout.names),
        values=[],
        sha256=stream.sha256,
        place=places_on((), 1),
        untyped=True,
        notes=notes,
        separator=dialect.SPACES,
    )
    for block in Text(stream.name, stream.open, notes).blocks(BATCH_BYTES):
        fields, rows = _split(block)
        lines = range(block.line, block.line + len(rows))
        has_skipped_lines = len(rows) and rows[-1] >= len(rows)
        batch = replace(empty, place=places_on(rows + block.line if has_skipped_lines else lines, 1))
        misfit = first(pc.not_equal(pc.list_value_length(fields), len(layout.names)))
        if misfit >= 0:
            raise batch.fault(
                misfit,
                f"it has {counted(len(fields[misfit]), 'field')}, and a line of {layout.title} has"
                f" {len(layout.names)}: {', '.join(layout.names)}. Add what is missing, or take the spaces"
                " out of a value.",
            )
        if len(rows):
            yield replace(batch, values=[pc.list_element(fields, n) for n in range(len(layout.names))])


def read_trec(source: Any, role: str) -> Table | None:
    """Returns the start of a run or of qrels, for a form to show, or None if the source is neither."""
    stream = stream_of(source, role)
    layout = layout_of(stream)
    if stream is None or layout is None:
        return None
    with spooled(trec_batches(stream, layout)) as spool:
        return spool.head


def _first_fields(text: Text) -> list[str]:
    for block in text.blocks(BLOCK_BYTES):
        fields, _ = _split(block)
        if len(fields):
            return list(fields[0].as_py())
    return []


def _split(block: Block) -> tuple[pa.Array, np.ndarray[Any, Any]]:
    """Returns the fields of each line that is neither blank nor a comment, and which lines those are."""
    lines = pc.ascii_trim_whitespace(pa.array(block.content.splitlines(), pa.string()))
    skipped = pc.match_substring_regex(lines, f"^(?:$|{dialect.COMMENT})")
    rows = np.flatnonzero(~skipped.to_numpy(zero_copy_only=False))
    return pc.ascii_split_whitespace(lines.take(rows)), rows
