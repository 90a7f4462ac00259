"""The option that a question about many ranked lists adds."""

from evenhand_warehouse.question import Question
from evenhand_warehouse.top import Top


class QueriesQuestion(Question):
    top: Top = None
