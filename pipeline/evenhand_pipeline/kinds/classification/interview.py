"""The questions that turn a table of people into an audit of decisions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow.compute as pc

from evenhand_pipeline import usual_prompts
from evenhand_pipeline.interview import Interview, Suitability
from evenhand_pipeline.kinds.classification.request import LABELS, PREDICTIONS, SCORES
from evenhand_pipeline.kinds.classification.undecided import BLANK
from evenhand_pipeline.kinds.classification.yes_no import IS_YES, MAX_CLASSES, MAX_SPELLINGS, NO_ANSWERS
from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.casts import as_text
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.reading.yes_no import plain_values
from evenhand_pipeline.usual_prompts import first_values, is_named_with, is_personal, usable_columns
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.requests.prompts import Reply
from evenhand_warehouse.wording import counted, exact

# Words in a column's name that suggest what it holds. They only ever make a proposal.
DECISION_WORDS = {
    *("decision", "outcome", "status", "result", "verdict", "disposition", "prediction", "predicted"),
    *("hired", "selected", "approved", "accepted", "admitted", "granted", "promoted", "shortlisted"),
    *("offer", "offered", "callback", "passed", "rejected", "denied", "flagged", "terminated"),
}
NUMBER_WORDS = {"score", "probability", "risk", "pay", "salary", "wage"}
TRUTH_WORDS = {"actual", "true", "truth", "label", "repaid", "default", "defaulted", "recid", "reoffended"}
PLAIN_REFUSALS = {"rejected", "denied", "refused", "unsuccessful", "failed", "not hired", "not selected"}
MAX_USUAL_DECISIONS = 12


class Value(NamedTuple):
    """One of a column's values, in however many spellings."""

    written: str
    plain: str | None  # None is missing
    rows: int

    @property
    def is_number(self) -> bool:
        return self.plain is not None and re.match(NUMBER, self.plain) is not None

    @property
    def says_yes(self) -> bool | None:
        """Whether it is a word for yes or a word for no, or None if it is neither."""
        return IS_YES.get(self.plain or "")

    @property
    def is_a_refusal(self) -> bool:
        return self.plain in PLAIN_REFUSALS or self.says_yes is False

    @property
    def people(self) -> str:
        return counted(self.rows, "person", "people")

    @property
    def as_option(self) -> str:
        """How an option names it. A number goes by its value, since 1,0 is read as 1."""
        return str(self.plain) if self.is_number else self.written

    @property
    def as_reply(self) -> Reply:
        return Reply(self.written, self.written, counted(self.rows, "row"))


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
    propose_id(interview, table)
    used = [outcome.name, *(interview.values.get(option) for option in ("label", "id", "weight"))]
    usual_prompts.ask_for_groups(interview, usable_columns(table, but=used))


def values_of(column: Column) -> list[Value]:
    """Returns a column's values as the build will compare them, the commonest first."""
    spellings, sizes = as_text(column).fill_null("").value_counts().flatten()
    commonest = pc.array_sort_indices(sizes, order="descending")[:MAX_SPELLINGS]
    spellings = visible(spellings.take(commonest))
    found = zip(
        spellings.to_pylist(), plain_values(column, spellings), sizes.take(commonest).to_pylist(), strict=True
    )
    values: dict[str, Value] = {}
    for written, plain, rows in found:
        key = plain or written.casefold()  # a blank and N/A are both missing, and may not mean the same
        earlier = values.get(key, Value(written, plain, 0))
        values[key] = earlier._replace(rows=earlier.rows + rows)
    return list(values.values())


def holds_amounts(values: Sequence[Value]) -> bool:
    """Says whether a column's values are mostly numbers, and more of them than a yes and a no."""
    numbers = [value for value in values if value.is_number]
    return len(numbers) > 2 and 2 * len(numbers) > len(values)


