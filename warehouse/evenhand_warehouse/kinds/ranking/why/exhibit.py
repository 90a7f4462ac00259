"""One explanation: a small table and what it says, the same in a terminal and on a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.tables.table import Cell, Note, Table, estimate_cell, measure_column, text_cell


class DoesNotHoldError(EvenhandError):
    """An explanation that this model or audit cannot have. Its message stands in the explanation's place."""


@dataclass(frozen=True)
class Exhibit:
    """The figures of one explanation.

    Attributes:
        records: One for each row. A value is a number, text, a `Group` or None.
        columns: The fields of the records that are worth showing to people.
        remarks: What the figures say, or how to read them.
    """

    records: list[dict[str, Any]]
    columns: Sequence[Measure]
    remarks: Sequence[str] = ()

    def formatted(self) -> Table:
        """Returns it as people read it."""
        columns = []
        for measure in self.columns:
            cells = [_cell(measure, record) for record in self.records]
            columns.append(measure_column(measure, cells))
        return Table(columns, [Note(remark) for remark in self.remarks])

    def flat_rows(self) -> list[dict[str, Any]]:
        """Returns the records with each group as text, for CSV and Arrow."""
        return [_flat(record) for record in self.records]


def column(name: str, title: str, meaning: str = "", form: Form = Form.SUMMARY, **style: Any) -> Measure:
    """Declares a column of an exhibit. The arguments are those of `Measure`."""
    return Measure(name, title, meaning, form, **style)


GROUP = column("group", "Group")
NODE = column("id", "Node")


def _cell(measure: Measure, record: dict[str, Any]) -> Cell:
    value = record[measure.name]
    if isinstance(value, Group):
        return Cell(value, value.label)
    if isinstance(value, str):
        return text_cell(value)
    return estimate_cell(measure, record)


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    flat = dict(record)
    for name, value in record.items():
        if isinstance(value, Group):
            flat[name] = value.conditions
    return flat
