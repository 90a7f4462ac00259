"""The people of a table of decisions: their ids, and their attributes from it and from a second file."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.subjects import examples, row_numbers
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.wording import counted


def read_people(
    data: Table, second: Table | None, chosen_id: str | None, used: Sequence[Column], notes: Notes
) -> tuple[pa.Array, dict[str, pa.Array]]:
    """`used` are the columns of outcomes, which are no attributes under any repeat of their names."""
    name = chosen_id or ("id" if second is None else _shared_id(data, second))
    key = data.column(name, "id") if chosen_id or second else data.usual_column([name])
    ids = casts.as_unique_ids(key) if key else _rows_in_the_file(data)
    taken = {column.name.casefold() for column in (key, *used) if column}
    attributes = read_attributes([c for c in data.columns if c.name.casefold() not in taken], notes)
    if second is None:
        return ids, attributes

    other_ids = casts.as_unique_ids(second.column(name, "id"))
    rows = pc.index_in(ids, other_ids)
    if rows.null_count == len(ids):
        raise EvenhandError(
            f"{second.name}: none of its ids {examples(other_ids)} is in {data.name} {examples(ids)}."
            f" Ids must be spelled alike in both; choose their column with {option('id')}."
        )
    unmatched = (
        (data, second, ids.filter(rows.is_null()), "kept with missing attributes"),
        (second, data, other_ids.filter(pc.invert(pc.is_in(other_ids, ids))), "left out"),
    )
    for own, other, lone, fate in unmatched:
        if len(lone):
            notes.add(
                f"{own.name}: {counted(len(lone), 'row')} unmatched in {other.name}, {fate}:"
                f" {examples(lone)}."
            )
    for attribute, values in read_attributes(
        [c for c in second.columns if c.name.casefold() not in taken], notes
    ).items():
        if find(attribute, attributes):
            notes.add(f"Both files give {attribute}, and that of {data.name} is used.")
        else:
            attributes[attribute] = values.take(rows)
    return ids, attributes


def _rows_in_the_file(data: Table) -> pa.Array:
    return row_numbers(len(data)) if data.kept is None else pc.add(data.kept, 1).cast(pa.string())


def _shared_id(data: Table, second: Table) -> str:
    shared = [name for name in data.names if name and find(name, second.names)]
    likely = (
        [find("id", shared) or ""]
        if find("id", shared)
        else [n for n in shared if n.lower().endswith(("_id", " id"))]
    )
    if len(likely) != 1:
        raise EvenhandError(
            f"{second.name} is joined to {data.name} by id. Name a column that both have with {option('id')}; they"
            f" share: {listing(shared) or 'none'}."
        )
    return likely[0]
