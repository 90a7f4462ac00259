"""Reads the table of candidates, and gives each row of a log its person's attributes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.queries.columns import IDS, LIKE_AN_ID, LogColumns
from evenhand_pipeline.kinds.queries.log import Log
from evenhand_pipeline.reading import casts, conventions
from evenhand_pipeline.reading.attributes import each_attribute
from evenhand_pipeline.reading.bare_tables import starts_with_a_person
from evenhand_pipeline.reading.numbering import numbered
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.subjects import examples, id_column
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.store.manifest import Input
from evenhand_warehouse.store.repeated import Repeated
from evenhand_warehouse.wording import counted


@dataclass(frozen=True, kw_only=True)
class People:
    """A table of candidates.

    Attributes:
        name: Its name, for messages.
        id_name: That of its column of ids.
        ids: Each row's.
        attributes: By name.
        notes: What was decided in reading it.
        input: What the run records of it.
    """

    name: str
    id_name: str
    ids: pa.Array
    attributes: dict[str, Repeated]
    notes: Notes
    input: Input

    @classmethod
    def read(cls, source: Any, chosen_id: str | None, *, in_log: Sequence[str]) -> Self:
        """Reads the table. `in_log` has the names of the log's columns, where `chosen_id` may be instead."""
        table = read_table(source, "subjects", IDS)
        is_bare = conventions.current().no_header and table.untyped
        if not is_bare and starts_with_a_person(table):
            table = table.headless()
            table.notes.add(f"{table.name} has no header, so its first column was taken for the id.")
            is_bare = True
        if not len(table):
            raise EvenhandError(f"{table.name} has no rows. Give a row for each candidate.")
        key = table.columns[0] if is_bare else _id_column(table, chosen_id, in_log)
        ids = casts.as_unique_ids(key)
        others = [column for column in table.columns if column.index != key.index]
        return cls(
            name=table.name,
            id_name="" if is_bare else key.name,
            ids=ids,
            attributes={name: Repeated.of(values) for name, values in each_attribute(others, table.notes)},
            notes=table.notes,
            input=table.as_input("subjects"),
        )

    def check_join(self, columns: LogColumns, *, was_chosen: bool) -> None:
        """Guards against two columns of numbers that match by accident, as users' and items' ids do."""
        assert columns.id is not None
        names = {self.id_name.casefold(), columns.id.name.casefold()}
        if len(names) == 1 or names & {"id", ""}:
            return
        if self.id_name.casefold() == columns.query.name.casefold() and not was_chosen:
            raise EvenhandError(
                f"{self.name} has a row for each {self.id_name}, which is the query and not the candidate."
                f" Put a query's own attributes in {columns.id.table.name}. If {columns.id.name} names the"
                f" same people, give {option('id', columns.id.name)}."
            )
        self.notes.add(f"{columns.id.where} was matched to {self.id_name} in {self.name}.")

    def describe(self, log: Log, *, file: str) -> Log:
        """Returns the log with these attributes too. `file` is what messages call the log."""
        log.notes.extend(self.notes)
        rows = self._row_of_each_person(log, file)
        attributes = dict(log.attributes)
        for name, attribute in self.attributes.items():
            if find(name, log.attributes):
                log.notes.add(
                    f"Both {file} and {self.name} give {name}, and that of {file} is used.",
                    advice=f"To use that of {self.name}, rename one of the two columns.",
                )
                continue
            of_each_person = attribute.values.take(pa.array(attribute.index[rows], mask=rows < 0))
            compact = Repeated.of(of_each_person)
            attributes[name] = Repeated(compact.values, compact.index[log.ids.index])
        return replace(log, attributes=attributes)

    def _row_of_each_person(self, log: Log, file: str) -> np.ndarray[Any, Any]:
        """Returns this table's row for each of the log's people, or -1, and notes who is unmatched."""
        people = log.ids.values
        rows = numbered([self.ids, people])[0][len(self.ids) :]
        is_unmatched = rows >= len(self.ids)
        if is_unmatched.all():
            raise EvenhandError(
                f"{self.name}: none of its ids {examples(self.ids)} is in {file} {examples(people)}. Ids must"
                f" be spelled alike in both; choose their column with {option('id')}."
            )
        if is_unmatched.any():
            unmatched = people.filter(is_unmatched)
            row_count = int(is_unmatched[log.ids.index].sum())
            log.notes.add(
                f"{self.name} lacks {len(unmatched):,} of the {len(people):,} candidates in {file}, who have"
                f" {counted(row_count, 'row')}. They keep their places in the lists and the pools, with"
                f" missing attributes: {examples(unmatched)}."
            )
        if unlisted := len(self.ids) - int((~is_unmatched).sum()):
            log.notes.add(
                f"{self.name} has {counted(unlisted, 'person', 'people')} in no query's pool, left out. The"
                " audit does not say whether a group is less often a candidate."
            )
        return np.where(is_unmatched, -1, rows)


def _id_column(table: Table, chosen: str | None, in_log: Sequence[str]) -> Column:
    if chosen is not None and find(chosen, table.names):
        return table.column(chosen, "id")
    shared = [name for name in table.names if LIKE_AN_ID.search(name) and find(name, in_log)]
    id_of_log = [name for name in IDS if find(name, in_log)][:1]
    usual_names = [*id_of_log, *IDS]
    if len(shared) == 1:
        usual_names += shared
    if column := id_column(table, None, usual_names, table.notes):
        return column
    raise EvenhandError(
        f"{table.name} has no column called id. Name the one that holds the candidates' ids with"
        f" {option('id')}, from: {listing(table.names)}."
    )
