"""The questions about a yes: which value it is, how the others count, and whether it is good."""

from collections.abc import Sequence

from evenhand_pipeline.interview import Interview
from evenhand_pipeline.outcome_values import (
    MAX_USUAL_DECISIONS,
    Value,
)
from evenhand_pipeline.reading.table import Column
from evenhand_pipeline.reading.yes_no import BLANK, MAX_CLASSES
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.requests.prompts import Reply


def ask_for_positive(
    interview: Interview,
    column: Column,
    values: Sequence[Value],
    *,
    text: str = "",
    hint: str = "",
    may_propose: bool = True,
) -> Value | None:
    """Asks which value is the yes. It is proposed only where it is a word for yes beside a word for no."""
    known = [value for value in values if value.plain is not None]
    if len(known) > MAX_CLASSES:
        raise EvenhandError(
            f"{column.where} has over {MAX_CLASSES} different values, too many to be decisions. Choose"
            " another column."
        )
    yeses = [value for value in known if value.says_yes]
    has_a_no = any(value.says_yes is False for value in known)
    written = interview.ask(
        f"positive.{column.name}",
        text or f"Which of these in “{column.name}” means yes, as in hired, approved or flagged?",
        [value.as_reply for value in known],
        options=["positive"],
        proposed=yeses[0].written if may_propose and len(yeses) == 1 and has_a_no else None,
        hint=hint,
    )
    positive = next((value for value in known if value.written == written), None)
    interview.give("positive", positive.as_option if positive else None)
    return positive


def ask_how_it_counts(
    interview: Interview, outcome: Column, value: Value, *, positive: Value, refusals_are_noes: bool
) -> None:
    replies = [
        _as_a_no(f"Not “{positive.written}”"),
        Reply("positive", "As a yes", f"The same as “{positive.written}”"),
        _leave_out(value),
    ]
    proposed = None
    if value.says_yes is not None and value.says_yes == positive.says_yes:
        del replies[0]  # the build reads Y as it reads yes
        proposed = "positive"
    elif (value.is_a_refusal and refusals_are_noes) or (
        value.says_yes is not None and positive.says_yes is not None
    ):
        proposed = "count"
    answer = interview.ask(
        f"counts.{outcome.name}.{value.written}",
        f"How should “{value.written}” be counted?",
        replies,
        proposed=proposed,
    )
    if answer == "exclude":
        interview.add("exclude", value.written)
    elif answer == "positive":
        interview.add("also_positive", value.as_option)


def _as_a_no(detail: str) -> Reply:
    return Reply("count", "As a no", detail)


def _leave_out(value: Value) -> Reply:
    return Reply("exclude", "Leave them out", f"Nothing was decided for {value.people}")


def ask_about_gaps(
    interview: Interview, outcome: Column, gaps: Sequence[Value], *, blank_may_be_no: bool = False
) -> None:
    """Asks about the values that the build would refuse to count, such as a blank."""
    blanks_are_left_out = False
    for gap in sorted(gaps, key=lambda gap: bool(gap.written))[:MAX_USUAL_DECISIONS]:  # any blank is first
        other = Reply("other", "They have an outcome", "The file does not say which")
        if blank_may_be_no and not gap.written:
            other = _as_a_no("The file marks only the yeses")
        shown = f"“{gap.written}”" if gap.written else "blank"
        answer = interview.ask(
            f"gap.{outcome.name}.{gap.written or BLANK}",
            f"“{outcome.name}” is {shown} for {gap.people}. How should they be counted?",
            [_leave_out(gap), other],
        )
        if answer == "other":
            raise EvenhandError("Then write their outcome in the file, and drop it here again.")
        if answer == "count":
            interview.give("blank_is_no", True)
        elif answer == "exclude" and not gap.written:
            interview.add("exclude", BLANK)
            blanks_are_left_out = True
        elif answer == "exclude" and not (gap.plain is None and blanks_are_left_out):  # N/A goes with those
            interview.add("exclude", gap.written)


def ask_whether_good(interview: Interview, outcome: Column, subject: str) -> bool | None:
    """Asks whether the yes is good or bad. No file tells, and a wrong guess would turn each finding round."""
    replies = [
        Reply("good", "Good for them", "Such as a job, a loan or more pay"),
        Reply("bad", "Bad for them", "Such as a fraud flag or a high risk"),
    ]
    text = f"Is {subject} good or bad for the person?"
    key = f"adverse.{outcome.name}.{_meaning_of_yes(interview)}"
    hint = "This decides which groups are said to come off worse."
    answer = interview.ask(key, text, replies, options=["adverse"], hint=hint)
    interview.give("adverse", answer == "bad")
    if answer is None:
        return None
    return answer == "good"


def _meaning_of_yes(interview: Interview) -> str:
    """Returns what the answer about harm rests on, so that it is asked again when that changes."""
    if interview.values.get("score") or interview.values.get("task"):
        return "high"
    return str(interview.values.get("positive"))
