"""The questions that turn a list of links into an audit of suggestions of people."""

from evenhand_pipeline import usual_prompts
from evenhand_pipeline.interview import Interview
from evenhand_pipeline.kinds.recommendation.columns import USUAL_NAMES
from evenhand_pipeline.kinds.recommendation.links.lookalikes import look_like_links
from evenhand_pipeline.kinds.recommendation.links.pairs import ID_NAMES, usual_ends
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.bare_tables import may_start_with_data
from evenhand_pipeline.reading.graphs.reading import graph_in_file
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.usual_prompts import ask_for_column, usable_columns
from evenhand_warehouse.requests.prompts import Reply

MAX_BARE_COLUMNS = 3  # two people, and a weight or a time
CONTENTS = (
    Reply("links", "Links between people", "Who is friends with whom. People are suggested to people."),
    Reply("interactions", "Users and items", "What each user bought, watched or rated"),
)


def holds_links(interview: Interview) -> bool:
    """Says whether the dropped file is of links, and asks where it may be."""
    file = interview.files[interview.dropped]
    if graph_in_file(file, "links"):
        return True
    table = interview.read_dropped()
    columns = usable_columns(table)
    user, item = (table.usual_column(USUAL_NAMES[role]) for role in ("id", "item"))
    if user and item:
        columns = [user, item]
    seems_so = bool(usual_ends(table)) or _are_of_the_same_people(columns[:2])
    if not seems_so and (item or len(table.names) > MAX_BARE_COLUMNS):
        return False
    proposed = "links" if seems_so else "interactions"
    return interview.ask("contents", f"What does {file.name} hold?", CONTENTS, proposed=proposed) == "links"


def _are_of_the_same_people(columns: list[Column]) -> bool:
    return len(columns) == 2 and look_like_links(*(casts.as_text(each).fill_null("") for each in columns))


def interview_on_links(interview: Interview) -> None:
    table = interview.take_dropped_as("links")
    graph = graph_in_file(interview.files[interview.dropped], "links")
    if graph is None and not may_start_with_data(table):
        _ask_for_ends(interview, table)
    if graph and graph.nodes and len(graph.nodes.names) > 1:
        usual_prompts.ask_for_groups(interview, usable_columns(graph.nodes)[1:])
    else:
        _ask_for_people(interview)
    interview.ask_for_file(
        "embeddings",
        "Which file has a graph model's vectors for these people?",
        hint="An id and numbers in each row, as node2vec writes them. If the model was trained on all the"
        " links, it has seen those that are held out, and will look better than it is.",
        without="I have no vectors",
    )
    interview.ask_for_file(
        "lists",
        "Which file has the suggestions that your own system made?",
        hint="A person, a suggestion, and a rank or a score in each row.",
        without="I have none: run the standard baselines",
    )


def _ask_for_ends(interview: Interview, table: Table) -> None:
    columns = usable_columns(table)
    proposals: list[Column | None] = [None, None]
    if ends := usual_ends(table):
        proposals = list(ends)
    elif len(columns) == 2:
        proposals = list(columns)
    questions = {"source": "Which column has one person of each link?", "target": "Which has the other?"}
    for (end, text), proposed in zip(questions.items(), proposals, strict=True):
        ask_for_column(interview, end, text, columns, proposed=proposed)


def _ask_for_people(interview: Interview) -> None:
    people = interview.ask_for_file(
        "users",
        "Which file says who these people are?",
        hint="A row for each of them, with the same id, and attributes such as gender or age.",
        without="I have none: compare by number of friends",
        matched_by=["id"],
    )
    if people is None:
        return
    key = people.usual_column(ID_NAMES)
    if key is None:
        text = f"Which column of {people.name} holds the ids?"
        key = ask_for_column(interview, "id", text, usable_columns(people))
    if key is not None:
        usual_prompts.ask_for_groups(interview, usable_columns(people, but=[key.name]))