def propose_id(interview: Interview, table: Table) -> None:
    """Proposes a column such as "Applicant ID", if it is known to tell every row from the others."""
    if usual := table.usual_column(["id"]):
        interview.propose("id", usual.name)
    if usual or table.cut_short:
        return
    for column in usable_columns(table):
        if is_named_with(column, ["id"]) and column.name not in table.faults:
            ids = as_text(column).fill_null("")
            if len(ids.unique()) == len(ids) and not pc.equal(ids, "").true_count:
                interview.propose("id", column.name)
                return


# ---- The outcome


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
        _ask_about_gaps(interview, outcome, [value for value in values if not value.is_number])
        ask_whether_good(interview, outcome, f"a higher “{outcome.name}”")
        _ask_for_truth(interview, outcome, [])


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


def require_known_values(column: Column, values: Sequence[Value], *, may_be_one: bool = False) -> None:
    """Refuses a column of outcomes by which no two people could differ."""
    known = [value for value in values if value.plain is not None]
    if not known:
        raise EvenhandError(f"{column.where} is empty. Choose another column.")
    if len(known) == 1 and not may_be_one:
        raise EvenhandError(
            f'{column.where} says only "{known[0].written}", so no group could fare differently. Choose'
            " another column."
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
            _ask_how_it_counts(
                interview, outcome, value, positive=positive, refusals_are_noes=refusals_are_noes
            )
    _ask_about_gaps(interview, outcome, gaps, blank_may_be_no=True)
    truths = [column for column in _yes_or_no_columns(outcome) if is_named_with(column, TRUTH_WORDS)]
    if label := _ask_for_truth(interview, outcome, truths):
        _ask_which_way_the_truth_runs(interview, outcome, label, positive=positive)


def _ask_about_scores(interview: Interview, outcome: Column, values: Sequence[Value]) -> None:
    interview.give("score", [outcome.name])
    hint = "Type a number, or “median” for the upper half."
    if len(values) < MAX_SPELLINGS // 2:  # or some were left out
        numbers = [float(str(value.plain)) for value in values if value.is_number]
        hint = f"The scores run from {exact(min(numbers))} to {exact(max(numbers))}. {hint}"
    text = f"What is the threshold: the lowest “{outcome.name}” that counts as a yes?"
    interview.ask_for_text(f"threshold.{outcome.name}", text, option="threshold", hint=hint)
    _ask_about_gaps(interview, outcome, [value for value in values if not value.is_number])
    ask_whether_good(interview, outcome, f"a high “{outcome.name}”")
    interview.give("positive", None)
    if label := _ask_for_truth(interview, outcome, _yes_or_no_columns(outcome)):
        text = f"Which value of “{label.name}” is a high “{outcome.name}” meant to predict?"
        # A high credit score predicts a no in "defaulted".
        may_propose = _have_usual_names(outcome, label)
        ask_for_positive(interview, label, values_of(label), text=text, may_propose=may_propose)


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


def _ask_how_it_counts(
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


def _ask_about_gaps(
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


# ---- The true outcome


def _yes_or_no_columns(outcome: Column) -> list[Column]:
    others = usable_columns(outcome.table, but=[outcome.name])
    return [column for column in others if len(first_values(column)) == 2 and not is_personal(column)]


def _have_usual_names(outcome: Column, label: Column) -> bool:
    """Says whether they are named as a model's output and its label are, whose yeses mean the same."""
    return outcome.name.casefold() in (*PREDICTIONS, *SCORES) and label.name.casefold() in LABELS


def _ask_which_way_the_truth_runs(
    interview: Interview, outcome: Column, label: Column, *, positive: Value
) -> None:
    """Refuses a true outcome that the build would read backwards, as "defaulted" beside "Approved"."""
    known = [value for value in values_of(label) if value.plain is not None]
    if _have_usual_names(outcome, label) or any(value.says_yes is None for value in known):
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


def _ask_for_truth(interview: Interview, outcome: Column, candidates: Sequence[Column]) -> Column | None:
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
