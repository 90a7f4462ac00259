"""The rows of a table of people: their ids, who each is about, and attributes from any second table too."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.joining import JoinById, JoinByIndex, JoinByPerson, TwoTables, choose_join
from evenhand_pipeline.reading.person_conflicts import check_persons
from evenhand_pipeline.reading.persons import Persons, note_repeated_ids, read_persons
from evenhand_pipeline.reading.subjects import row_numbers
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import find
from evenhand_warehouse.messages import Notes, option


class People(NamedTuple):
    """Each row's id and attributes, and who it is about if a column says so."""

    ids: pa.Array
    attributes: dict[str, pa.Array]
    persons: Persons | None = None


def people_of(
    request: TwoTables,
    data: Table,
    *,
    tables: Mapping[str, Table],
    not_attributes: Sequence[Column],
    notes: Notes,
) -> People:
    """Reads the people as a request asks, and notes whatever may count one of them twice.

    Args:
        request: Names the columns of ids and of people.
        data: The rows to audit.
        tables: "data" before any row was left out, and any "attributes".
        not_attributes: The columns of outcomes.
        notes: Gathers what was decided.
    """
    if "attributes" in tables:
        people = _read_joined_people(request, data, tables=tables, not_attributes=not_attributes, notes=notes)
    else:
        ids = id_column(data, request.id)
        person = data.column(request.person, "person") if request.person else None
        people = read_people(data, ids, person=person, not_attributes=not_attributes, notes=notes)
    check_people(people, sensitive=request.sensitive, data=data, notes=notes)
    return people


def id_column(data: Table, name: str | None) -> Column | None:
    """Returns the column of that name, or else any that is called id."""
    if name:
        return data.column(name, "id")
    return data.usual_column(["id"])


def read_people(
    data: Table,
    ids: Column | None,
    *,
    person: Column | None = None,
    not_attributes: Sequence[Column],
    notes: Notes,
) -> People:
    """Reads each row's id and attributes.

    Args:
        data: The rows.
        ids: Its column of ids. Without one, or if it is `person` and repeats, a row's id is its number.
        person: Its column that says who each row is about.
        not_attributes: Its columns of outcomes. Others of the same name are no attributes either.
        notes: Gathers what was decided about the columns.
    """
    names = [column.name for column in (*not_attributes, ids, person) if column]
    persons = read_persons(person, notes) if person else None
    if persons and ids and ids.name == persons.name:
        are_unique = persons.count == len(data) and not persons.ids.null_count
        row_ids = persons.ids if are_unique else _row_numbers(data)
    elif ids:
        row_ids = casts.as_unique_ids(ids, remedy="" if person else _remedy_for_repeats(ids))
    else:
        row_ids = _row_numbers(data)
    return People(row_ids, _attributes_other_than(names, data, notes), persons)


def check_people(people: People, *, sensitive: Collection[str], data: Table, notes: Notes) -> None:
    """Notes the people whose rows disagree, or else a column that seems to repeat people."""
    persons = people.persons
    if persons and persons.count < len(people.ids):
        check_persons(persons, people.attributes, sensitive=sensitive, data=data, notes=notes)
        return
    if persons:
        notes.add(f"{data.name}: going by {persons.name}, nobody has more than one row.")
    note_repeated_ids(data, people.attributes, notes)


def _read_joined_people(
    request: TwoTables,
    data: Table,
    *,
    tables: Mapping[str, Table],
    not_attributes: Sequence[Column],
    notes: Notes,
) -> People:
    """Like `read_people`, and adds the attributes that only the second table has."""
    second = tables["attributes"]
    join = choose_join(request, tables["data"], second)
    id_name = join.id_name if isinstance(join, JoinById) else request.id
    names = [id_name or "id", *(column.name for column in not_attributes)]
    if isinstance(join, JoinByIndex):  # an index is read as a column with no name, and has served its purpose
        not_attributes = [*not_attributes, *(column for column in data.columns if not column.name)]
        names.append("")

    person = None
    person_in_second = None
    if request.person:
        names.append(request.person)
        if find(request.person, second.names) and not find(request.person, data.names):
            person_in_second = second.column(request.person, "person")
        else:
            person = data.column(request.person, "person")
    ids = id_column(data, id_name)
    people = read_people(data, ids, person=person, not_attributes=not_attributes, notes=notes)

    keys = people.persons.ids if people.persons and isinstance(join, JoinByPerson) else people.ids
    rows = join.matching_rows(data, keys, notes)
    for name, values in _attributes_other_than(names, second, notes).items():
        if find(name, people.attributes):
            notes.add(f"Both files give {name}, and that of {data.name} is used.")
        else:
            people.attributes[name] = values.take(rows)
    if person_in_second:
        return people._replace(persons=read_persons(person_in_second, notes).take(rows))
    return people


def _remedy_for_repeats(ids: Column) -> str:
    return (
        f"Keep one row for each id, or choose another column with {option('id')}. If a person can have"
        f" several rows, give {option('person', ids.name)}."
    )


def _attributes_other_than(names: Collection[str], table: Table, notes: Notes) -> dict[str, pa.Array]:
    left_out = {name.casefold() for name in names}
    columns = [column for column in table.columns if column.name.casefold() not in left_out]
    return read_attributes(columns, notes)


def _row_numbers(data: Table) -> pa.Array:
    """Returns each row's number in the table as it was given, before any row was left out."""
    if data.kept is None:
        return row_numbers(len(data))
    return pc.add(data.kept, 1).cast(pa.string())
