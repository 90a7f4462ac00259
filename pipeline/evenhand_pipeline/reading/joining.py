"""Matches each person to a row of a second table: by a column of ids, or by two frames' shared index."""

import sys
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Protocol

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.persons import person_ids
from evenhand_pipeline.reading.subjects import examples
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.reading.yes_no import BLANK
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.wording import counted

ONE_ROW_EACH = (
    "Keep one row for each person here, or join the two tables row by row, on a column named with"
    f" {option('id')}."
)


class TwoTables(Protocol):
    """The options of a request that has a table and a second one of attributes."""

    @property
    def data(self) -> Any: ...
    @property
    def attributes(self) -> Any: ...
    @property
    def id(self) -> str | None: ...
    @property
    def person(self) -> str | None: ...
    @property
    def sensitive(self) -> Collection[str]: ...


@dataclass(frozen=True)
class JoinById:
    """Both tables have a column of ids called `id_name`."""

    second: Table
    id_name: str

    def matching_rows(self, data: Table, ids: pa.Array, notes: Notes) -> pa.Array:
        """Returns the second table's row for each person, or null, and notes who is unmatched."""
        second_ids = casts.as_unique_ids(self.second.column(self.id_name, "id"))
        return _rows_by_id(data, ids, second=self.second, second_ids=second_ids, notes=notes)


@dataclass(frozen=True)
class JoinByPerson:
    """The second table has a row for each person, and both have a column of people called `person_name`."""

    second: Table
    person_name: str

    def matching_rows(self, data: Table, ids: pa.Array, notes: Notes) -> pa.Array:
        """Returns the second table's row for each row, given its person's id, and notes who is unmatched."""
        column = self.second.column(self.person_name, "person")
        casts.as_unique_ids(column, remedy=ONE_ROW_EACH)
        second_ids = person_ids(column, Notes())
        first_rows = pc.index_in(second_ids, second_ids, skip_nulls=True)
        respelled = casts.first(pc.not_equal(first_rows, pa.array(range(len(second_ids)))))
        if respelled >= 0:
            place = self.second.place(first_rows[respelled].as_py())
            raise self.second.fault(
                respelled, f'the id "{second_ids[respelled]}" is also on {place}. {ONE_ROW_EACH}'
            )
        return _rows_by_id(data, ids, second=self.second, second_ids=second_ids, notes=notes)


@dataclass(frozen=True)
class JoinByIndex:
    """Both tables are pandas frames, whose indexes have the same labels.

    Attributes:
        second: The table of attributes.
        rows: Its row for each row of the first table, before any is left out.
        in_order: Whether each row is matched to the one at the same position.
    """

    second: Table
    rows: pa.Array
    in_order: bool
    id_name = None

    def matching_rows(self, data: Table, ids: pa.Array, notes: Notes) -> pa.Array:
        """Returns the second table's row for each person."""
        how = ", and so row by row" if self.in_order else ""
        notes.add(
            f"{data.name} and {self.second.name} share no column of ids, and were joined by their"
            f" index{how}.",
            advice=f"To join them by a column, name it with {option('id')}.",
        )
        if data.kept is None:
            return self.rows
        return self.rows.take(data.kept)


Join = JoinById | JoinByPerson | JoinByIndex


