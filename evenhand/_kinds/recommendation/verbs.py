"""`items`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from evenhand._verbs.verb import Asked, Verb
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.question import Bin, Merge, Question
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    from evenhand._kinds.recommendation.items import Items


class ItemOptions(Request):
    by: Annotated[
        str,
        Option(
            "Group items by",
            "popularity, category, provider or another column of the items.",
            metavar="FACET",
        ),
    ] = "popularity"
    bin: Bin = ()
    merge: Merge = ()


class ItemsVerb(Verb[ItemOptions]):
    """Show where a recommender's exposure goes, against the catalogue and against demand.

    A filter keeps the lists and the history of only some users, while bins and merges are of the items. For
    tests and findings, ask `groups` about the side of items or providers.
    """

    name = "items"
    own = ItemOptions
    returns = "Items"
    takes_only = ("model", "where")
    kind = "recommendation"
    refusal = "only a recommender has items."

    def answer(self, asked: Asked[ItemOptions]) -> Items:
        from evenhand._kinds.recommendation.items import Items

        options = asked.options
        rules = Question(bin=options.bin, merge=options.merge)
        return Items(outcomes_of(asked.run, asked.question), options.by, rules)


VERBS = (ItemsVerb(),)
