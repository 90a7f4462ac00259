"""Values as strict JSON and as CSV."""

import csv
import datetime
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from evenhand_warehouse.messages import worded
from evenhand_warehouse.readable import CONTROLS, Shown

# A spreadsheet may drop what is blank or invisible before it looks for a formula's first sign.
FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f\u200b\ufeff]*[-=+@－＝＋＠]")


def strict(value: Any) -> Any:
    """Returns the value in JSON's own types. An undefined or infinite number is None."""
    match value:
        case Shown():
            return value.exact
        case str():
            return worded(value)
        case None | bool() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case Decimal() if value.as_tuple().exponent == 0:
            return int(value)
        case Decimal():
            return float(value)
        case Mapping():
            return {str(key): strict(part) for key, part in value.items()}
        case list() | tuple():
            return [strict(part) for part in value]
        case datetime.date() | datetime.time():
            return value.isoformat()
    return str(value)


def to_json(value: Any) -> str:
    """Returns strict JSON, in which no control character stands as itself for a terminal to obey."""
    text = json.dumps(strict(value), indent=1, ensure_ascii=False, allow_nan=False)
    return CONTROLS.sub(_json_escape, text)


def _json_escape(control: re.Match[str]) -> str:
    if control[0] == "\n":  # the layout's, since json has escaped those in strings
        return "\n"
    return f"\\u{ord(control[0]):04x}"


class _Echo:
    """A file that gives back what is written to it, so that `writerow` returns the row."""

    def write(self, text: str) -> str:
        return text


def to_csv(names: Sequence[str], rows: Iterable[Mapping[str, Any]], *, for_spreadsheet: bool = False) -> str:
    """Returns rows as CSV.

    Args:
        names: The columns, in order.
        rows: Each row's values by column.
        for_spreadsheet: Whether text that a spreadsheet would run as a formula gains an apostrophe.
    """

    def cell(value: Any) -> Any:
        value = strict(value)
        if isinstance(value, bool | list | dict):
            return json.dumps(value, ensure_ascii=False)
        if for_spreadsheet and isinstance(value, str) and FORMULA.match(value):
            return f"'{value}"
        return value

    # The writer quotes only the line breaks that are in its terminator, so that must have both kinds.
    writer = csv.writer(_Echo(), lineterminator="\r\n")
    lines = [writer.writerow(map(cell, names))]
    for row in rows:
        lines.append(writer.writerow([cell(row[name]) for name in names]))
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines)
