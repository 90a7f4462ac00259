"""The option that a question about waits adds."""

from typing import Annotated

from pydantic import Field

from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.option import Option


class WaitingQuestion(Question):
    patience: Annotated[int, Field(ge=1), Option("Patience", "A wait of over so many minutes is long.")] = 30
