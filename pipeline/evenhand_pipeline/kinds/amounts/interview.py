"""The questions that turn a payroll, or a table of prices, into an audit of amounts."""

from collections.abc import Sequence

import pyarrow.compute as pc

from evenhand_pipeline import usual_prompts
from evenhand_pipeline.attribute_prompts import ask_for_attributes, ask_how_to_join
from evenhand_pipeline.interview import Interview
from evenhand_pipeline.kinds.amounts import clues, other_columns, words
from evenhand_pipeline.kinds.amounts.cells import NOTHING, read_figures
from evenhand_pipeline.kinds.amounts.request import NONE
from evenhand_pipeline.kinds.amounts.time_prompts import ask_about_working_time
from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.attributes import visible
from evenhand_pipeline.reading.casts import as_text
from evenhand_pipeline.reading.missing import is_missing
from evenhand_pipeline.reading.number_spellings import matches
from evenhand_pipeline.reading.short_names import with_short_names
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.usual_prompts import MAX_STRAY_WORDS, as_replies, usable_columns
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.requests.prompts import Reply
from evenhand_warehouse.wording import counted


def interview_on_amounts(interview: Interview) -> None:
    interview.take_dropped_as("data")
    as_read = usual_prompts.ask_about_header(interview, "data")
    if as_read is None:
        return
    table = with_short_names(as_read)
    # Those that the answers call for are given again.
    for option, unset in (("variable", []), ("total", False), ("only_positive", False)):
        interview.give(option, unset)
    amounts = _ask_for_amounts(interview, table)
    if not amounts or not _ask_about_words(interview, amounts):
        return
    is_good = _ask_whether_good(interview, amounts[0])
    fixed = amounts
    if len(amounts) > 1:
        fixed = _ask_for_variable_pay(interview, amounts) if is_good is not False else amounts
        _ask_whether_to_add(interview, amounts)
    with conventions.following(interview.conventions):
        _ask_about_zeros(interview, fixed)
        if fixed and is_good is not False:
            ask_about_working_time(interview, fixed[0], but=amounts)
    _ask_about_people(interview, table, amounts)


def _ask_for_amounts(interview: Interview, table: Table) -> list[Column]:
    likely = [column.name for column in clues.likely_amounts(table)]
    offered = clues.columns_of_figures(table)
    if not offered:
        raise EvenhandError(
            f"{table.name} has no column of numbers, such as pay. Choose another kind of audit."
        )
    offered.sort(key=lambda column: (column.name not in likely, not words.names_pay(column.name)))
    names = interview.ask_for_several(
        "amount",
        "Which columns hold the amounts to compare?",
        as_replies(offered),
        proposed=likely,
        hint="Such as base pay and bonus, or a rate of interest. Each is audited by itself.",
    )
    return [column for column in offered if column.name in names]


def _ask_about_words(interview: Interview, amounts: Sequence[Column]) -> bool:
    """Asks about each word, such as "TBC", in place of an amount. Returns whether all are settled."""
    is_settled = True
    for column in amounts:
        with conventions.following(interview.conventions):
            spellings, sizes = visible(as_text(column).drop_null()).value_counts().flatten()
            is_read = pc.or_(matches(spellings, f"[0-9]|{NOTHING}|^\\PL*$"), is_missing(spellings))
        is_word = pc.invert(is_read)
        if is_word.true_count > MAX_STRAY_WORDS:  # the rehearsal says where the first is
            continue
        for word, rows in zip(spellings.filter(is_word), sizes.filter(is_word), strict=True):
            answer = interview.ask(
                f"word.{column.name}.{word}",
                f"“{column.name}” says “{word}” in {counted(rows.as_py(), 'row')}. What does that mean?",
                [
                    Reply("unknown", "The amount is not known", "Those rows are left out, and counted"),
                    Reply("other", "Something else", "The file needs a figure there"),
                ],
            )
            if answer == "other":
                raise EvenhandError("Then write the amount in the file, and drop it here again.")
            if answer is None:
                is_settled = False
            else:
                interview.add("missing", str(word))
    return is_settled


def _ask_whether_good(interview: Interview, column: Column) -> bool | None:
    proposed = None
    if words.names_a_charge(column.name):
        proposed = "bad"
    elif words.names_pay(column.name) or words.names_a_price(column.name):
        proposed = "good"
    answer = interview.ask(
        f"adverse.{column.name}",
        f"Is a higher “{column.name}” good or bad for the person?",
        [
            Reply("good", "Good for them", "Such as pay or a credit limit"),
            Reply("bad", "Bad for them", "Such as a price or a rate of interest"),
        ],
        options=["adverse"],
        proposed=proposed,
        hint="This decides which groups are said to come off worse.",
    )
    interview.give("adverse", answer == "bad")
    return None if answer is None else answer == "good"


def _ask_for_variable_pay(interview: Interview, amounts: Sequence[Column]) -> list[Column]:
    """Returns the other amounts, which everyone gets."""
    likely = [column.name for column in amounts if words.names_variable_pay(column.name)]
    answers = interview.ask_for_several(
        "variable",
        "Which of them are variable pay, which only some people get?",
        [*(Reply(column.name, column.name) for column in amounts), Reply(NONE, "None of them")],
        proposed=likely or [NONE],
        hint="Such as a bonus or commission. A blank there counts as 0, and elsewhere as not known.",
        key=f"variable.{'+'.join(column.name for column in amounts)}",
    )
    variable = [name for name in answers if name != NONE]
    interview.give("variable", variable or [NONE])
    return [column for column in amounts if column.name not in variable]


def _ask_whether_to_add(interview: Interview, amounts: Sequence[Column]) -> None:
    names = listing((f"“{column.name}”" for column in amounts), 4)
    answer = interview.ask(
        "total",
        "Should they also be added up, as a total?",
        [
            Reply("yes", "Yes, add them up", "All are for the same period, such as a year"),
            Reply("no", "No, keep them apart", "An hourly rate and a yearly bonus do not add up"),
        ],
        options=["total"],
        hint=f"The audit then opens on the sum of {names}.",
    )
    interview.give("total", answer == "yes")


def _ask_about_zeros(interview: Interview, fixed: Sequence[Column]) -> None:
    found = []
    for column in fixed:
        if rows := int((read_figures(column, "amount").numbers <= 0).sum()):
            found.append(f"“{column.name}” is 0 or less in {counted(rows, 'row')}.")
    if not found:
        return
    answer = interview.ask(
        "only_positive",
        f"{' '.join(found)} How should those count?",
        [
            Reply("exclude", "Leave them out", "As for unpaid leave, or a correction"),
            Reply("keep", "Count them as they are", "They lower their groups' means"),
        ],
        options=["only_positive"],
    )
    interview.give("only_positive", answer == "exclude")


def _ask_about_people(interview: Interview, table: Table, amounts: Sequence[Column]) -> None:
    used: list[str | None] = [column.name for column in amounts]
    usual_prompts.ask_about_persons(interview, table, but=used)
    second = ask_for_attributes(interview, table, people="individuals")
    if second is not None:
        second = with_short_names(second)
        ask_how_to_join(interview, table, second, rows="amounts")
    elif ids := table.usual_column(["id"]) or other_columns.likely_id(table, but=used):
        used.append(ids.name)  # the build finds it again
    used += [interview.values.get(option) for option in ("id", "person", "weight")]
    columns = usable_columns(table, but=used)
    if second is not None:
        columns += usable_columns(second, but=table.names)
    groupable = [
        column
        for column in columns
        if not other_columns.is_empty(column) and not other_columns.holds_names(column)
    ]
    usual_prompts.ask_for_groups(interview, groupable)
