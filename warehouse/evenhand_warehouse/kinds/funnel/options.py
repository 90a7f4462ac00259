"""The option that a question about a funnel adds."""

from typing import Annotated

from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.option import Option


class FunnelQuestion(Question):
    stage: Annotated[
        str | None,
        Option("Stage", "Look at this stage alone; else at the whole, and at every stage.", metavar="S"),
    ] = None
