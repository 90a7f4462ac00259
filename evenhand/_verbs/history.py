"""`history`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand._verbs.verb import Asked, Verb
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    from evenhand._results.history import History


class HistoryVerb(Verb[Request]):
    """Show each group across an audit's runs, and the changes that exceed chance.

    For amounts, or with a reference or controls, it also follows each group's gap from the reference.
    """

    name = "history"
    own = Request
    returns = "History"
    leaves_out = ("within",)

    def answer(self, asked: Asked[Request]) -> History:
        from evenhand._results.history import History
        from evenhand_warehouse.history import history

        outcomes = outcomes_of(asked.run, asked.grouped)
        return History(history(asked.store, outcomes), outcomes)
