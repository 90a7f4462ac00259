"""`compare`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from evenhand._verbs.verb import Asked, Verb
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.gate.options import Best, ModelRules
from evenhand_warehouse.kind import each_model, kind_of, model_noun, outcomes_of
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import Texts

if TYPE_CHECKING:
    from evenhand._results.comparison import Comparison
    from evenhand_warehouse.groups.outcomes import Outcomes
    from evenhand_warehouse.question import Question
    from evenhand_warehouse.store.run import Run


class CompareOptions(Request):
    measure: Annotated[
        str | None,
        Option("Measure", "The frontier's measure of fairness, or what its gap is in.", metavar="M"),
    ] = None
    models: Annotated[Texts, Option("Models", "Compare only these models.", metavar="M", flag="model")] = ()
    best: Best = None
    require: ModelRules = ()


class CompareVerb(Verb[CompareOptions]):
    """Show each model's quality beside its fairness, or choose the best.

    Amounts are no rivals, so it sets their gaps side by side. With controls it does that for any models.
    """

    name = "compare"
    own = CompareOptions
    returns = "Comparison"
    leaves_out = ("model", "within")

    def answer(self, asked: Asked[CompareOptions]) -> Comparison:
        from evenhand._results.comparison import Comparison
        from evenhand_warehouse.groups.choice import choose_model
        from evenhand_warehouse.groups.comparison import compare, of_fairness

        run, question, options = asked.run, asked.grouped, asked.options
        if question.controls or not kind_of(run).models_are_rivals:
            return _side_by_side(run, question, options)
        if question.reference:
            raise EvenhandError(
                f"{option('reference')}: the models' summaries are of all the groups, and have no reference."
                f" Leave it out, or use `groups` with {option('model')}."
            )
        fairness = None
        if options.measure:
            fairness = of_fairness(options.measure, outcomes_of(run, question.without_what_if()))
        if not fairness:  # then the measure is what the gap is in
            question = question.but(measure=options.measure)
        compared = compare(_chosen_models(run, question, options), fairness)
        choice = None
        if options.best or options.require:
            choice = choose_model(compared, options.best, options.require)
        return Comparison(compared, choice, basis=kind_of(run).basis(run))


def _chosen_models(run: Run, question: Question, options: CompareOptions) -> dict[str, Outcomes]:
    outcomes = each_model(run, question)
    if not options.models:
        return outcomes
    labels = [run.model(name, option("models")).label for name in options.models]
    return {label: outcomes[label] for label in labels}


def _side_by_side(run: Run, question: Question, options: CompareOptions) -> Comparison:
    from evenhand._results.side_by_side import GapsSideBySide
    from evenhand_warehouse.side_by_side import side_by_side

    if options.best or options.require:
        why = f"a choice goes by unadjusted summaries, and cannot go with {option('controls')}"
        if not kind_of(run).models_are_rivals:
            why = f"one {model_noun(run)} cannot take the place of another, so none is chosen"
        place = option("best" if options.best else "require")
        raise EvenhandError(f"{place}: {why}. To hold one to a rule, use `check`.")
    models = _chosen_models(run, question.but(measure=options.measure), options)
    return GapsSideBySide(side_by_side(models))
