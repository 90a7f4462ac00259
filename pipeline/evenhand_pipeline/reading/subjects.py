"""The subjects of an audit, gathered from every input so that none is lost."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.wording import counted

Positions = NDArray[np.int32]


def id_column(table: Table, chosen: str | None, usual_names: Sequence[str]) -> Column | None:
    """The column that --id names, else one with a usual name, else a data frame's unnamed index."""
    if chosen is not None:
        return table.column(chosen, "--id")
    return table.usual_column(usual_names) or next((c for c in table.columns if not c.name), None)


def row_numbers(count: int, start: int = 1) -> pa.Array:
    return pa.array(np.arange(start, start + count)).cast(pa.string())


class Subjects:
    def __init__(self, noun: str, notes: list[str]) -> None:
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
        encoded = pa.concat_arrays([self.ids, *columns]).dictionary_encode()
        codes: Positions = encoded.indices.to_numpy()[known:].reshape(len(columns), -1)
        ids = encoded.dictionary
        if len(ids) > known and len(columns) > 1:
            met = np.concatenate([np.arange(-known, 0), np.full(len(ids) - known, codes.size)])
            np.minimum.at(met, codes.T.ravel(), np.arange(codes.size))
            order = np.argsort(met)
            ids, codes = ids.take(order), np.argsort(order).astype(np.int32)[codes]
        if known and len(ids) > known:
            self._account_for(source, ids[known:], matched=bool((codes < known).any()))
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
                self._notes.append(f"Two inputs give {name}, and that of {self._source} is used.")

    def _account_for(self, source: str, strangers: pa.Array, *, matched: bool) -> None:
        examples = listing(strangers[:5].to_pylist()) + (", …" if len(strangers) > 5 else "")
        if not matched:
            raise EvenhandError(
                f"{source}: none of its ids ({examples}) is in {self._source}"
                f" ({listing(self.ids[:5].to_pylist())}). Ids must be spelled alike in both; choose their"
                " column with --id."
            )
        self._notes.append(
            f"{source} names {counted(len(strangers), self._noun)} not in {self._source}, added with missing"
            f" attributes: {examples}."
        )
