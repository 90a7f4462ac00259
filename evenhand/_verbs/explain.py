"""`explain`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from evenhand._verbs.verb import Asked, Verb
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kind import kind_of, outcomes_of
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    from evenhand._results.decomposition import Decomposition


class ExplainOptions(Request):
    individuals: Annotated[
        bool,
        Option(
            "Every individual",
            "For amounts, list all who are short of their prediction, and not only the furthest. CSV then has"
            " them.",
        ),
    ] = False


class ExplainVerb(Verb[ExplainOptions]):
    """Show what accounts for a gap.

    For amounts and decisions, it gives each control's part of the gap and what is left. For amounts it adds
    the people furthest from what the controls predict, and the cost of closing the gap.
    """

    name = "explain"
    own = ExplainOptions
    returns = "Decomposition"

    def answer(self, asked: Asked[ExplainOptions]) -> Decomposition:
        from evenhand._results.decomposition import Decomposition
        from evenhand_warehouse.groups.table import group_table
        from evenhand_warehouse.why.candidates import controls_are_needed
        from evenhand_warehouse.why.cost import has_a_cost

        kind = kind_of(asked.run)
        if not kind.takes_controls:
            raise EvenhandError(
                f"{asked.run.entry.audit} is {kind.what}, whose gaps cannot be split among controls. Try"
                f" `groups` with {option('within')}, `scan`, or the dashboard's Why tab."
            )
        outcomes = outcomes_of(asked.run, asked.grouped)
        if not asked.question.controls:
            raise controls_are_needed(outcomes)
        if asked.options.individuals and outcomes.multiplier is None:
            raise EvenhandError(
                f"{option('individuals')} is for amounts, and {asked.run.entry.audit} is {kind.what}."
                " Leave it out."
            )
        if asked.options.individuals and not has_a_cost(outcomes):
            raise EvenhandError(
                f"{option('individuals')} is for a mean amount, and not the {outcomes.tested.words}. Leave"
                f" it out, or leave out {option('measure')}."
            )
        return Decomposition(group_table(outcomes), all_individuals=asked.options.individuals)
