"""The option that a question about decisions adds."""

from typing import Annotated, Any

from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.option import Option


class DecisionQuestion(Question):
    threshold: Annotated[
        float | None,
        Option("Threshold", "A what-if for a model with scores: take this much or more as positive."),
    ] = None

    def what_if(self) -> dict[str, Any]:
        return {"threshold": self.threshold}
