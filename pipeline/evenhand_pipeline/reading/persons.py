"""Says which rows are about one person, from a column of people's ids."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import casts, conventions
from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.missing import is_missing
from evenhand_pipeline.reading.numbering import Codes
from evenhand_pipeline.reading.numbers import as_written
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.categories import without_categories
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.persons import PERSON, PERSON_ID, PersonFacts, is_a_persons_id, repeats_in_words
from evenhand_warehouse.wording import counted

# What is typed where an id is not known. Taken for an id, it would make one person of many.
PLACEHOLDERS = ("unknown", "none", "missing", "anonymous", "tbd", "-", "--", ".")
EMAIL_ADDRESS = r"^[^@\s]+@[^@\s]+$"


@dataclass(frozen=True)
class Persons:
    """Who each row is about.

    Attributes:
        name: That of the column that says so.
        ids: Each row's person's id, or null where it is blank.
        numbers: Each row's person, from 0. A row without an id has a number to itself.
    """

    name: str
    ids: pa.Array
    numbers: Codes

    @classmethod
    def of(cls, name: str, ids: pa.Array) -> Self:
        """Numbers the people in the order in which they are met, and then the rows that have no id."""
        encoded = ids.dictionary_encode()
        numbers = encoded.indices.fill_null(-1).to_numpy().astype(np.int32)
        numbers[numbers < 0] = len(encoded.dictionary) + np.arange(ids.null_count)
        return cls(name, ids, numbers)

    @property
    def count(self) -> int:
        return int(self.numbers.max()) + 1

    @property
    def facts(self) -> PersonFacts:
        return PersonFacts(column=self.name, people=self.count, unidentified=self.ids.null_count)

    @property
    def columns(self) -> dict[str, pa.Array]:
        """The columns that a run stores, in the order of its subjects."""
        return {PERSON: pa.array(self.numbers), PERSON_ID: self.ids}

    def take(self, rows: pa.Array) -> Self:
        """Returns the people of these rows, numbered afresh."""
        return self.of(self.name, self.ids.take(rows))


def read_persons(column: Column, notes: Notes) -> Persons:
    """Reads a column of people's ids, and notes whatever may miscount them."""
    ids = person_ids(column, notes)
    if ids.null_count == len(ids):
        raise EvenhandError(f"{column.where} is empty. Choose another column with {option('person')}.")
    persons = Persons.of(column.name, ids)
    if persons.count == 1 and len(ids) > 1:
        raise EvenhandError(
            f"{column.where} has one value in every row, so all would be one person. Give {option('person')}"
            " the column that tells people apart."
        )
    if ids.null_count:
        notes.add(
            f"{column.where}: the person's id is missing in {counted(ids.null_count, 'row')}, and each such"
            " row counts as a different person.",
            advice=f"The first is on {column.table.place(casts.first(ids.is_null()))}.",
        )
    _note_lookalikes(column, ids, notes)
    return persons


def person_ids(column: Column, notes: Notes) -> pa.Array:
    """Returns ids as they are written, but for spaces around them and the case of email addresses."""
    column.refuse_fault()
    encoded = as_written(column.table, casts.as_text(column)).dictionary_encode()
    spellings = visible(encoded.dictionary)
    if not conventions.current().keep_spellings:
        is_address = pc.match_substring_regex(spellings, EMAIL_ADDRESS)
        spellings = pc.if_else(is_address, pc.utf8_lower(spellings), spellings)
    spellings = pc.if_else(_stand_for_nobody(spellings), None, spellings)
    ids = spellings.take(encoded.indices)

    rounded = casts.first_rounded_id(column, ids)
    if rounded >= 0:
        raise column.table.fault(
            rounded,
            f'the person\'s id "{column.values[rounded]}" seems to have been rounded, as a spreadsheet does'
            f" to long numbers, so different people may have become one. {casts.KEEP_IDS_AS_TEXT}",
        )
    if merged := len(spellings) - spellings.null_count - pc.count_distinct(spellings).as_py():
        notes.add(
            f"{column.where}: {counted(merged, 'id was', 'ids were')} taken for the same person as another,"
            " differing only by spaces at either end, or by the letter case of an email address."
        )
    return ids


def note_repeated_ids(data: Table, attributes: Mapping[str, pa.Array], notes: Notes) -> None:
    """Warns of the first attribute that looks like a person's id and repeats."""
    for name, declared in attributes.items():
        if not is_a_persons_id(name, distinct=len(declared)):  # which spares counting the others' values
            continue
        values = without_categories(declared)
        distinct = pc.count_distinct(values).as_py()
        if repeats := repeats_in_words(name, distinct=distinct, filled=len(values) - values.null_count):
            notes.add(
                f"{data.name}: {repeats} Each row was taken for a different person.",
                advice=f"If a person can have several rows, give {option('person', name)}, or gaps will seem"
                " surer than they are.",
            )
            return


def _stand_for_nobody(spellings: pa.Array) -> pa.Array:
    kept = {word.lower() for word in conventions.current().not_missing}
    placeholders = pa.array([word for word in PLACEHOLDERS if word not in kept], pa.string())
    return pc.or_(is_missing(spellings), pc.is_in(pc.utf8_lower(spellings), placeholders))


def _note_lookalikes(column: Column, ids: pa.Array, notes: Notes) -> None:
    """Notes ids such as 007, 7 and 7.0. They stay apart, since some systems give out both a1 and A1."""
    distinct = pc.unique(ids).drop_null()
    plain = pc.replace_substring_regex(pc.utf8_lower(distinct), r"^0*([0-9]+)(\.0+)?$", r"\1")
    codes = plain.dictionary_encode().indices.to_numpy()
    is_shared = np.bincount(codes)[codes] > 1
    if not is_shared.any():
        return
    pair = distinct.take(np.flatnonzero(codes == codes[is_shared.argmax()])[:2])
    rows = pc.index_in(pair, ids).to_pylist()
    places = [f'"{ids[row]}" on {column.table.place(row)}' for row in rows]
    notes.add(
        f"{column.where}: {is_shared.sum():,} ids differ from another only by letter case, leading zeros or"
        " a closing .0, and count as different people.",
        advice=f"The first are {' and '.join(places)}. If they are one person, spell them alike.",
    )
