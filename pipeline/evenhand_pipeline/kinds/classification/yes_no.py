"""Columns of outcomes as yes or no. A value whose meaning is unclear is refused, never taken for a no."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.casts import as_text, first
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Column
from evenhand_pipeline.reading.yes_no import (
    IS_YES,
    MAX_CLASSES,
    MAX_SPELLINGS,
    NO,
    NO_ANSWERS,
    YES,
    plain_spelling,
    plain_values,
)
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option

Role = Literal["label", "prediction"]


@dataclass(frozen=True, eq=False)
class ClassColumn:
    """A column of a few distinct values.

    Attributes:
        column: As it was read.
        role: What it holds.
        codes: Each row's index into the two lists.
        spellings: Its distinct values, as they are written.
        values: The same in their plain spelling. None is missing.
    """

    column: Column
    role: Role
    codes: pa.Array
    spellings: list[str]
    values: list[str | None]

    @classmethod
    def of(cls, column: Column, role: Role, *, may_be_blank: bool = False) -> Self:
        """Reads a column, and refuses one of scores or amounts, or with a missing prediction."""
        encoded = as_text(column).fill_null("").dictionary_encode()
        spellings = visible(encoded.dictionary[:MAX_SPELLINGS])
        class_column = cls(
            column=column,
            role=role,
            codes=encoded.indices,
            spellings=spellings.to_pylist(),
            values=plain_values(column, spellings),
        )
        if role == "prediction":
            class_column._refuse_missing(may_be_blank=may_be_blank)
        class_column._refuse_what_is_no_class()
        return class_column

    @property
    def classes(self) -> set[str]:
        return {value for value in self.values if value is not None}

    @property
    def written_classes(self) -> list[str]:
        return [spelling for spelling, value in zip(self.spellings, self.values, strict=True) if value]

    @property
    def first_unclear(self) -> int:
        """The code of the first value that is no word for yes or no, or else of the first value."""
        for code, value in enumerate(self.values):
            if value and value not in IS_YES:
                return code
        return 0

    @property
    def advice_on_numbers(self) -> str:
        as_amount = f"If it is an amount, add {option('task', 'regression')}."
        if self.role == "label":
            return as_amount
        as_score = f"If it is a score, give it as {option('score', self.column.name)}"
        return f"{as_score} with {option('threshold')}. {as_amount}"

    def fault(self, code: int, message: str) -> EvenhandError:
        """Returns an error about a value, placed at the first row that has it."""
        row = first(pc.equal(self.codes, code))
        return self.column.table.fault(
            row, f'the {self.role} "{self.spellings[code]}" in {self.column.name} {message}'
        )

    def _refuse_missing(self, *, may_be_blank: bool) -> None:
        for code, value in enumerate(self.values):
            spelling = self.spellings[code]
            if value is not None or (may_be_blank and not spelling):
                continue
            if may_be_blank:
                raise self.fault(
                    code, f"is not a blank. Give it to {option('exclude')}, or write what was decided."
                )
            message = (
                f"the prediction in {self.column.name} is missing, and will not be counted as a rejection."
                f' Fill it in, give "(blank)" to {option("exclude")} to leave out such rows, or choose'
                f" another column with {option('prediction')}."
            )
            if not spelling:
                message += f" If only the yeses are marked, add {option('blank_is_no')}."
            raise self.column.table.fault(first(pc.equal(self.codes, code)), message)

    def _refuse_what_is_no_class(self) -> None:
        for code, value in enumerate(self.values):
            if value and _is_number(value) and not float(value).is_integer():
                raise self.fault(code, f"is neither a yes nor a no. {self.advice_on_numbers}")
        if len(self.classes) > MAX_CLASSES or len(self.values) == MAX_SPELLINGS:
            raise self.fault(
                0, f"is one of over {MAX_CLASSES} values, too many to be classes. {self.advice_on_numbers}"
            )


@dataclass(frozen=True)
class _Positive:
    """The value that the user named as the positive one.

    Attributes:
        written: As they wrote it.
        value: In its plain spelling.
        vocabulary: Every class of the columns in which it occurs.
    """

    written: str
    value: str
    vocabulary: set[str]


def read_yes_no(columns: Sequence[ClassColumn], positive: str | None, notes: Notes) -> list[pa.Array]:
    """Returns each column as true, false, or null where it is missing.

    The columns are read together, since one may never take the positive value that another shows.

    Args:
        columns: Of predictions and labels.
        positive: The value that is a yes. Without it, every value must be a word for yes or no.
        notes: Is told which values were taken for which.
    """
    named = None if positive is None else _find_positive(positive, columns)
    label_is_binary = any(column.role == "label" and len(column.classes) == 2 for column in columns)
    answers = []
    for column in columns:
        _refuse_no_answers(column, named)
        if named:
            _refuse_words_among_numbers(column, named)
        if label_is_binary:
            _refuse_scores(column)
        if named:
            is_yes = _meanings_beside(named, column)
            _note_meanings(column, is_yes, notes)
        else:
            is_yes = _plain_meanings(column)
        by_code = [None if value is None else is_yes[value] for value in column.values]
        answers.append(pa.array(by_code, pa.bool_()).take(column.codes))
    return answers


def with_further_positives(
    columns: Sequence[ClassColumn], positive: str | None, further: Sequence[str], notes: Notes
) -> list[ClassColumn]:
    """Returns the columns, in which each of the `further` values reads as the positive one."""
    if positive is None or not columns:
        raise EvenhandError(
            f"{option('also_positive')} adds to the {option('positive')} of a column of"
            f" {option('prediction')} or {option('label')}. Give both."
        )
    for written in (positive, *further):
        if not any(plain_spelling(written) in column.classes for column in columns):
            choices = dict.fromkeys(each for column in columns for each in column.written_classes)
            name = "positive" if written == positive else "also_positive"
            raise EvenhandError(
                f'{option(name)}: no label or prediction is "{written}". Choose from: {listing(choices)}.'
            )
    renamed: dict[str | None, str] = {
        plain_spelling(written): plain_spelling(positive) for written in further
    }
    notes.add(f"{listing(further)} counted as {positive}.")
    return [
        replace(column, values=[renamed.get(value, value) for value in column.values]) for column in columns
    ]


def _is_number(text: str) -> bool:
    return re.match(NUMBER, text) is not None


def _are_yes_or_no(values: Collection[str]) -> bool:
    return all(value in IS_YES for value in values)


def _find_positive(written: str, columns: Sequence[ClassColumn]) -> _Positive:
    value = plain_spelling(written)
    vocabulary: set[str] = set()
    for column in columns:
        if value in column.classes:
            vocabulary |= column.classes
    # Among words for yes and no, any such word will do: "true" names "1".
    has_a_synonym = value in IS_YES and all(_are_yes_or_no(column.classes) for column in columns)
    if not vocabulary and not has_a_synonym:
        choices = []
        for column in columns:
            choices += column.written_classes
        raise EvenhandError(
            f'{option("positive")}: no label or prediction is "{written}". Choose from:'
            f" {listing(dict.fromkeys(choices))}."
        )
    return _Positive(written, value, vocabulary)


def _plain_meanings(column: ClassColumn) -> dict[str, bool]:
    """Returns whether each class is a yes, when no value is named as positive."""
    if _are_yes_or_no(column.classes):
        return {value: IS_YES[value] for value in column.classes}
    code = column.first_unclear
    message = (
        f"is neither a yes nor a no. Name the positive one of {listing(column.written_classes)} with"
        f" {option('positive')}, and all the others count as a no."
    )
    if _is_number(column.spellings[code]):
        message += f" {column.advice_on_numbers}"
    raise column.fault(code, message)


def _meanings_beside(positive: _Positive, column: ClassColumn) -> dict[str, bool]:
    """Returns whether each class is a yes, given the value that is named as positive."""
    classes = column.classes
    if _are_yes_or_no({*classes, positive.value, *positive.vocabulary}):
        return {value: IS_YES[value] == IS_YES[positive.value] for value in classes}
    if classes and classes <= positive.vocabulary:
        return {value: value == positive.value for value in classes}
    # Where the positive value is a word for no, such as 0, another column's yes could mean either.
    if _are_yes_or_no(classes) and positive.value not in NO:
        return {value: IS_YES[value] for value in classes}
    raise column.fault(
        column.first_unclear,
        f"is unclear: none of {listing(column.written_classes)} is the positive value,"
        f" {option('positive', positive.written)}. Spell them alike.",
    )


def _note_meanings(column: ClassColumn, is_yes: dict[str, bool], notes: Notes) -> None:
    yeses = sorted(value for value in is_yes if is_yes[value])
    noes = sorted(value for value in is_yes if not is_yes[value])
    advice = ""
    if column.role == "prediction" and len(noes) > 1:
        advice = f"Give any that is no decision to {option('exclude')}."
    if column.role == "prediction" and None in column.values:
        noes.append("a blank")
    notes.add(
        f"{column.column.where}: {listing(yeses) or 'nothing'} is positive, and"
        f" {listing(noes) or 'nothing'} negative.",
        advice=advice,
    )


def _refuse_no_answers(column: ClassColumn, positive: _Positive | None) -> None:
    """Refuses a word such as "unknown", which naming a positive value would turn into a no."""
    no_answers = set(NO_ANSWERS)
    if column.classes.intersection(YES) and column.classes.intersection(NO):
        no_answers.add("none")  # elsewhere it may be what was decided
    if positive:
        no_answers.discard(positive.value)
    remedy = f"Give it to {option('exclude')}"
    if column.role == "label":
        remedy = "Leave it empty if it is not known"
    for code, value in enumerate(column.values):
        if value in no_answers:
            raise column.fault(code, f"will not be counted as a no. {remedy}, or write what was decided.")


def _refuse_words_among_numbers(column: ClassColumn, positive: _Positive) -> None:
    """Refuses a stray word in a column whose classes are numbers, which would turn into a no."""
    if not _is_number(positive.value) or _are_yes_or_no(column.classes):
        return
    words = [code for code, value in enumerate(column.values) if value and not _is_number(value)]
    if words and len(column.classes) - len(words) >= 2:
        raise column.fault(
            words[0],
            f"is among numbers, and will not be counted as a no. Give it to {option('missing')}, or remove"
            " the row.",
        )


def _refuse_scores(column: ClassColumn) -> None:
    """Refuses several whole numbers beside a label of two, since they are probably a score."""
    if len(column.classes) > 2 and all(_is_number(value) for value in column.classes):
        raise column.fault(
            column.first_unclear,
            f"is one of {len(column.classes)} numbers, and the label has two. {column.advice_on_numbers}",
        )
