"""Opens one model of a run for the group engine."""

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.classification.amounts import Amounts
from evenhand_warehouse.kinds.classification.decisions import Decisions
from evenhand_warehouse.kinds.classification.facts import RunFacts
from evenhand_warehouse.kinds.classification.predictions import Predictions
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run


def classification_outcomes(run: Run, question: Question) -> Predictions:
    require_models(run)
    if RunFacts.of(run.manifest).is_regression:
        return Amounts(run, question)
    return Decisions(run, question)


def require_models(run: Run) -> None:
    """Refuses an experiment that has trials, but no predictions."""
    if not run.manifest.models:
        raise EvenhandError(
            f"No model of {run.entry.audit} has predictions, since each failed in a trial that was to give"
            f" them. The reasons are in: evenhand trials {run.entry.audit}"
        )
