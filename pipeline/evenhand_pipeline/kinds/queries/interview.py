"""The questions that turn a search log, a TREC run or its qrels into an audit of many ranked lists."""

from collections.abc import Sequence

from evenhand_pipeline import usual_prompts
from evenhand_pipeline.interview import NOTHING, Interview, Suitability
from evenhand_pipeline.kinds.queries import clues, trec
from evenhand_pipeline.kinds.queries.columns import IDS
from evenhand_pipeline.reading.bare_tables import starts_with_a_person
from evenhand_pipeline.reading.sources import stream_of
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.usual_prompts import ask_for_column, first_values, is_named_with, usable_columns
from evenhand_warehouse.requests.prompts import Reply

ORDERS = (
    Reply("rank", "Ranks", "The lowest number is first"),
    Reply("score", "Scores", "The highest number is first"),
)
REMEDIES = (
    Reply(
        NOTHING, "No, audit the lists as they are", "A remedy re-ranks each list. More options has them all."
    ),
    Reply("detgreedy", "Yes, re-rank by detgreedy", "No group gets over its share of the top, rounded up."),
    Reply(
        "detconstsort",
        "Yes, re-rank by detconstsort",
        "No group gets under its share of the top, rounded down.",
    ),
)


def suitability(interview: Interview) -> Suitability:
    if _trec_layout(interview, interview.dropped):
        # Other tables have as many columns. In TREC's, the second says nothing, and is Q0 or 0 throughout.
        second = interview.read_dropped("results").columns[1]
        if len(first_values(second)) == 1:
            return Suitability.CERTAIN
    table = interview.read_dropped()
    query = clues.query_column(table)
    if query is None:
        return Suitability.NONE
    numbers = clues.numeric_columns(table, but=[query.name])
    if clues.names_a_search(query):
        if clues.likely_orders(numbers, query) or table.usual_column(clues.RELEVANCE_NAMES):
            return Suitability.CERTAIN
    elif any(clues.holds_ranks(column, query) for column in clues.named_ranks(numbers)):
        return Suitability.LIKELY
    return Suitability.NONE


def interview_on_queries(interview: Interview) -> None:
    log: Table | None
    if _trec_layout(interview, interview.dropped) is trec.QRELS:
        interview.take_dropped_as("qrels")
        hint = "A TREC run, or a table with a row for each candidate of each query."
        log = interview.ask_for_file("results", "Which file has the results that these judge?", hint=hint)
    else:
        log = interview.take_dropped_as("results")
    if log is None:
        return
    if _trec_layout(interview, interview.values["results"]) is trec.RUN:
        _ask_about_a_run(interview)
    else:
        _ask_about_a_table(interview, log)
    if "sensitive" in interview.settled and interview.values["sensitive"]:
        _offer_a_remedy(interview)


def _trec_layout(interview: Interview, upload_id: str) -> trec.Layout | None:
    return trec.layout_of(stream_of(interview.files[upload_id], "results"))


def _ask_about_a_run(interview: Interview) -> None:
    for option in ("query", "id", "rank", "score", "relevance"):  # a run has no columns to choose
        interview.give(option, None)
    if people := _ask_for_people(interview, without=""):
        if not starts_with_a_person(people) and people.usual_column(IDS) is None:
            text = f"Which column of {people.name} holds the ids?"
            ask_for_column(interview, "id", text, usable_columns(people))
        usual_prompts.ask_for_groups(interview, _attributes_of(interview, people))
    if "qrels" not in interview.settled:
        interview.ask_for_file(
            "qrels",
            "Which file says how relevant each result is?",
            hint="TREC's qrels. They show how good the lists are, and whether equals get equal exposure.",
            without="I have none: audit without relevance",
        )