def choose_join(request: TwoTables, data: Table, second: Table) -> Join:
    """Returns how to join the request's two tables, which are given as they were read."""
    shared = [name for name in data.names if name and find(name, second.names)]
    if request.person and _joins_by_person(request, second, shared):
        return JoinByPerson(second, request.person)
    if request.id:
        return JoinById(second, request.id)
    shared = [name for name in shared if not find(name, [request.person or ""])]
    if name := find("id", shared):
        return JoinById(second, name)
    id_like = [name for name in shared if name.lower().endswith(("_id", " id"))]
    if len(id_like) == 1:
        return JoinById(second, id_like[0])
    has_indexes = _has_unnamed_index(request.data, data) and _has_unnamed_index(request.attributes, second)
    if id_like or not has_indexes:
        raise EvenhandError(
            f"{second.name} is joined to {data.name} by id. Name a column that both have with {option('id')};"
            f" they share: {listing(shared) or 'none'}."
        )

    index = request.data.index
    second_index = request.attributes.index
    if fault := _why_unjoinable(index, second_index):
        raise EvenhandError(
            f"{data.name} and {second.name} share no column of ids, and cannot be joined by their index:"
            f" {fault}. Give both the same rows under the same labels, or name a column of ids that both have"
            f" with {option('id')}."
        )
    rows = pa.array(second_index.get_indexer(index))
    for name in shared:
        if not _agree(data.column(name, "data"), second.column(name, "attributes"), rows):
            raise EvenhandError(
                f"{data.name} and {second.name} differ in {name} when they are joined by their index, so it"
                f" may not match the same people. Name a column of ids that both have with {option('id')}, or"
                f" take {name} out of one."
            )
    return JoinByIndex(second, rows, in_order=index.equals(second_index))


def _joins_by_person(request: TwoTables, second: Table, shared: list[str]) -> bool:
    """Says whether the second table describes people, and not the first table's rows."""
    person = find(request.person or "", shared)
    if person is None:
        return False
    others = [name for name in shared if name != person]
    if request.id:
        return not find(request.id, others)
    ids = casts.as_text(second.column(person, "person"))
    has_other_ids = any(name.lower() == "id" or name.lower().endswith(("_id", " id")) for name in others)
    return not has_other_ids or len(ids.unique()) == len(ids)


def _rows_by_id(data: Table, ids: pa.Array, *, second: Table, second_ids: pa.Array, notes: Notes) -> pa.Array:
    rows = pc.index_in(ids, second_ids, skip_nulls=True)
    if rows.null_count == len(ids):
        raise EvenhandError(
            f"{second.name}: none of its ids {examples(second_ids)} is in {data.name} {examples(ids)}."
            f" Ids must be spelled alike in both; choose their column with {option('id')}."
        )
    only_in_data = ids.filter(rows.is_null())
    if len(only_in_data):
        notes.add(
            f"{data.name}: {counted(len(only_in_data), 'row')} unmatched in {second.name}, kept with"
            f" missing attributes: {examples(only_in_data.fill_null(BLANK).unique())}."
        )
    only_in_second = second_ids.filter(pc.invert(pc.is_in(second_ids, ids, skip_nulls=True)))
    if len(only_in_second):
        notes.add(
            f"{second.name}: {counted(len(only_in_second), 'row')} unmatched in {data.name}, left out:"
            f" {examples(only_in_second.fill_null(BLANK))}."
        )
    return rows


def _has_unnamed_index(source: Any, table: Table) -> bool:
    """Returns whether a source is a pandas frame with an unnamed index, all of whose rows were read."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(source, pandas.DataFrame):
        return False
    return list(source.index.names) == [None] and len(source) == len(table)


def _why_unjoinable(index: Any, second_index: Any) -> str | None:
    """An index that covers only part of the other is refused, since one of them may have been reset."""
    if not index.is_unique or not second_index.is_unique:
        return "some rows have the same label"
    if len(index) != len(second_index):
        return f"one has {counted(len(index), 'row')}, and the other {len(second_index):,}"
    unmatched = int((second_index.get_indexer(index) < 0).sum())
    if unmatched:
        return f"each has {counted(unmatched, 'label')} that the other lacks"
    return None


def _agree(column: Column, second_column: Column, rows: pa.Array) -> bool:
    """Returns whether two columns hold the same values, once the second is put in the order of `rows`."""
    if column.values.equals(second_column.values.take(rows)):
        return True
    return bool(casts.as_text(column).equals(casts.as_text(second_column).take(rows)))
