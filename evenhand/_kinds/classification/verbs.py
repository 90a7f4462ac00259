"""`trials`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from evenhand._verbs.verb import Asked, Verb
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    from evenhand._kinds.classification.trials import Trials


class TrialsOptions(Request):
    model: Annotated[str | None, Option("Model", "Show only this model.", metavar="M")] = None


class TrialsVerb(Verb[TrialsOptions]):
    """Show how an experiment's models hold up across data sets, splits and training fractions."""

    name = "trials"
    own = TrialsOptions
    returns = "Trials"
    positional = "model"
    takes_only = ()
    kind = "classification"
    refusal = "only an experiment has trials."

    def answer(self, asked: Asked[TrialsOptions]) -> Trials:
        from evenhand._kinds.classification.trials import Trials
        from evenhand_warehouse.kinds.classification.experiments.trials import summarise_trials

        summary = summarise_trials(asked.run)
        if asked.options.model is not None:
            summary = summary.of_model(asked.options.model, option("model"))
        return Trials(summary)


VERBS = (TrialsVerb(),)
