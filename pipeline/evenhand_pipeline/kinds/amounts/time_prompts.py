"""The questions that put part-timers' pay on the same footing as full-timers'."""

from collections.abc import Sequence

import numpy as np

from evenhand_pipeline.interview import Interview
from evenhand_pipeline.kinds.amounts import clues, words
from evenhand_pipeline.kinds.amounts.cells import read_figures
from evenhand_pipeline.kinds.amounts.working_time import above_zero, look_weekly, read_shares
from evenhand_pipeline.reading.table import Column
from evenhand_pipeline.usual_prompts import as_replies
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.requests.prompts import Reply
from evenhand_warehouse.wording import counted

AS_THEY_ARE = "no"
WEEKS = (
    Reply("52.18", "A year", "52.18 weeks"),
    Reply("4.35", "A month", "4.35 weeks"),
    Reply("1", "The same period as the hours"),
)


def ask_about_working_time(interview: Interview, pay: Column, *, but: Sequence[Column]) -> None:
    """Asks whether to scale the amounts, if a column gives working time. Else the options keep boxes."""
    used = {column.name for column in but}
    columns = [
        column
        for column in clues.columns_of_figures(pay.table)
        if column.name not in used and _differs(column)
    ]
    of_shares = [column for column in columns if words.names_a_share_of_full_time(column.name)]
    of_hours = [column for column in columns if words.names_hours(column.name)]
    if not of_shares and not of_hours:
        return
    for option in ("fte", "hours", "weeks", "full_time_hours"):
        interview.give(option, None)

    replies = [
        *(_reply("fte", "Scale it to full time", column) for column in of_shares),
        *(_reply("hours", "Work it out per hour", column) for column in of_hours if _is_mostly_known(column)),
        Reply(AS_THEY_ARE, "Compare it as it is", "It is already for full time or for an hour"),
    ]
    answer = interview.ask(
        f"working_time.{pay.name}",
        f"People work different hours. How should “{pay.name}” be compared?",
        replies,
        options=["fte", "hours"],
        proposed=AS_THEY_ARE if words.names_a_rate_for_time(pay.name) else None,
        hint="If part-timers' pay is left as it was paid, a gap includes the difference in hours. The UK's"
        " pay-gap figures are per hour.",
    )
    option, _, name = (answer or AS_THEY_ARE).partition(":")
    if option == AS_THEY_ARE:
        return
    interview.give(option, name)
    chosen = pay.table.column(name, option)
    if option == "fte":
        _ask_about_the_hourly_paid(interview, chosen, of_hours)
    elif look_weekly(above_zero(chosen, "hours")):
        text = f"“{name}” looks like hours in a week. What period is “{pay.name}” for?"
        weeks = interview.ask(f"weeks.{pay.name}", text, WEEKS, options=["weeks"])
        interview.give("weeks", weeks)


def _reply(option: str, label: str, column: Column) -> Reply:
    [examples] = as_replies([column])
    return Reply(f"{option}:{column.name}", label, f"By “{column.name}”: {examples.detail}")


def _differs(column: Column) -> bool:
    return len(column.values.unique()) > 1


def _is_mostly_known(column: Column) -> bool:
    """In Logib's sheet, only those who are paid by the hour have hours."""
    values, sizes = column.values.value_counts().flatten()
    commonest = values[int(np.argmax(sizes))].as_py()
    return commonest not in (None, "", "0", 0) or 2 * np.max(sizes) < len(column.values)


def _ask_about_the_hourly_paid(interview: Interview, shares: Column, of_hours: Sequence[Column]) -> None:
    has_no_share = np.isnan(read_shares(shares, Notes()))
    for column in of_hours:
        rows = int((has_no_share & (read_figures(column, "hours").numbers > 0)).sum())
        if not rows:
            continue
        is_counted = interview.ask_yes_or_no(
            f"hourly_paid.{column.name}",
            f"{counted(rows, 'person has', 'people have')} hours, and no share of full time. Count them too?",
            yes="Yes, by their hours",
            no="No, leave them out",
            options=[],
            hint=f"Their hours are in “{column.name}”.",
        )
        if is_counted:
            interview.give("hours", column.name)
            interview.ask_for_text(
                "full_time_hours",
                "How many hours does a full-time job have in the same period?",
                option="full_time_hours",
                hint="A month has 173.33 at 40 hours a week, and 182 at 42. A year has 2080 at 40.",
            )
        return
