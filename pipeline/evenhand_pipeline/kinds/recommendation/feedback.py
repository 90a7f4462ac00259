"""Which rows of a file of interactions are positives, going by its ratings and judgements."""

from dataclasses import dataclass

import numpy as np

from evenhand_pipeline.kinds.recommendation.columns import column_if_here, find_column, possible_names
from evenhand_pipeline.kinds.recommendation.judgements import (
    checked_grades,
    grades_of,
    guessed_judgements,
    holds_a_no,
    is_a_judgements_name,
    stated_judgements,
)
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags
from evenhand_warehouse.wording import counted, exact

OTHER_ROLES = ("id", "item", "time", "price", "categories", "provider")


@dataclass(frozen=True, eq=False)
class Positives:
    """Which rows of one table are positives, and the names of the columns that decided."""

    rows: Flags
    going_by: list[str]


def positives_of(logs: list[Table], request: RecommendRequest, notes: Notes) -> list[Positives]:
    """Flags the positive rows of the interactions, and of any test file after them."""
    interactions = logs[0]
    ratings = [column_if_here(log, "rating", request) for log in logs]
    if not any(ratings):
        find_column(interactions, "rating", request)  # refuses a name that neither file has
        if request.min_rating is not None:
            raise EvenhandError(
                f"{interactions.name} has no ratings for {option('min_rating')}. Name them with"
                f" {option('rating')}, from: {listing(interactions.names)}."
            )
    ratings_asked_for = request.rating is not None or request.min_rating is not None
    positives = []
    for log, rating in zip(logs, ratings, strict=True):
        spare = _spare_columns(log, request, rating)
        is_test = log is not interactions
        judgements = _judgements(spare, rating, ratings_asked_for=ratings_asked_for, is_test=is_test)
        positives.append(_positives(log, rating, judgements, min_rating=request.min_rating, notes=notes))
        read = {column.index for column in judgements}
        _note_unread(log, [column for column in spare if column.index not in read], notes)
    return positives


def _spare_columns(log: Table, request: RecommendRequest, rating: Column | None) -> list[Column]:
    """The columns that have no role, by an option or by their usual name. An unnamed one is an index."""
    with_roles = [rating]
    for role in OTHER_ROLES:
        with_roles.append(log.usual_column(possible_names(role, request)))
    taken = {column.index for column in with_roles if column}
    return [column for column in log.columns if column.name and column.index not in taken]


def _judgements(
    spare: list[Column], rating: Column | None, *, ratings_asked_for: bool, is_test: bool
) -> list[Column]:
    """Chooses the columns that decide beside any rating."""
    if ratings_asked_for and rating:
        # The ratings decide alone, but what a test file calls irrelevant is never a hit.
        if is_test and not stated_judgements([rating]):
            return stated_judgements(spare)
        return []
    if stated := stated_judgements(spare):
        return stated
    if ratings_asked_for or rating:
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
    grades = grades_of(rating)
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
        f"{rating.table.name}: {which} counts as a positive{unrated}.",
        advice=f"To go by {rating.name}, give {option('min_rating')}.",
    )
    return ~against


def _judged_above_zero(judgements: list[Column], notes: Notes) -> Flags:
    log = judgements[0].table
    names = " or ".join(column.name for column in judgements)
    best = np.fmax.reduce([checked_grades(column) for column in judgements])
    kept: Flags = best > 0
    if not kept.all():
        left_out = f"{counted(int((~kept).sum()), 'row')} left out"
        if blank := int(np.isnan(best).sum()):
            left_out += f" ({blank:,} blank)"
        notes.add(
            f"{log.name}: {left_out}, since a positive has a yes or a number above 0 in {names}. A model may"
            " recommend such an item to that user, and that counts as a miss.",
            advice="To keep those rows, rename or remove the column.",
        )
    if len(np.unique(best[kept])) > 1:
        notes.add(
            f"{log.name}: every grade above 0 in {names} counts alike.",
            advice=f"To ask for more, name the column with {option('rating')} and give"
            f" {option('min_rating')}.",
        )
    return kept


def _note_unread(log: Table, unread: list[Column], notes: Notes) -> None:
    """Names the columns that might have been meant to say which rows are positives."""
    names = [column.name for column in unread if is_a_judgements_name(column.name) or holds_a_no(column)]
    if names:
        notes.add(
            f"{log.name}: a row can count as a positive whatever its {listing(names, len(names))}.",
            advice=f"If such a column says which rows are positives, name it with {option('rating')}. It must"
            " hold numbers, or yes and no.",
        )
