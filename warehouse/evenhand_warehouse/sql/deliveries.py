"""The forms in which a query's result leaves its process: a grid to show, or a file to download."""

import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal

from evenhand_warehouse.exporting import strict, to_csv
from evenhand_warehouse.readable import escaped, shortened
from evenhand_warehouse.sql.limits import Limits

if TYPE_CHECKING:  # Arrow is imported once the process is confined
    import pyarrow as pa

Delivery = Literal["grid", "csv", "parquet"]

ROWS_PER_CSV_BLOCK = 20_000
MAX_EXACT_IN_A_BROWSER = 2**53


def deliver(table: "pa.Table", form: Delivery, limits: Limits) -> tuple[Iterable[bytes], list[str]]:
    """Returns a table as blocks of bytes, and a sentence for each way in which that cuts it short."""
    if form == "csv":
        return _as_csv(table), []
    if form == "parquet":
        return [as_parquet_file(table)], []
    grid, cuts = _as_grid(table, limits)
    return [grid], cuts


def as_parquet_file(table: "pa.Table") -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    return bytes(sink.getvalue())


def _as_csv(table: "pa.Table") -> Iterator[bytes]:
    header = to_csv(table.column_names, [], for_spreadsheet=True)
    yield header.encode()
    for batch in table.to_batches(ROWS_PER_CSV_BLOCK):
        text = to_csv(table.column_names, batch.to_pylist(), for_spreadsheet=True)
        yield text.removeprefix(header).encode()


def _as_grid(table: "pa.Table", limits: Limits) -> tuple[bytes, list[str]]:
    """Returns JSON with each column's name and values, and the ways in which it is cut short."""
    max_length = limits.shown_characters
    any_shortened = False
    columns = []
    for name in table.column_names[: limits.shown_columns]:
        cells = table[name].to_pylist()
        if not _are_shown_as_they_are(cells, max_length):
            cells = [strict(value) if _stays_a_number(value) else _as_text(value) for value in cells]
            any_shortened |= any(isinstance(cell, str) and len(escaped(cell)) > max_length for cell in cells)
            cells = [shortened(cell, max_length) if isinstance(cell, str) else cell for cell in cells]
        columns.append({"name": shortened(name, max_length), "values": cells})

    cuts = []
    if len(columns) < table.num_columns:
        cuts.append(f"Only the first {len(columns):,} columns are shown.")
    if any_shortened:
        cuts.append(f"Values of over {max_length:,} characters are shortened.")
    return json.dumps(columns).encode(), cuts


def _are_shown_as_they_are(cells: list[Any], max_length: int) -> bool:
    """Returns whether a column is all safe numbers or all short, plain text. Most are, and this is quick."""
    values = [cell for cell in cells if cell is not None]
    types = set(map(type, values))
    if types == {str}:
        return max(map(len, values)) <= max_length and "".join(values).isprintable()
    if types <= {int, float}:
        return bool(sum(map(abs, values)) < MAX_EXACT_IN_A_BROWSER)  # false with any NaN
    return False


def _stays_a_number(value: Any) -> bool:
    """Returns whether a value is null or a safe number: a browser rounds long ones, and JSON has no inf."""
    if value is None:
        return True
    return type(value) in (int, float, Decimal) and abs(value) < MAX_EXACT_IN_A_BROWSER


def _as_text(value: Any) -> str:
    if isinstance(value, float | Decimal):
        return str(value)
    plain = strict(value)
    if isinstance(plain, str):
        return plain
    return json.dumps(plain, ensure_ascii=False)
