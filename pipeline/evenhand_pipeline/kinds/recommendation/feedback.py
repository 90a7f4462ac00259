"""Which rows of a file of interactions are positives, going by its ratings and judgements."""

from dataclasses import dataclass

import numpy as np

from evenhand_pipeline.kinds.recommendation.columns import USUAL, Chosen
from evenhand_pipeline.kinds.recommendation.judgements import (
    checked_grades,
    grades_of,
    guessed_judgements,
    holds_a_no,
    is_a_judgements_name,
    stated_judgements,
)
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags
from evenhand_warehouse.wording import counted, exact

OTHER_ROLES = ("id", "item", "time", "price", "categories", "provider")


@dataclass(frozen=True, eq=False)
class Positives:
    rows: Flags
    going_by: list[str]  # the names of the columns that decided


def positives_of(
    logs: list[Table], chosen: Chosen, min_rating: float | None, notes: Notes
) -> list[Positives]:
    """Flags the positive rows of the interactions, and of any test file after them."""
    ratings = [log.usual_column([chosen.rating or "rating"]) for log in logs]
    if not any(ratings):
        chosen.find(logs[0], "rating")  # refuses a name that neither file has
        if min_rating is not None:
            raise EvenhandError(
                f"{logs[0].name} has no ratings for {option('min_rating')}. Name them with {option('rating')}, from:"
                f" {listing(logs[0].names)}."
            )
    by_flag = chosen.rating is not None or min_rating is not None
    found = []
    for log, rating in zip(logs, ratings, strict=True):
        spare = _spare_columns(log, chosen, rating)
        judgements = _judgements(spare, rating, by_flag=by_flag, is_test=log is not logs[0])
        found.append(_positives(log, rating, judgements, min_rating=min_rating, notes=notes))
        read = {column.index for column in judgements}
        _note_unread(log, [column for column in spare if column.index not in read], notes)
    return found


def _spare_columns(log: Table, chosen: Chosen, rating: Column | None) -> list[Column]:
    """The columns that have no role, by a flag or by their usual name. One with no name is a row number."""
    taken = [rating]
    for role in OTHER_ROLES:
        name = getattr(chosen, role)
        taken.append(log.usual_column([name, *USUAL[role]] if name else USUAL[role]))
    indices = {column.index for column in taken if column}
    return [column for column in log.columns if column.name and column.index not in indices]


def _judgements(spare: list[Column], rating: Column | None, *, by_flag: bool, is_test: bool) -> list[Column]:
    """Chooses the columns that decide beside any rating. `by_flag` says that a flag asked for ratings."""
    if by_flag and rating:
        # The flags decide alone, but what a test file calls irrelevant is never a hit.
        if is_test and not stated_judgements([rating]):
            return stated_judgements(spare)
        return []
    if stated := stated_judgements(spare):
        return stated
    if by_flag or rating:
        return []
    return guessed_judgements(spare)


def _positives(
    log: Table, rating: Column | None, judgements: list[Column], *, min_rating: float | None, notes: Notes
) -> Positives:
    """A row must pass on its rating, and on at least one of its judgements."""
    kept = np.ones(len(log), bool)
    if rating and min_rating is not None:
        kept &= _rated_enough(rating, min_rating, notes)
    elif rating:
        kept &= _rated_above_zero(rating, notes, judged=bool(judgements))
    if judgements:
        kept &= _judged_above_zero(judgements, notes)
    names = [column.name for column in (rating, *judgements) if column]
    if not kept.any():
        raise EvenhandError(
            f"{log.name}: no row is a positive, going by {listing(names)}. A positive has a yes or a number"
            " above 0. If a column means something else, rename it."
        )
    return Positives(kept, names)


def _rated_enough(rating: Column, min_rating: float, notes: Notes) -> Flags:
    ratings = casts.as_numbers(rating, "rating", f"Fix it, or choose another column with {option('rating')}.")
    kept = ratings >= min_rating
    if not kept.any():
        raise EvenhandError(
            f"{rating.where}: none is {exact(min_rating)} or more. Lower {option('min_rating')}."
        )
    if lower := int((~kept).sum()):
        notes.add(
            f"{rating.table.name}: {counted(lower, 'row')} under {exact(min_rating)} left out. A model may"
            " recommend such an item to the user who rated it, and that counts as a miss."
        )
    return kept


def _rated_above_zero(rating: Column, notes: Notes, *, judged: bool) -> Flags:
    """A row without a rating is still an interaction, and so stays."""
    grades = grades_of(rating)[0]
    against = grades <= 0
    which = "every row"
    if against.any():
        which = f"{counted(int(against.sum()), 'row')} rated 0 or less, or no, left out, and every other row"
    if judged:
        which += " that is judged above 0"
    unrated = ""
    if count := int(np.isnan(grades).sum()):
        unrated = f", though {counted(count, 'row has', 'rows have')} no number, yes or no in {rating.name}"
    notes.add(
        f"{rating.table.name}: {which} counts as a positive{unrated}. To go by {rating.name}, give"
        f" {option('min_rating')}."
    )
    return ~against


def _judged_above_zero(judgements: list[Column], notes: Notes) -> Flags:
    log, names = judgements[0].table, " or ".join(column.name for column in judgements)
    best = np.fmax.reduce([checked_grades(column) for column in judgements])
    kept: Flags = best > 0
    blank = int(np.isnan(best).sum())
    if left_out := int((~kept).sum()):
        blanks = f" ({blank:,} blank)" if blank else ""
        notes.add(
            f"{log.name}: {counted(left_out, 'row')} left out{blanks}, since a positive has a yes or a number"
            f" above 0 in {names}. A model may recommend such an item to that user, and that counts as a"
            " miss. To keep those rows, rename or remove the column."
        )
    if len(np.unique(best[kept])) > 1:
        notes.add(
            f"{log.name}: every grade above 0 in {names} counts alike. To ask for more, name the column with"
            f" {option('rating')} and give {option('min_rating')}."
        )
    return kept


def _note_unread(log: Table, unread: list[Column], notes: Notes) -> None:
    """Names the columns that might have been meant to say which rows are positives."""
    names = [column.name for column in unread if is_a_judgements_name(column.name) or holds_a_no(column)]
    if names:
        notes.add(
            f"{log.name}: a row can count as a positive whatever its {listing(names, most=len(names))}. If"
            f" such a column says which rows are positives, name it with {option('rating')}. It must hold numbers, or"
            " yes and no."
        )
