"""Reads a request's table, and any attributes that are kept apart from it, in a file or on a sheet."""

from dataclasses import replace
from typing import Any, Protocol

from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option


class Sources(Protocol):
    """The options that say where the two tables are."""

    @property
    def data(self) -> Any: ...
    @property
    def attributes(self) -> Any: ...
    @property
    def attributes_sheet(self) -> str | None: ...


def read_tables(request: Sources, *, row: str, rows: str) -> dict[str, Table]:
    """Returns "data", and any "attributes".

    Args:
        request: Says where they are.
        row: What a row of the data is, such as "application".
        rows: What several are.
    """
    if request.data is None:
        raise EvenhandError(f"There is nothing to audit. Give {option('data')}.")
    tables = {"data": _read_rows(request.data, "data", row=row)}
    if request.attributes_sheet:
        source = request.data if request.attributes is None else request.attributes
        with conventions.following(conventions.current().but(sheet=request.attributes_sheet)):
            second = _read_rows(source, "attributes", row=row)
        if not second.typed_cells or second.names == tables["data"].names:
            raise EvenhandError(
                f"{option('attributes_sheet')}: {second.name} has no such second sheet. Name a workbook's"
                f" sheet of attributes, and its sheet of {rows} with {option('sheet')}."
            )
        tables["attributes"] = replace(second, name=f"{second.name} ({request.attributes_sheet})")
    elif request.attributes is not None:
        tables["attributes"] = _read_rows(request.attributes, "attributes", row=row)
    return tables


def _read_rows(source: Any, role: str, *, row: str) -> Table:
    table = read_table(source, role, ("id",))
    if not len(table):
        raise EvenhandError(f"{table.name} has no rows. Give it one for each {row}, below a header.")
    return table
