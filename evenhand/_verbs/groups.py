"""`groups`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from evenhand._verbs.verb import Asked, Verb
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    from evenhand._results.groups import Groups


class GroupsOptions(Request):
    strata: Annotated[
        bool,
        Option("Every stratum", "List every stratum, and not only the worst. CSV then has the strata."),
    ] = False


class GroupsVerb(Verb[GroupsOptions]):
    """Show how each group fares, with intervals and tests."""

    name = "groups"
    own = GroupsOptions
    returns = "Groups"

    def answer(self, asked: Asked[GroupsOptions]) -> Groups:
        from evenhand._results.groups import Groups
        from evenhand_warehouse.groups.table import group_table

        if asked.options.strata and not asked.question.within:
            raise EvenhandError(
                f"{option('strata')}: there are no strata. Name what makes one with {option('within')}."
            )
        return Groups(group_table(outcomes_of(asked.run, asked.grouped)), all_strata=asked.options.strata)
