"""The kinds of audit, and what each brings to the group engine."""

from collections.abc import Callable

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.question import Question
from evenhand_warehouse.ranking.selection import Selection
from evenhand_warehouse.store.run import Run

OUTCOMES: dict[str, Callable[[Run, Question], Outcomes]] = {"ranking": Selection}


def outcomes_of(run: Run, question: Question) -> Outcomes:
    if run.manifest.kind not in OUTCOMES:
        raise EvenhandError(f"{run.entry.audit} is a {run.manifest.kind} audit. Upgrade evenhand to open it.")
    return OUTCOMES[run.manifest.kind](run, question)
