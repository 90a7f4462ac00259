"""The subjects of an audit, gathered from every input so that none is lost."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand_pipeline.reading.casts import KEEP_IDS_AS_TEXT, ROUNDED_ID, as_text, first
from evenhand_pipeline.reading.numbering import numbered
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.wording import counted, personal

Positions = NDArray[np.int32]

MAX_EXAMPLES = 5


def id_column(table: Table, chosen: str | None, usual_names: Sequence[str], notes: Notes) -> Column | None:
    """Returns the column that was chosen, else one with a usual name, else a data frame's unnamed index.

    An index that only counts the rows from 0 is no id.
    """
    if chosen is not None:
        return table.column(chosen, "id")
    if column := table.usual_column(usual_names):
        return column
    if "" not in table.names:
        return None

    index = Column(table, table.names.index(""))
    if _all_match(index, r"^[0-9]+$"):
        # It may be left from counting the rows, and would then match numeric ids by accident.
        rivals = [column.name for column in table.columns if column.name and _could_be_ids(column)]
        if rivals:
            raise EvenhandError(
                f"{table.name}: the ids may be its unnamed index, or {listing(rivals, 3)}. Call the right one"
                f" id, or name it with {option('id')}."
            )
        notes.add(
            f"{table.name}: its unnamed index was taken for the id.",
            advice=f"Choose another with {option('id')}.",
        )
    return index


def row_numbers(count: int, start: int = 1) -> pa.Array:
    """Returns ids for rows that have none."""
    return pa.array(np.arange(start, start + count)).cast(pa.string())


def examples(ids: pa.Array) -> str:
    """Lists the first few ids, marked so that a report can leave them out."""
    listed = listing(ids[:MAX_EXAMPLES].to_pylist())
    if len(ids) > MAX_EXAMPLES:
        listed += ", …"
    return personal(listed)


class Subjects:
    """The ids met so far, in order, and the attributes that inputs have given them.

    Args:
        noun: What notes call one subject, such as "node".
        notes: Where to note ids that only some inputs have.
        plural: What they call several, if that takes more than an s.
    """

    def __init__(self, noun: str, notes: Notes, *, plural: str = "") -> None:
        self.ids = pa.nulls(0, pa.string())
        self._nouns = (noun, plural or f"{noun}s")
        self._notes = notes
        self._first_source = ""
        self._attributes: dict[str, pa.Array] = {}

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def attributes(self) -> dict[str, pa.Array]:
        """Each attribute's values, which are missing for the subjects that were met after its table."""
        return {
            name: pa.concat_arrays([values, pa.nulls(len(self) - len(values), values.type)])
            for name, values in self._attributes.items()
        }

    def admit(self, source: str, *columns: pa.Array) -> list[Positions]:
        """Returns the position of each id. New ones join at the end, in the order of the rows that name them.

        Args:
            source: The name of the input, for messages.
            *columns: Its columns of ids, all of one length.
        """
        known_count = len(self.ids)
        codes, ids = numbered([self.ids, *columns])
        codes = codes[known_count:].reshape(len(columns), -1)
        has_new_ids = len(ids) > known_count
        if has_new_ids and len(columns) > 1:
            order = _order_row_by_row(codes, known_count=known_count, id_count=len(ids))
            ids = ids.take(order)
            codes = np.argsort(order).astype(np.int32)[codes]
        if has_new_ids and known_count:
            self._account_for_new(source, ids[known_count:], any_known=bool((codes < known_count).any()))
        self._note_float_twins(source, ids)
        self.ids = ids
        if not self._first_source:
            self._first_source = source
        return list(codes)

    def describe(self, positions: Positions, attributes: dict[str, pa.Array]) -> None:
        """Adds the attributes of the subjects at `positions`. The first table to give a name keeps it."""
        rows = np.full(len(self), -1)
        rows[positions] = np.arange(len(positions))
        for name, values in attributes.items():
            if find(name, self._attributes) is None:
                self._attributes[name] = values.take(pa.array(rows, mask=rows < 0))
            else:
                self._notes.add(f"Two inputs give {name}, and that of {self._first_source} is used.")

    def _account_for_new(self, source: str, new_ids: pa.Array, *, any_known: bool) -> None:
        if not any_known:
            remedy = f"Ids must be spelled alike in both; choose their column with {option('id')}."
            if any(pc.match_substring_regex(ids[:1], ROUNDED_ID).true_count for ids in (new_ids, self.ids)):
                remedy = f"A spreadsheet seems to have rounded them. {KEEP_IDS_AS_TEXT}"
            raise EvenhandError(
                f"{source}: none of its ids {examples(new_ids)} is in {self._first_source}"
                f" {examples(self.ids)}. {remedy}"
            )
        self._notes.add(
            f"{source} names {counted(len(new_ids), *self._nouns)} not in {self._first_source}, added with"
            f" missing attributes: {examples(new_ids)}."
        )

    def _note_float_twins(self, source: str, ids: pa.Array) -> None:
        """Notes ids such as 7.0 beside 7, which pandas makes of one id."""
        floats = ids.filter(pc.ends_with(ids, ".0"))
        if not len(floats):
            return
        wholes = pc.utf8_slice_codeunits(floats, 0, -2)
        twin = first(pc.is_in(wholes, ids))
        if twin >= 0:
            self._notes.add(
                f"{source}: {personal(floats[twin])} and {personal(wholes[twin])} are different ids.",
                advice="If they are meant to be one, write whole numbers without the .0.",
            )


def _order_row_by_row(codes: Positions, *, known_count: int, id_count: int) -> NDArray[np.intp]:
    """Orders the ids: first the known ones, then the others as they are met in reading along each row."""
    column_count = len(codes)
    first_cells = np.full(id_count, codes.size, np.int32)
    first_cells[:known_count] = np.arange(-known_count, 0)
    for place, column in enumerate(codes):
        cells = np.arange(place, codes.size, column_count, dtype=np.int32)
        np.minimum.at(first_cells, column, cells)
    return np.argsort(first_cells)


def _all_match(column: Column, pattern: str) -> bool:
    return not pc.match_substring_regex(as_text(column), pattern).false_count


def _could_be_ids(column: Column) -> bool:
    if pa.types.is_nested(column.values.type) or pa.types.is_floating(column.values.type):
        return False
    is_unique = pc.count_distinct(column.values).as_py() == len(column.values)
    return is_unique and _all_match(column, r"^[^.]*$")
