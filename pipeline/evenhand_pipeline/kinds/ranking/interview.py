"""The questions that turn a file of links, of nodes or of scores into a ranking audit."""

import re

from evenhand_pipeline import usual_prompts
from evenhand_pipeline.interview import Interview, Suitability
from evenhand_pipeline.kinds.ranking.node_tables import IDS
from evenhand_pipeline.reading.bare_tables import starts_with_data
from evenhand_pipeline.reading.graphs.ends import SOURCES, TARGETS
from evenhand_pipeline.reading.graphs.reading import graph_in_file
from evenhand_pipeline.reading.graphs.tables import GraphTables
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.usual_prompts import ask_for_column, usable_columns
from evenhand_warehouse.requests.prompts import Reply

ROLES = (
    Reply("edges", "Links", "Who follows, cites or knows whom"),
    Reply("nodes", "People in a network", "An id and attributes in each row"),
    Reply("scores", "Scores to rank by", "An id and a score in each row"),
)
# What a pair of bare columns, or a pair with weights, is taken for.
MAX_BARE_COLUMNS = 3


def suitability(interview: Interview) -> Suitability:
    table = interview.read_dropped()
    if _names_both_ends(table) or _graph_in(interview, interview.dropped):
        return Suitability.CERTAIN
    if 2 <= len(table.names) <= MAX_BARE_COLUMNS and starts_with_data(table) and _ends_are_alike(table):
        return Suitability.LIKELY
    return Suitability.NONE


def interview_on_a_ranking(interview: Interview) -> None:
    looks_like_links = suitability(interview) is not Suitability.NONE
    role: str | None = "edges"
    if not looks_like_links:
        role = interview.ask("holds", f"What does {interview.files[interview.dropped].name} hold?", ROLES)
    if role == "edges":
        _start_from_links(interview)
    elif role == "nodes":
        _start_from_nodes(interview)
    elif role == "scores":
        _start_from_scores(interview)


def _start_from_links(interview: Interview) -> None:
    graph = _ask_about_links(interview, interview.take_dropped_as("edges"))
    if graph and graph.nodes and len(graph.nodes.names) > 1:
        usual_prompts.ask_for_groups(interview, usable_columns(graph.nodes)[1:])
    elif nodes := _ask_for_nodes(interview, without="I have none: compare by number of links"):
        usual_prompts.ask_for_groups(interview, _attributes_of(interview, nodes))


def _start_from_nodes(interview: Interview) -> None:
    nodes = interview.take_dropped_as("nodes")
    hint = "A row for each link, with the ids of its two ends. A graph's own file, such as GraphML, will do."
    if edges := interview.ask_for_file("edges", "Which file has the links?", hint=hint, matched_by=["id"]):
        _ask_about_links(interview, edges)
    usual_prompts.ask_for_groups(interview, _attributes_of(interview, nodes))


def _start_from_scores(interview: Interview) -> None:
    table = interview.take_dropped_as("scores")
    key = table.usual_column(IDS)
    columns = usable_columns(table, but=[key.name] if key else [])
    replies = usual_prompts.as_replies(columns)
    proposed = [column.name for column in columns if usual_prompts.is_named_with(column, ["score"])]
    scores = interview.ask_for_several("score", "Which columns are the scores?", replies, proposed=proposed)
    ascending = interview.ask_yes_or_no(
        "ascending",
        "Does a lower number put someone nearer the top?",
        yes="Yes, as with ranks: 1 is best",
        no="No, higher is better",
        options=["ascending"],
    )
    interview.give("ascending", ascending)
    if not scores:
        return
    attributes = [column for column in columns if column.name not in scores]
    if attributes and any(map(usual_prompts.is_personal, attributes)):
        usual_prompts.ask_for_groups(interview, attributes)
    elif nodes := _ask_for_nodes(interview, without="This one does" if attributes else ""):
        usual_prompts.ask_for_groups(interview, [*_attributes_of(interview, nodes), *attributes])
    elif interview.has_answer("nodes"):
        usual_prompts.ask_for_groups(interview, attributes)


def _ask_about_links(interview: Interview, table: Table) -> GraphTables | None:
    """Asks what a file of links leaves open. Returns its graph, if it is in a graph's own format."""
    graph = _graph_in(interview, interview.values["edges"])
    if graph is None and not starts_with_data(table):
        columns = usable_columns(table)
        for end, text, usual_names in (
            ("source", "Which column says who each link is from?", SOURCES),
            ("target", "Which column says who it is to?", TARGETS),
        ):
            ask_for_column(interview, end, text, columns, proposed=table.usual_column(usual_names))
    if graph is None or not graph.says_direction:
        undirected = interview.ask_yes_or_no(
            "undirected",
            "Does each link run both ways?",
            yes="Yes, like a friendship",
            no="No, like following someone",
            options=["undirected"],
            hint="A link raises the rank of whoever it points at.",
        )
        interview.give("undirected", undirected)
    return graph


def _ask_for_nodes(interview: Interview, *, without: str) -> Table | None:
    return interview.ask_for_file(
        "nodes",
        "Which file says who these people are?",
        hint="A row for each of them, with the same id, and attributes such as gender.",
        without=without,
        matched_by=["id"],
    )


def _attributes_of(interview: Interview, nodes: Table) -> list[Column]:
    """Returns the columns of a table of nodes but for its id, which is asked for if it has no usual name."""
    key = nodes.usual_column(IDS)
    if key is None:
        text = f"Which column of {nodes.name} holds the ids?"
        key = ask_for_column(interview, "id", text, usable_columns(nodes))
    if key is None:
        return []
    return usable_columns(nodes, but=[key.name])


def _ends_are_alike(table: Table) -> bool:
    """Says whether a first row could be a link, as "39, 12" could and "39, Male" could not."""
    source, target = (bool(re.search("[0-9]", name)) for name in table.names[:2])
    return source == target


def _names_both_ends(table: Table) -> bool:
    return bool(table.usual_column(SOURCES) and table.usual_column(TARGETS))


def _graph_in(interview: Interview, upload_id: str) -> GraphTables | None:
    return graph_in_file(interview.files[upload_id], "edges")
