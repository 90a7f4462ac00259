"""The questions that turn an applicant tracker's export into an audit of stages."""

from collections.abc import Sequence

from evenhand_pipeline import usual_prompts
from evenhand_pipeline.attribute_prompts import ask_for_attributes, ask_how_to_join
from evenhand_pipeline.interview import Interview, Suitability
from evenhand_pipeline.kinds.funnel import clues
from evenhand_pipeline.kinds.funnel.cells import Cells
from evenhand_pipeline.kinds.funnel.other_columns import columns_of_few_values, looks_like_statuses
from evenhand_pipeline.kinds.funnel.value_prompts import ask_about_values
from evenhand_pipeline.kinds.funnel.words import Sense, is_a_withdrawal, sense_of_a_status, usual_place
from evenhand_pipeline.reading.table import Table
from evenhand_pipeline.usual_prompts import as_replies, usable_columns
from evenhand_warehouse.errors import listing
from evenhand_warehouse.requests.prompts import Reply
from evenhand_warehouse.wording import counted

LAYOUTS = (
    Reply("columns", "A column for each stage", "With yes and no, pass and fail, or dates"),
    Reply("reached", "One column with the last stage reached", "Such as Applied, Interview or Hired"),
)
ASK_FOR_ORDER = "Which are the stages, from first to last?"


def suitability(interview: Interview) -> Suitability:
    """It must be certain to be proposed, since any such file is also a likely table of decisions."""
    table = interview.read_dropped()
    if clues.likely_stage_columns(table) or clues.likely_last_stage(columns_of_few_values(table, but=())):
        return Suitability.CERTAIN
    return Suitability.NONE


def interview_on_stages(interview: Interview) -> None:
    interview.take_dropped_as("data")
    table = usual_prompts.ask_about_header(interview, "data")
    if table is None:
        return
    # Those that the answers call for are given again.
    for option, unset in (("stages", []), ("reached", None), ("status", []), ("blank_is_no", False)):
        interview.give(option, unset)
    stages = _ask_for_stages(interview, table)
    if not stages:
        return
    ask_about_values(interview, table, stages)

    reached = interview.values["reached"]
    used = [*interview.values["status"], *([reached] if reached else stages)]
    usual_prompts.ask_about_persons(interview, table, but=used)
    second = ask_for_attributes(interview, table, people="applicants")
    if second is None:
        usual_prompts.propose_id(interview, table)
    else:
        ask_how_to_join(interview, table, second, rows="applications")
    used += [interview.values.get("id"), interview.values.get("person")]
    columns = usable_columns(table, but=used)
    if second is not None:
        columns += usable_columns(second, but=table.names)
    usual_prompts.ask_for_groups(interview, columns)


def _ask_for_stages(interview: Interview, table: Table) -> list[str]:
    few_valued = columns_of_few_values(table, but=())
    likely_columns = clues.likely_stage_columns(table)
    likely_last = clues.likely_last_stage(few_valued)
    proposed = None
    if likely_columns or likely_last:
        proposed = "columns" if likely_columns else "reached"
    layout = interview.ask("layout", "How does the file say how far each got?", LAYOUTS, proposed=proposed)
    if layout == "reached":
        return _ask_for_stage_values(interview, table, few_valued, likely_last)
    if layout is None:
        return []
    stages = interview.ask_for_several(
        "stages",
        ASK_FOR_ORDER,
        as_replies(usable_columns(table)),
        proposed=likely_columns,
        hint="Each is a column that says who passed.",
        in_order=True,
    )
    if stages:
        _ask_for_statuses(interview, table, few_valued, but=stages)
    return stages


def _ask_for_stage_values(
    interview: Interview, table: Table, few_valued: Sequence[Cells], likely: Cells | None
) -> list[str]:
    column = usual_prompts.ask_for_column(
        interview,
        "reached",
        "Which column has the last stage reached?",
        usable_columns(table),
        proposed=likely.column if likely else None,
    )
    if column is None:
        return []
    cells = Cells.of(column)
    statuses = _ask_for_statuses(interview, table, few_valued, but=[column.name])
    proposed = clues.stage_values(cells)
    offered = [*proposed, *(entry for entry in cells.entries if entry.written and entry not in proposed)]
    replies = [
        Reply(entry.written, entry.written, f"{counted(entry.rows, 'application')} ended here")
        for entry in offered
    ]
    names = [entry.written for entry in proposed]
    # In some trackers a hire stays at the stage Offer, and only the status tells.
    if statuses and not any(sense_of_a_status(entry.key) is Sense.YES for entry in proposed):
        hires = [entry for entry in statuses[0].entries if sense_of_a_status(entry.key) is Sense.YES]
        for entry in sorted(hires, key=lambda entry: -entry.rows)[:1]:
            detail = f"the status of {counted(entry.rows, 'application')}"
            replies.append(Reply(entry.written, entry.written, detail))
            names.append(entry.written)
    hint = "Check the order, which the file cannot show. Everyone starts at the first."
    if guessed := [f"“{name}”" for name in names if usual_place(name) is None]:
        hint += f" The place of {listing(guessed, 4)} is only a guess."
    return interview.ask_for_several(
        "stages",
        ASK_FOR_ORDER,
        replies,
        proposed=names,
        hint=hint,
        key=f"stages.{column.name}",
        in_order=True,
    )


def _ask_for_statuses(
    interview: Interview, table: Table, few_valued: Sequence[Cells], *, but: Sequence[str]
) -> list[Cells]:
    likely = [cells for cells in few_valued if cells.column.name not in but and looks_like_statuses(cells)]
    likely.sort(key=lambda cells: len(cells.entries))  # reasons are many, and statuses few
    column = usual_prompts.ask_for_column(
        interview,
        "status",
        "Which column says whether an application was rejected, withdrawn or is still open?",
        usable_columns(table, but=but),
        proposed=likely[0].column if likely else None,
        without="No other column does",
    )
    statuses = [Cells.of(column)] if column else []
    for cells in likely:
        if column is None or cells.column.name == column.name:
            continue
        withdrawals = [f"“{entry.written}”" for entry in cells.entries if is_a_withdrawal(entry.key)]
        if withdrawals:
            answer = interview.ask(
                f"status.{cells.column.name}",
                f"“{cells.column.name}” has {listing(withdrawals, 2)}. Should it be read too?",
                [Reply("yes", "Yes, it tells withdrawals from rejections"), Reply("no", "No")],
                proposed="yes",
            )
            if answer == "yes":
                statuses.append(cells)
    interview.give("status", [cells.column.name for cells in statuses])
    return statuses
