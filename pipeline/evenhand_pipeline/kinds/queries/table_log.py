"""Reads a log that is a table: a row for each candidate of each query, and a column for each model."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.queries.columns import LogColumns
from evenhand_pipeline.kinds.queries.grades import relevance_in_log
from evenhand_pipeline.kinds.queries.log import Log
from evenhand_pipeline.kinds.queries.orders import Order, numbers_or_blanks
from evenhand_pipeline.kinds.queries.pools import Numbers, Pools
from evenhand_pipeline.kinds.queries.remarks_on_columns import remark_on_columns
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import each_attribute
from evenhand_pipeline.reading.numbering import numbered
from evenhand_pipeline.reading.spool import Spool
from evenhand_pipeline.reading.subjects import row_numbers
from evenhand_pipeline.reading.table import Column
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.repeated import Repeated


class TableLog:
    """Reads one column after another, and puts each query's rows together."""

    def __init__(self, spool: Spool, columns: LogColumns) -> None:
        self._spool = spool
        self._columns = columns
        self._name = spool.head.name
        self._notes = spool.head.notes
        pool, self._queries = self._numbered(columns.query, "query")
        self._rows_in_file: Numbers | None = None  # unless they are in the file's order
        if (pool[1:] < pool[:-1]).any():
            self._rows_in_file = np.argsort(pool, kind="stable").astype(np.int32)
        self._pools = Pools(self._together(pool))

    def read(self) -> Log:
        columns = self._columns
        if self._pools.sizes.max() == 1:
            raise EvenhandError(
                f"{columns.query.where}: no two rows have the same query, so nobody is ranked against anyone."
                f" Give a row for each candidate of each query, or choose another column with"
                f" {option('query')}."
            )
        ids = self._ids()
        attributes = self._attributes()
        rankings = [self._order(column, "rank").as_ranks() for column in columns.ranks]
        rankings += [self._order(column, "score").as_scores() for column in columns.scores]
        log = Log(
            pools=self._pools,
            queries=self._queries,
            ids=ids,
            attributes=attributes,
            rankings=rankings,
            relevance=None,
            notes=self._notes,
        )
        remark_on_columns(log, file=self._name, place=self._place)
        if columns.relevance is None:
            return log
        grades = self._together(numbers_or_blanks(self._spool.whole(columns.relevance), "relevance"))
        return replace(log, relevance=relevance_in_log(log, grades, file=self._name, place=self._place))

    def _ids(self) -> Repeated:
        if self._columns.id is None:
            count = self._spool.rows
            return Repeated(row_numbers(count), self._together(np.arange(count, dtype=np.int32)))
        person, people = self._numbered(self._columns.id, "id")
        ids = Repeated(people, self._together(person))
        if repeat := self._pools.first_repeat(ids.index):
            earlier, again = repeat
            query = self._queries[self._pools.of_row[again]]
            raise EvenhandError(
                f'{self._name}, {self._place(again)}: the candidate "{_shown(people[ids.index[again]])}" is'
                f' twice in the query "{_shown(query)}", here and on {self._place(earlier)}. Keep one row,'
                " with a column for each model. If these are different searches, name the column that tells"
                f" them apart with {option('query')}; if {self._columns.id.name} is not the candidate, name"
                f" the one that is with {option('id')}."
            )
        return ids

    def _attributes(self) -> dict[str, Repeated]:
        taken = self._columns.indices
        others = (self._spool.whole(each) for each in self._spool.columns if each.index not in taken)
        attributes = {}
        for name, values in each_attribute(others, self._notes):
            compact = Repeated.of(values)
            attributes[name] = Repeated(compact.values, self._together(compact.index))
        return attributes

    def _order(self, column: Column, role: str) -> Order:
        progress.report(f"Ordering each query by {column.name}")
        return Order(
            label=column.name,
            file=self._name,
            place=self._place,
            values=self._together(numbers_or_blanks(self._spool.whole(column), role)),
            pools=self._pools,
            notes=self._notes,
        )

    def _numbered(self, column: Column, role: str) -> tuple[Numbers, pa.Array]:
        return numbered([casts.as_ids(self._spool.whole(column), role)])

    def _together(self, of_file: NDArray[Any]) -> NDArray[Any]:
        """Returns one of the file's columns in the order of the log."""
        if self._rows_in_file is None:
            return of_file
        return of_file[self._rows_in_file]

    def _place(self, row: int) -> str:
        if self._rows_in_file is not None:
            row = int(self._rows_in_file[row])
        return self._spool.head.place(row)


def _shown(name: pa.Scalar) -> str:
    return shortened(str(name))
