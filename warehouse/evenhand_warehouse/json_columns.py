"""JSON that is written a column at a time, for tables too long to turn into Python's objects first.

A value is in pieces of JSON, which are joined only at the end: texts that all rows share, and arrays that
have a text for each row.
"""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_warehouse import exporting

TEXT = pa.large_string()
Pieces = list[Any]


def values(column: pa.ChunkedArray) -> Pieces:
    """Returns a column of texts or finite numbers. Most repeat a few values, so each is written once."""
    encoded = column.combine_chunks().dictionary_encode()
    distinct = encoded.dictionary
    written = _quoted(distinct) if pa.types.is_string(column.type) else distinct.cast(TEXT)
    return [written.take(encoded.indices).fill_null("null")]


def where_valid(column: pa.ChunkedArray, value: Any) -> Pieces:
    """Returns one value for every row, but null where the column is."""
    on_one_line = "".join(line.strip() for line in exporting.to_json(value).split("\n"))
    return [pc.if_else(column.combine_chunks().is_valid(), _text(on_one_line), _text("null"))]


def objects(fields: Mapping[str, Pieces]) -> Pieces:
    """Returns an object for each row, given each key's values."""
    pieces: Pieces = ["{"]
    for position, (key, value) in enumerate(fields.items()):
        comma = ", " if position else ""
        pieces += [f"{comma}{exporting.to_json(key)}: ", *value]
    return [*pieces, "}"]


def as_list(pieces: Pieces, rows: int, *, before: str = "", after: str = "") -> str:
    """Returns the rows as one list, a row to a line, between two texts. It is copied as little as can be."""
    if not rows:
        return f"{before}[]{after}"
    openings = pa.array([f"{before}[\n  ", *["  "] * (rows - 1)], TEXT)
    endings = pa.array([*[",\n"] * (rows - 1), f"\n ]{after}"], TEXT)
    arguments = [_text(piece) if isinstance(piece, str) else piece for piece in pieces]
    lines = pc.binary_join_element_wise(openings, *arguments, endings, _text(""))
    _, _, end_to_end = lines.buffers()
    return str(memoryview(end_to_end)[: pc.sum(pc.binary_length(lines)).as_py()], "utf-8")


def _quoted(texts: pa.Array) -> pa.Array:
    is_plain = pc.match_substring_regex(texts, r"^[ !#-\[\]-~]*$")  # printable ASCII that needs no escape
    if pc.all(is_plain, min_count=0).as_py():
        return pc.binary_join_element_wise(_text('"'), texts.cast(TEXT), _text('"'), _text(""))
    return pa.array([exporting.to_json(text) for text in texts.to_pylist()], TEXT)


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, TEXT)
