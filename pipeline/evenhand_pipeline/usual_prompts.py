"""The questions that many kinds of audit ask: about columns, groups, and how a file is to be read."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.interview import NOTHING, Interview
from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.bare_tables import may_start_with_data
from evenhand_pipeline.reading.casts import as_text
from evenhand_pipeline.reading.numbers import NUMBER, plainly
from evenhand_pipeline.reading.refusals import asks_about_the_person, words_of_a_name
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.reading.workbooks import sheet_sizes
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.groups.attributes import USUALLY_SENSITIVE
from evenhand_warehouse.messages import Notes, mentions
from evenhand_warehouse.no_answer import plain_words
from evenhand_warehouse.persons import is_a_persons_id
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.requests.prompts import Reply
from evenhand_warehouse.wording import counted

FIRST_ROWS = 200  # a column is judged by these, where every column must be
MAX_FIRST_VALUES = 15
MAX_EXAMPLES = 3
MAX_EXAMPLE_CHARACTERS = 45  # “Native Hawaiian or Other Pacific Islander” fits
MAX_PROPOSED_GROUPS = 12
MAX_STRAY_WORDS = 3
MAX_COLUMNS_SEARCHED = 30

# What the reader may be in doubt of: the question and its replies, by the option that settles it.
DOUBTS = {
    "decimal": (
        "How does this file write numbers?",
        (
            Reply("point", "With a decimal point", "1,234 is over a thousand, and 1.234 is just over one"),
            Reply("comma", "With a decimal comma", "1.234 is over a thousand, and 1,234 is just over one"),
        ),
    ),
    "dates": (
        "How does this file write dates?",
        (
            Reply("dmy", "Day first", "01/02/03 is 1 February 2003"),
            Reply("mdy", "Month first", "01/02/03 is 2 January 2003"),
            Reply("ymd", "Year first", "01/02/03 is 3 February 2001"),
        ),
    ),
}


# ---- Columns


def usable_columns(table: Table, *, but: Collection[str | None] = ()) -> list[Column]:
    """Returns the columns that an option can name: of a repeated name, the first."""
    by_name: dict[str, Column] = {}
    for column in table.columns:
        if column.name and column.name not in but and not pa.types.is_nested(column.values.type):
            by_name.setdefault(column.name, column)
    return list(by_name.values())


def first_values(column: Column) -> list[str]:
    """Returns the first few distinct values of a column's first rows, without blanks."""
    return _distinct(column.values[:FIRST_ROWS])


def _distinct(values: pa.Array) -> list[str]:
    distinct = values.unique().drop_null()[:MAX_FIRST_VALUES].to_pylist()
    return [str(value) for value in distinct if value != ""]


def is_named_with(column: Column, words: Collection[str]) -> bool:
    """Says whether one of these words is in a column's name, as "status" is in "HiringStatus"."""
    return any(word in words for word in words_of_a_name(column.name).split())


def is_personal(column: Column) -> bool:
    """Says whether a column seems to tell who someone is, by its name or by values such as Female."""
    answers = {plain_words(value) for value in first_values(column) if not value[0].isdigit()}
    return asks_about_the_person(column.name, answers)


def as_replies(columns: Iterable[Column]) -> list[Reply]:
    """Offers each column with a few of its values."""
    replies = []
    for column in columns:
        values = first_values(column)
        if len(values) <= MAX_EXAMPLES:  # a sorted table may have others further down
            values = _distinct(column.values)
        examples = [shortened(value, MAX_EXAMPLE_CHARACTERS) for value in values[:MAX_EXAMPLES]]
        if len(values) > MAX_EXAMPLES or column.table.cut_short:
            examples.append("…")
        replies.append(Reply(column.name, column.name, ", ".join(examples)))
    return replies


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


