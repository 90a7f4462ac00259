"""The questions about a file's own values. They are exactly what the build would otherwise refuse."""

from collections.abc import Sequence

from evenhand_pipeline.interview import Interview
from evenhand_pipeline.kinds.funnel.cells import Entry, with_counts
from evenhand_pipeline.kinds.funnel.doubts import Contradiction, UnexplainedBlanks, UnnamedValues
from evenhand_pipeline.kinds.funnel.reading import read_journeys
from evenhand_pipeline.kinds.funnel.request import CONTRADICTORY, JOINER, OTHER, FunnelRequest
from evenhand_pipeline.kinds.funnel.words import Sense, is_a_declined_offer, is_open, sense_of_a_status
from evenhand_pipeline.reading.table import Table
from evenhand_pipeline.reading.yes_no import BLANK
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.requests.prompts import Reply
from evenhand_warehouse.wording import counted

MAX_ASKED_SINGLY = 8
MAX_ROUNDS = 50
READ_OPTIONS = ("stages", "reached", "status", "exclude", "positive", "negative", "blank_is_no")


def ask_about_values(interview: Interview, table: Table, stages: Sequence[str]) -> None:
    """Reads the stages again and again, and asks about each doubt, until one is left unanswered."""
    for _ in range(MAX_ROUNDS):
        before = dict(interview.values)
        given = {name: before[name] for name in READ_OPTIONS if before.get(name)}
        try:
            read_journeys(table, FunnelRequest.of({"data": table.name, **given}), Notes())
        except UnnamedValues as doubt:
            answered = _ask_about_unnamed(interview, doubt, stages)
        except UnexplainedBlanks as doubt:
            answered = _ask_about_blanks(interview, doubt)
        except Contradiction as doubt:
            answered = _ask_about_contradictions(interview, doubt)
        except EvenhandError:  # the rehearsal meets it again, and shows it at the question that it is about
            return
        else:
            return
        if not answered or interview.values == before:
            return


def _applications(rows: int) -> str:
    return counted(rows, "application")


def _ask_about_unnamed(interview: Interview, doubt: UnnamedValues, stages: Sequence[str]) -> bool:
    """Returns whether every question has an answer."""
    name = doubt.column.name
    if doubt.role == "reached":
        entries = doubt.entries[: 2 * MAX_ASKED_SINGLY]
        answers = [_ask_where_it_belongs(interview, name, entry, stages) for entry in entries]
        return all(answers)
    unknown = [entry for entry in doubt.entries if sense_of_a_status(entry.key) is Sense.UNKNOWN]
    if doubt.role == "stages" and len(unknown) > MAX_ASKED_SINGLY:
        raise EvenhandError(
            f"{doubt.column.where} does not say who passed: it has {with_counts(unknown[:4])} and more."
            " Choose columns of yes and no, or of dates."
        )
    rest = unknown[MAX_ASKED_SINGLY:]
    answers = [_ask_how_it_counts(interview, name, entry) for entry in doubt.entries if entry not in rest]
    if rest:
        are_rejections = interview.ask_yes_or_no(
            f"rest.{name}",
            f"Are the {len(rest):,} other values of “{name}” all rejections?",
            yes="Yes, all of them",
            no="No, ask about each",
            options=[],
            hint=f"{with_counts(rest)}.",
        )
        if are_rejections is False:
            answers += [_ask_how_it_counts(interview, name, entry) for entry in rest]
        elif are_rejections:
            interview.add("negative", OTHER)
        answers.append(are_rejections is not None)
    return all(answers)


def _ask_how_it_counts(interview: Interview, column: str, entry: Entry) -> bool:
    """The key has no column, since the answer holds for them all."""
    replies = [
        Reply("exclude", "No, leave them out", "Nothing was decided, so they leave from that stage on"),
        Reply("negative", "Yes, a rejection"),
        Reply("positive", "No, they passed"),
    ]
    answer = interview.ask(
        f"counts.{entry.key}",
        f"Does “{entry.written}” count as a rejection?",
        replies,
        proposed="exclude" if is_open(entry.key) else None,
        hint=_hint_on(entry, column),
    )
    if answer:
        interview.add(answer, entry.written)
    return answer is not None


def _hint_on(entry: Entry, column: str) -> str:
    hint = f"It is in “{column}” for {_applications(entry.rows)}."
    if is_a_declined_offer(entry.key):
        hint += " The employer chose them, so they are usually counted as passing."
    return hint


def _ask_where_it_belongs(interview: Interview, column: str, entry: Entry, stages: Sequence[str]) -> bool:
    leave_out = Reply("exclude", "Leave them out", "Of every stage, since the file does not say which")
    replies = [leave_out]
    hint = _hint_on(entry, column)
    if sense_of_a_status(entry.key) is Sense.NO:
        hint += " Leaving out rejections makes the rates too high."
    if entry.written:
        words = "The same as" if interview.values["status"] else "Rejected after reaching"
        replies += [Reply(f"after.{stage}", f"{words} “{stage}”") for stage in stages[:-1]]
        replies.append(Reply("positive", f"The same as “{stages[-1]}”"))
    answer = interview.ask(
        f"belongs.{column}.{entry.shown}",
        f"How should “{entry.written}” be counted?" if entry.written else "How should a blank be counted?",
        replies,
        # Beside a status, "Interview scheduled" may be the stage at which some were rejected.
        proposed="exclude" if is_open(entry.key) and not interview.values["status"] else None,
        hint=hint,
    )
    if answer in ("exclude", "positive"):
        interview.add(answer, entry.shown)
    elif answer:
        joined = list(interview.values["stages"])
        joined[stages.index(answer.removeprefix("after."))] += f"{JOINER}{entry.written}"
        interview.give("stages", joined)
    return answer is not None


def _ask_about_blanks(interview: Interview, doubt: UnexplainedBlanks) -> bool:
    answer = interview.ask(
        "blanks",
        f"“{doubt.column.name}” is blank for {_applications(doubt.rows)}. Were they rejected?",
        [
            Reply("rejected", "Yes, all of them", "The file marks only those who passed"),
            Reply("open", "No, they are still open", "They leave from that stage on"),
        ],
        hint="The answer holds for every column that marks no rejections. If some were rejected and some are"
        " open, the file needs a column that says which.",
    )
    if answer == "rejected":
        interview.give("blank_is_no", True)
    elif answer == "open":
        interview.add("exclude", BLANK)
    return answer is not None


def _ask_about_contradictions(interview: Interview, doubt: Contradiction) -> bool:
    found = counted(doubt.rows, "row contradicts itself", "rows contradict themselves")
    answer = interview.ask(
        "contradictory",
        f"{found}. What should be done?",
        [
            Reply("exclude", "Leave them out", "They are counted, with their lines, in a note"),
            Reply("correct", "I will correct the file"),
        ],
        hint=f"{doubt.example} If there are many, check the stages above and their order.",
    )
    if answer == "correct":
        raise EvenhandError(f"Correct {doubt.lines_at_fault}, and drop the file here again.")
    if answer:
        interview.add("exclude", CONTRADICTORY)
    return answer is not None
