"""One explanation: a small table and what it says, the same in a terminal and on a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.measures.declaration import Form, Measure


class DoesNotHoldError(EvenhandError):
    """An explanation that this model or audit cannot have. Its message stands in the explanation's place."""


@dataclass(frozen=True)
class Exhibit:
    records: list[dict[str, Any]]
    columns: Sequence[Measure]  # those worth printing
    remarks: Sequence[str] = ()

    def cells(self) -> list[list[str]]:
        return [[_shown(column, record) for column in self.columns] for record in self.records]

    def flat_rows(self) -> list[dict[str, Any]]:
        return [{k: v.conditions if isinstance(v, Group) else v for k, v in r.items()} for r in self.records]


def column(name: str, title: str, meaning: str = "", form: Form = Form.SUMMARY, **style: Any) -> Measure:
    return Measure(name, title, meaning, form, **style)


GROUP, NODE = column("group", "Group"), column("id", "Node")


def _shown(column: Measure, record: dict[str, Any]) -> str:
    value = record[column.name]
    if isinstance(value, Group):
        return value.label
    return value if isinstance(value, str) else column.show_with_limits(record)
