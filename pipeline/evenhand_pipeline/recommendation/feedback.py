"""Which rows of a file of interactions are positives, going by its ratings and judgements."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.classification.yes_no import NO, YES, plain_spelling, plain_values
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.recommendation.columns import USUAL, Chosen
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.statistics.tally import Flags, Floats
from evenhand_warehouse.wording import counted, exact

# Columns that say whether a row is a positive, with or without "is_" before their names.
JUDGEMENTS = (
    *("relevance", "rel", "relevant", "label", "judgement", "judgment", "positive"),
    *("click", "clicked", "clicks", "like", "liked", "watched", "purchased", "bought", "converted"),
)
# These may mean something else, so they count only if they hold nothing but grades, or yes and no.
POSSIBLE_JUDGEMENTS = ("score", "grade", "target", "y", "feedback", "response", "reward")
FOR = (*YES, "relevant", "positive", "like", "liked", "click", "clicked")
AGAINST = (*NO, "irrelevant", "not relevant", "non-relevant", "negative", "dislike", "disliked", "skipped")
GRADES = dict.fromkeys(FOR, 1.0) | dict.fromkeys(AGAINST, 0.0)


def positives_of(
    logs: list[Table], chosen: Chosen, min_rating: float | None, notes: list[str]
) -> list[Flags]:
    """Flags the positive rows of the interactions, and of any test file after them."""
    ratings = [log.usual_column([chosen.rating or "rating"]) for log in logs]
    if not any(ratings):
        chosen.find(logs[0], "rating")  # refuses a name that neither file has
        if min_rating is not None:
            raise EvenhandError(
                f"{logs[0].name} has no ratings for --min-rating. Name them with --rating, from:"
                f" {listing(logs[0].names)}."
            )
    return [_positives(log, rating, min_rating, notes) for log, rating in zip(logs, ratings, strict=True)]


def _positives(log: Table, rating: Column | None, min_rating: float | None, notes: list[str]) -> Flags:
    """A row must pass on its rating, and on at least one of its judgements."""
    kept = np.ones(len(log), bool)
    if rating and min_rating is not None:
        kept &= _rated_enough(rating, min_rating, notes)
    elif rating := rating or log.usual_column(USUAL["rating"]):
        kept &= _rated_above_zero(rating, notes)
    others = [column for column in log.columns if rating is None or column.index != rating.index]
    if judgements := [column for column in others if _is_a_judgement(column)]:
        kept &= _judged_above_zero(judgements, notes)
    elif rating is None:
        _note_unread_flags(others, notes)
    if not kept.any():
        columns = [column.name for column in (rating, *judgements) if column]
        raise EvenhandError(
            f"{log.name}: no row is a positive, going by {listing(columns)}. A positive has a yes or a number"
            " above 0. If a column means something else, rename it."
        )
    return kept


def _rated_enough(rating: Column, min_rating: float, notes: list[str]) -> Flags:
    ratings = casts.as_numbers(rating, "rating", "Fix it, or choose another column with --rating.")
    kept = ratings >= min_rating
    if not kept.any():
        raise EvenhandError(f"{rating.where}: none is {exact(min_rating)} or more. Lower --min-rating.")
    if lower := int((~kept).sum()):
        notes.append(
            f"{rating.table.name}: {counted(lower, 'row')} under {exact(min_rating)} left out. A model may"
            " recommend such an item to the user who rated it, and that counts as a miss."
        )
    return kept


def _rated_above_zero(rating: Column, notes: list[str]) -> Flags:
    """A row without a rating is still an interaction, and so stays."""
    against = _grades(rating)[0] <= 0
    which = "every row"
    if against.any():
        which = f"{counted(int(against.sum()), 'row')} rated 0 or less, or no, left out, and every other row"
    notes.append(
        f"{rating.table.name}: {which} counts as a positive. To go by {rating.name}, give --min-rating."
    )
    return ~against


def _judged_above_zero(judgements: list[Column], notes: list[str]) -> Flags:
    log, names = judgements[0].table, " or ".join(column.name for column in judgements)
    best = np.fmax.reduce([_checked_grades(column) for column in judgements])
    kept: Flags = best > 0
    blank = int(np.isnan(best).sum())
    if left_out := int((~kept).sum()):
        blanks = f" ({blank:,} blank)" if blank else ""
        notes.append(
            f"{log.name}: {counted(left_out, 'row')} left out{blanks}, since a positive has a yes or a number"
            f" above 0 in {names}. A model may recommend such an item to that user, and that counts as a"
            " miss."
        )
    if len(np.unique(best[kept])) > 1:
        notes.append(
            f"{log.name}: every grade above 0 in {names} counts alike. To ask for more, name the column with"
            " --rating and give --min-rating."
        )
    return kept


def _is_a_judgement(column: Column) -> bool:
    name = re.sub(r"^is[_ ]?", "", column.name.strip().casefold())
    if name in POSSIBLE_JUDGEMENTS:
        grades, unclear = _grades(column)
        given = grades[~np.isnan(grades)]
        return bool(len(given) and not unclear.any() and (given % 1 == 0).all())
    if name == "label" and np.isnan(_grades(column)[0]).all():
        return bool(pc.count_distinct(casts.as_text(column)).as_py() <= 2)  # or they are names, of brands
    return name in JUDGEMENTS


def _grades(column: Column) -> tuple[Floats, Flags]:
    """Reads numbers as they are, yes as 1, no as 0 and all else as NaN, and flags what was not a blank."""
    encoded = casts.as_text(column).fill_null("").dictionary_encode()
    spellings = plain_values(column, visible(encoded.dictionary))
    grades = np.array([_grade(spelling) for spelling in spellings])
    unclear = np.isnan(grades) & np.array([bool(spelling) for spelling in spellings])
    codes = encoded.indices.to_numpy()
    return grades[codes], unclear[codes]


def _grade(spelling: str | None) -> float:
    if spelling and re.match(NUMBER, spelling):
        return float(spelling)
    return GRADES.get(spelling or "", np.nan)


def _checked_grades(column: Column) -> Floats:
    grades, unclear = _grades(column)
    if unclear.any():
        row = int(unclear.argmax())
        raise column.table.fault(
            row,
            f'{column.name} is "{column.values[row]}", which does not say whether the row is a positive.'
            " Write a number, or yes or no. If the column means something else, rename it.",
        )
    return grades


def _note_unread_flags(columns: list[Column], notes: list[str]) -> None:
    """Names the columns of yes and no that could be judgements under another name."""
    keys = (*USUAL["id"], *USUAL["item"], *USUAL["time"])
    for column in columns:
        if column.name.casefold() in keys or pa.types.is_nested(column.values.type):
            continue
        answers = {plain_spelling(str(answer)) for answer in pc.unique(column.values)[:3].to_pylist()}
        if {GRADES.get(answer) for answer in answers} == {0, 1}:
            notes.append(
                f"{column.table.name}: every row counts as a positive, whatever its {column.name}. If that"
                " column says which rows are, name it with --rating."
            )
