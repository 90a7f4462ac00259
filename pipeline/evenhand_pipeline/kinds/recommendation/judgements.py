"""Finds and reads the columns that say whether a row of interactions is a positive."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Column
from evenhand_pipeline.reading.yes_no import NO, YES, plain_values
from evenhand_warehouse.statistics.tally import Flags, Floats

# Names as `_plain_name` gives them, from the surest to the most doubtful.
RELEVANCE = (
    "relevance",
    "rel",
    "relevant",
    "judgement",
    "judgment",
    "relevancelabel",
    "relevancegrade",
    "relevancelevel",
    "relevancescore",
)
LABEL = "label"
REACTIONS = (
    "positive",
    "click",
    "clicked",
    "clicks",
    "like",
    "liked",
    "watched",
    "purchased",
    "bought",
    "converted",
)
DOUBTFUL = ("score", "grade", "target", "y", "feedback", "response", "reward")

FOR = (*YES, "relevant", "positive", "like", "liked", "click", "clicked")
AGAINST = (*NO, "irrelevant", "not relevant", "non-relevant", "negative", "dislike", "disliked", "skipped")
GRADES = dict.fromkeys(FOR, 1.0) | dict.fromkeys(AGAINST, 0.0)
ZERO_OR_LESS = r"^(0+([.,]0*)?|-[0-9][0-9.,]*)$"


def stated_judgements(columns: list[Column]) -> list[Column]:
    """Finds the one column of relevance, or else of labels, if there is one."""
    for column in _called(columns, RELEVANCE):
        grades, unclear = _read_grades(column)
        if unclear.any() or not np.isnan(grades).all():
            return [column]
    for column in _called(columns, (LABEL,)):
        # A label may be a brand. One that ever says no is a judgement, whatever else it holds.
        if _holds_only_grades(column) or (grades_of(column) <= 0).any():
            return [column]
    return []


def guessed_judgements(columns: list[Column]) -> list[Column]:
    """Finds the columns of reactions, or else those with a doubtful name and nothing but 0 and 1."""
    reactions = [column for column in _called(columns, REACTIONS) if _holds_only_grades(column)]
    if reactions:
        return reactions
    return [column for column in _called(columns, DOUBTFUL) if _holds_only_0_and_1(column)]


def is_a_judgements_name(name: str) -> bool:
    """Whether a column with this name might say which rows are positives."""
    return _plain_name(name) in (*RELEVANCE, LABEL, *REACTIONS, *DOUBTFUL, "rating")


def holds_a_no(column: Column) -> bool:
    """Whether it has a number of 0 or less, or both a yes and a no. Alone, F is more often a sex."""
    if not _can_hold_grades(column):
        return False
    if not pa.types.is_string(column.values.type):
        return bool(pc.less_equal(column.values.cast(pa.float64(), safe=False), 0).true_count)
    spellings = pc.utf8_lower(pc.utf8_trim_whitespace(pc.unique(column.values)))
    if pc.match_substring_regex(spellings, ZERO_OR_LESS).true_count:
        return True
    return all(pc.is_in(spellings, pa.array(words)).true_count for words in (FOR, AGAINST))


def grades_of(column: Column) -> Floats:
    """Reads numbers as they are, yes as 1, no as 0 and all else as NaN."""
    grades, _ = _read_grades(column)
    return grades


def checked_grades(column: Column) -> Floats:
    """Like `grades_of`, but refuses what is no number, yes, no or blank."""
    grades, unclear = _read_grades(column)
    if unclear.any():
        row = int(unclear.argmax())
        raise column.table.fault(
            row,
            f'{column.name} is "{column.values[row]}", which does not say whether the row is a positive.'
            " Write a number, or yes or no. If the column means something else, rename it.",
        )
    return grades


def _read_grades(column: Column) -> tuple[Floats, Flags]:
    """Returns each row's grade, and flags the rows that have none though they are not blank."""
    encoded = casts.as_text(column).fill_null("").dictionary_encode()
    spellings = plain_values(column, visible(encoded.dictionary))
    grades = np.array([_grade(spelling) for spelling in spellings])
    is_filled = np.array([bool(spelling) for spelling in spellings])
    unclear = np.isnan(grades) & is_filled
    spelling_of_row = encoded.indices.to_numpy()
    return grades[spelling_of_row], unclear[spelling_of_row]


def _grade(spelling: str | None) -> float:
    if not spelling:
        return np.nan
    if re.match(NUMBER, spelling):
        return float(spelling)
    return GRADES.get(spelling, np.nan)


def _plain_name(name: str) -> str:
    """`Is_Clicked` is `clicked`, and `relevance score` is `relevancescore`."""
    return re.sub(r"[_ ]", "", name.casefold()).removeprefix("is")


def _called(columns: list[Column], names: tuple[str, ...]) -> list[Column]:
    """The columns that have these names and can hold grades, in the order of the names."""
    called = [column for column in columns if _plain_name(column.name) in names and _can_hold_grades(column)]
    return sorted(called, key=lambda column: names.index(_plain_name(column.name)))


def _can_hold_grades(column: Column) -> bool:
    kind = column.values.type
    return bool(casts.is_numeric(kind) or pa.types.is_boolean(kind) or pa.types.is_string(kind))


def _holds_only_grades(column: Column) -> bool:
    """Whether it has some numbers, yeses or noes, and nothing else but blanks."""
    grades, unclear = _read_grades(column)
    return not unclear.any() and not np.isnan(grades).all()


def _holds_only_0_and_1(column: Column) -> bool:
    return np.array_equal(np.unique(grades_of(column)), [0, 1])
