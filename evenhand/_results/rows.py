"""A table of results, in each of the forms that it leaves in."""

import html
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from evenhand_warehouse import exporting
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import worded
from evenhand_warehouse.readable import LONGEST_CELL, readable, shortened

SHOWN_ROWS = 60


class Rows:
    """Rows of results. Iterate over them as dictionaries, or convert them."""

    def __init__(self, table: pa.Table, warnings: Sequence[str] = ()) -> None:
        self._table = table
        self.warnings = [worded(warning) for warning in warnings]

    def __len__(self) -> int:
        return int(self._table.num_rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        yield from self._records()

    def __getitem__(self, row: int) -> dict[str, Any]:
        if isinstance(row, str):
            raise EvenhandError(f'Rows are indexed by number. For a column, use .to_pandas()["{row}"].')
        return self._records()[row]

    def to_arrow(self) -> pa.Table:
        return self._table

    def to_pandas(self) -> Any:
        return self._table.to_pandas()

    def to_json(self) -> str:
        return exporting.to_json(self._json())

    def to_csv(self) -> str:
        return exporting.to_csv(self._table.column_names, self._records())

    def __str__(self) -> str:
        return self._warned(self._text(None))

    def __repr__(self) -> str:
        return self._warned(self._text(SHOWN_ROWS))

    def _warned(self, text: str) -> str:
        return "\n".join([text, *(readable(f"Warning: {warning}") for warning in self.warnings)])

    def _repr_html_(self) -> str:
        header, rows = _shortened_cells(*self._cells(SHOWN_ROWS))
        lines = [
            "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row) + "</tr>"
            for tag, row in [("th", header), *(("td", row) for row in rows)]
        ]
        above, below = (
            "".join(f"<p>{html.escape(readable(line))}</p>" for line in part if line)
            for part in (self._above(), [*self._cut(SHOWN_ROWS), *self._below(), *self.warnings])
        )
        return f"{above}<table>{''.join(lines)}</table>{below}"

    @property
    def _exit_status(self) -> int:
        """The status with which a command that prints this ends."""
        return 0

    def _asides(self, form: str) -> list[str]:
        """The lines for standard error, when a command prints this as "table", "csv" or "json"."""
        return [f"Warning: {warning}" for warning in self.warnings]

    def _json(self) -> Any:
        return self._records()

    def _records(self, most: int | None = None) -> list[dict[str, Any]]:
        try:
            records: list[dict[str, Any]] = self._table.slice(0, most).to_pylist()
        except (OverflowError, ValueError) as error:
            raise EvenhandError(f"A value cannot be shown ({error}). Cast it to VARCHAR.") from error
        return records

    def _above(self) -> list[str]:
        return []

    def _below(self) -> list[str]:
        return []

    def _cells(self, most: int | None) -> tuple[list[str], list[list[str]]]:
        rows = self._records(most)
        return self._table.column_names, [[_cell(value) for value in row.values()] for row in rows]

    def _cut(self, most: int | None) -> list[str]:
        return [f"… and {len(self) - most:,} more rows"] if most is not None and len(self) > most else []

    def _text(self, most: int | None) -> str:
        above = map(readable, self._above())
        below = map(readable, [*self._cut(most), *self._below()])
        return "\n".join([*above, *aligned(*self._cells(most)), *below])


def aligned(header: list[str], rows: list[list[str]]) -> list[str]:
    header, rows = _shortened_cells(header, rows)
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return [
        "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in (header, ["-" * width for width in widths], *rows)
    ]


def _shortened_cells(header: list[str], rows: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    def in_row(cells: list[str]) -> list[str]:
        return [shortened(cell, LONGEST_CELL) for cell in cells]

    return in_row(header), [in_row(row) for row in rows]


def from_records(records: Sequence[dict[str, Any]], names: Sequence[str] = ()) -> pa.Table:
    """`names` are the columns to show when there are no records."""
    return pa.table(
        {name: [record[name] for record in records] for name in (records[0] if records else names)}
    )


def _cell(value: Any) -> str:
    value = exporting.strict(value)
    if isinstance(value, list):
        return listing(map(_cell, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.6g}"
    return "" if value is None else str(value)
