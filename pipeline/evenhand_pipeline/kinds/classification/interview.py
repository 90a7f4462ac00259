"""The questions that turn a table of people into an audit of decisions."""

from collections.abc import Sequence

from evenhand_pipeline import usual_prompts
from evenhand_pipeline.interview import Interview, Suitability
from evenhand_pipeline.kinds.classification.request import LABELS, PREDICTIONS, SCORES
from evenhand_pipeline.kinds.classification.truth_prompts import (
    ask_for_truth,
    ask_which_way_the_truth_runs,
    have_usual_names,
    yes_or_no_columns,
)
from evenhand_pipeline.kinds.classification.yes_prompts import (
    ask_about_gaps,
    ask_for_positive,
    ask_how_it_counts,
    ask_whether_good,
)
from evenhand_pipeline.outcome_values import (
    DECISION_WORDS,
    MAX_USUAL_DECISIONS,
    Value,
    holds_amounts,
    require_known_values,
    values_of,
)
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.reading.yes_no import MAX_SPELLINGS, NO_ANSWERS
from evenhand_pipeline.usual_prompts import first_values, is_named_with, is_personal, usable_columns
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.requests.prompts import Reply
from evenhand_warehouse.wording import exact

# Words in a column's name that suggest what it holds. They only ever make a proposal.
NUMBER_WORDS = {"score", "probability", "risk", "pay", "salary", "wage"}
TRUTH_WORDS = {"actual", "true", "truth", "label", "repaid", "default", "defaulted", "recid", "reoffended"}


def suitability(interview: Interview) -> Suitability:
    table = interview.read_dropped()
    if _likely_outcomes(table):
        return Suitability.LIKELY
    return Suitability.POSSIBLE


def interview_on_decisions(interview: Interview) -> None:
    interview.take_dropped_as("data")
    table = usual_prompts.ask_about_header(interview, "data")
    if table is None:
        return
    # Those that the answers call for are given again.
    for option, unset in (("prediction", []), ("score", []), ("threshold", None), ("task", None)):
        interview.give(option, unset)
    interview.give("blank_is_no", False)
    outcome = _ask_for_outcome(interview, table)
    if outcome is None:
        return
    _ask_what_it_holds(interview, outcome)
    usual_prompts.propose_id(interview, table)
    usual_prompts.ask_about_persons(interview, table, but=[outcome.name, interview.values.get("label")])
    used = [outcome.name, *(interview.values.get(option) for option in ("label", "id", "person", "weight"))]
    usual_prompts.ask_for_groups(interview, usable_columns(table, but=used))


def _likely_outcomes(table: Table) -> list[Column]:
    """Returns the columns whose names suggest the best of: a model's output, a decision, or a number."""
    if usual := table.usual_column([*PREDICTIONS, *SCORES]):
        return [usual]
    decisions = []
    numbers = []
    for column in usable_columns(table):
        if is_named_with(column, DECISION_WORDS) and not is_personal(column):
            if len(first_values(column)) <= MAX_USUAL_DECISIONS:
                decisions.append(column)
        elif is_named_with(column, NUMBER_WORDS):
            numbers.append(column)
    if decisions or numbers:
        return decisions or numbers
    label = table.usual_column(LABELS)
    return [label] if label else []


def _ask_for_outcome(interview: Interview, table: Table) -> Column | None:
    likely = _likely_outcomes(table)
    columns = [*likely, *usable_columns(table, but=[column.name for column in likely])]
    name = interview.ask(
        "outcome",
        "Which column says what was decided about each person?",
        usual_prompts.as_replies(columns),
        options=["prediction", "score"],
        proposed=likely[0].name if len(likely) == 1 else None,
        hint="A decision such as hired or rejected, a score, or an amount such as pay.",
    )
    if name is None:
        return None
    return table.column(name, "prediction")


