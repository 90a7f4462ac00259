"""JSON Lines, or one JSON list of records. Numbers keep their spelling, so that ids stay as written."""

import json
import re
from typing import Any

import pyarrow as pa

from evenhand_pipeline.reading.files import File, as_utf8
from evenhand_pipeline.reading.numbers import unmistakable
from evenhand_pipeline.reading.table import Table, require_few_columns
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes

START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*["}]')
SUFFIXES = (".json", ".jsonl", ".ndjson")


def read_json(file: File) -> Table:
    notes = Notes()
    text = as_utf8(file, notes).decode()
    decoder = json.JSONDecoder(
        parse_int=str, parse_float=unmistakable, parse_constant=str, object_pairs_hook=_flat
    )
    records, starts, between = [], [], re.compile(r"[\s,\[\]]*")

    def line_at(position: int) -> str:
        return f"line {len(text[: position + 1].encode().splitlines())}"

    position = 0
    while (position := between.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        starts.append(position)
        try:
            record, position = decoder.raw_decode(text, position)
        except (json.JSONDecodeError, RecursionError) as error:
            reason = getattr(error, "msg", "it is nested too deeply")
            raise EvenhandError(
                f"{file.name}, {line_at(starts[-1])}: this is not JSON ({reason}). Fix it."
            ) from error
        if not isinstance(record, dict):
            raise EvenhandError(f"{file.name}, {line_at(starts[-1])}: give each row as an object, in braces.")
        records.append(record)
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise EvenhandError(f"{file.name}: its list is not closed, so it may be cut short. Make a new copy.")
    if not (names := list(dict.fromkeys(name for record in records for name in record))):
        raise EvenhandError(f"{file.name} is empty. Give it an object for each row.")
    if len(records) == 1 and any(
        isinstance(v, list) and v and isinstance(v[0], dict) for v in records[0].values()
    ):
        raise EvenhandError(
            f"{file.name} is one object that holds lists. Give one list of rows, or JSON Lines."
        )
    require_few_columns(file.name, len(names))
    if len(records) == 1 and any("." in name for name in names):
        raise EvenhandError(
            f'{file.name} is one object. Give an object for each row; in pandas, orient="records".'
        )
    try:
        "".join(names).encode()
        columns = [_column([record.get(name) for record in records]) for name in names]
    except UnicodeEncodeError as error:
        raise EvenhandError(f"{file.name} has an escape that is half a character. Write it again.") from error
    return Table(
        file.name,
        names,
        columns,
        file.sha256,
        lambda row: line_at(starts[max(row, 0)]),
        True,
        notes,
        typed_cells=True,
    )


def _flat(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A record within a record gives columns such as `profile.age`. Of a repeated name the first counts."""
    record: dict[str, Any] = {}
    for name, value in pairs:
        for key, part in value.items() if isinstance(value, dict) else [("", value)]:
            record.setdefault(f"{name}.{key}" if key else name, part)
    return record


def _column(values: list[Any]) -> pa.Array:
    def text(value: Any) -> str:
        return value.strip() if isinstance(value, str) else "" if value is None else json.dumps(value)

    if any(isinstance(value, list) for value in values):
        lists = [[text(each) for each in (value if isinstance(value, list) else [value])] for value in values]
        return pa.array(lists, pa.list_(pa.string()))
    return pa.array([text(value) for value in values], pa.string())
