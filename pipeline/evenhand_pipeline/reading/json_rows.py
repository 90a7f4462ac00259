"""Reads JSON Lines, or one JSON list of records. Numbers keep their spelling, so that ids stay as written."""

import json
import re
from typing import Any

import pyarrow as pa

from evenhand_pipeline.reading.files import Stream
from evenhand_pipeline.reading.numbers import unmistakable
from evenhand_pipeline.reading.table import Table, require_few_columns
from evenhand_pipeline.reading.text import Text, count_line_ends
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes

START_OF_RECORD = re.compile(r"[^\s,\[\]]")

Record = dict[str, Any]


def read_json(stream: Stream) -> Table:
    notes = Notes()
    text = Text(stream.name, stream.open, notes).whole().decode()
    records, starts = _decode_records(stream.name, text)
    names = _names(records)
    if not names:
        raise EvenhandError(f"{stream.name} is empty. Give it an object for each row.")
    require_few_columns(stream.name, len(names))
    if len(records) == 1:
        _refuse_table_in_one_object(stream.name, records[0])
    try:
        "".join(names).encode()
        columns = [_column(records, name) for name in names]
    except UnicodeEncodeError as error:
        raise EvenhandError(
            f"{stream.name} has an escape that is half a character. Write it again."
        ) from error
    return Table(
        name=stream.name,
        names=names,
        values=columns,
        sha256=stream.sha256,
        place=lambda row: _line_at(text, starts[max(row, 0)]),
        untyped=True,
        notes=notes,
        typed_cells=True,
    )


def _decode_records(name: str, text: str) -> tuple[list[Record], list[int]]:
    """Returns the records and where each starts. They are decoded one by one, so that each has a line."""
    decoder = json.JSONDecoder(
        parse_int=str, parse_float=unmistakable, parse_constant=str, object_pairs_hook=_flattened
    )
    records = []
    starts = []
    position = 0
    while next_record := START_OF_RECORD.search(text, position):
        start = next_record.start()
        try:
            record, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # A record that is cut short shows only where the next begins, or the file ends.
            line = _line_at(text, error.pos)
            if text[error.pos : error.pos + 1] in ("{", ""):
                line = _line_at(text, start)
            raise EvenhandError(f"{name}, {line}: this is not JSON ({error.msg}). Fix it.") from error
        except RecursionError as error:
            raise EvenhandError(
                f"{name}, {_line_at(text, start)}: this is not JSON (it is nested too deeply). Fix it."
            ) from error
        if not isinstance(record, dict):
            raise EvenhandError(f"{name}, {_line_at(text, start)}: give each row as an object, in braces.")
        records.append(record)
        starts.append(start)
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise EvenhandError(f"{name}: its list is not closed, so it may be cut short. Make a new copy.")
    return records, starts


def _line_at(text: str, position: int) -> str:
    return f"line {count_line_ends(text[:position].encode()) + 1}"


def _flattened(pairs: list[tuple[str, Any]]) -> Record:
    """Gives an inner record's values names such as `profile.age`. Of a repeated name the first counts."""
    record: Record = {}
    for name, value in pairs:
        if isinstance(value, dict):
            for inner_name, inner_value in value.items():
                record.setdefault(f"{name}.{inner_name}", inner_value)
        else:
            record.setdefault(name, value)
    return record


def _names(records: list[Record]) -> list[str]:
    merged: Record = {}
    for record in records:
        merged.update(record)
    return list(merged)


def _refuse_table_in_one_object(name: str, record: Record) -> None:
    for value in record.values():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            raise EvenhandError(
                f"{name} is one object that holds lists. Give one list of rows, or JSON Lines."
            )
    if any("." in key for key in record):
        raise EvenhandError(
            f'{name} is one object. Give an object for each row; in pandas, orient="records".'
        )


def _column(records: list[Record], name: str) -> pa.Array:
    """Returns a column of text, or of lists of text if any of its values is a list."""
    values = [record.get(name) for record in records]
    if any(isinstance(value, list) for value in values):
        return pa.array([_as_list(value) for value in values], pa.list_(pa.string()))
    return pa.array([_as_text(value) for value in values], pa.string())


def _as_list(value: Any) -> list[str]:
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    return [_as_text(value)]


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if value is None:
        return ""
    return json.dumps(value)
