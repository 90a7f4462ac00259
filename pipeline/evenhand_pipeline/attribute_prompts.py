"""The questions about attributes that are kept apart from the dropped table."""

from evenhand_pipeline import usual_prompts
from evenhand_pipeline.interview import NOTHING, Interview
from evenhand_pipeline.reading.short_names import with_short_names
from evenhand_pipeline.reading.table import Table
from evenhand_pipeline.reading.workbooks import sheet_sizes
from evenhand_pipeline.usual_prompts import is_personal, usable_columns
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.requests.prompts import Reply

MAX_SHEETS_SEARCHED = 6


def ask_for_attributes(interview: Interview, table: Table, *, people: str) -> Table | None:
    """Asks for the answers on sex and race, which are often kept on another sheet or in a file.

    `people` is what they are called, such as "applicants".
    """
    sheets = _sheets_of_attributes(interview, table)
    has_its_own = any(map(is_personal, usable_columns(table)))
    if sheets:
        replies = [Reply(name, name, listing(sheet.names, 4)) for name, sheet in sheets.items()]
        name = interview.ask(
            "attributes_sheet",
            f"Which sheet has more about the {people}, such as sex and race?",
            [*replies, Reply(NOTHING, "No other sheet")],
            options=["attributes_sheet"],
            proposed=replies[0].value,
        )
        interview.give("attributes_sheet", name if name in sheets else None)
        if name in sheets:
            interview.give("attributes", None)
            return sheets[name]
    if has_its_own and not interview.values.get("attributes"):
        return None
    if has_its_own:  # it was given among the other options
        return interview.table("attributes")
    return interview.ask_for_file(
        "attributes",
        f"Which file has the {people}' sex, race or other attributes?",
        hint="It needs a column of ids that this file has too.",
        without="Use this file's own columns",
    )


def _sheets_of_attributes(interview: Interview, table: Table) -> dict[str, Table]:
    """Returns the workbook's other sheets that have a personal column which the table lacks."""
    found = {}
    for name in list(sheet_sizes(interview.files[interview.dropped]))[:MAX_SHEETS_SEARCHED]:
        try:
            sheet = interview.read_sheet(name)
        except EvenhandError:  # it may be a cover, or a summary with totals
            continue
        if with_short_names(sheet).names == table.names:
            continue
        shares_a_column = any(find(name, table.names) for name in sheet.names if name)
        if shares_a_column and any(map(is_personal, usable_columns(sheet, but=table.names))):
            found[name] = sheet
    return found


def ask_how_to_join(interview: Interview, table: Table, second: Table, *, rows: str) -> None:
    """Asks for the column that both tables have. `rows` says what the first has, such as "applications"."""
    shared = [column for column in usable_columns(table) if find(column.name, second.names)]
    person = interview.values.get("person")
    if not shared:
        raise EvenhandError(
            f"The attributes share no column with the {rows}, so they cannot be matched. They have"
            f" {listing(second.names)}. Give the column of ids one name in both."
        )
    if [column.name for column in shared] == [person]:
        usual_prompts.propose_id(interview, table)
        return
    most_telling = max(shared, key=lambda column: len(column.values.unique()))
    text = f"Which column matches the attributes to the {rows}?"
    usual_prompts.ask_for_column(interview, "id", text, shared, proposed=most_telling)
