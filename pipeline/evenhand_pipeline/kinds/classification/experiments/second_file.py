"""A test table's columns, read as the training table's were."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading.casts import as_text, first
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.people import People
from evenhand_pipeline.reading.persons import Persons
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.categories import declared_like, without_categories
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.messages import option


def with_test_rows(
    training: People, tested: People, *, data: Table, test: Table, needed: Collection[str]
) -> People:
    """Returns the training rows and then the test rows, with every attribute that the test table has.

    Args:
        training: The people of `data`.
        tested: The people of `test`.
        data: The training table.
        test: The test table.
        needed: The attributes that both must have, and in one type.
    """
    absent = [name for name in needed if not find(name, tested.attributes)]
    if absent:
        raise EvenhandError(
            f"{test.name} lacks {listing(absent)}, which {data.name} has. Add it, or leave it out with"
            f" {option('drop')}."
        )
    attributes = {}
    for name, values in training.attributes.items():
        name_in_test = find(name, tested.attributes)
        if name_in_test is None:
            continue
        known = without_categories(values)
        new = without_categories(tested.attributes[name_in_test])
        if name not in needed and new.type != known.type:
            continue
        if pa.types.is_string(known.type):
            joined = _joined_texts(known, new, test=test, name=name_in_test)
        else:
            joined = _joined_numbers(known, new, test=test, name=name_in_test)
        attributes[name] = declared_like(joined, values)
    for name, values in tested.attributes.items():
        if not find(name, attributes):
            attributes[name] = pa.concat_arrays([pa.nulls(len(data), values.type), values])
    persons = None
    if training.persons and tested.persons:
        persons = Persons.of(
            training.persons.name, pa.concat_arrays([training.persons.ids, tested.persons.ids])
        )
    return People(pa.concat_arrays([training.ids, tested.ids]), attributes, persons)


def _joined_texts(known: pa.Array, new: pa.Array, *, test: Table, name: str) -> pa.Array:
    """Joins two columns of text. A new value that differs only in letter case takes the known spelling."""
    if not pa.types.is_string(new.type):  # these rows happen to hold only numbers
        new = pc.if_else(new.is_null(), None, as_text(test.column(name, "test")))
    spellings = pc.unique(known.drop_null())
    in_known_case = spellings.take(pc.index_in(pc.utf8_lower(new), pc.utf8_lower(spellings)))
    respelled = pc.if_else(pc.is_in(new, spellings), new, pc.coalesce(in_known_case, new))
    return pa.concat_arrays([known, respelled])


def _joined_numbers(known: pa.Array, new: pa.Array, *, test: Table, name: str) -> pa.Array:
    if pa.types.is_string(new.type):
        row = first(pc.invert(pc.match_substring_regex(new, NUMBER)))
        if row >= 0:
            raise test.fault(
                row, f'{name} is "{new[row]}", and a number in every training row. Fix it, or leave it empty.'
            )
    if known.type == new.type:
        return pa.concat_arrays([known, new])
    return pa.concat_arrays([known.cast(pa.float64()), new.cast(pa.float64())])
