"""Formats rows that no measure describes, such as the answer to a query."""

from collections.abc import Mapping, Sequence
from typing import Any

from evenhand_warehouse.errors import listing
from evenhand_warehouse.exporting import strict
from evenhand_warehouse.tables.table import Cell, Column, Table


def format_records(names: Sequence[str], records: Sequence[Mapping[str, Any]], *, missing: str = "") -> Table:
    """Returns a column for each name, with the values as they are.

    Args:
        names: The records' keys, in the order to show them.
        records: One for each row.
        missing: The text for no value.
    """
    columns = []
    for name in names:
        cells = [Cell(record[name], _text(record[name], missing)) for record in records]
        columns.append(Column(name, name, cells))
    return Table(columns)


def _text(value: Any, missing: str) -> str:
    if type(value) in (str, int):  # most of a large answer, so worth sparing the rest
        return str(value)
    value = strict(value)
    if value is None:
        return missing
    if isinstance(value, list):
        return listing(_text(part, missing) for part in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.6g}"
    return str(value)
