"""`groups`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand._verbs.verb import Asked, Verb
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    from evenhand._results.groups import Groups


class GroupsVerb(Verb[Request]):
    """Show how each group fares, with intervals and tests."""

    name = "groups"
    own = Request
    returns = "Groups"

    def answer(self, asked: Asked[Request]) -> Groups:
        from evenhand._results.groups import Groups
        from evenhand_warehouse.groups.table import group_table

        return Groups(group_table(outcomes_of(asked.run, asked.grouped)))
