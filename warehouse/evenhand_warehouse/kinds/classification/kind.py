"""Decisions about people, or predicted amounts: made already, or by the models of an experiment."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from evenhand_warehouse.kind import Kind, MainView
from evenhand_warehouse.kinds.classification import views, words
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
        return views.own_examples(manifest, model)

    def questions_for_each_model(self, run: Run, question: Question) -> list[Question]:
        """A what-if threshold is for the models that have scores, if any has."""
        from evenhand_warehouse.kinds.classification.outcomes import require_models

        require_models(run)
        scored = [model for model in run.manifest.models if model.facts["threshold"] is not None]
        questions = []
        for model in run.manifest.models:
            own = question if model in scored or not scored else question.without_what_if()
            questions.append(own.but(model=model.label))
        return questions

    def model_noun(self, manifest: Manifest) -> str:
        return words.model_noun(manifest)

    def counts_selections(self, manifest: Manifest) -> bool:
        return bool(manifest.facts["task"] != "regression")

    def meaning(self, manifest: Manifest) -> dict[str, Any]:
        return {"task": manifest.facts["task"], "adverse": manifest.facts["adverse"]}

    def doubts_across_runs(self, earlier: Run, later: Run) -> list[str]:
        then, now = earlier.manifest, later.manifest
        earlier_name, later_name = earlier.entry.reference, later.entry.reference
        doubts = []
        for name in ("label", "positive", "exclude"):
            if then.provenance.options.get(name) != now.provenance.options.get(name):
                doubts.append(f"{earlier_name} had another {option(name)}. Make sure that it meant the same.")
        excluded_then, excluded_now = then.facts.get("excluded", 0), now.facts.get("excluded", 0)
        if excluded_then != excluded_now:
            doubts.append(
                f"Left out for having no decision: {excluded_then:,} in {earlier_name} and {excluded_now:,} in"
                f" {later_name}. No rate counts them."
            )
        if then.facts["weighted"] != now.facts["weighted"]:
            doubts.append(f"Only one of {earlier_name} and {later_name} is weighted.")
        return doubts


KIND = Classification()
