"""The option that a question about a recommender adds."""

from typing import Annotated, Literal

from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.option import Option

Side = Literal["users", "items", "providers"]


class RecommenderQuestion(Question):
    side: Annotated[
        Side,
        Option(
            "Side",
            "In a recommender, whom to make groups of: the users who get its lists, or the items or providers"
            " that are shown in them.",
        ),
    ] = "users"


def side_of(question: Question) -> Side:
    """Returns whom a question is about. One with only the shared options is about the users."""
    if isinstance(question, RecommenderQuestion):
        return question.side
    return "users"
