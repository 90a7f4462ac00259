"""The people of a table: their ids, and their attributes from it and from any second table."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.joining import Join, JoinByIndex
from evenhand_pipeline.reading.subjects import row_numbers
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import find
from evenhand_warehouse.messages import Notes


class People(NamedTuple):
    ids: pa.Array
    attributes: dict[str, pa.Array]


def id_column(data: Table, name: str | None) -> Column | None:
    """Returns the column of that name, or else any that is called id."""
    if name:
        return data.column(name, "id")
    return data.usual_column(["id"])


def read_people(data: Table, ids: Column | None, *, not_attributes: Sequence[Column], notes: Notes) -> People:
    """Reads each row's id and attributes.

    Args:
        data: A row for each person.
        ids: Its column of ids. Without one, a person's id is the number of their row.
        not_attributes: Its columns of outcomes. Others of the same name are no attributes either.
        notes: Gathers what was decided about the columns.
    """
    names = [column.name for column in not_attributes]
    if ids is None:
        return People(_row_numbers(data), _attributes_other_than(names, data, notes))
    return People(casts.as_unique_ids(ids), _attributes_other_than([ids.name, *names], data, notes))


def read_joined_people(data: Table, join: Join, *, not_attributes: Sequence[Column], notes: Notes) -> People:
    """Like `read_people`, and adds the attributes that only the second table has."""
    names = [join.id_name or "id", *(column.name for column in not_attributes)]
    if isinstance(join, JoinByIndex):  # an index is read as a column with no name, and has served its purpose
        not_attributes = [*not_attributes, *(column for column in data.columns if not column.name)]
        names.append("")
    people = read_people(data, id_column(data, join.id_name), not_attributes=not_attributes, notes=notes)
    rows = join.matching_rows(data, people.ids, notes)
    for name, values in _attributes_other_than(names, join.second, notes).items():
        if find(name, people.attributes):
            notes.add(f"Both files give {name}, and that of {data.name} is used.")
        else:
            people.attributes[name] = values.take(rows)
    return people


def _attributes_other_than(names: Collection[str], table: Table, notes: Notes) -> dict[str, pa.Array]:
    left_out = {name.casefold() for name in names}
    columns = [column for column in table.columns if column.name.casefold() not in left_out]
    return read_attributes(columns, notes)


def _row_numbers(data: Table) -> pa.Array:
    """Returns each row's number in the table as it was given, before any row was left out."""
    if data.kept is None:
        return row_numbers(len(data))
    return pc.add(data.kept, 1).cast(pa.string())
