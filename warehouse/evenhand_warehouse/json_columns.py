"""JSON that is written a column at a time, for tables too long to turn into Python's objects first.

Each function gives or takes an array of texts, one for each row, which are already JSON.
"""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_warehouse import exporting

TEXT = pa.large_string()


def values(column: pa.ChunkedArray) -> pa.Array:
    """Returns a column of texts or finite numbers. Most repeat a few values, so each is written once."""
    encoded = column.combine_chunks().dictionary_encode()
    distinct = encoded.dictionary
    written = _quoted(distinct) if pa.types.is_string(column.type) else distinct.cast(TEXT)
    return written.take(encoded.indices).fill_null("null")


def where_valid(column: pa.ChunkedArray, value: Any) -> pa.Array:
    """Returns one value for every row, but null where the column is."""
    on_one_line = "".join(line.strip() for line in exporting.to_json(value).split("\n"))
    return pc.if_else(column.combine_chunks().is_valid(), _text(on_one_line), _text("null"))


def objects(fields: Mapping[str, pa.Array]) -> pa.Array | pa.Scalar:
    """Returns an object for each row, given each key's values."""
    pieces = [_text("{")]
    for position, (key, column) in enumerate(fields.items()):
        comma = ", " if position else ""
        pieces += [_text(f"{comma}{exporting.to_json(key)}: "), column]
    return pc.binary_join_element_wise(*pieces, _text("}"), _text(""))


def as_list(rows: pa.Array) -> str:
    """Returns the rows as one list, a row to a line."""
    all_in_one = pa.LargeListArray.from_arrays([0, len(rows)], rows)
    lines = pc.binary_join(all_in_one, _text(",\n  "))[0].as_py()
    return f"[\n  {lines}\n ]"


def _quoted(texts: pa.Array) -> pa.Array:
    is_plain = pc.match_substring_regex(texts, r"^[ !#-\[\]-~]*$")  # printable ASCII that needs no escape
    if pc.all(is_plain, min_count=0).as_py():
        return pc.binary_join_element_wise(_text('"'), texts.cast(TEXT), _text('"'), _text(""))
    return pa.array([exporting.to_json(text) for text in texts.to_pylist()], TEXT)


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, TEXT)
