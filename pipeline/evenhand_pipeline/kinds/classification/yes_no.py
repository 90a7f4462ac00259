"""Columns of outcomes as yes or no. A value whose meaning is unclear is refused, never taken for a no."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.casts import as_text, first
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Column
from evenhand_pipeline.reading.yes_no import NO, YES, plain_spelling, plain_values
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option

WORDS = dict.fromkeys(YES, True) | dict.fromkeys(NO, False)
MAX_CLASSES = 100
NO_ANSWERS = {"unknown", "missing", "error", "-", "--", "."}


@dataclass(frozen=True, eq=False)
class Outcome:
    column: Column
    role: str  # "label" or "prediction"
    codes: pa.Array  # of each row, into the two lists
    written: list[str]
    values: list[str | None]  # plainly spelled; None is missing

    @classmethod
    def of(cls, column: Column, role: str) -> Self:
        encoded = as_text(column).fill_null("").dictionary_encode()
        spellings = visible(encoded.dictionary[: 10 * MAX_CLASSES])
        outcome = cls(column, role, encoded.indices, spellings.to_pylist(), plain_values(column, spellings))
        outcome._refuse_what_is_no_class()
        return outcome

    @property
    def classes(self) -> set[str]:
        return {value for value in self.values if value is not None}

    def fault(self, code: int, message: str) -> EvenhandError:
        row = first(pc.equal(self.codes, code))
        return self.column.table.fault(
            row, f'the {self.role} "{self.written[code]}" in {self.column.name} {message}'
        )

    @property
    def numeric_remedy(self) -> str:
        score = (
            f"If it is a score, give it as {option('score', self.column.name)} with {option('threshold')}. "
            * (self.role != "label")
        )
        return f"{score}If it is an amount, add {option('task', 'regression')}."

    def _refuse_what_is_no_class(self) -> None:
        if self.role == "prediction" and None in self.values:
            row = first(pc.equal(self.codes, self.values.index(None)))
            raise self.column.table.fault(
                row,
                f"the prediction in {self.column.name} is missing, and will not be counted as a rejection."
                f' Fill it in, give "(blank)" to {option("exclude")} to leave out such rows, or choose another column'
                f" with {option('prediction')}.",
            )
        for code, value in enumerate(self.values):
            if value and re.match(NUMBER, value) and not float(value).is_integer():
                raise self.fault(code, f"is no yes or no. {self.numeric_remedy}")
        if len(self.classes) > MAX_CLASSES or len(self.values) == 10 * MAX_CLASSES:
            raise self.fault(
                0, f"is one of over {MAX_CLASSES} values, too many to be classes. {self.numeric_remedy}"
            )


def _refuse_false_negatives(outcome: Outcome, outcomes: Sequence[Outcome], wanted: str | None) -> None:
    """--positive makes every other value a no, which these must not become."""
    yes_and_no = {WORDS.get(value) for value in outcome.classes} >= {True, False}
    for code, value in enumerate(outcome.values):
        if value != wanted and (value in NO_ANSWERS or (value == "none" and yes_and_no)):
            remedy = (
                "Leave it empty if it is not known"
                if outcome.role == "label"
                else f"Give it to {option('exclude')}"
            )
            raise outcome.fault(code, f"will not be counted as a no. {remedy}, or write what was decided.")
    words = [code for code, value in enumerate(outcome.values) if value and not re.match(NUMBER, value)]
    if (
        wanted
        and re.match(NUMBER, wanted)
        and len(outcome.classes) - len(words) >= 2
        and words
        and not outcome.classes <= set(WORDS)
    ):
        raise outcome.fault(
            words[0],
            f"is among numbers, and will not be counted as a no. Give it to {option('missing')}, or remove the row.",
        )
    numbers = all(re.match(NUMBER, value) for value in outcome.classes)
    if (
        numbers
        and len(outcome.classes) > 2
        and any(o.role == "label" and len(o.classes) == 2 for o in outcomes)
    ):
        code = next(code for code, value in enumerate(outcome.values) if value and value not in WORDS)
        raise outcome.fault(
            code, f"is one of {len(outcome.classes)} numbers, and the label has two. {outcome.numeric_remedy}"
        )


def read_yes_no(outcomes: Sequence[Outcome], positive: str | None, notes: Notes) -> list[pa.Array]:
    """The columns are read together, since one may never take the positive value that another shows."""
    wanted = None if positive is None else plain_spelling(positive)
    naming = [outcome for outcome in outcomes if wanted in outcome.classes]
    vocabulary = set().union(*(outcome.classes for outcome in naming))
    all_yes_no = all(outcome.classes <= set(WORDS) for outcome in outcomes)
    if wanted is not None and not naming and not (wanted in WORDS and all_yes_no):
        known = listing(
            dict.fromkeys(w for o in outcomes for w, v in zip(o.written, o.values, strict=True) if v)
        )
        raise EvenhandError(
            f'{option("positive")}: no label or prediction is "{positive}". Choose from: {known}.'
        )

    def meanings(outcome: Outcome) -> dict[str, bool]:
        _refuse_false_negatives(outcome, outcomes, wanted)
        yes_no = outcome.classes <= set(WORDS)
        if yes_no and (wanted is None or (wanted in WORDS and vocabulary <= set(WORDS))):
            return {value: WORDS[value] == WORDS[wanted or "yes"] for value in outcome.classes}
        if outcome in naming or (outcome.classes and outcome.classes <= vocabulary):
            return {value: value == wanted for value in outcome.classes}
        if yes_no and WORDS.get(wanted or "", True):  # beside --positive 0, a yes could mean either
            return {value: WORDS[value] for value in outcome.classes}
        code = next((code for code, value in enumerate(outcome.values) if value and value not in WORDS), 0)
        found = listing(text for text, value in zip(outcome.written, outcome.values, strict=True) if value)
        if wanted is not None:
            raise outcome.fault(
                code, f"is unclear: none of {found} is the {option('positive', positive)}. Spell them alike."
            )
        numeric = f" {outcome.numeric_remedy}" if re.match(NUMBER, outcome.written[code]) else ""
        raise outcome.fault(
            code,
            f"is no yes or no. Name the positive one of {found} with {option('positive')}, and all the others count as"
            f" a no.{numeric}",
        )

    columns = []
    for outcome in outcomes:
        meaning = meanings(outcome)
        if wanted is not None:
            yes, no = (
                listing(sorted(v for v in meaning if meaning[v] == side)) or "nothing"
                for side in (True, False)
            )
            several = outcome.role == "prediction" and list(meaning.values()).count(False) > 1
            hint = f" Give any that is no decision to {option('exclude')}." * several
            notes.add(f"{outcome.column.where}: {yes} is positive, and {no} negative.{hint}")
        flags = pa.array([None if value is None else meaning[value] for value in outcome.values], pa.bool_())
        columns.append(flags.take(outcome.codes))
    return columns
