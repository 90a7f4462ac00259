"""The questions that turn interactions into an audit of a recommender, and what its job will find."""

import re

import pyarrow.compute as pc

from evenhand_pipeline import usual_prompts
from evenhand_pipeline.interview import NOTHING, Interview, Suitability
from evenhand_pipeline.kinds.recommendation.audit import prepare
from evenhand_pipeline.kinds.recommendation.columns import USUAL_NAMES
from evenhand_pipeline.kinds.recommendation.links.interview import holds_links, interview_on_links
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.reading.bare_tables import starts_with_data
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.rehearsal import census_of
from evenhand_pipeline.usual_prompts import ask_for_column, usable_columns
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.requests.prompts import Census, Reply

MAX_RATINGS_OFFERED = 11
FULL_LOG_COLUMNS = 4  # a user, an item, a rating and a time


def suitability(interview: Interview) -> Suitability:
    table = interview.read_dropped()
    has_header = len(table.names) > FULL_LOG_COLUMNS or not starts_with_data(table)
    if not has_header:
        table = interview.read_dropped("interactions")  # which names its columns
    users = table.usual_column(USUAL_NAMES["id"])
    if users is None or table.usual_column(USUAL_NAMES["item"]) is None:
        return Suitability.NONE
    if 2 * pc.count_distinct(users.values).as_py() > len(table):  # a row for each person, more or less
        return Suitability.NONE
    # Without a header, two or three columns may as well be the links of a network.
    if has_header or len(table.names) == FULL_LOG_COLUMNS:
        return Suitability.CERTAIN
    return Suitability.LIKELY


def interview_on_a_recommender(interview: Interview) -> None:
    if holds_links(interview):
        interview_on_links(interview)
        return
    log = interview.take_dropped_as("interactions")
    columns = usable_columns(log)
    for role, text in (
        ("id", "Which column says who the user is?"),
        ("item", "Which column says what they bought, watched or rated?"),
    ):
        ask_for_column(interview, role, text, columns, proposed=log.usual_column(USUAL_NAMES[role]))
    named_rating = interview.values.get("rating")
    if rating := log.usual_column([named_rating] if named_rating else USUAL_NAMES["rating"]):
        _ask_what_is_liked(interview, rating)

    users = interview.ask_for_file(
        "users",
        "Which file says who the users are?",
        hint="A row for each user, with the same id, and attributes such as gender or age.",
        without="I have none: compare by activity and taste",
        matched_by=["id"],
    )
    if users:
        usual_prompts.ask_for_groups(interview, _attributes_of(interview, users))
    interview.ask_for_file(
        "lists",
        "Which file has the lists that your own system recommended?",
        hint="A user, an item, and a rank or a score in each row.",
        without="I have none: train standard recommenders",
    )


def _attributes_of(interview: Interview, users: Table) -> list[Column]:
    key = users.usual_column([interview.values.get("id") or "id", *USUAL_NAMES["id"], "id"])
    if key is None:
        raise EvenhandError(
            f"{users.name} has no column of users: its first row reads {listing(users.names, 5)}. Give it a"
            " header that calls one column “user”, or choose another file."
        )
    return usable_columns(users, but=[key.name])


def _ask_what_is_liked(interview: Interview, rating: Column) -> None:
    """Asks from which rating an item is liked, where the ratings are a short scale."""
    distinct = rating.values.unique().drop_null()
    if not 2 < len(distinct) <= MAX_RATINGS_OFFERED:
        return
    ratings = [str(value) for value in distinct.to_pylist()]
    if not all(re.match(NUMBER, value) for value in ratings):
        return
    ratings.sort(key=float)
    replies = [Reply(NOTHING, "Any rating"), *(Reply(value, f"{value} or more") for value in ratings[1:])]
    answer = interview.ask(
        f"min_rating.{rating.name}",
        f"Which values of “{rating.name}” mean that the user liked the item?",
        replies,
        options=["min_rating"],
        hint="A recommendation counts as right if the user went on to like the item.",
    )
    interview.give("min_rating", None if answer == NOTHING else answer)


def rehearse_recommendation(request: RecommendRequest) -> Census:
    """Reads and splits the interactions as the job will, and trains no model."""
    prepared = prepare(request)
    history = prepared.history
    if request.links is None:
        counts = [
            (len(history.evaluated), f"of {len(history.users):,} users are audited"),
            (history.item_count, "items can be recommended"),
            (int(history.training.nnz), "interactions are their history"),
            (int(history.held_out.nnz), "are held out, to test the lists on"),
        ]
    else:
        counts = [
            (len(history.users), "people are audited"),
            (int(history.training.nnz) // 2, "links are their present friendships"),
            (int(history.held_out.nnz) // 2, "are held out, to test on"),
        ]
    return census_of(
        counts,
        attributes={name: values.take(history.evaluated) for name, values in prepared.attributes.items()},
        sensitive=prepared.sensitive,
        notes=prepared.notes,
        remarks=[f"It audits the lists of {listing(model.label for model in prepared.models)}."],
    )
