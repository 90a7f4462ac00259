"""The kinds of audit, and what each brings to the group engine."""

from collections.abc import Callable
from dataclasses import replace

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kinds.classification import words
from evenhand_warehouse.kinds.classification.outcomes import classification_outcomes, require_models
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.recommendation.outcomes import Lists
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run

OUTCOMES: dict[str, Callable[[Run, Question], Outcomes]] = {
    "ranking": Selection,
    "classification": classification_outcomes,
    "recommendation": Lists,
}
MEASURED_AGAINST_A_BASE = {"ranking"}  # in the other kinds, a base is only for the gate's rules


def outcomes_of(run: Run, question: Question) -> Outcomes:
    if run.manifest.kind not in OUTCOMES:
        raise EvenhandError(f"{run.entry.audit} is a {run.manifest.kind} audit. Upgrade evenhand to open it.")
    return OUTCOMES[run.manifest.kind](run, question)


def model_noun(run: Run) -> str:
    """The `model_noun` of the run's outcomes, for a page that is laid out before anything is asked."""
    return words.model_noun(run.manifest)


def each_model(run: Run, question: Question) -> dict[str, Outcomes]:
    """The same question of every model. A what-if threshold is for those that have scores, if any has."""
    require_models(run)
    scored = [model for model in run.manifest.models if model.facts.get("threshold") is not None]
    return {
        model.label: outcomes_of(
            run,
            replace(
                question,
                model=model.label,
                threshold=question.threshold if model in scored or not scored else None,
            ),
        )
        for model in run.manifest.models
    }
