"""A column of stages or statuses as its few distinct values, each with what it means."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand_pipeline.kinds.funnel.request import OTHER, FunnelRequest
from evenhand_pipeline.kinds.funnel.words import DATE, Sense
from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.casts import as_text
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Column
from evenhand_pipeline.reading.times import MONTHS
from evenhand_pipeline.reading.yes_no import BLANK, MAX_SPELLINGS, plain_spelling, plain_values
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.statistics.tally import Flags

MAX_VALUES_LISTED = 20
_A_DATE = (
    r"^[0-9]{1,4}[/.年-] ?[0-9]{1,2}[/.月-] ?[0-9]{1,4}([^0-9].*)?$|^(19|20)[0-9]{2}[01][0-9][0-3][0-9]$"
    rf"|^(\pL+,? )?([0-9]{{1,2}}\pL*[ ./-]+)?({MONTHS})\pL*[ ./-]+[0-9]"
)
# What databases and spreadsheets write for no date.
_NO_DATE = r"\b(0000|0001|1753|1899|1900|9999)\b|^1970-01-01|^0?1/0?1/1970|^0+[/.-]0+[/.-]"


def key_of(text: str) -> str:
    """Returns the spelling by which a value is compared, whatever its letter case and spaces."""
    if not text.isascii():
        [text] = visible(pa.array([text], pa.string())).to_pylist()
    return plain_spelling(" ".join(text.split()))


class Entry(NamedTuple):
    """One of a column's values, in however many spellings.

    Attributes:
        written: As the file first writes it.
        key: Its plain spelling, or `BLANK` if it is missing.
        rows: How many rows have it.
    """

    written: str
    key: str
    rows: int

    @property
    def shown(self) -> str:
        return self.written or BLANK

    @property
    def is_number(self) -> bool:
        return re.match(NUMBER, self.key) is not None

    def is_among(self, keys: Iterable[str]) -> bool:
        """Says whether an option names it, as it is read or as it is written, such as N/A."""
        return not {self.key, key_of(self.shown)}.isdisjoint(keys)


@dataclass(frozen=True, eq=False)
class Cells:
    """A column, with each row's index into its `entries`."""

    column: Column
    codes: NDArray[np.intp]
    entries: list[Entry]

    @classmethod
    def of(cls, column: Column) -> Self:
        """Reads a column, in which all dates count as one value. One of too many values is refused."""
        encoded = as_text(column).fill_null("").dictionary_encode()
        spellings = visible(encoded.dictionary)
        spellings = pc.if_else(are_dates(spellings), DATE, spellings).dictionary_encode()
        if len(spellings.dictionary) > MAX_SPELLINGS:
            raise EvenhandError(
                f"{column.where} has over {MAX_SPELLINGS:,} different values, too many to be stages or"
                " decisions. Choose another column."
            )
        written = spellings.dictionary.to_pylist()
        places: dict[str, int] = {}
        entries: list[Entry] = []
        merged = []
        for text, plain in zip(written, plain_values(column, spellings.dictionary), strict=True):
            key = BLANK if plain is None else key_of(plain)
            # A blank and N/A are both missing, and may not mean the same.
            merged.append(places.setdefault(key_of(text) if plain is None else key, len(entries)))
            if merged[-1] == len(entries):
                entries.append(Entry(text, key, 0))
        by_spelling = np.array(merged, np.intp)[spellings.indices.to_numpy()]
        codes = by_spelling[encoded.indices.to_numpy()]
        return cls(column, codes, entries).counted_in(slice(None))

    def counted_in(self, rows: Flags | slice) -> Self:
        """Returns the same cells, whose entries count only these rows."""
        sizes = np.bincount(self.codes[rows], minlength=len(self.entries)).tolist()
        entries = [entry._replace(rows=size) for entry, size in zip(self.entries, sizes, strict=True)]
        return replace(self, entries=entries)

    def entries_in(self, rows: Flags) -> list[Entry]:
        """Returns the values that these rows have, the commonest first."""
        found = [entry for entry in self.counted_in(rows).entries if entry.rows]
        return sorted(found, key=lambda entry: -entry.rows)

    def each(self, of_entry: Callable[[Entry], int]) -> NDArray[np.int16]:
        """Returns a small number for each row, which is worked out once for each value."""
        return np.array([of_entry(entry) for entry in self.entries], np.int16)[self.codes]

    def where(self, holds: Callable[[Entry], bool]) -> Flags:
        return np.array([holds(entry) for entry in self.entries], bool)[self.codes]

    def quoted(self, row: int) -> str:
        """Returns a row's value, as a message shows it."""
        written = self.entries[self.codes[row]].written
        if written == DATE:
            written = str(self.column.values[row])
        return f'"{written}"' if written else "blank"


def are_dates(spellings: pa.Array) -> pa.Array:
    return pc.and_not(
        pc.match_substring_regex(spellings, _A_DATE), pc.match_substring_regex(spellings, _NO_DATE)
    )


def with_counts(entries: Sequence[Entry]) -> str:
    return listing([f'"{entry.shown}" ({entry.rows:,})' for entry in entries], MAX_VALUES_LISTED)


class Named:
    """The values that a request names, by their keys."""

    def __init__(self, request: FunnelRequest) -> None:
        self.excluded = {key_of(value) or BLANK for value in request.exclude}
        self.positive = {key_of(value) for value in request.positive}
        self.negative = {key_of(value) or BLANK for value in request.negative}
        self.blank_is_no = request.blank_is_no or BLANK in self.negative
        self.blank_is_open = BLANK in self.excluded

    def sense_of(self, entry: Entry, usual_sense: Callable[[str], Sense]) -> Sense:
        """Returns what a value means: what the request says, or else what such a word usually does."""
        for keys, sense in (
            (self.excluded, Sense.EXCLUDED),
            (self.positive, Sense.YES),
            (self.negative, Sense.NO),
        ):
            if entry.is_among(keys - {BLANK}):
                return sense
        if entry.key == BLANK:
            return Sense.BLANK
        sense = usual_sense(entry.key)
        if sense is Sense.UNKNOWN and OTHER in self.negative:
            return Sense.NO
        return sense
