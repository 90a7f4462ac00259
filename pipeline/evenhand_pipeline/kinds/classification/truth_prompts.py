"""The questions about the column that says what later proved true."""

from collections.abc import Sequence

from evenhand_pipeline import usual_prompts
from evenhand_pipeline.interview import Interview
from evenhand_pipeline.kinds.classification.request import LABELS, PREDICTIONS, SCORES
from evenhand_pipeline.outcome_values import Value, values_of
from evenhand_pipeline.reading.table import Column
from evenhand_pipeline.usual_prompts import first_values, is_personal, usable_columns
from evenhand_warehouse.errors import EvenhandError


def ask_for_truth(interview: Interview, outcome: Column, candidates: Sequence[Column]) -> Column | None:
    """Asks for the column of true outcomes, if any could be. One with a usual name is always taken."""
    usual = outcome.table.usual_column(LABELS)
    if usual and usual.name == outcome.name:
        interview.propose("label", None)
        usual = None
    if usual:
        candidates = [usual, *(column for column in candidates if column.name != usual.name)]
    if not candidates:
        return None
    return usual_prompts.ask_for_column(
        interview,
        "label",
        "Does a column say what later proved true?",
        candidates,
        proposed=usual,
        without="" if usual else "No",
        hint="Such as whether a loan was repaid. With it, the audit also shows whom the decisions get wrong.",
    )


def yes_or_no_columns(outcome: Column) -> list[Column]:
    others = usable_columns(outcome.table, but=[outcome.name])
    return [column for column in others if len(first_values(column)) == 2 and not is_personal(column)]


def have_usual_names(outcome: Column, label: Column) -> bool:
    """Says whether they are named as a model's output and its label are, whose yeses mean the same."""
    return outcome.name.casefold() in (*PREDICTIONS, *SCORES) and label.name.casefold() in LABELS


def ask_which_way_the_truth_runs(
    interview: Interview, outcome: Column, label: Column, *, positive: Value
) -> None:
    """Refuses a true outcome that the build would read backwards, as "defaulted" beside "Approved"."""
    known = [value for value in values_of(label) if value.plain is not None]
    if have_usual_names(outcome, label) or any(value.says_yes is None for value in known):
        return  # other words must be the decisions' own, or the build refuses them
    written = interview.ask(
        f"right.{outcome.name}.{positive.written}.{label.name}",
        f"When “{positive.written}” in “{outcome.name}” turns out to be right, what does “{label.name}” say?",
        [value.as_reply for value in known],
        hint="This decides which decisions are counted as mistakes.",
    )
    taken_for_right = positive.says_yes is not False
    if any(value.written == written and value.says_yes != taken_for_right for value in known):
        remedy = f"Swap the two values of “{label.name}” in the file, and drop it here again."
        if positive.says_yes is None:
            remedy = f"Above, choose the opposite of “{positive.written}” as the yes."
        raise EvenhandError(
            f"The audit would read “{label.name}” the other way round, and count right decisions as mistakes."
            f" {remedy}"
        )