def ask_for_column(
    interview: Interview,
    option: str,
    text: str,
    columns: Sequence[Column],
    *,
    proposed: Column | None = None,
    without: str = "",
    hint: str = "",
) -> Column | None:
    """Asks for one of the columns, and gives it to an option.

    Args:
        interview: Where to ask.
        option: The option that takes the column's name.
        text: The question.
        columns: Those to choose from.
        proposed: The one that seems meant.
        without: The words for choosing none, if that will do. It is then proposed, if no column is.
        hint: What the column is needed for.
    """
    replies = as_replies(columns)
    proposal = proposed.name if proposed else None
    if without:
        replies.insert(0, Reply(NOTHING, without))
        proposal = proposal or NOTHING
    name = interview.ask(option, text, replies, options=[option], proposed=proposal, hint=hint)
    chosen = next((column for column in columns if column.name == name), None)
    interview.give(option, chosen.name if chosen else None)
    return chosen


# ---- People


def ask_about_persons(interview: Interview, table: Table, *, but: Collection[str | None] = ()) -> None:
    """Asks which column says who each row is about, if one may. Else the option stays among the others."""
    columns = usable_columns(table, but=but)
    repeating = [column for column in columns if _may_repeat_people(column)]
    if not repeating and not interview.has_answer("person"):
        return
    # A column that is called just "id" may as well be a job's, so it is offered and not proposed.
    named_for_people = [column for column in repeating if column.name.casefold() != "id"]
    offered = as_replies([*repeating, *(column for column in columns if column not in repeating)])
    replies = [Reply(reply.value, f"Yes, “{reply.value}” says who", reply.detail) for reply in offered]
    replies.insert(len(repeating), Reply(NOTHING, "No, each row is a different person"))
    name = interview.ask(
        "person",
        "Can one person appear in several rows?",
        replies,
        options=["person"],
        proposed=named_for_people[0].name if named_for_people else None,
        hint="Someone who applied ten times is still one person. Counted as ten, a gap would seem surer than"
        " it is.",
    )
    interview.give("person", None if name == NOTHING else name)


def _may_repeat_people(column: Column) -> bool:
    is_called_id = column.name.casefold() == "id"
    if not is_called_id and not is_a_persons_id(column.name, distinct=len(column.values)):
        return False
    ids = as_text(column)
    ids = ids.filter(pc.not_equal(ids, ""))
    distinct = len(ids.unique())
    if is_called_id:
        return distinct < len(ids)
    may_repeat = distinct < len(ids) or column.table.cut_short
    return may_repeat and is_a_persons_id(column.name, distinct=distinct)


# ---- Groups


def ask_for_groups(interview: Interview, columns: Sequence[Column]) -> None:
    """Asks which of the columns make the groups, and about stray words among their numbers."""
    if not columns:
        return
    personal = sorted(filter(is_personal, columns), key=_rank_among_the_usual)
    others = [column for column in columns if column not in personal]
    names = interview.ask_for_several(
        "sensitive",
        "Whose treatment do you want to compare?",
        as_replies([*personal, *others]),
        proposed=_few_groups_among(personal),
        hint="The audit opens on the groups that these columns make. You can regroup by any column later.",
    )
    chosen = [column for column in columns if column.name in names]
    searched = dict.fromkeys([*chosen, *personal, *others])
    _ask_about_stray_words(interview, list(searched)[: len(chosen) + MAX_COLUMNS_SEARCHED])


def _rank_among_the_usual(column: Column) -> int:
    for rank, word in enumerate(USUALLY_SENSITIVE):
        if is_named_with(column, [word]):
            return rank
    return len(USUALLY_SENSITIVE)


def _few_groups_among(personal: Sequence[Column]) -> list[str]:
    """Proposes one column or two. It never looks at outcomes, which would itself make findings."""
    dividing = [column for column in personal if len(first_values(column)) > 1][:2]
    if len(dividing) == 2:
        first, second = (len(first_values(column)) for column in dividing)
        if first * second > MAX_PROPOSED_GROUPS or not is_named_with(dividing[1], USUALLY_SENSITIVE):
            dividing.pop()
    return [column.name for column in dividing]


