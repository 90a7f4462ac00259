"""A table of results, in each of the forms that it leaves in."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import pyarrow as pa

from evenhand._results.printing import Printout, aligned, html_paragraphs, html_table
from evenhand_warehouse import exporting
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import worded
from evenhand_warehouse.readable import readable
from evenhand_warehouse.tables.records import format_records

MAX_ROWS_IN_REPR = 60


class Rows:
    """Rows of results. Print them, iterate over them as dictionaries, convert them or pickle them.

    Args:
        table: The rows.
        warnings: What to know before relying on them.

    Attributes:
        warnings: What to know before relying on the rows, a sentence or two each.
    """

    def __init__(self, table: pa.Table, warnings: Sequence[str] = ()) -> None:
        self._table = table
        self.warnings: list[str] = [worded(warning) for warning in warnings]

    def __len__(self) -> int:
        """Returns the number of rows."""
        return int(self._table.num_rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Yields each row as a dictionary by column. An undefined figure is None."""
        yield from self._records()

    def __getitem__(self, row: int) -> dict[str, Any]:
        """Returns one row as a dictionary by column.

        Args:
            row: Its position, from 0.
        """
        if isinstance(row, str):
            raise EvenhandError(f'Rows are indexed by number. For a column, use .to_pandas()["{row}"].')
        return self._records()[row]

    def to_arrow(self) -> pa.Table:
        """Returns the rows as an Arrow table, with every column at full precision."""
        return self._table

    def to_pandas(self) -> Any:
        """Returns the rows as a pandas DataFrame, with every column at full precision."""
        return self._table.to_pandas()

    def to_json(self) -> str:
        """Returns strict JSON, as the command prints it. An undefined figure is null."""
        return exporting.to_json(self._json())

    def to_csv(self) -> str:
        """Returns the rows as CSV under a header. An undefined figure is empty."""
        return exporting.to_csv(self._table.column_names, self._records())

    def __str__(self) -> str:
        """Returns the whole result as a terminal shows it, and then its warnings."""
        return self._with_warnings(self._text(None))

    def __repr__(self) -> str:
        """Returns the same as `str`, but with only the first 60 rows."""
        return self._with_warnings(self._text(MAX_ROWS_IN_REPR))

    def _repr_html_(self) -> str:
        printout = self._printout(MAX_ROWS_IN_REPR)
        below = [*self._rows_left_out(MAX_ROWS_IN_REPR), *printout.below]
        table = html_table(printout.table, MAX_ROWS_IN_REPR)
        parts = [html_paragraphs(printout.above), table, html_paragraphs(below)]
        for each in printout.further:
            parts += [html_paragraphs(each.above), html_table(each.table, None), html_paragraphs(each.below)]
        return "".join(parts) + html_paragraphs([*printout.closing, *self.warnings])

    @property
    def _exit_status(self) -> int:
        """The status with which a command that prints this ends."""
        return 0

    def _asides(self, form: str) -> list[str]:
        """Returns the lines for standard error, when a command prints this as "table", "csv" or "json"."""
        return [f"Warning: {warning}" for warning in self.warnings]

    def _text(self, max_rows: int | None) -> str:
        """Returns the result as a terminal shows it, without its warnings."""
        printout = self._printout(max_rows)
        above = [readable(line) for line in printout.above]
        below = [readable(line) for line in (*self._rows_left_out(max_rows), *printout.below)]
        lines = [*above, *aligned(printout.table, max_rows), *below]
        for each in printout.further:
            lines += [*map(readable, each.above), *aligned(each.table), *map(readable, each.below)]
        return "\n".join([*lines, *map(readable, printout.closing)])

    def _with_warnings(self, text: str) -> str:
        warnings = [readable(f"Warning: {warning}") for warning in self.warnings]
        return "\n".join([text, *warnings])

    def _json(self) -> Any:
        """Returns what `to_json` writes."""
        return self._records()

    def _records(self, max_rows: int | None = None) -> list[dict[str, Any]]:
        try:
            records: list[dict[str, Any]] = self._table.slice(0, max_rows).to_pylist()
        except (OverflowError, ValueError) as error:
            raise EvenhandError(f"A value cannot be shown ({error}). Cast it to VARCHAR.") from error
        return records

    def _printout(self, max_rows: int | None) -> Printout:
        """Returns what is printed. Rows after `max_rows` need not be formatted."""
        table = format_records(self._table.column_names, self._records(max_rows))
        return Printout(above=[], table=table, below=[])

    def _rows_left_out(self, max_rows: int | None) -> list[str]:
        """Returns a line that says how many rows are not printed, if any are not."""
        if max_rows is None or len(self) <= max_rows:
            return []
        return [f"… and {len(self) - max_rows:,} more rows"]


class FormattedRows(Rows, ABC):
    """Rows that print as a table of their own. They are formatted when first printed or pickled."""

    @abstractmethod
    def _format(self) -> Printout:
        """Returns the whole table, and the lines that go with it."""

    @cached_property
    def _formatted(self) -> Printout:
        return self._format()

    def _printout(self, max_rows: int | None) -> Printout:
        return self._formatted

    def __getstate__(self) -> dict[str, Any]:
        # Formatting may query the run, which may be gone by the time that this is unpickled.
        return {"_formatted": self._formatted} | self.__dict__


def from_records(records: Sequence[dict[str, Any]], names: Sequence[str] = ()) -> pa.Table:
    """Returns records as an Arrow table.

    Args:
        records: The rows, which all have the same keys.
        names: The columns to have if there are no records.
    """
    if records:
        names = list(records[0])
    columns = {}
    for name in names:
        columns[name] = [record[name] for record in records]
    return pa.table(columns)
