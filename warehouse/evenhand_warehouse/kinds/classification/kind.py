"""Decisions about people, or predicted amounts: made already, or by the models of an experiment."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from evenhand_warehouse import persons
from evenhand_warehouse.kind import Kind, MainView
from evenhand_warehouse.kinds.classification import views, words
from evenhand_warehouse.kinds.classification.facts import ModelFacts, RunFacts, any_model_has_scores
from evenhand_warehouse.kinds.classification.options import DecisionQuestion
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question

if TYPE_CHECKING:
    from evenhand_warehouse.groups.outcomes import Outcomes
    from evenhand_warehouse.store.manifest import Manifest
    from evenhand_warehouse.store.run import Run


class Classification(Kind):
    what = "a classifier"
    question = DecisionQuestion
    takes_controls = True
    main_view = MainView(
        "predictions", "prediction", "avg(predictions.prediction::DOUBLE) AS unweighted_mean"
    )
    model_columns: ClassVar[Mapping[str, str]] = {
        "threshold": "DOUBLE",
        "strictly_above": "BOOLEAN",
        "needs_sensitive": "BOOLEAN",
    }

    def outcomes(self, run: Run, question: Question) -> Outcomes:
        from evenhand_warehouse.kinds.classification.outcomes import classification_outcomes

        return classification_outcomes(run, question)

    def views(self, manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
        return views.views(manifest, scan)

    def example_queries(self, manifest: Manifest, model: str) -> dict[str, str]:
        return views.example_queries(manifest)

    def questions_for_each_model(self, run: Run, question: Question) -> list[Question]:
        """Returns a question for each model. A what-if threshold is for those with scores, if any has."""
        from evenhand_warehouse.kinds.classification.outcomes import require_models

        require_models(run)
        some_have_scores = any_model_has_scores(run.manifest)
        questions = []
        for model in run.manifest.models:
            models_question = question.but(model=model.label)
            if some_have_scores and not ModelFacts.of(model).has_scores:
                models_question = models_question.without_what_if()
            questions.append(models_question)
        return questions

    def model_noun(self, manifest: Manifest) -> str:
        return words.model_noun(manifest)

    def builder(self, manifest: Manifest) -> str:
        return "experiment" if RunFacts.of(manifest).is_experiment else "classify"

    def usual_base(self, manifest: Manifest) -> str:
        """Returns the model that an experiment's remedies start from, if that was tried on its own too."""
        for remedy in manifest.models:
            named = remedy.parameters.get("base")
            by_label = [model for model in manifest.models if model.label == named]
            by_method = [model for model in manifest.models if model.method == named]
            if bases := by_label or by_method:
                return bases[0].label
        return super().usual_base(manifest)

    def basis(self, run: Run) -> str:
        from evenhand_warehouse.kinds.classification.experiments.design import design_of

        if not RunFacts.of(run.manifest).is_experiment:
            return ""
        return design_of(run).of_the_predictions

    def counts_selections(self, manifest: Manifest) -> bool:
        return not RunFacts.of(manifest).is_regression

    def holds_decisions(self, manifest: Manifest) -> bool:
        return self.counts_selections(manifest)

    def meaning(self, manifest: Manifest) -> dict[str, Any]:
        facts = RunFacts.of(manifest)
        return {"task": facts.task, "adverse": facts.adverse}

    def doubts_across_runs(self, earlier: Run, later: Run) -> list[str]:
        earlier_name = earlier.entry.reference
        later_name = later.entry.reference
        doubts = []
        for name in ("label", "positive", "also_positive", "exclude", "blank_is_no"):
            if earlier.manifest.provenance.options.get(name) != later.manifest.provenance.options.get(name):
                doubts.append(f"{earlier_name} had another {option(name)}. Make sure that it meant the same.")

        earlier_facts = RunFacts.of(earlier.manifest)
        later_facts = RunFacts.of(later.manifest)
        if earlier_facts.excluded != later_facts.excluded:
            doubts.append(
                f"Left out for having no decision: {earlier_facts.excluded:,} in {earlier_name} and"
                f" {later_facts.excluded:,} in {later_name}. No rate counts them."
            )
        if earlier_facts.weighted != later_facts.weighted:
            doubts.append(f"Only one of {earlier_name} and {later_name} is weighted.")
        doubts += persons.doubts_across_runs(
            {earlier_name: earlier_facts.persons, later_name: later_facts.persons}
        )
        return doubts


KIND = Classification()
