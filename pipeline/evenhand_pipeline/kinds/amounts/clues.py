"""What a dropped file suggests about its amounts. These only ever make proposals."""

import re
from collections.abc import Sequence
from typing import Any

from evenhand_pipeline.builder import Builder
from evenhand_pipeline.interview import Interview, Suitability
from evenhand_pipeline.kinds.amounts import words
from evenhand_pipeline.outcome_values import DECISION_WORDS, MAX_USUAL_DECISIONS, PLAIN_REFUSALS
from evenhand_pipeline.reading.short_names import with_short_names
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.usual_prompts import first_values, is_named_with, is_personal, usable_columns
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.no_answer import plain_words

LIKE_A_FIGURE = re.compile(r"\D{0,5}[0-9][0-9.,'’\s]*(e[-+]?[0-9]+)?\D{0,12}")
CODE = re.compile(r"(-?[0-9](\.0)?)?")
MAX_CODES = 20
OF_A_MODEL = ("label", "y_true", "prediction", "y_pred", "score", "y_score")
# A payroll's status is Active or On leave.
OF_A_DECISION = (DECISION_WORDS - {"status", "terminated"}) | {
    "default",
    "defaulted",
    "repaid",
    "fraud",
    "churn",
}
DECIDED = {*PLAIN_REFUSALS, "hired", "approved", "accepted", "admitted", "shortlisted"}


def suitability(interview: Interview, *, rivals: Sequence[Builder[Any]]) -> Suitability:
    """Claims a table with pay or a price, unless that may be only a fact about those who were judged."""
    table = with_short_names(interview.read_dropped())
    if not likely_amounts(table) or _records_decisions(table):
        return Suitability.NONE
    if any(_is_certain(rival, interview) for rival in rivals):
        return Suitability.NONE
    return Suitability.CERTAIN  # since a column of pay also makes a likely table of predicted amounts


def columns_of_figures(table: Table) -> list[Column]:
    """Returns the columns whose first values are mostly numbers, with or without a currency."""
    found = []
    for column in usable_columns(table):
        firsts = first_values(column)
        figures = [value for value in firsts if LIKE_A_FIGURE.fullmatch(value)]
        if figures and 2 * len(figures) >= len(firsts):
            found.append(column)
    return found


def likely_amounts(table: Table) -> list[Column]:
    """Returns one column of fixed pay and the parts that are paid beside it, or else one price."""
    figures = [column for column in columns_of_figures(table) if _has_sums(column)]
    pay = [column for column in figures if words.names_present_pay(column.name)]
    prices = [column for column in figures if words.names_a_price(column.name)]
    if prices and not any(is_named_with(column, ["employee", "job"]) for column in table.columns):
        return prices[:1]  # a salary beside it is the borrower's
    besides = [
        column
        for column in pay
        if words.names_variable_pay(column.name) or words.names_a_further_month(column.name)
    ]
    fixed = [column for column in pay if column not in besides]
    fixed.sort(key=lambda column: words.names_a_sum(column.name))
    return [*fixed[:1], *besides] or prices[:1]


def _has_sums(column: Column) -> bool:
    """A bonus may be one sum, or nothing. A column of single digits has codes, as "own or rent" does."""
    distinct = column.values.unique().drop_null()[:MAX_CODES].to_pylist()
    return len(distinct) > 1 and not all(CODE.fullmatch(str(value)) for value in distinct)


def _records_decisions(table: Table) -> bool:
    if table.usual_column(OF_A_MODEL):
        return True
    for column in usable_columns(table):
        firsts = first_values(column)
        if len(firsts) > MAX_USUAL_DECISIONS or is_personal(column) or is_named_with(column, ["date"]):
            continue
        if is_named_with(column, OF_A_DECISION) or DECIDED & set(map(plain_words, firsts)):
            return True
    return False


def _is_certain(rival: Builder[Any], interview: Interview) -> bool:
    try:
        return rival.suitability(interview) is Suitability.CERTAIN
    except EvenhandError:  # it cannot read the file in its own way
        return False
