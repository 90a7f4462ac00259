"""`compare`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from evenhand._verbs.verb import Asked, Verb
from evenhand_warehouse.gate.options import Best, ModelRules
from evenhand_warehouse.kind import each_model, kind_of, outcomes_of
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import Texts

if TYPE_CHECKING:
    from evenhand._results.comparison import Comparison


class CompareOptions(Request):
    measure: Annotated[
        str | None,
        Option("Measure", "The frontier's measure of fairness, or what its gap is in.", metavar="M"),
    ] = None
    models: Annotated[Texts, Option("Models", "Compare only these models.", metavar="M", flag="model")] = ()
    best: Best = None
    require: ModelRules = ()


class CompareVerb(Verb[CompareOptions]):
    """Show each model's quality beside its fairness, or choose the best."""

    name = "compare"
    own = CompareOptions
    returns = "Comparison"
    leaves_out = ("model", "reference", "within")

    def answer(self, asked: Asked[CompareOptions]) -> Comparison:
        from evenhand._results.comparison import Comparison
        from evenhand_warehouse.groups.choice import choose_model
        from evenhand_warehouse.groups.comparison import compare, of_fairness

        run, question, options = asked.run, asked.grouped, asked.options
        fairness = None
        if options.measure:
            fairness = of_fairness(options.measure, outcomes_of(run, question.without_what_if()))
        if not fairness:  # then the measure is what the gap is in
            question = question.but(measure=options.measure)
        outcomes = each_model(run, question)
        if options.models:
            labels = [run.model(name, option("models")).label for name in options.models]
            outcomes = {label: outcomes[label] for label in labels}
        compared = compare(outcomes, fairness)
        choice = None
        if options.best or options.require:
            choice = choose_model(compared, options.best, options.require)
        return Comparison(compared, choice, basis=kind_of(run).basis(run))