def _ask_about_stray_words(interview: Interview, columns: Sequence[Column]) -> None:
    """Asks about each word, such as "unknown" among ages, that keeps a column from being read as numbers."""
    places: dict[str, list[str]] = defaultdict(list)
    spellings: dict[str, str] = {}
    with conventions.following(interview.conventions):
        for column in columns:
            for word, rows in _stray_words(column).items():
                spellings.setdefault(word.lower(), word)
                places[word.lower()].append(f"{counted(rows, 'row')} of “{column.name}”")
    for folded, word in spellings.items():
        is_missing = interview.ask_yes_or_no(
            f"missing.{folded}",
            f"“{word}” is in {listing(places[folded], 3)}, in place of a number. Treat it as missing?",
            yes="Yes, the value is not known",
            no="No, keep it as text",
            options=[],
            hint="If so, it is missing in every column, and the numbers are grouped in ranges. If not, each"
            " number makes a group of its own.",
        )
        if is_missing:
            interview.add("missing", word)


def _stray_words(column: Column) -> dict[str, int]:
    """Returns the few words in a column of numbers, each with its number of rows."""
    firsts = first_values(column)
    with_digits = [value for value in firsts if re.search("[0-9]", value)]
    if not column.untyped or 2 * len(with_digits) <= len(firsts):
        return {}
    if not pc.match_substring_regex(column.values.unique(), f"{NUMBER}|^$").false_count:
        return {}
    try:
        [values] = read_attributes([column], Notes()).values()
        if not pa.types.is_string(values.type):
            return {}
        spellings, rows = values.drop_null().value_counts().flatten()
        is_word = plainly(column, spellings).is_null()
    except EvenhandError:  # the rehearsal meets it again, and says where
        return {}
    if is_word.true_count > min(MAX_STRAY_WORDS, is_word.false_count - 1):
        return {}
    return dict(zip(spellings.filter(is_word).to_pylist(), rows.filter(is_word).to_pylist(), strict=True))


# ---- Reading


def ask_for_sheet(interview: Interview, roles: Collection[str]) -> bool:
    """Asks which of a workbook's sheets is meant. Returns whether that is settled.

    Args:
        interview: Where to ask.
        roles: The options that take a file. The reader finds by itself the sheets that are named for them.
    """
    file = interview.files[interview.dropped]
    sizes = sheet_sizes(file)
    named_for_roles = [sheet for sheet in sizes if find(sheet, roles)]
    if len(sizes) < 2 or len(named_for_roles) > 1:
        return True
    replies = [Reply(sheet, sheet, counted(rows, "row")) for sheet, rows in sizes.items()]
    sheet = interview.ask(
        "sheet", f"{file.name} has several sheets. Which holds the data?", replies, options=["sheet"]
    )
    interview.give("sheet", sheet)
    return sheet is not None


def ask_about_header(interview: Interview, role: str) -> Table | None:
    """Asks whether a file has a header, if that is in doubt. Returns the table once it is known."""
    table = interview.table(role)
    if not may_start_with_data(table):
        return table
    is_data = interview.ask_yes_or_no(
        "no_header",
        f"The first row of {table.name} reads {listing(table.names, 4)}. Is that a person's row?",
        yes="Yes, the columns have no names",
        no="No, those are the columns' names",
        options=["no_header"],
    )
    interview.give("no_header", is_data)
    if is_data is None:
        return None
    return interview.table(role)


def ask_about_doubts(interview: Interview, messages: Iterable[str] = ()) -> None:
    """Asks what the reader could not tell, and repeats any such question that has been answered.

    Args:
        interview: Where to ask.
        messages: The reader's refusals and notes. One that is in doubt mentions the values to choose from.
    """
    evidence = {}
    for message in messages:
        for mention in mentions(message):
            if mention.value is not None:
                evidence[mention.name] = message
    for option, (text, replies) in DOUBTS.items():
        if option not in interview.settled and (option in evidence or interview.has_answer(option)):
            answer = interview.ask(option, text, replies, options=[option], hint=evidence.get(option, ""))
            interview.give(option, answer)