def _ask_about_a_table(interview: Interview, log: Table) -> None:
    query = ask_for_column(
        interview,
        "query",
        "Which column says which search or list a row is from?",
        usable_columns(log),
        proposed=clues.query_column(log),
        hint="The rows of one search are its pool of candidates. Each list is judged against its own pool.",
    )
    if query is None:
        return
    usual_id = clues.usual_id(log, query)
    person = ask_for_column(
        interview,
        "id",
        "Which column says who the candidate is?",
        usable_columns(log, but=[query.name]),
        proposed=usual_id or clues.likely_id(log, query),
        without="" if usual_id else "None: every row is a different person",
    )
    used = [query.name, *([person.name] if person else [])]
    used += _ask_for_relevance(interview, log, but=used)
    used += _ask_for_orders(interview, clues.numeric_columns(log, but=used), query)

    attributes = usable_columns(log, but=used)
    if person and not any(map(usual_prompts.is_personal, attributes)):
        _ask_for_people(interview, without="This one does" if attributes else "")
        if not interview.has_answer("subjects"):
            return
    if interview.values.get("subjects"):
        attributes = [*_attributes_of(interview, interview.table("subjects")), *attributes]
    usual_prompts.ask_for_groups(interview, attributes)


def _ask_for_relevance(interview: Interview, log: Table, *, but: Sequence[str]) -> list[str]:
    """Returns the name of any column of relevance."""
    if interview.values.get("qrels"):
        interview.give("relevance", None)
        return []
    relevance = ask_for_column(
        interview,
        "relevance",
        "Which column says how well each candidate suits the search?",
        clues.numeric_columns(log, but=but),
        proposed=log.usual_column(clues.RELEVANCE_NAMES),
        without="None: audit without relevance",
    )
    return [relevance.name] if relevance else []


def _ask_for_orders(interview: Interview, columns: Sequence[Column], query: Column) -> list[str]:
    """Asks for each ranker's column, gives it to `rank` or to `score`, and returns the names of all."""
    likely = clues.likely_orders(columns, query)
    names = interview.ask_for_several(
        "score",
        "Which columns hold the order of the lists?",
        usual_prompts.as_replies([*likely, *(column for column in columns if column not in likely)]),
        proposed=[column.name for column in likely],
        hint="Ranks or scores, in a column for each ranker that you want to audit.",
    )
    roles = {
        column.name: _ask_for_role(interview, column, query) for column in columns if column.name in names
    }
    for order in ORDERS:
        interview.give(order.value, [name for name, role in roles.items() if role == order.value])
    return names


def _ask_for_role(interview: Interview, column: Column, query: Column) -> str | None:
    """Returns "rank" or "score". It is not asked where the column's name and values agree."""
    is_named_a_score = is_named_with(column, clues.SCORE_WORDS)
    is_named_a_rank = is_named_with(column, clues.RANK_WORDS) and not is_named_a_score
    proposed = None
    if clues.holds_ranks(column, query):
        if is_named_a_rank:
            return "rank"
        proposed = None if is_named_a_score else "rank"
    elif is_named_a_score:
        return "score"
    elif not is_named_a_rank and clues.holds_scores(column, query):
        proposed = "score"
    text = f"Does “{column.name}” hold ranks or scores?"
    return interview.ask(f"order.{column.name}", text, ORDERS, proposed=proposed)


def _offer_a_remedy(interview: Interview) -> None:
    """Offers the re-rankers that need to know no more than the groups."""
    remedy = interview.ask("remedy", "Do you want to try a remedy too?", REMEDIES, proposed=NOTHING)
    if remedy and remedy != NOTHING:
        models = interview.values.get("models") or {}
        typed = {name: value for name, value in models.get(remedy, {}).items() if value}
        parameters = {"attribute": "+".join(interview.values["sensitive"])} | typed
        interview.values["models"] = models | {remedy: parameters}


def _ask_for_people(interview: Interview, *, without: str) -> Table | None:
    return interview.ask_for_file(
        "subjects",
        "Which file says who the candidates are?",
        hint="A row for each of them, with the same id, and attributes such as gender.",
        without=without,
        matched_by=["id"],
    )


def _attributes_of(interview: Interview, people: Table) -> list[Column]:
    """Returns the columns of a table of candidates, but for its id."""
    if starts_with_a_person(people):
        return usable_columns(people.headless())[1:]
    key = people.usual_column([interview.values.get("id") or "id", *IDS])
    return usable_columns(people, but=[key.name] if key else [])
