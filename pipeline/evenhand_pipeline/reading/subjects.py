"""The subjects of an audit, gathered from every input so that none is lost."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand_pipeline.reading.casts import as_text, first
from evenhand_pipeline.reading.numbering import numbered
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.wording import counted, personal

Positions = NDArray[np.int32]


def id_column(table: Table, chosen: str | None, usual_names: Sequence[str], notes: Notes) -> Column | None:
    """The column that --id names, else one with a usual name, else a data frame's unnamed index."""
    if chosen is not None:
        return table.column(chosen, "id")
    if usual := table.usual_column(usual_names):
        return usual
    index = next((column for column in table.columns if not column.name), None)
    if index and _matches(index, r"^[0-9]+$"):
        # It may only count the rows, and would then match numeric ids by accident.
        rivals = [c.name for c in table.columns if c.name and _could_be_ids(c)]
        if rivals:
            raise EvenhandError(
                f"{table.name}: the ids may be its unnamed index, or {listing(rivals, 3)}. Call the right one"
                f" id, or name it with {option('id')}."
            )
        notes.add(
            f"{table.name}: its unnamed index was taken for the id. Choose another with {option('id')}."
        )
    return index


def _matches(column: Column, pattern: str) -> bool:
    return not pc.match_substring_regex(as_text(column), pattern).false_count


def _could_be_ids(column: Column) -> bool:
    if pa.types.is_nested(column.values.type) or pa.types.is_floating(column.values.type):
        return False
    return pc.count_distinct(column.values).as_py() == len(column.values) and _matches(column, r"^[^.]*$")


def row_numbers(count: int, start: int = 1) -> pa.Array:
    return pa.array(np.arange(start, start + count)).cast(pa.string())


def examples(ids: pa.Array) -> str:
    return personal(listing(ids[:5].to_pylist()) + (", …" if len(ids) > 5 else ""))


class Subjects:
    def __init__(self, noun: str, notes: Notes) -> None:
        self.ids = pa.nulls(0, pa.string())
        self._noun = noun
        self._notes = notes
        self._source = ""
        self._attributes: dict[str, pa.Array] = {}

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def attributes(self) -> dict[str, pa.Array]:
        """Missing for the subjects that were met after the attribute's table."""
        return {
            name: pa.concat_arrays([values, pa.nulls(len(self) - len(values), values.type)])
            for name, values in self._attributes.items()
        }

    def admit(self, source: str, *columns: pa.Array) -> list[Positions]:
        """The position of each id. New ones join at the end, in the order of the rows that name them."""
        known = len(self.ids)
        codes, ids = numbered([self.ids, *columns])
        codes = codes[known:].reshape(len(columns), -1)
        if len(ids) > known and len(columns) > 1:
            met = np.concatenate([np.arange(-known, 0), np.full(len(ids) - known, codes.size)]).astype(
                np.int32
            )
            for place, column in enumerate(codes):
                np.minimum.at(met, column, np.arange(place, codes.size, len(codes), dtype=np.int32))
            order = np.argsort(met)
            ids, codes = ids.take(order), np.argsort(order).astype(np.int32)[codes]
        if known and len(ids) > known:
            self._account_for(source, ids[known:], matched=bool((codes < known).any()))
        floats = ids.filter(pc.ends_with(ids, ".0"))
        if len(floats) and (row := first(pc.is_in(pc.utf8_slice_codeunits(floats, 0, -2), ids))) >= 0:
            self._notes.add(
                f"{source}: {personal(floats[row])} and {personal(str(floats[row])[:-2])} are different ids."
                " If they are meant to be one, write whole numbers without the .0."
            )
        self.ids, self._source = ids, self._source or source
        return list(codes)

    def describe(self, positions: Positions, attributes: dict[str, pa.Array]) -> None:
        """Adds the attributes of the subjects at `positions`. The first table to give a name keeps it."""
        rows = np.full(len(self), -1)
        rows[positions] = np.arange(len(positions))
        for name, values in attributes.items():
            if find(name, self._attributes) is None:
                self._attributes[name] = values.take(pa.array(rows, mask=rows < 0))
            else:
                self._notes.add(f"Two inputs give {name}, and that of {self._source} is used.")

    def _account_for(self, source: str, strangers: pa.Array, *, matched: bool) -> None:
        if not matched:
            raise EvenhandError(
                f"{source}: none of its ids {examples(strangers)} is in {self._source}"
                f" {examples(self.ids)}. Ids must be spelled alike in both; choose their"
                f" column with {option('id')}."
            )
        self._notes.add(
            f"{source} names {counted(len(strangers), self._noun)} not in {self._source}, added with missing"
            f" attributes: {examples(strangers)}."
        )
