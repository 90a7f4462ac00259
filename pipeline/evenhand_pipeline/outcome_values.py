"""A column of outcomes as New audit sees it: its values, each with its number of rows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow.compute as pc

from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.casts import as_text
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Column
from evenhand_pipeline.reading.yes_no import IS_YES, MAX_SPELLINGS, plain_values
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.requests.prompts import Reply
from evenhand_warehouse.wording import counted

PLAIN_REFUSALS = {"rejected", "denied", "refused", "unsuccessful", "failed", "not hired", "not selected"}
# Words in a column's name that suggest a decision. They only ever make a proposal.
DECISION_WORDS = {
    *("decision", "outcome", "status", "result", "verdict", "disposition", "prediction", "predicted"),
    *("hired", "selected", "approved", "accepted", "admitted", "granted", "promoted", "shortlisted"),
    *("offer", "offered", "callback", "passed", "rejected", "denied", "flagged", "terminated"),
}
MAX_USUAL_DECISIONS = 12


class Value(NamedTuple):
    """One of a column's values, in however many spellings."""

    written: str
    plain: str | None  # None is missing
    rows: int

    @property
    def is_number(self) -> bool:
        return self.plain is not None and re.match(NUMBER, self.plain) is not None

    @property
    def says_yes(self) -> bool | None:
        """Whether it is a word for yes or a word for no, or None if it is neither."""
        return IS_YES.get(self.plain or "")

    @property
    def is_a_refusal(self) -> bool:
        return self.plain in PLAIN_REFUSALS or self.says_yes is False

    @property
    def people(self) -> str:
        return counted(self.rows, "person", "people")

    @property
    def as_option(self) -> str:
        """How an option names it. A number goes by its value, since 1,0 is read as 1."""
        return str(self.plain) if self.is_number else self.written

    @property
    def as_reply(self) -> Reply:
        return Reply(self.written, self.written, counted(self.rows, "row"))


def values_of(column: Column) -> list[Value]:
    """Returns a column's values as the build will compare them, the commonest first."""
    spellings, sizes = as_text(column).fill_null("").value_counts().flatten()
    commonest = pc.array_sort_indices(sizes, order="descending")[:MAX_SPELLINGS]
    spellings = visible(spellings.take(commonest))
    found = zip(
        spellings.to_pylist(), plain_values(column, spellings), sizes.take(commonest).to_pylist(), strict=True
    )
    values: dict[str, Value] = {}
    for written, plain, rows in found:
        key = plain or written.casefold()  # a blank and N/A are both missing, and may not mean the same
        earlier = values.get(key, Value(written, plain, 0))
        values[key] = earlier._replace(rows=earlier.rows + rows)
    return list(values.values())


def holds_amounts(values: Sequence[Value]) -> bool:
    """Says whether a column's values are mostly numbers, and more of them than a yes and a no."""
    numbers = [value for value in values if value.is_number]
    return len(numbers) > 2 and 2 * len(numbers) > len(values)


def require_known_values(column: Column, values: Sequence[Value], *, may_be_one: bool = False) -> None:
    """Refuses a column of outcomes by which no two people could differ."""
    known = [value for value in values if value.plain is not None]
    if not known:
        raise EvenhandError(f"{column.where} is empty. Choose another column.")
    if len(known) == 1 and not may_be_one:
        raise EvenhandError(
            f'{column.where} says only "{known[0].written}", so no group could fare differently. Choose'
            " another column."
        )