def _ask_what_it_holds(interview: Interview, outcome: Column) -> None:
    values = values_of(outcome)
    marks_only_yeses = len(values) > 1 and any(not value.written for value in values)
    require_known_values(outcome, values, may_be_one=marks_only_yeses)
    _refuse_totals(outcome, values)
    meaning: str | None = "decisions"
    if holds_amounts(values):
        meaning = _ask_what_numbers_mean(interview, outcome, values)
    if meaning == "decisions":
        _ask_about_decisions(interview, outcome, values)
    elif meaning == "scores":
        _ask_about_scores(interview, outcome, values)
    elif meaning == "amounts":
        interview.give("prediction", [outcome.name])
        interview.give("task", "regression")
        ask_about_gaps(interview, outcome, [value for value in values if not value.is_number])
        ask_whether_good(interview, outcome, f"a higher “{outcome.name}”")
        ask_for_truth(interview, outcome, [])


def _refuse_totals(outcome: Column, values: Sequence[Value]) -> None:
    """Refuses a few rows with counts under a heading such as "Hired", which are of groups and not people."""
    if len(values) > MAX_USUAL_DECISIONS or not is_named_with(outcome, DECISION_WORDS):
        return
    numbers = [str(value.plain) for value in values if value.rows == 1]
    are_counts = len(numbers) == len(values) and all(number.isdecimal() for number in numbers)
    if are_counts and max(map(int, numbers)) > MAX_USUAL_DECISIONS:  # which no code for a decision is
        raise EvenhandError(
            f"{outcome.where} seems to hold totals. An audit needs a row for each person, with what was"
            " decided about them."
        )


def _ask_what_numbers_mean(interview: Interview, outcome: Column, values: Sequence[Value]) -> str | None:
    replies = [
        Reply("scores", "Scores", "Reaching a threshold is a yes"),
        Reply("amounts", "Amounts", "Such as pay: averages are compared"),
    ]
    if len(values) <= MAX_USUAL_DECISIONS:
        replies.append(Reply("decisions", "Codes", "Each stands for a decision"))
    text = f"What are the numbers in “{outcome.name}”?"
    return interview.ask(f"numbers.{outcome.name}", text, replies, options=["task"])


def _ask_about_decisions(interview: Interview, outcome: Column, values: Sequence[Value]) -> None:
    interview.give("prediction", [outcome.name])
    positive = ask_for_positive(interview, outcome, values)
    if positive is None:
        return
    is_good = ask_whether_good(interview, outcome, f"“{positive.written}” in “{outcome.name}”")
    others = [value for value in values if value is not positive]
    decisions = [value for value in others if value.plain is not None and value.plain not in NO_ANSWERS]
    gaps = [value for value in others if value not in decisions]
    if len(decisions) > 1:
        # If the yes is "Rejected", then "Denied" is hardly its opposite.
        refusals_are_noes = is_good is not False and not positive.is_a_refusal
        for value in decisions:
            ask_how_it_counts(
                interview, outcome, value, positive=positive, refusals_are_noes=refusals_are_noes
            )
    ask_about_gaps(interview, outcome, gaps, blank_may_be_no=True)
    truths = [column for column in yes_or_no_columns(outcome) if is_named_with(column, TRUTH_WORDS)]
    if label := ask_for_truth(interview, outcome, truths):
        ask_which_way_the_truth_runs(interview, outcome, label, positive=positive)


def _ask_about_scores(interview: Interview, outcome: Column, values: Sequence[Value]) -> None:
    interview.give("score", [outcome.name])
    hint = "Type a number, or “median” for the upper half."
    if len(values) < MAX_SPELLINGS // 2:  # or some were left out
        numbers = [float(str(value.plain)) for value in values if value.is_number]
        hint = f"The scores run from {exact(min(numbers))} to {exact(max(numbers))}. {hint}"
    text = f"What is the threshold: the lowest “{outcome.name}” that counts as a yes?"
    interview.ask_for_text(f"threshold.{outcome.name}", text, option="threshold", hint=hint)
    ask_about_gaps(interview, outcome, [value for value in values if not value.is_number])
    ask_whether_good(interview, outcome, f"a high “{outcome.name}”")
    interview.give("positive", None)
    if label := ask_for_truth(interview, outcome, yes_or_no_columns(outcome)):
        text = f"Which value of “{label.name}” is a high “{outcome.name}” meant to predict?"
        # A high credit score predicts a no in "defaulted".
        may_propose = have_usual_names(outcome, label)
        ask_for_positive(interview, label, values_of(label), text=text, may_propose=may_propose)
