"""Values as strict JSON and as CSV."""

import csv
import datetime
import io
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def strict(value: Any) -> Any:
    """The value in JSON's own types. An undefined or infinite number is None."""
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return value if math.isfinite(value) else None
        case Decimal():
            return int(value) if value.as_tuple().exponent == 0 else float(value)
        case Mapping():
            return {str(key): strict(part) for key, part in value.items()}
        case list() | tuple():
            return [strict(part) for part in value]
        case datetime.date() | datetime.time():
            return value.isoformat()
    return str(value)


def to_csv(names: Sequence[str], rows: Iterable[Mapping[str, Any]], *, for_spreadsheet: bool = False) -> str:
    """For a spreadsheet, text that it would run as a formula gains an apostrophe."""

    def cell(value: Any) -> Any:
        value = strict(value)
        if isinstance(value, bool | list | dict):
            return json.dumps(value, ensure_ascii=False)
        if for_spreadsheet and isinstance(value, str) and value.startswith(FORMULA_STARTS):
            return f"'{value}"
        return value

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(cell, names))
    writer.writerows([cell(row[name]) for name in names] for row in rows)
    return text.getvalue()
